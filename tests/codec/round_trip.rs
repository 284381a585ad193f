use absp::format::{DirEntry, Header, Leaf, Material, Node, Polygon, Vertex};
use absp::{Map, RawMap};
use binrw::{BinRead, BinWrite};
use proptest::prelude::*;
use std::{borrow::Cow, fmt::Debug, io::Cursor};

use crate::records::encode::{bytes_of, packed, placed};
use crate::records::fixtures::tiny;
use crate::strategies::valid_map;
use crate::tiny_map;
use absp_test_support::seeded::seeded;

pub fn assert_record_round_trips<T>(bytes: &[u8])
where
    T: for<'a> BinRead<Args<'a> = ()> + for<'a> BinWrite<Args<'a> = ()> + PartialEq + Debug,
{
    let read = |bytes: &[u8]| T::read_le(&mut Cursor::new(bytes)).unwrap();
    let record = read(bytes);
    assert_eq!(bytes_of(&record), bytes[..size_of::<T>()]);
    assert_eq!(read(&bytes_of(&record)), record);
}

/// A copy of `bytes` that starts so far past a multiple of 4, and where that is in the buffer.
pub fn at_alignment(bytes: &[u8], misalignment: usize) -> (Vec<u8>, usize) {
    let mut buffer: Vec<u8> = Vec::with_capacity(bytes.len() + 8);
    let start = buffer.as_ptr().align_offset(4) + misalignment;
    buffer.resize(start, 0);
    buffer.extend(bytes);
    (buffer, start)
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn any_bytes_round_trip_as_each_record(bytes in proptest::collection::vec(any::<u8>(), 380)) {
        assert_record_round_trips::<Header>(&bytes);
        assert_record_round_trips::<DirEntry>(&bytes);
        assert_record_round_trips::<Node>(&bytes);
        assert_record_round_trips::<Leaf>(&bytes);
        assert_record_round_trips::<Vertex>(&bytes);
        assert_record_round_trips::<Polygon>(&bytes);
        assert_record_round_trips::<Material>(&bytes);
    }

    #[test]
    fn maps_round_trip_borrowed_decoded_and_streamed(raw in valid_map()) {
        let map = Map::try_from(raw.clone()).unwrap();
        let bytes = map.to_bytes();
        assert_eq!((&bytes, bytes.len()), (&packed(&raw), map.encoded_len()));
        for misalignment in 0..4 {
            let (buffer, start) = at_alignment(&bytes, misalignment);
            let loaded = Map::from_bytes(&buffer[start..]).unwrap();
            let is_borrowed = matches!(loaded.as_raw().polygons, Cow::Borrowed(_));
            assert_eq!(is_borrowed, misalignment == 0 && cfg!(target_endian = "little"));
            assert_eq!(loaded.to_bytes(), bytes);
            assert_eq!(loaded.into_owned().into_raw(), raw);
        }
        assert_eq!(Map::from_reader(Cursor::new(&bytes)).unwrap(), map);
    }

    #[test]
    fn any_placement_gives_the_same_records(raw in valid_map(), order in Just([0, 1, 2, 3]).prop_shuffle(), gaps in [0..7_usize, 0..7, 0..7, 0..7]) {
        let bytes = placed(&raw, order, gaps);
        assert_eq!(Map::from_bytes(&bytes).unwrap().to_bytes(), packed(&raw));
        assert_eq!(Map::from_reader(Cursor::new(&bytes)).unwrap().into_raw(), raw);
    }

    #[cfg(feature = "text")]
    #[test]
    fn maps_round_trip_through_json(raw in valid_map()) {
        let mut json = Vec::new();
        absp::text::write_json(&packed(&raw), &mut json).unwrap();
        assert_eq!(absp::text::from_json(&json).unwrap(), packed(&raw));
    }
}

#[test]
fn lumps_longer_than_any_buffer_round_trip() {
    let mut raw = tiny();
    raw.polygons
        .to_mut()
        .extend((0..600).map(|n| Polygon { indices: [n; 24], ..tiny().polygons[1] }));
    let bytes = Map::try_from(raw.clone()).unwrap().to_bytes();
    assert!(
        bytes == packed(&raw) && Map::from_reader(Cursor::new(bytes)).unwrap().into_raw() == raw
    );
}

#[test]
fn salvage_reads_each_whole_record_that_is_there() {
    let bytes = tiny_map().to_bytes();
    let raw = RawMap::salvage(&bytes[..bytes.len() - 113]).unwrap();
    assert_eq!(
        (&raw.nodes, &raw.polygons[..], raw.materials.len()),
        (&tiny().nodes, &tiny().polygons[..1], 0)
    );
    assert!(RawMap::salvage(&bytes[..39]).is_err());
}

pub fn in_hex(bytes: &[u8]) -> String {
    let line = |row: &[u8]| {
        row.chunks(4)
            .map(|word| word.iter().map(|byte| format!("{byte:02x}")).collect::<String>())
            .collect::<Vec<_>>()
            .join(" ")
    };
    bytes.chunks(32).map(line).collect::<Vec<_>>().join("\n")
}

#[test]
fn the_bytes_of_a_small_map() {
    insta::assert_snapshot!(in_hex(&tiny_map().to_bytes()));
}
