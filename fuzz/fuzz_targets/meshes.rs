//! Small scenes of meshes and knife-edged brushes: the file has no fault, and agrees with brute force.
#![no_main]

use absp_fuzz::properties::choices;
use absp_fuzz::scenes::audit::{Questions, compile_and_audit};
use absp_fuzz::scenes::random_scene::random_mixed_scene;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (scene, reference) = random_mixed_scene(&mut choices(bytes));
    // A box would feel the last of a knife's edge, which is too thin to store.
    let questions = Questions { points: 30, rays: 60, boxes: 0 };
    let seed = bytes.len() as u64;
    compile_and_audit(&scene, &reference, questions, seed..seed + 1);
});
