//! The fast path, with every shape, on any valid level with any floats and masks.
#![no_main]

use absp::format::ModelId;
use absp::query::{Actor, Collider, CrossingKind, Shape};
use absp::{Bounds, Level};
use absp_fuzz::scenes::agreement::{Twins, tolerance_of};
use absp_fuzz::scenes::sweeps::{RAY, Sweep};
use absp_fuzz::v2::{builder::Point, random::Choices};

fn shapes(half_extents @ [radius, half_height, _]: Point) -> [Shape; 4] {
    [
        RAY,
        Shape::Box { half_extents },
        Shape::Sphere { radius },
        Shape::Capsule { radius, half_height },
    ]
}

fn agree_with_each_other(all: Collider<'_>, sweep @ Sweep { start, end, shape }: Sweep) {
    let (hit, overlaps) = (sweep.through(all), all.overlaps(start, shape));
    let is_finite = end.iter().all(|value| value.is_finite());
    assert_eq!(hit.is_some_and(|hit| hit.start_solid), overlaps || !is_finite, "{sweep:?} {hit:?}");
    assert!(overlaps || !all.overlaps(all.slide(start, end, shape).position, shape));
    if let Some(hit) = hit {
        assert!((0.0..=1.0).contains(&hit.fraction) && !hit.contents.is_empty(), "{hit:?}");
        assert!(hit.normal.iter().all(|value| value.abs() <= 1.0), "{hit:?}");
        assert!(all.surface_at(&hit).is_none() || hit.polygon.is_some());
    }
}

fn list_everything(all: Collider<'_>, start: Point, end: Point, is_tame: bool) {
    let (crossings, mut offered) = (all.crossings(start, end), 0);
    assert!(crossings.is_sorted_by_key(|crossing| crossing.hit.fraction));
    let rejects = |_: &_| {
        offered += 1;
        false
    };
    assert_eq!(all.cast_ray_where(start, end, rejects), None);
    let entries = crossings.iter().filter(|one| one.kind != CrossingKind::Exit).count();
    assert!(offered == entries || !is_tame, "{start:?} {end:?} {crossings:?}");
    all.drawn_triangles_in(Bounds { min: start, max: end });
    drop(all.blocking_triangles());
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&mode, bytes)) = bytes.split_first() else { return };
    let [is_tame, is_off_the_lattice, is_placed, has_actor] =
        [1, 2, 4, 8].map(|bit| mode & bit != 0);
    let bytes: Vec<_> =
        bytes.iter().map(|&byte| if is_tame { byte % Choices::WILD } else { byte }).collect();
    let input = &mut Choices(&bytes);
    let [mut start, mut end, mut size, offset, [x, y, z], centre] = [(); 6].map(|()| input.point());
    if is_off_the_lattice {
        let moved = |point: Point, by: Point| [0, 1, 2].map(|axis| point[axis] + by[axis]);
        start = moved(start, [0.137_217, 0.271_903, 0.419_861]);
        end = moved(end, [0.353_129, -0.093_707, 0.197_543]);
        size = size.map(|half| 0.125 + half.abs() / 4.0);
    }
    let mask = input.contents() | input.contents();
    let tree = Level::try_from(input.level()).unwrap();
    let fast = tree.clone();
    fast.prepare();

    let last = tree.place(ModelId(tree.models().len() as u32 - 1)).unwrap();
    let placed = Vec::from_iter(is_placed.then(|| last.turned_by([x, y, z, 1.0]).moved_by(offset)));
    let actors = Vec::from_iter(
        has_actor.then(|| Actor::new(centre, shapes(offset)[usize::from(mode >> 6)])),
    );
    let [by_tree, by_fast_path] = [&tree, &fast]
        .map(|level| level.world().with_mask(mask).with_models(&placed).with_actors(&actors));
    list_everything(by_fast_path, start, end, is_tame);
    let twins =
        Twins { tree: by_tree, fast: by_fast_path, tolerance: tolerance_of(&tree).max(1e-4) };
    for sweep in shapes(size).map(|shape| Sweep { start, end, shape }) {
        agree_with_each_other(by_tree, sweep);
        agree_with_each_other(by_fast_path, sweep);
        if is_tame {
            twins.compare(sweep).unwrap_or_else(|fault| panic!("{fault}"));
        }
    }
});
