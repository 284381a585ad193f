//! Solids that nearly coincide or have sharp edges, where rounding leaves slivers in the tree.

use absp::compile::{Options, Scene, compile};
use absp::query::Tree;
use proptest::prelude::*;
use std::convert::identity;

use crate::scenes::audit::{Questions, compile_and_audit, wrong_leaves};
use crate::scenes::holes::{assert_no_holes, rounded_boxes};
use crate::scenes::level_audit::compile_and_audit_level;
use crate::scenes::random::Random;
use crate::scenes::random_scene::{MASKS, random_mixed_scene, random_scene, with_random_contents};
use crate::scenes::reference::Reference;
use crate::scenes::scene_text;
use crate::scenes::shapes::cuboid;
use crate::scenes::subject::Subject;
use crate::scenes::vector::V;
use crate::{brush_scene, build, mesh_scene};
use absp_test_support::seeded::seeded;

const QUESTIONS: Questions = Questions { points: 600, rays: 300, boxes: 150 };
const FOR_EACH_MASK: Questions = Questions { points: 200, rays: 100, boxes: 50 };
const LEAVES_ONLY: Questions = Questions { points: 0, rays: 0, boxes: 0 };
/// The stored scenes with a solid so sharp that its edge may be lost.
const WITH_KNIFE_EDGES: [&str; 2] = ["shared-base", "thin-throughout"];

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn random_brushes_agree_with_brute_force(seed in 0..u64::MAX) {
        let mut random = Random(seed);
        let scene = random_scene(&mut |count| random.below(count));
        compile_and_audit(&scene, &Reference::of_scene(&scene), QUESTIONS, seed..seed + 1);
    }

    #[test]
    fn random_meshes_and_knives_agree_with_brute_force(seed in 0..u64::MAX) {
        let mut random = Random(seed);
        let scene = random_mixed_scene(&mut |count| random.below(count));
        let reference = Reference::of_scene(&scene).excusing_knife_edges();
        compile_and_audit(&scene, &reference, QUESTIONS, seed..seed + 1);
    }

    #[test]
    fn overlapping_boxes_with_rounded_corners_have_no_holes(seed in 0..u64::MAX) {
        let mut random = Random(seed);
        assert_no_holes(&rounded_boxes(&mut |count| random.below(count)), 2000, seed);
    }

    #[test]
    fn random_brushes_of_every_kind_agree_under_each_mask(seed in 0..u64::MAX) {
        let mut random = Random(seed);
        let choose = &mut |count| random.below(count);
        let scene = with_random_contents(random_scene(choose), choose);
        compile_and_audit_level(&scene, &MASKS, |reference| reference, FOR_EACH_MASK, seed);
    }

    #[test]
    fn random_meshes_and_sheets_agree_under_each_mask(seed in 0..u64::MAX) {
        let mut random = Random(seed);
        let choose = &mut |count| random.below(count);
        let scene = with_random_contents(random_mixed_scene(choose), choose);
        compile_and_audit_level(&scene, &MASKS, Reference::excusing_knife_edges, FOR_EACH_MASK, seed);
    }
}

/// A scene that once went wrong, from the folder `scenes`.
fn stored(name: &str) -> Scene {
    let path = format!("{}/tests/geometry/scenes/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    scene_text::read(&std::fs::read_to_string(path).unwrap())
}

#[track_caller]
fn audit_leaves(name: &str) {
    let scene = stored(name);
    compile_and_audit(&scene, &Reference::of_scene(&scene), LEAVES_ONLY, 0..40);
}

#[test]
fn every_stored_scene_is_right_as_version_2() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/geometry/scenes"));
    let paths: Vec<_> = folder.unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(paths.len() >= 14);
    for path in paths {
        println!("{}", path.display());
        let has_knife_edge = WITH_KNIFE_EDGES.iter().any(|name| path.file_stem().unwrap() == *name);
        let adjust = if has_knife_edge { Reference::excusing_knife_edges } else { identity };
        let scene = scene_text::read(&std::fs::read_to_string(path).unwrap());
        for seed in 0..4 {
            compile_and_audit_level(&scene, &MASKS, adjust, FOR_EACH_MASK, seed);
        }
    }
}

