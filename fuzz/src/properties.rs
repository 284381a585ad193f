//! What must hold for any input.

use absp::compile::{self, CompileError, Scene};
use absp::import::{self, Format};
use absp::{Level, Map, ReadError, Severity, Version};
use std::io::Cursor;

/// All readers agree, `check` agrees with them, and what they accept is encoded stably.
pub fn read_every_way(bytes: &[u8]) -> Option<Map<'_>> {
    let from_slice = Map::from_bytes(bytes);
    let shifted = [&[0], bytes].concat();
    let from_stream = Map::from_reader(Cursor::new(bytes)).map_err(|error| match error {
        ReadError::Invalid(fault) => fault,
        other => panic!("{other}"),
    });
    // Faults are compared in words, since one may hold a NaN.
    let comparable = |result: &Result<Map<'_>, absp::Fault>| {
        result.as_ref().map(Map::to_bytes).map_err(ToString::to_string)
    };
    assert_eq!(comparable(&from_slice), comparable(&from_stream));
    assert_eq!(comparable(&from_slice), comparable(&Map::from_bytes(&shifted[1..])));

    let mut errors =
        absp::check(bytes).into_iter().filter(|fault| fault.severity() == Severity::Error);
    match &from_slice {
        Err(first) => {
            assert!(
                errors
                    .any(|fault| fault.rule() == first.rule()
                        && fault.location() == first.location())
            );
            assert!(first.location().offset <= bytes.len() as u64);
        }
        Ok(map) => {
            assert_eq!(errors.next(), None);
            let encoded = map.to_bytes();
            assert!(encoded.len() <= bytes.len());
            assert_eq!(&Map::from_bytes(&encoded).unwrap(), map);
        }
    }
    from_slice.ok()
}

/// For each version: no message holds a control character, and a scene compiles to a file with no
/// error, or is refused for having no geometry.
pub fn import_and_compile(bytes: &[u8], format: Format, options: &import::Options) {
    let Some(scene) = small_scene(bytes, format, options) else { return };
    for version in [Version::V1, Version::V2] {
        let file = match version {
            Version::V1 => compile::compile(&scene, &compile::Options::default())
                .map(|compiled| compiled.map.to_bytes()),
            _ => compile::compile_level(&scene, &compile::Options::default()).map(|compiled| {
                assert_entities_are_kept(&scene, &compiled.level);
                compiled.warnings.iter().for_each(|warning| assert_printable(warning.to_string()));
                compiled.level.to_bytes()
            }),
        };
        match file.map(|file| Level::check(&file)) {
            Ok(faults) => {
                assert!(
                    faults.iter().all(|fault| fault.severity() == Severity::Warning
                        && fault.location().extension.is_none()),
                    "{faults:?}"
                )
            }
            Err(error) => assert!(matches!(error, CompileError::NoGeometry(_)), "{error}"),
        }
    }
}

/// None if the source is refused, or is so large that it would only slow the search through the parser.
fn small_scene(bytes: &[u8], format: Format, options: &import::Options) -> Option<Scene> {
    let imported = import::from_bytes(bytes, format, options)
        .inspect_err(|error| assert_printable(error.to_string()))
        .ok()?;
    imported.warnings.iter().for_each(|warning| assert_printable(warning.to_string()));
    let scene = imported.scene;
    let models = scene.entities.iter().flat_map(|entity| &entity.model);
    let meshes = scene.meshes.iter().chain(models.flat_map(|model| &model.meshes));
    (meshes.map(|mesh| mesh.triangles.len()).sum::<usize>() <= 48).then_some(scene)
}

fn assert_printable(message: String) {
    assert!(!message.contains(char::is_control), "{message:?}");
}

fn assert_entities_are_kept(scene: &Scene, level: &Level<'_>) {
    assert_eq!(level.entities().len(), 1 + scene.entities.len());
    for (stored, given) in level.entities().skip(1).zip(&scene.entities) {
        assert!(stored.pairs().eq(given.pairs.iter().map(|(key, value)| (&key[..], &value[..]))));
        assert_eq!(stored.model().is_some(), given.model.is_some());
    }
}

/// Reads each byte as a choice among so many, and then zeros.
pub fn choices(bytes: &[u8]) -> impl FnMut(usize) -> usize {
    let mut bytes = bytes.iter();
    move |count| bytes.next().map_or(0, |&byte| usize::from(byte) % count)
}
