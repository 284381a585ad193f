//! The JSON form and the dump.

use absp::text::{self, Selection};
use absp::{RawLevel, Version};
use proptest::prelude::*;

use super::valid_level;
use crate::records::seeded::seeded;
use crate::records::v2::broken::broken_files;
use crate::records::v2::encode::packed;
use crate::records::v2::fixtures::{complete, odd_keys, untidy};

fn json_of(raw: &RawLevel<'_>) -> String {
    let mut json = Vec::new();
    text::write_level_json(raw, &mut json).unwrap();
    String::from_utf8(json).unwrap()
}

fn through_json(raw: &RawLevel<'_>) -> Vec<u8> {
    text::level_from_json(json_of(raw).as_bytes()).unwrap().to_bytes()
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
    let level = text::level_from_json(json.as_bytes()).unwrap();
    assert_eq!(level.materials().next().unwrap().name, b"a much longer name");
    assert_eq!(
        (&*level.entity(1).unwrap().class(), level.extension("demo.note")),
        ("func_plat", Some(&[1, 2, 3][..]))
    );
}

#[test]
fn each_version_reads_only_its_own_json() {
    let (new, mut old) = (json_of(&complete()).into_bytes(), Vec::new());
    text::write_json(crate::tiny_map().as_raw(), &mut old).unwrap();
    assert_eq!(
        [&old, &new].map(|json| text::version_of_json(json)),
        [Ok(Version::V1), Ok(Version::V2)]
    );
    let errors = [
        text::from_json(&new).unwrap_err(),
        text::level_from_json(&old).unwrap_err(),
        text::version_of_json(b"{\"version\": 3}").unwrap_err(),
    ];
    assert_eq!(errors.map(|error| error.path), ["$.version"; 3]);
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
            let error = text::level_from_json(json.as_bytes()).unwrap_err();
            assert!(
                error.path.starts_with(&format!("$.{}", fault.location().path())),
                "{name}: {error}"
            );
            refused += 1;
        }
    }
    assert!(refused > 50);
}