#[test]
fn a_hit_names_a_polygon_whose_short_edge_rounding_has_turned() {
    let tree = Tree::new(build(&stored("short-edge")));
    let hit = tree.cast_ray([1.5152086, 5.69392, 0.9604971], [0.8816892, -0.9266618, -3.0260434]);
    assert!(hit.unwrap().polygon.is_some());
}

#[test]
fn a_hit_on_the_hairline_bevel_of_an_edge_names_a_face_beside_it() {
    let tree = Tree::new(build(&stored("bevelled-edge")));
    let hit = tree.cast_ray([-39.267605, 12.806401, -2.9651408], [-4.841995, 9.424184, 27.988392]);
    assert!(hit.unwrap().polygon.is_some());
}

#[test]
fn solids_on_one_base_stay_closed_when_an_open_face_runs_into_them_from_an_edge() {
    let scene = stored("shared-base");
    let reference = Reference::of_scene(&scene).excusing_knife_edges();
    compile_and_audit(&scene, &reference, QUESTIONS, 0..4);
}

#[test]
fn a_face_is_not_lost_beside_a_box_that_all_but_rests_on_it() {
    let scene = stored("resting-box");
    let [start, end] = [[4.1000156, 6.9125943, 6.8034635], [2.783362, 0.14915979, 1.0620978]];
    assert!(Tree::new(build(&scene)).cast_ray(start, end).unwrap().polygon.is_some());
    assert!(crate::build_level(&scene).world().cast_ray(start, end).unwrap().polygon.is_some());
}

#[test]
fn a_face_does_not_give_way_to_one_that_only_laps_over_its_rim() {
    let scene = stored("lapping-boxes");
    let [start, end] = [[3.1807332, 2.0467534, 4.9676595], [-2.6584408, 1.0333562, -1.1317874]];
    assert!(Tree::new(build(&scene)).cast_ray(start, end).unwrap().polygon.is_some());
    assert!(crate::build_level(&scene).world().cast_ray(start, end).unwrap().polygon.is_some());
    assert_no_holes(&scene, 2000, 1);
}

#[test]
fn a_random_scene_comes_back_exactly_from_its_text() {
    let mut random = Random(3);
    for _ in 0..50 {
        let choose = &mut |count| random.below(count);
        for scene in [random_scene(choose), random_mixed_scene(choose)] {
            let scene = with_random_contents(scene, choose);
            assert_eq!(scene_text::read(&scene_text::write(&scene)), scene);
        }
    }
}

#[test]
fn the_probes_find_a_sliver_that_random_points_miss() {
    let block = |low, high| absp::compile::Brush::cuboid([low, 0.0, 0.0], [high, 64.0, 64.0], None);
    let reference = Reference::of_scene(&brush_scene([block(0.0, 64.0)]));
    let cracked = build(&brush_scene([block(0.0, 21.3), block(21.3002, 64.0)])).to_bytes();
    assert!(
        wrong_leaves(&Subject::version_1(&cracked), &reference, 1)
            .iter()
            .any(|wrong| wrong.contains("[21.300"))
    );
}

/// Thin cells that hug a face buried in glass, and boxes that graze or start far away.
#[test]
fn scenes_that_are_known_to_be_hard() {
    for (number, seed) in (1..).zip([1011, 1136, 1660, 1932, 10857]) {
        let scene = stored(&format!("hard-{number}"));
        for (points, rays, boxes) in [(3000, 2000, 600), (300, 200, 60)] {
            compile_and_audit(
                &scene,
                &Reference::of_scene(&scene),
                Questions { points, rays, boxes },
                seed..seed + 1,
            );
        }
    }
}

#[test]
fn copies_of_a_solid_get_no_backing_from_an_open_face_that_they_touch() {
    audit_leaves("copied-blades");
}

#[test]
fn copies_of_a_face_are_not_merged_into_one_outline() {
    audit_leaves("copied-faces");
}

#[test]
fn the_tip_of_a_thin_wedge_does_not_stick_out_of_its_brush() {
    let scene = stored("thin-wedge");
    let ray = [[47.856_552, -35.753_53, -1.300_168_9], [-14.928_365, -35.753_22, -1.300_366]];
    assert_eq!(judge_ray(&scene, ray), Ok(()));
}

