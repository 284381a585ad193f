//! Placed models and a character, on any valid level, with any floats.
#![no_main]

use absp::Level;
use absp::format::ModelId;
use absp::query::{Character, Collider, Placement};
use absp_fuzz::v2::{builder::Point, random::Choices};

fn is_finite(points: &[Point]) -> bool {
    points.as_flattened().iter().all(|value| value.is_finite())
}

fn moved(placement: Placement, input: &mut Choices<'_>) -> Placement {
    let ([x, y, z], [w, ..]) = (input.point(), input.point());
    let turned = if input.below(2) == 0 { placement } else { placement.turned_by([x, y, z, w]) };
    turned.moved_by(input.point())
}

fn agree_with_each_other(level: &Level<'_>, placed: &[Placement], [start, end, half]: [Point; 3]) {
    let all = level.world().with_models(placed);
    let (ray, swept) = (all.cast_ray(start, end), all.sweep_box(start, end, half));
    assert_eq!(all.line_of_sight(start, end), ray.is_none());
    for hit in [ray, swept, all.find_exit(start, end)].into_iter().flatten() {
        assert!((0.0..=1.0).contains(&hit.fraction), "{hit:?}");
        assert!(hit.model == ModelId::WORLD || placed.iter().any(|one| one.model() == hit.model));
    }
    let overlaps = all.overlaps_box(start, half);
    assert!(overlaps || !all.overlaps_box(all.move_and_slide(start, end, half).position, half));
    for trigger in level.triggers_touching(start, half) {
        assert!(trigger.model().is_some());
    }
    if is_finite(&[start, end, half]) {
        assert_eq!(swept.is_some_and(|hit| hit.start_solid), overlaps, "{swept:?}");
        assert_eq!(all.blocks(start), all.contents(start).intersects(all.mask()));
        let with_each = placed.chunks(1).map(|one| level.world().with_models(one));
        let fraction = |one: Collider<'_>| Some(one.sweep_box(start, end, half)?.fraction);
        assert_eq!(with_each.filter_map(fraction).reduce(f32::min), fraction(all));
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&mode, bytes)) = bytes.split_first() else { return };
    let tame = |&byte: &u8| if mode & 1 == 1 { byte % Choices::WILD } else { byte };
    let bytes: Vec<_> = bytes.iter().map(tame).collect();
    let (moves, shape) = bytes.split_at(bytes.len().min(128));
    let (input, level) = (&mut Choices(moves), Level::try_from(Choices(shape).level()).unwrap());

    let models = (0..level.models().len() as u32).rev().take(2);
    let mut placed: Vec<_> =
        models.map(|id| moved(level.place(ModelId(id)).unwrap(), input)).collect();
    let points @ [start, _, half] = [(); 3].map(|()| input.point());
    agree_with_each_other(&level, &placed, points);

    let mut player = Character::new(start, half);
    if mode & 2 == 2 {
        [player.step_height, player.snap_distance, player.max_slope] = input.point();
    }
    for _ in 0..4 {
        let all = level.world().with_models(&placed);
        let was_free = !all.overlaps_box(player.position(), half);
        let slide = player.walk(all, input.point());
        assert_eq!(all.overlaps_box(player.position(), half), slide.start_solid, "{player:?}");
        if slide.start_solid {
            return assert!(!was_free);
        }
        assert_eq!(slide.position, player.position());
        let next = moved(placed[0], input);
        if player.make_way(all, &placed[0], &next) {
            placed[0] = next;
        }
        assert!(
            !level.world().with_models(&placed).overlaps_box(player.position(), half),
            "{player:?}"
        );
    }
});
