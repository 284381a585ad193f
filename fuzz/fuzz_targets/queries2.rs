//! Every query of version 2, on any valid level with any floats and masks, and on upgraded maps.
#![no_main]

use absp::format::{ModelId, Polygon};
use absp::query::{Collider, Frustum, Hit, Tree, VisibleSet};
use absp::{Bounds, Level, Map, Rule, Severity, UpAxis};
use absp_fuzz::levels::read_every_way;
use absp_fuzz::maps::valid_map;
use absp_fuzz::scenes::vector::wide;
use absp_fuzz::v2::{builder::Point, random::Choices, reader::SpecReader};
use arbitrary::Unstructured;

/// A few steps of an `f32` near 1.
const ROUNDING: f64 = 1e-6;

fn is_finite(points: &[Point]) -> bool {
    points.as_flattened().iter().all(|value| value.is_finite())
}

fn assert_sane(hit: Option<Hit>, starts_solid: bool, level: &Level<'_>) {
    assert_eq!(hit.is_some_and(|hit| hit.start_solid), starts_solid, "{hit:?}");
    if let Some(hit) = hit {
        assert!((0.0..=1.0).contains(&hit.fraction) && !hit.contents.is_empty(), "{hit:?}");
        assert!(hit.normal.iter().all(|value| value.abs() <= 1.0), "{hit:?}");
        let polygon = hit.polygon.map(|id| level.polygons()[id.index()]);
        assert!(polygon.is_none_or(|polygon| polygon.is_drawn()));
        assert_eq!(hit.material, polygon.and_then(|polygon| polygon.material_id()));
    }
}

fn agree_with_each_other(level: &Level<'_>, model: Collider<'_>, [start, end, half]: [Point; 3]) {
    let blocks = |point| !is_finite(&[point]) || model.contents(point).intersects(model.mask());
    assert_eq!(model.blocks(start), blocks(start));
    let hit = model.cast_ray(start, end);
    assert_sane(hit, blocks(start) || !is_finite(&[end]), level);
    assert!(hit.is_some() || !blocks(end));
    assert_eq!(model.line_of_sight(start, end), hit.is_none());

    let (exit, swept) = (model.find_exit(start, end), model.sweep_box(start, end, half));
    assert_sane(exit, false, level);
    let starts_inside = is_finite(&[start, end]) && blocks(start);
    assert!(if exit.is_some() { starts_inside } else { !starts_inside || blocks(end) });

    let overlaps = model.overlaps_box(start, half);
    assert_sane(swept, overlaps || !is_finite(&[end]), level);
    assert!(overlaps || !model.overlaps_box(model.move_and_slide(start, end, half).position, half));
    if is_finite(&[start, end, half]) {
        assert!([hit, exit, swept].iter().flatten().all(|hit| model.mask().contains(hit.contents)));
    }
}

/// The level and the points have only small integers. Moved off those, a ray is clear of every
/// edge, and so any reader must give one answer.
fn agree_off_the_lattice(
    reader: &SpecReader<'_>,
    id: ModelId,
    model: Collider<'_>,
    points: [Point; 3],
) {
    let moved = |point: Point, by: Point| [0, 1, 2].map(|axis| point[axis] + by[axis]);
    let start = moved(points[0], [0.137_217, 0.271_903, 0.419_861]);
    let end = moved(points[1], [0.353_129, -0.093_707, 0.197_543]);
    let (half, ray) = (points[2].map(|half| 0.125 + half.abs() / 4.0), model.cast_ray(start, end));
    let plain = reader.cast(id.0 as i32, model.mask().bits(), [start, end].map(wide));
    let swept = model.sweep_box(start, end, half);
    assert_eq!(ray.is_some(), plain.is_some(), "{ray:?} {plain:?}");
    if let (Some(ray), Some(plain)) = (ray, plain) {
        assert!((f64::from(ray.fraction) - plain.fraction).abs() < ROUNDING, "{ray:?} {plain:?}");
        let normal = plain.normal.unwrap_or_default();
        assert!(
            (0..3).all(|axis| (wide(ray.normal)[axis] - normal[axis]).abs() < ROUNDING),
            "{ray:?} {plain:?}"
        );
        assert!(swept.is_some_and(|swept| swept.fraction <= ray.fraction), "{ray:?} {swept:?}");
    }
    // A box is free as far as it got, and is blocked a little further on.
    let place =
        |fraction: f32| [0, 1, 2].map(|axis| start[axis] + (end[axis] - start[axis]) * fraction);
    match swept {
        Some(hit) if hit.start_solid => {}
        Some(hit) => {
            assert!(
                !model.overlaps_box(hit.point, half)
                    && !model.overlaps_box(place(hit.fraction / 2.0), half),
                "{hit:?}"
            );
            assert!(model.overlaps_box(hit.point, half.map(|half| half + 1e-3)), "{hit:?}");
        }
        None => {
            assert!([0.25, 0.5, 1.0].iter().all(|&along| !model.overlaps_box(place(along), half)))
        }
    }
}

