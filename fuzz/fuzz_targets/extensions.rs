//! The declared extensions: any file, and valid extensions with one word changed.
#![no_main]

use absp::export::{self, Options, Picture, View};
use absp::format::{ExtensionKind, TriangleId};
use absp::level::{Light, Rectangle, StyleValues, TriangleSide};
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

    level.light().iter().flatten().for_each(|light| use_light(level, light));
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

fn use_light(level: &Level<'_>, light: &Light<'_>) {
    let (is_light, values) = (
        |colour: [f32; 3]| colour.iter().all(|&it| it >= 0.0 && it.is_finite()),
        light.styles_at(0.25),
    );
    for triangle in (0..=light.triangles().len() as u32).map(TriangleId) {
        assert!(
            light
                .on_triangle(triangle, TriangleSide::Back, [0.5, 0.25, 0.25], &values)
                .is_none_or(is_light)
        );
        light.on_triangle(triangle, TriangleSide::Front, [f32::NAN, f32::INFINITY, -3.0], &values);
    }
    for point in [[1.5, 0.5, 0.5], [f32::MAX, f32::MIN, 0.0], [f32::NAN; 3]] {
        assert!(
            light.at_point(level, point, &values).is_none_or(|cube| is_light(cube.facing(point)))
        );
    }
    assert_eq!(
        light.by_page(0..u32::MAX).map(|run| run.1.len()).sum::<usize>(),
        3 * light.triangles().len()
    );
    for (number, page) in light.pages().enumerate() {
        let mut texels = page.texels.to_vec();
        let is_inside = |Rectangle { corner, size }| {
            assert!((0..2).all(|axis| corner[axis] + size[axis] <= page.size[axis]))
        };
        light.mix(number, &StyleValues::only(0), &values, &mut texels, is_inside);
        light.mix(number, &values, &StyleValues::only(0), &mut texels, is_inside);
        assert_eq!(texels, page.texels);
    }
}
