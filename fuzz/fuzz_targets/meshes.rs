//! Small scenes of meshes and knife-edged brushes: the file has no fault, and agrees with brute force.
#![no_main]

use absp_fuzz::properties::choices;
use absp_fuzz::scenes::audit::{Questions, compile_and_audit};
use absp_fuzz::scenes::random_scene::random_mixed_scene;
use absp_fuzz::scenes::reference::Reference;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let scene = random_mixed_scene(&mut choices(bytes));
    let reference = Reference::of_scene(&scene).excusing_knife_edges();
    let questions = Questions { points: 30, rays: 60, boxes: 15 };
    let seed = bytes.len() as u64;
    compile_and_audit(&scene, &reference, questions, seed..seed + 1);
});
