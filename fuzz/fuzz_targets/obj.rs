//! Any bytes as an `.obj`. Those after a NUL are its `.mtl`.
#![no_main]

use absp::import::{Format, Options, StoredImages};
use absp_fuzz::properties::import_and_compile;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    let (obj, mut options) = (parts.next().unwrap_or_default(), Options::default());
    // Only the library that is made here may be named, so no other file is ever opened.
    options.images = StoredImages::None;
    let rest = obj
        .strip_prefix(b"mtllib side.mtl\n")
        .filter(|rest| !rest.windows(6).any(|word| word == b"mtllib"));
    let folder = rest.and(parts.next()).map(|library| {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("side.mtl"), library).unwrap();
        folder
    });
    options.folder = folder.as_ref().map(|folder| folder.path().into());
    import_and_compile(obj, Format::Obj, &options);
});
