//! The JSON form and the dump.

use absp::RawLevel;
use absp::text::{self, Selection};
use proptest::prelude::*;

use super::valid_level;
use crate::records::v2::broken::broken_files;
use crate::records::v2::encode::packed;
use crate::records::v2::fixtures::{complete, odd_keys, untidy};
use absp_test_support::seeded::seeded;

fn json_of(raw: &RawLevel<'_>) -> String {
    let mut json = Vec::new();
    text::write_json(&packed(raw), &mut json).unwrap();
    String::from_utf8(json).unwrap()
}

fn through_json(raw: &RawLevel<'_>) -> Vec<u8> {
    text::from_json(json_of(raw).as_bytes()).unwrap()
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn levels_round_trip_through_json(raw in valid_level()) {
        assert_eq!(through_json(&raw), packed(&raw));
    }
}

#[test]
fn gaps_junk_and_odd_bytes_come_back() {
    for raw in [untidy(), odd_keys()] {
        assert_eq!(through_json(&raw), packed(&raw));
    }
}

#[test]
fn the_json_of_a_small_level() {
    insta::assert_snapshot!(json_of(&complete()));
}

#[test]
fn a_string_can_be_made_longer() {
    let json = json_of(&complete()).replace("\"tile\"", "\"a much longer name\"");
    let file = text::from_json(json.as_bytes()).unwrap();
    let level = absp::Level::from_bytes(&file).unwrap();
    assert_eq!(level.materials().next().unwrap().name, b"a much longer name");
    assert_eq!(
        (&*level.entity(1).unwrap().class(), level.extension("demo.note")),
        ("func_plat", Some(&[1, 2, 3][..]))
    );
}

#[test]
fn an_unknown_version_is_refused_both_ways() {
    let errors = text::from_json(b"{\"version\": 3}").unwrap_err();
    assert_eq!((errors.len(), &*errors[0].path), (1, "$.version"));

    let (mut file, mut json) = (packed(&complete()), Vec::new());
    file[4] = 3;
    let error = text::write_json(&file, &mut json).unwrap_err();
    assert_eq!((error.kind(), json.len()), (std::io::ErrorKind::InvalidData, 0));
}

#[test]
fn a_broken_record_is_shown_and_is_refused_again_at_its_path() {
    let mut refused = 0;
    for (_, name, bytes) in broken_files() {
        let (faults, mut dump) = (absp::Level::check(&bytes), Vec::new());
        text::write_dump(&bytes, &Selection::default(), &mut dump).unwrap();
        let dump = String::from_utf8(dump).unwrap();
        assert!(faults.iter().all(|fault| dump.contains(&fault.to_string())), "{name}");
        if let Some(fault) =
            absp::Level::from_bytes(&bytes).err().filter(|fault| fault.location().record.is_some())
        {
            let json = json_of(&RawLevel::salvage(&bytes).unwrap());
            let error = text::from_json(json.as_bytes()).unwrap_err().remove(0);
            assert!(
                error.path.starts_with(&format!("$.{}", fault.location().path())),
                "{name}: {error}"
            );
            refused += 1;
        }
    }
    assert!(refused > 50);
}
