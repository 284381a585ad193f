//! Any bytes as the JSON form of either version. What is accepted is a file that comes back unchanged.
#![no_main]

use absp::text::{self, JsonError};
use absp::{Level, Map, Version};

fn as_map(bytes: &[u8]) -> Result<(), JsonError> {
    let (map, mut json) = (text::from_json(bytes)?, Vec::new());
    assert_eq!(text::version_of_json(bytes), Ok(Version::V1));
    assert_eq!(Map::from_bytes(&map.to_bytes()).as_ref(), Ok(&map));
    text::write_json(map.as_raw(), &mut json).unwrap();
    assert_eq!(text::from_json(&json), Ok(map));
    Ok(())
}

fn as_level(bytes: &[u8]) -> Result<(), JsonError> {
    let (level, mut json) = (text::level_from_json(bytes)?, Vec::new());
    assert_eq!(text::version_of_json(bytes), Ok(Version::V2));
    assert_eq!(Level::from_bytes(&level.to_bytes()).as_ref(), Ok(&level));
    text::write_level_json(level.as_raw(), &mut json).unwrap();
    assert_eq!(text::level_from_json(&json), Ok(level));
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let errors = [as_map(bytes).err(), as_level(bytes).err(), text::version_of_json(bytes).err()];
    for error in errors.iter().flatten() {
        assert!(error.path.starts_with('$') && !error.to_string().contains(char::is_control));
    }
});
