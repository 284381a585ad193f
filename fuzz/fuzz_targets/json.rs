//! Any bytes as the JSON form. What is accepted is a file that comes back unchanged.
#![no_main]

use absp::{Map, text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match text::from_json(bytes) {
    Ok(map) => {
        assert_eq!(Map::from_bytes(&map.to_bytes()).as_ref(), Ok(&map));
        let mut json = Vec::new();
        text::write_json(map.as_raw(), &mut json).unwrap();
        assert_eq!(text::from_json(&json), Ok(map));
    }
    Err(error) =>
        assert!(error.path.starts_with('$') && !error.to_string().contains(char::is_control)),
});
