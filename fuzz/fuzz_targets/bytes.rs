//! Any bytes, as an ABSP file of either version.
#![no_main]

use absp::RawLevel;
use absp::text::{Selection, write_dump};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let map = absp_fuzz::properties::read_every_way(bytes);
    let level = absp_fuzz::levels::read_every_way(bytes);
    let mut selection = Selection::default();
    selection.records = 0..2;
    let mut dump = Vec::new();
    write_dump(bytes, &selection, &mut dump).unwrap();
    assert!(dump.iter().all(|&byte| byte == b'\n' || (b' '..=b'~').contains(&byte)));
    match (&level, RawLevel::salvage(bytes)) {
        (Some(level), Ok(raw)) => assert!(map.is_none() && *level.as_raw() == raw),
        (None, Ok(_)) => absp::text::write_json(bytes, std::io::sink()).unwrap(),
        (_, Err(_)) => assert_eq!(level.is_some(), map.is_some()),
    }
    if let Some(map) = map {
        assert!(map.depth() <= map.nodes().len());
        assert_eq!(map.as_raw(), &absp::RawMap::salvage(bytes).unwrap());
    }
});
