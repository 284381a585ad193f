//! Any bytes as the JSON form of either version. What is accepted is a file that comes back unchanged.
#![no_main]

use absp::{Level, text};

libfuzzer_sys::fuzz_target!(|json: &[u8]| match text::from_json(json) {
    Ok(file) => {
        Level::from_bytes(&file).unwrap();
        let mut json = Vec::new();
        text::write_json(&file, &mut json).unwrap();
        assert_eq!(text::from_json(&json), Ok(file));
    }
    Err(errors) => {
        assert!(!errors.is_empty());
        for error in errors {
            assert!(error.path.starts_with('$') && !error.to_string().contains(char::is_control));
        }
    }
});
