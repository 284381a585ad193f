//! A version 1 file gives the same answers, and draws the same, as version 2.

use absp::format::PolygonId;
use absp::query::{Hit, Tree};
use absp::{Level, Map, UpAxis};

use crate::scenes::brute_triangle::BruteTriangle;
use crate::scenes::level_audit::triangles_of;
use crate::scenes::random::Random;
use crate::scenes::random_scene::random_mixed_scene;
use crate::scenes::vector::{add, cross, dot, mul, narrow, norm, sub, wide};
use crate::{build, sample_level};

#[track_caller]
pub fn assert_same_after_upgrade(map: &Map<'_>, questions: usize) {
    let file = Level::upgrade(map, UpAxis::Z).unwrap().to_bytes();
    let (level, tree) = (Level::from_bytes(&file).unwrap(), Tree::new(map.clone()));
    let drawn = map.polygons().iter().filter(|polygon| polygon.is_drawn()).flat_map(|polygon| {
        let corner = |&index: &_| wide(polygon.vertices[index as usize].position);
        polygon.used_indices().iter().map(corner)
    });
    assert!(drawn.eq(triangles_of(&level, 0, true).into_iter().flatten()));

    let bounds = map.bounds().unwrap();
    let (size, mut random) = (norm(sub(wide(bounds.max), wide(bounds.min))), Random(5));
    let (mut half_named, mut changed_sides) = (0, 0);
    for number in 0..questions {
        let corner = wide(map.polygons()[random.below(map.polygons().len())].vertices[0].position);
        let reach = size * random.pick(&[0.003, 0.03, 0.3]);
        // On a grid, ends lie exactly in planes.
        let step = if number % 2 == 0 { (reach / 4.0).log2().floor().exp2() } else { size * 1e-9 };
        let [start, end] = [(); 2].map(|()| {
            narrow(add(corner, mul(random.direction(), reach)).map(|x| (x / step).round() * step))
        });
        let (world, half) = (level.world(), [(reach / 16.0) as f32; 3]);
        let differs = |&point: &[f32; 3]| world.blocks(point) != tree.contents(point).is_solid();
        if let Some(point) = [start, end].into_iter().find(differs) {
            assert!(is_in_an_oblique_plane(map, point), "{point:?}");
            changed_sides += 1;
            continue;
        }
        let rays = [world.cast_ray(start, end), tree.cast_ray(start, end)];
        let boxes = [world.sweep_box(start, end, half), tree.sweep_box(start, end, half)];
        for (mut hits, half) in [(rays, 0.0), (boxes, half[0])] {
            if let [Some(new), Some(old)] = &mut hits
                && new.polygon.is_some() != old.polygon.is_some()
            {
                (new.polygon, new.material, half_named) =
                    (old.polygon, old.material, half_named + 1);
            }
            assert!(
                agree(map, bounds.tolerance(), hits, half),
                "{start:?} {end:?} {half}: {hits:?}"
            );
        }
    }
    assert!(changed_sides <= questions / 2000, "{changed_sides} points have changed sides");
    // A trace that touches a drawn face and an undrawn one at once may name either. That is rare.
    assert!(
        half_named <= 1 + questions / 2000,
        "{half_named} hits name a polygon in one version only"
    );
}

/// Where a trace touches several polygons at once, as on an edge, either version may name any,
/// and a ray then has the normal of the one that it names.
/// They round a signed distance differently in binary64, which can tip the last bit of an `f32`.
fn agree(map: &Map<'_>, tolerance: f64, hits: [Option<Hit>; 2], half: f32) -> bool {
    let [Some(mut new), Some(old)] = hits else { return hits[0] == hits[1] };
    let reach = f64::from(half) * 3_f64.sqrt() + tolerance;
    let is_touched = |id: PolygonId| {
        let polygon = &map.polygons()[id.index()];
        let corner = |index: &_| wide(polygon.vertices[*index as usize].position);
        let triangles = polygon.used_indices().as_chunks::<3>().0.iter();
        let mut triangles = triangles.filter_map(|t| BruteTriangle::new(t.each_ref().map(corner)));
        triangles.any(|triangle| triangle.distance(wide(old.point)) <= reach)
    };
    if new.polygon != old.polygon
        && [new, old].iter().all(|hit| hit.polygon.is_some_and(is_touched))
    {
        if half == 0.0 && [new, old].iter().all(|hit| has_normal_of_its_polygon(map, hit)) {
            new.normal = old.normal;
        }
        (new.polygon, new.material) = (old.polygon, old.material);
    }
    // Near zero, an `f32` is fine enough to show the rounding itself.
    let is_beside = |a: f32, b: f32| {
        (b.next_down()..=b.next_up()).contains(&a) || f64::from(a - b).abs() < 1e-9 * reach
    };
    if (new.fraction - old.fraction).abs() <= f32::EPSILON
        && new.point.into_iter().zip(old.point).all(|(a, b)| is_beside(a, b))
    {
        (new.fraction, new.point) = (old.fraction, old.point);
    }
    if new.normal.into_iter().zip(old.normal).all(|(a, b)| (a - b).abs() <= f32::EPSILON) {
        new.normal = old.normal;
    }
    // A side of a box that meets an edge nearly flat may touch it anywhere along that.
    let apart = sub(wide(new.contact), wide(old.contact));
    if (if half == 0.0 { norm(apart) } else { dot(apart, wide(old.normal)).abs() }) <= tolerance {
        new.contact = old.contact;
    }
    new == old
}

/// To within the rounding of binary64. By the specification, only such a point may change sides.
fn is_in_an_oblique_plane(map: &Map<'_>, point: [f32; 3]) -> bool {
    map.polygons().iter().any(|polygon| {
        let [a, b, c] = [0, 1, 2].map(|index| wide(polygon.vertices[index].position));
        let normal = cross(sub(b, a), sub(c, a));
        let rounding = 4.0 * f64::EPSILON * norm(normal) * norm(a);
        normal.iter().filter(|&&part| part != 0.0).count() > 1
            && dot(normal, sub(wide(point), a)).abs() <= rounding
    })
}

fn has_normal_of_its_polygon(map: &Map<'_>, hit: &Hit) -> bool {
    let polygon = &map.polygons()[hit.polygon.unwrap().index()];
    polygon.used_indices().as_chunks::<3>().0.iter().any(|triangle| {
        let [a, b, c] = triangle.map(|index| wide(polygon.vertices[index as usize].position));
        let normal = cross(sub(b, a), sub(c, a));
        dot(normal, wide(hit.normal)) > (1.0 - 1e-6) * norm(normal)
    })
}

#[test]
fn compiled_maps_answer_as_before() {
    assert_same_after_upgrade(&build(&sample_level()), 5000);
    let mut random = Random(4);
    for _ in 0..40 {
        let scene = random_mixed_scene(&mut |count| random.below(count));
        assert_same_after_upgrade(
            &absp::compile::compile(&scene, &Default::default()).unwrap().map,
            300,
        );
    }
}
