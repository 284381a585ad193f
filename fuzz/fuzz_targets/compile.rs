//! Small scenes of brushes: the file has no fault, and agrees with brute force.
#![no_main]

use absp::compile::{Options, compile};
use absp_fuzz::scenes::audit::{Questions, wrong_answers};
use absp_fuzz::scenes::random_scene::random_scene;
use absp_fuzz::scenes::reference::{Inside, Reference};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut choices = bytes.iter();
    let scene =
        random_scene(&mut |count| choices.next().map_or(0, |&byte| usize::from(byte) % count));
    let file = compile(&scene, &Options::default()).unwrap().map.to_bytes();
    assert_eq!(absp::check(&file), []);
    let questions = Questions { points: 90, rays: 60, boxes: 15 };
    let wrong = wrong_answers(
        &file,
        &Reference::of_scene(&scene, Inside::Nothing),
        questions,
        bytes.len() as u64,
    );
    assert!(wrong.is_empty(), "{wrong:#?}");
});
