//! What must hold for any input.

use absp::compile::{self, CompileError};
use absp::import::{self, Format};
use absp::{Map, ReadError, Severity};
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

/// No message holds a control character. A scene compiles to a file with no
/// error, or is refused for having no geometry.
pub fn import_and_compile(bytes: &[u8], format: Format, options: &import::Options) {
    let imported = match import::from_bytes(bytes, format, options) {
        Ok(imported) => imported,
        Err(error) => return assert!(!error.to_string().contains(char::is_control), "{error:?}"),
    };
    assert!(
        imported.warnings.iter().all(|warning| !warning.to_string().contains(char::is_control))
    );
    let scene = imported.scene;
    // Large scenes would only slow the search through the parser.
    if scene.meshes.iter().map(|mesh| mesh.triangles.len()).sum::<usize>() > 48 {
        return;
    }
    match compile::compile(&scene, &compile::Options::default()) {
        Ok(compiled) => {
            let faults = absp::check(&compiled.map.to_bytes());
            assert!(faults.iter().all(|fault| fault.severity() == Severity::Warning), "{faults:?}");
        }
        Err(error) => assert!(matches!(error, CompileError::NoGeometry(_)), "{error}"),
    }
}

/// Reads each byte as a choice among so many, and then zeros.
pub fn choices(bytes: &[u8]) -> impl FnMut(usize) -> usize {
    let mut bytes = bytes.iter();
    move |count| bytes.next().map_or(0, |&byte| usize::from(byte) % count)
}
