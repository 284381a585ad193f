//! The declared extensions: any file, and valid extensions with one word changed.
#![no_main]

use absp::export::{self, Options, Picture, View};
use absp::format::ExtensionKind;
use absp::{Fault, Level, Severity, text};
use absp_fuzz::encode::with_word;
use absp_fuzz::extensions::{viewed::viewed, with_extension};
use absp_fuzz::v2::{encode::packed, random::Choices};
use std::io::sink;
use std::path::{Component, Path};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(level) = Level::from_bytes(bytes) {
        return ask_everything(&level);
    }
    let input = &mut Choices(bytes);
    let (offset, word) = (usize::from(input.bytes::<1>()[0]), i32::from_le_bytes(input.bytes()));
    let raw = input.level();
    for contents in input.extensions(&raw) {
        let level = Level::try_from(contents.added_to(raw.clone())).unwrap();
        assert_eq!(viewed(&level, contents.kind()), Ok(contents.clone().visible()));
        let data = contents.data().packed();
        let changed = with_word(&data, 4 * offset % data.len(), word);
        let file = packed(&with_extension(raw.clone(), contents.name(), &changed));
        ask_everything(&Level::from_bytes(&file).unwrap());
    }
});

/// A view is refused exactly when `check` says why, and the level survives whatever they hold.
fn ask_everything(level: &Level<'_>) {
    let file = level.to_bytes();
    let faults = Level::check(&file);
    assert!(faults.iter().all(|fault| fault.severity() == Severity::Warning));
    for &kind in ExtensionKind::ALL {
        let is_error = |fault: &&Fault| {
            fault.location().extension == Some(kind) && fault.rule().severity() == Severity::Error
        };
        let mut errors = faults.iter().filter(is_error).map(ToString::to_string);
        match viewed(level, kind) {
            Ok(_) => assert_eq!(errors.next(), None),
            Err(first) => assert!(errors.any(|error| error == first.to_string())),
        }
    }
    let (mut json, mut dump) = (Vec::new(), Vec::new());
    text::write_json(&file, &mut json).unwrap();
    assert_eq!(text::from_json(&json).as_ref(), Ok(&file));
    text::write_dump(&file, &Default::default(), &mut dump).unwrap();
    assert!(dump.iter().all(|&byte| byte == b'\n' || (b' '..=b'~').contains(&byte)));

    for path in level.looks().iter().flat_map(export::image_paths).flatten() {
        assert!(Path::new(&path).components().all(|part| matches!(part, Component::Normal(_))));
        assert!(!path.contains(|letter: char| letter.is_whitespace()
            || letter.is_control()
            || letter == '\\'));
    }
    let mut options = Options::default();
    options.image_folder = Some("images".into());
    export::write_glb(level, &options, sink()).unwrap();
    export::write_obj(level, &options, "a.mtl", sink()).unwrap();
    export::write_mtl(level, &options, sink()).unwrap();
    let view = View::Camera { eye: [1.0, 0.5, 3.0], look: [2.0, 1.0, 0.0] };
    Picture::render(level, &options, view, [4, 3]).unwrap();
}