#[test]
fn a_sliver_under_several_solids_does_not_bridge_the_air_between_them() {
    let scene = stored("bridging-sliver");
    let [start, end] = [[-159.9999, 683.5828, 1e-4], [-7.9999, 62.35393, 1e-4]];
    let hit = crate::build_level(&scene).world().cast_ray(start, end).unwrap();
    // The side of the second pyramid crosses the ray at 32/33.
    assert!((hit.fraction - 32.0 / 33.0).abs() < 1e-5 && hit.polygon.is_some(), "{hit:?}");
}

#[test]
fn the_surface_of_water_inside_solid_excuses_no_sliver_of_air() {
    let scene = stored("sliver-over-water");
    compile_and_audit_level(&scene, &MASKS, |reference| reference, LEAVES_ONLY, 189);
}

#[test]
fn a_sliver_does_not_carry_one_kind_on_along_the_surface_of_another() {
    for (name, seed) in [("wedge-along-water", 82), ("sliver-past-lava", 410)] {
        compile_and_audit_level(&stored(name), &MASKS, |reference| reference, LEAVES_ONLY, seed);
    }
}

#[test]
fn a_narrowing_crack_does_not_run_on_into_solid() {
    let scene = stored("narrowing-crack");
    assert_eq!(judge_ray(&scene, [[48.0, 31.800_48, -16.0], [48.0, -510.503_6, 0.0]]), Ok(()));
    // In glass, where the faces go on past the end of the crack.
    audit_leaves("crack-in-glass-1");
    audit_leaves("crack-in-glass-2");
}

#[test]
fn a_crack_is_filled_only_where_it_is_narrow() {
    audit_leaves("partly-narrow-crack");
}

#[test]
fn a_knife_edge_does_not_run_on_into_the_air() {
    audit_leaves("knife");
    // Its flat side is at a level that an `f32` cannot hold.
    audit_leaves("knife-between-floats");
    // Two copies of it, which have no crack between them to fill.
    audit_leaves("twin-knives");
}

#[test]
fn a_hairline_crack_between_meshes_does_not_hollow_them_out() {
    audit_leaves("hairline-crack");
}

#[test]
fn meshes_that_nearly_coincide_do_not_both_lose_a_face() {
    audit_leaves("twin-meshes");
    // Three, of which each gives way to the next.
    audit_leaves("triplet-meshes-1");
    audit_leaves("triplet-meshes-2");
    // Two copies of a cube, one tilted so that they part by about what counts as one surface.
    for step in 1..60 {
        let tilt = f64::from(step) * 4e-8;
        let tilted = |[x, y, z]: V| [x, y, z + tilt * (x + 0.3 * y - 20.0)];
        let cubes = [
            cuboid([0.0, 0.0, -9.0], [100.0, 100.0, 0.0]),
            cuboid([1.0, 1.0, -8.0], [99.0, 99.0, 0.0])
                .into_iter()
                .map(|f| f.map(tilted))
                .collect(),
        ];
        let map = build(&mesh_scene(cubes.concat()));
        let tops = map.polygons().iter().filter(|polygon| polygon.is_drawn());
        let area: f64 = tops.map(|polygon| polygon.plane_normal()[2].max(0.0) / 2.0).sum();
        assert!(area > 9999.9, "{area} at {tilt}");
    }
}

#[test]
fn backings_that_run_through_each_other_are_not_carved_where_they_are_sunk() {
    let scene = stored("crossing-backings");
    let reference = Reference::of_scene(&scene);
    assert!(build(&scene).nodes().len() < 5000);
    compile_and_audit(&scene, &reference, QUESTIONS, 0..1);
}

#[test]
fn the_seal_between_two_backings_is_not_put_in_front_of_a_sharp_ridge() {
    audit_leaves("sharp-ridge");
}

#[test]
fn a_thin_wedge_is_not_lost_whole_with_its_edge() {
    let scene = stored("thin-throughout");
    let reference = Reference::of_scene(&scene).excusing_knife_edges();
    compile_and_audit(&scene, &reference, QUESTIONS, 0..4);
}

fn judge_ray(scene: &Scene, [start, end]: [[f32; 3]; 2]) -> Result<(), &'static str> {
    let tree = Tree::new(compile(scene, &Options::default()).unwrap().map);
    let fraction = tree.cast_ray(start, end).map(|hit| hit.fraction.into());
    Reference::of_scene(scene).judge_trace(
        start.map(f64::from),
        end.map(f64::from),
        [0.0; 3],
        fraction,
    )
}
