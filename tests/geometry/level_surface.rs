//! Version 2: the surface that is drawn, and the polygon at a hit.

use absp::compile::{Brush, Substance};
use absp::format::{Material, ModelId};
use absp::{ContentFlags, Level};

use crate::contents::volume;
use crate::scenes::brute_triangle::BruteTriangle;
use crate::scenes::level_audit::{drawn_area, surface_faults, triangles_of};
use crate::scenes::random::Random;
use crate::scenes::shapes::{flipped, sphere};
use crate::scenes::vector::{dot, lerp, narrow, wide};
use crate::{brush_scene, build_level, mesh_scene, sample_as_version_2};

fn area_of(brushes: impl IntoIterator<Item = Brush>) -> f64 {
    drawn_area(&build_level(&brush_scene(brushes)), 0)
}

/// Two units wide and deep, and one high.
fn slab(contents: ContentFlags, x: f64) -> Brush {
    volume(contents, [x, 0.0, 0.0], [x + 2.0, 2.0, 1.0])
}

#[test]
fn liquids_of_one_kind_are_united() {
    let water = |x| slab(ContentFlags::WATER, x);
    assert_eq!(area_of([water(0.0), water(0.0)]), 16.0);
    assert_eq!(area_of([water(0.0), water(1.0)]), 22.0);
    assert_eq!(area_of([water(0.0), water(2.0)]), 28.0);
    assert_eq!(
        area_of([water(0.0), slab(ContentFlags::LAVA, 2.0)]),
        30.0,
        "one face between two kinds"
    );
}

#[test]
fn a_liquid_is_drawn_only_against_what_can_be_seen_through() {
    let beside = |substance| {
        let mut wall = Brush::cuboid([2.0, 0.0, 0.0], [4.0, 2.0, 1.0], None);
        wall.substance = substance;
        let mut water = slab(ContentFlags::WATER, 0.0);
        water.sides.iter_mut().flat_map(|side| &mut side.texturing).for_each(|texturing| {
            texturing.material = Some(absp::format::MaterialId(0));
        });
        let mut scene = brush_scene([water, wall]);
        scene.add_material(Material::new("water").unwrap());
        let level = build_level(&scene);
        (
            level.polygons().iter().filter(|polygon| polygon.material == 0).count(),
            drawn_area(&level, 0),
        )
    };
    assert_eq!(beside(Substance::Opaque), (5, 30.0), "the wall shows through the water");
    assert_eq!(beside(Substance::SeeThrough).0, 6);
}

#[test]
fn the_tree_cuts_no_triangle_and_a_few_of_them_make_a_polygon() {
    let level = build_level(&mesh_scene(flipped(sphere(3))));
    assert_eq!(level.triangles().len(), 1280);
    assert!((160..320).contains(&level.polygons().len()));
    assert_hits_name_their_polygons(&level, 2000);
    let model = crate::pictures::Model::from(&level);
    let mut random = Random(1);
    assert!(
        (0..8)
            .map(|_| crate::pictures::compare_with_depth_buffer(&model, &mut random))
            .sum::<usize>()
            > 0
    );
}

#[test]
fn an_edge_takes_the_corners_that_lie_on_it_and_the_check_notices_if_it_does_not() {
    let teeth = (0..40).map(|tooth| {
        let x = f64::from(2 * tooth) + 0.5;
        Brush::cuboid([x, 8.0, 0.0], [x + 1.0, 9.0, 0.5], None)
    });
    let mut scene = brush_scene(teeth.chain([Brush::cuboid([0.0; 3], [81.0, 8.0, 1.0], None)]));
    let stone = scene.add_material(Material::new("stone").unwrap());
    scene.brushes[40] = Brush::cuboid([0.0; 3], [81.0, 8.0, 1.0], Some(stone));
    let level = build_level(&scene);
    assert_eq!(drawn_area(&level, 0), 1474.0 + 40.0 * 3.0);

    let faults = |edit: fn(&mut absp::format::v2::RawLevel<'_>)| {
        let mut raw =
            build_level(&brush_scene([Brush::cuboid([0.0; 3], [2.0; 3], None)])).into_raw();
        edit(&mut raw);
        surface_faults(&raw.try_into().unwrap()).join("\n")
    };
    assert!(faults(|raw| raw.triangles.to_mut()[0].corners = [0, 1, 1]).contains("has no area"));
    assert!(
        faults(|raw| raw.vertices.to_mut()[0].position = [1.0, 0.0, 0.0]).contains("in the middle")
    );
}

#[test]
fn each_material_of_a_model_is_one_draw_call() {
    let level = sample_as_version_2();
    for model in 0..level.models().len() {
        let calls: Vec<_> = level.draw_calls(ModelId(model as u32)).collect();
        assert!(calls.is_sorted_by(|a, b| a.material < b.material), "{calls:?}");
        let indices: usize = calls.iter().map(|call| call.indices.len()).sum();
        assert_eq!(indices, 3 * triangles_of(&level, model, true).len());
    }
}

/// A hit names a polygon that is there, or none if no drawn polygon is.
pub fn assert_hits_name_their_polygons(level: &Level<'_>, rays: usize) {
    let bounds = level.bounds().unwrap();
    let (tolerance, mut random, mut named) = (bounds.tolerance(), Random(3), 0);
    let drawn = triangles_of(level, 0, true);
    let brute: Vec<_> = drawn.iter().copied().filter_map(BruteTriangle::new).collect();
    for _ in 0..rays {
        let [a, b, c] = random.pick(&drawn);
        let target = lerp(lerp(a, b, random.between(0.0, 1.0)), c, random.between(0.0, 1.0));
        let start = lerp(target, random.within([wide(bounds.min), wide(bounds.max)]), 0.05);
        let hit = level.world().cast_ray(narrow(start), narrow(lerp(start, target, 2.0)));
        let Some(hit) = hit.filter(|hit| !hit.start_solid) else { continue };
        let point = wide(hit.point);
        if let Some(polygon) = hit.polygon.map(|id| &level.polygons()[id.index()]) {
            let is_at_hit = level.triangles()[polygon.triangles.range()].iter().any(|triangle| {
                let corners = triangle.corners.map(|i| wide(level.vertices()[i as usize].position));
                BruteTriangle::new(corners).is_some_and(|t| t.distance(point) <= 1.5 * tolerance)
            });
            assert!(is_at_hit && polygon.material_id() == hit.material, "{hit:?}");
            named += 1;
        } else {
            // A face that meets an invisible wall at an angle is beside the hit, and not under it.
            let is_struck = |triangle: &BruteTriangle| {
                dot(triangle.normal, wide(hit.normal)) > 0.95
                    && triangle.distance(point) <= tolerance / 20.0
            };
            assert!(!brute.iter().any(is_struck), "{hit:?}");
        }
    }
    assert!(named > rays / 10);
}

#[test]
fn hits_in_the_sample_level_name_their_polygons() {
    assert_hits_name_their_polygons(&sample_as_version_2(), 3000);
}
