//! Any bytes as a `.map`, or, if they start like one, as the WAD for a `.map`.
#![no_main]

use absp::import::{Format, Options};
use absp_fuzz::properties::import_and_compile;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut options = Options::default();
    if bytes.starts_with(b"WAD") {
        let wad = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&wad, bytes).unwrap();
        options.textures.push(wad.path().into());
        import_and_compile(
            b"{ { (0 0 0) (0 1 0) (1 0 0) brick 0 0 0 1 1 } \"classname\" \"worldspawn\" }",
            Format::Map,
            &options,
        );
    } else {
        import_and_compile(bytes, Format::Map, &options);
    }
});