fn look_round(level: &Level<'_>, reader: &SpecReader<'_>, [eye, other, third]: [Point; 3]) {
    let sees = level.may_see(eye, other);
    assert_eq!(sees, !is_finite(&[eye, other]) || reader.may_see(wide(eye), wide(other)));
    let sees_box = level.may_see_box(eye, Bounds { min: other, max: third });
    let mut visible = VisibleSet::new(level);
    visible.update(eye, None);
    if let Some(cluster) = level.cluster_at(other) {
        assert!(visible.clusters().contains(&cluster) == sees && (sees_box || !sees));
    }
    let all = visible.polygons().to_vec();
    visible.update(eye, Some(&Frustum::from_planes([[third[0], third[1], third[2], other[0]]; 6])));
    assert!(visible.polygons().iter().all(|id| all.contains(id)));
    assert_eq!(
        visible.draw_calls().map(|call| call.indices.len()).sum::<usize>(),
        3 * visible.triangle_count()
    );
}

fn ask_a_level(input: &mut Choices<'_>, points: [Point; 3], is_tame: bool) {
    let (mask, number) = (input.contents() | input.contents(), input.below(3));
    let file = Level::try_from(input.level()).unwrap().to_bytes();
    let (level, reader) = (read_every_way(&file).unwrap(), SpecReader(&file));
    let id = ModelId((number % level.models().len()) as u32);
    let model = level.collider(id).unwrap().with_mask(mask);
    if is_finite(&points[..1]) {
        assert_eq!(model.contents(points[0]).bits(), reader.contents(id.0 as i32, wide(points[0])));
    }
    agree_with_each_other(&level, model, points);
    look_round(&level, &reader, points);
    if is_tame && level.as_raw().check().iter().all(|fault| fault.rule() != Rule::BvhCover) {
        agree_off_the_lattice(&reader, id, model, points);
    }
}

/// Version 1 finds a polygon by its outline, and version 2 by its triangles. In a random polygon, those
/// are sure to be the same only if it is one triangle.
fn is_drawn_as_outlined(polygon: &Polygon) -> bool {
    let in_order = |corners: &[i16]| matches!(corners, [0, 1, 2] | [1, 2, 0] | [2, 0, 1]);
    polygon.vertex_count == 3 && polygon.used_indices().chunks(3).all(in_order)
}

fn ask_an_upgraded_map(bytes: &[u8], points @ [start, end, _]: [Point; 3]) {
    let tree = Tree::new(Map::try_from(valid_map(&mut Unstructured::new(bytes)).unwrap()).unwrap());
    let level = Level::upgrade(tree.map(), UpAxis::Z).unwrap();
    let faults = level.as_raw().check();
    assert!(
        faults
            .iter()
            .all(|fault| fault.severity() == Severity::Warning && fault.rule() != Rule::BvhCover)
    );
    agree_with_each_other(&level, level.world(), points);
    // With small integers no signed distance rounds, so the versions must agree exactly.
    let vertices = tree.map().polygons().iter().flat_map(|polygon| polygon.used_vertices());
    let mut numbers = vertices.map(|vertex| vertex.position).chain([start, end]).flatten();
    if numbers.all(|number| number.abs() <= 4.0 && number.fract() == 0.0) {
        let hits = [level.world().cast_ray(start, end), tree.cast_ray(start, end)];
        let [new, old] = hits.map(|hit| hit.map(|hit| (hit.fraction, hit.start_solid)));
        assert_eq!(new, old);
        let [Some(new), Some(old)] = hits else { return };
        // Each steps its point out of solid by its own rounding, and that is no longer an integer.
        let apart = [0, 1, 2].map(|axis| f64::from(new.point[axis] - old.point[axis]).abs());
        assert!(apart.iter().all(|&apart| apart < ROUNDING), "{new:?} {old:?}");
        assert_eq!(
            [level.world().blocks(new.point), tree.contents(old.point).is_solid()],
            [new.start_solid; 2]
        );
        // A hit takes the normal of the polygon that it names.
        let mut named = new.polygon.into_iter().chain(old.polygon);
        if named.all(|id| is_drawn_as_outlined(&tree.map().polygons()[id.index()])) {
            assert_eq!(new.normal, old.normal);
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&mode, bytes)) = bytes.split_first() else { return };
    let is_tame = mode & 1 == 1;
    let bytes: Vec<_> =
        bytes.iter().map(|&byte| if is_tame { byte % Choices::WILD } else { byte }).collect();
    let input = &mut Choices(&bytes);
    let points = [(); 3].map(|()| input.point());
    match mode & 6 {
        6 => ask_an_upgraded_map(input.0, points),
        _ => ask_a_level(input, points, is_tame),
    }
});
