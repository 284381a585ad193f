//! The JSON form and the dump.

use absp::format::{ExtensionKind, Lump, MaterialId};
use absp::text::{self, JsonError, Selection};
use absp::{Level, RawLevel};
use absp_test_support::seeded::seeded;
use proptest::prelude::*;

use super::{level_and_extensions, with_all};
use crate::records::extensions::broken::broken_data;
use crate::records::extensions::{Contents, fixtures, with_extension};
use crate::records::v2::encode::packed;
use crate::records::v2::fixtures::{tiny, untidy};

fn json_of(raw: &RawLevel<'_>) -> String {
    let mut json = Vec::new();
    text::write_json(&packed(raw), &mut json).unwrap();
    String::from_utf8(json).unwrap()
}

fn dump_of(raw: &RawLevel<'_>, selection: &Selection) -> String {
    let mut dump = Vec::new();
    text::write_dump(&packed(raw), selection, &mut dump).unwrap();
    String::from_utf8(dump).unwrap()
}

fn tiny_with_all() -> RawLevel<'static> {
    ExtensionKind::ALL.iter().fold(tiny(), |level, &kind| fixtures::tiny(kind).added_to(level))
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn extensions_round_trip_through_json((level, extensions) in level_and_extensions()) {
        let level = with_all(level, &extensions);
        assert_eq!(text::from_json(json_of(&level).as_bytes()), Ok(packed(&level)));
    }
}

#[test]
fn a_broken_extension_comes_back_and_its_faults_are_in_the_dump() {
    for &kind in ExtensionKind::ALL {
        for (_, name, data) in broken_data(kind) {
            let level = with_extension(tiny(), kind.name(), &data);
            assert_eq!(
                text::from_json(json_of(&level).as_bytes()),
                Ok(packed(&level)),
                "{kind} {name}"
            );
            let dump = dump_of(&level, &Selection::default());
            assert!(
                level.check().iter().all(|fault| dump.contains(&fault.to_string())),
                "{kind} {name}"
            );
        }
    }
}

#[test]
fn the_json_of_each_extension() {
    let json = json_of(&tiny_with_all());
    insta::assert_snapshot!(json[json.find("  \"extensions\"").unwrap()..]);
}

#[test]
fn the_dump_lists_each_extension_where_it_lies() {
    let mut selection = Selection::default();
    (selection.header, selection.lumps) = (false, vec![Lump::Bytes]);
    insta::assert_snapshot!(dump_of(&tiny_with_all(), &selection));
}

#[test]
fn bulk_data_is_base64_and_one_line_of_the_dump() {
    let data: Vec<_> = (0..1_u64 << 18).map(|n| (n * n / 7) as u8).collect();
    let Contents::Images(mut images, looks) = fixtures::tiny(ExtensionKind::Images) else {
        panic!()
    };
    images[0].data = data.clone();
    let levels = [
        Contents::Images(images, looks).added_to(tiny()),
        with_extension(tiny(), "mygame.navmesh", &data),
        with_extension(untidy(), "mygame.navmesh", &data),
    ];
    for level in levels {
        let json = json_of(&level);
        assert!(json.len() < data.len() * 4 / 3 + 4096 && json.contains("{\"base64\": \""));
        assert!(text::from_json(json.as_bytes()) == Ok(packed(&level)));
        let dump = dump_of(&level, &Selection::default());
        assert!(dump.lines().count() < 200 && dump.contains("262144 bytes of data"), "{dump}");

        let mut selection = Selection::default();
        (selection.header, selection.lumps, selection.records) =
            (false, vec![Lump::Bytes], 4096..4160);
        assert_eq!(dump_of(&level, &selection).lines().count(), 1 + 4);
    }
}

#[test]
fn an_extension_can_be_edited_and_a_mistake_is_named_by_its_path() {
    let edited = |old: &str, new: &str| {
        text::from_json(json_of(&tiny_with_all()).replacen(old, new, 1).as_bytes())
    };
    let file = edited("\"stone\"", "\"metal grating\"").unwrap();
    let level = Level::from_bytes(&file).unwrap();
    assert_eq!(
        level.material_keys().unwrap().value(MaterialId(0), "footstep"),
        Some(&b"metal grating"[..])
    );

    for (old, new, path) in [
        ("\"cutoff\": 0.5", "\"cutoff\": \"half\"", "$.extensions[1].data.looks[0].cutoff"),
        ("\"base64\": \"", "\"base64\": \"*", "$.extensions[1].data.images[0].data.base64"),
        ("\"ACOL\"", "\"ACME\"", "$.extensions[2].data.magic"),
        ("32768]", "65536]", "$.extensions[2].data.colours[3].rgba[3]"),
        ("\"version\": 1", "\"version\": 2", "$.extensions[1].data.version"),
    ] {
        assert_eq!(
            Vec::from_iter(edited(old, new).unwrap_err().iter().map(|error| &error.path[..])),
            [path]
        );
    }
    let fault = Level::check(&edited("\"metallic\": 0.0", "\"metallic\": 2").unwrap()).remove(0);
    assert_eq!(
        JsonError::from(fault).path,
        r#"$.extensions[?(@.name=="absp.images")].data.looks[0].factors.metallic"#
    );
}
