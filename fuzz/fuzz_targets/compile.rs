//! Small scenes of brushes: the file has no fault, and agrees with brute force.
#![no_main]

use absp_fuzz::properties::choices;
use absp_fuzz::scenes::audit::{Questions, compile_and_audit};
use absp_fuzz::scenes::random_scene::random_scene;
use absp_fuzz::scenes::reference::Reference;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let questions = Questions { points: 90, rays: 60, boxes: 15 };
    let scene = random_scene(&mut choices(bytes));
    let reference = Reference::of_scene(&scene);
    let seed = bytes.len() as u64;
    compile_and_audit(&scene, &reference, questions, seed..seed + 1);
});
