//! Small scenes of meshes and knife-edged brushes: both versions are sound, and agree with brute force.
#![no_main]

use absp_fuzz::properties::choices;
use absp_fuzz::scenes::audit::{Questions, compile_and_audit};
use absp_fuzz::scenes::holes::{assert_no_holes, rounded_boxes};
use absp_fuzz::scenes::level_audit::compile_and_audit_level;
use absp_fuzz::scenes::random_scene::{MASKS, random_mixed_scene, with_random_contents};
use absp_fuzz::scenes::reference::Reference;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (choose, seed) = (&mut choices(bytes), bytes.len() as u64);
    if choose(4) == 3 {
        return assert_no_holes(&rounded_boxes(choose), 100, seed);
    }
    let scene = random_mixed_scene(choose);
    let reference = Reference::of_scene(&scene).excusing_knife_edges();
    let questions = Questions { points: 30, rays: 60, boxes: 15 };
    compile_and_audit(&scene, &reference, questions, seed..seed + 1);
    let mask = MASKS[choose(MASKS.len())];
    let scene = with_random_contents(scene, choose);
    compile_and_audit_level(&scene, &[mask], Reference::excusing_knife_edges, questions, seed);
});
