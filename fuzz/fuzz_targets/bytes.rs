//! Any bytes, as an ABSP file.
#![no_main]

use absp::text::{Selection, write_dump};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let map = absp_fuzz::properties::read_every_way(bytes);
    let mut selection = Selection::default();
    selection.records = 0..2;
    let mut dump = Vec::new();
    write_dump(bytes, &selection, &mut dump).unwrap();
    assert!(dump.iter().all(|&byte| byte == b'\n' || (b' '..=b'~').contains(&byte)));
    if let Some(map) = map {
        assert!(map.depth() <= map.nodes().len());
        assert_eq!(map.as_raw(), &absp::RawMap::salvage(bytes).unwrap());
    }
});
