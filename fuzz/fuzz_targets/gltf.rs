//! Any bytes as a `.gltf` or a `.glb`.
#![no_main]

use absp::import::{Format, Options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    absp_fuzz::properties::import_and_compile(bytes, Format::Gltf, &Options::default());
});
