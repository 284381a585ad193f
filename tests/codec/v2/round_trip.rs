use absp::format::v2::*;
use absp::{Bounds, ContentFlags, Level};
use proptest::prelude::*;
use std::{borrow::Cow, io::Cursor};

use super::{level_of, valid_level};
use crate::records::v2::builder::Builder;
use crate::records::v2::encode::{packed, placed};
use crate::records::v2::fixtures::{complete, empty, tiny};
use crate::round_trip::{assert_record_round_trips, at_alignment, in_hex};
use absp_test_support::seeded::seeded;

/// Whether each lump is borrowed. Bytes always can be, and an empty lump tells nothing.
fn borrowed(raw: &RawLevel<'_>) -> Vec<bool> {
    macro_rules! each {
        ($($lump:ident)+) => {
            [$((!raw.$lump.is_empty()).then_some(matches!(raw.$lump, Cow::Borrowed(_)))),+]
        };
    }
    let lumps = each!(nodes leaves polygons materials planes vertices triangles bvh models entities
        pairs clusters cluster_polygons extensions settings);
    lumps.into_iter().flatten().collect()
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn any_bytes_round_trip_as_each_record(bytes in proptest::collection::vec(any::<u8>(), 136)) {
        macro_rules! each {
            ($($record:ident)+) => { $(assert_record_round_trips::<$record>(&bytes);)+ };
        }
        each!(Header Span Blob ContentFlags Node Leaf Polygon Material Plane Triangle BvhNode Model
            Entity Pair Cluster Extension Settings);
    }

    #[test]
    fn levels_round_trip_borrowed_decoded_and_streamed(raw in valid_level()) {
        let level = level_of(raw.clone());
        let (bytes, mut written) = (level.to_bytes(), Vec::new());
        level.write_to(&mut written).unwrap();
        assert_eq!((&bytes, &written, bytes.len()), (&packed(&raw), &bytes, level.encoded_len()));
        for misalignment in 0..4 {
            let (buffer, start) = at_alignment(&bytes, misalignment);
            let loaded = Level::from_bytes(&buffer[start..]).unwrap();
            let can_borrow = misalignment == 0 && cfg!(target_endian = "little");
            assert!(!borrowed(loaded.as_raw()).contains(&!can_borrow));
            assert_eq!(loaded.to_bytes(), bytes);
            assert_eq!(loaded.into_owned().into_raw(), raw);
        }
        let mut stream = Cursor::new([b"before", &bytes[..]].concat());
        stream.set_position(6);
        assert_eq!(Level::from_reader(stream).unwrap(), level);
    }

    #[test]
    fn any_placement_gives_the_same_records(
        raw in valid_level(),
        order in Just(std::array::from_fn(|lump| lump)).prop_shuffle(),
        gaps in proptest::array::uniform16(0..7_usize),
    ) {
        let bytes = placed(&raw, order, gaps);
        assert_eq!(Level::from_bytes(&bytes).unwrap().to_bytes(), packed(&raw));
        assert_eq!(Level::from_reader(Cursor::new(&bytes)).unwrap().into_raw(), raw);
    }
}

#[test]
fn planes_are_borrowed_at_any_multiple_of_four() {
    for gap in [0, 4] {
        let mut gaps = [0; 16];
        gaps[0] = gap;
        let (buffer, start) =
            at_alignment(&placed(&complete(), std::array::from_fn(|lump| lump), gaps), 0);
        let level = Level::from_bytes(&buffer[start..]).unwrap();
        assert_eq!(borrowed(level.as_raw()), [cfg!(target_endian = "little"); 15]);
    }
}

#[test]
fn lumps_longer_than_any_buffer_round_trip() {
    let mut level = Builder(empty());
    // 4100 clusters make rows of 513 bytes, so that a run of zeros has to be cut.
    (0..4100).for_each(|_| level.cluster(Bounds::default(), &[], &[0, 255, 0, 255, 0, 2, 0b1000]));
    level.extension("large", (0..100_001).map(|n| n as u8).collect::<Vec<_>>());
    let bytes = level_of(level.0.clone()).to_bytes();
    assert!(
        bytes == packed(&level.0)
            && Level::from_reader(Cursor::new(bytes)).unwrap().into_raw() == level.0
    );
}

#[test]
fn salvage_reads_each_whole_record_that_is_there() {
    let (whole, bytes) = (complete(), packed(&complete()));
    let raw = RawLevel::salvage(&bytes[..136 + 4 * 20 + 2 * 8 + 7]).unwrap();
    assert_eq!(
        (&raw.nodes, &raw.leaves[..], raw.models.len()),
        (&whole.nodes, &whole.leaves[..2], 0)
    );
    assert!(RawLevel::salvage(&bytes[..135]).is_err());
}

#[test]
fn the_helpers_of_raw_records_build_a_level() {
    let (wanted, mut raw) = (tiny(), tiny());
    raw.nodes.to_mut().iter_mut().for_each(|node| node.contents = ContentFlags::ALL);
    raw.update_node_contents();
    raw.leaves = Vec::new().into();
    let kinds = [ContentFlags::NONE, ContentFlags::WATER, ContentFlags::NONE, ContentFlags::SOLID];
    assert_eq!(kinds.map(|kind| i32::from(raw.leaf_of(kind))), [-1, -2, -1, -3]);
    raw.bytes = Vec::new().into();
    let blobs = ["tile", "tile.png", "classname", "worldspawn", "demo.note", "\x01\x02\x03"]
        .map(|text| raw.push_blob(text));
    assert_eq!((blobs[3], raw.blob(blobs[3])), (wanted.pairs[0].value, &b"worldspawn"[..]));
    assert_eq!(raw.blob(Blob { start: u32::MAX, length: u32::MAX }), b"");
    assert_eq!(raw, wanted);
}

#[test]
fn the_bytes_of_a_small_level() {
    insta::assert_snapshot!(in_hex(&level_of(complete()).to_bytes()));
}
