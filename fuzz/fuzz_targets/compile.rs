//! Small scenes of brushes: both versions are sound, and agree with brute force.
#![no_main]

use absp_fuzz::properties::choices;
use absp_fuzz::scenes::audit::{Questions, compile_and_audit};
use absp_fuzz::scenes::level_audit::compile_and_audit_level;
use absp_fuzz::scenes::random_scene::{MASKS, random_scene, with_random_contents};
use absp_fuzz::scenes::reference::Reference;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let questions = Questions { points: 90, rays: 60, boxes: 15 };
    let choose = &mut choices(bytes);
    let scene = random_scene(choose);
    let reference = Reference::of_scene(&scene);
    let seed = bytes.len() as u64;
    compile_and_audit(&scene, &reference, questions, seed..seed + 1);
    let mask = MASKS[choose(MASKS.len())];
    let scene = with_random_contents(scene, choose);
    compile_and_audit_level(&scene, &[mask], |reference| reference, questions, seed);
});
