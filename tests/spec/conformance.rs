//! `spec/conformance`: files with the results that any reader should get.

use absp::query::Tree;
use absp::{Map, Rule};
use serde_json::json;
use std::collections::BTreeSet;

use crate::manifest::{VERSION_1, cases, listed_hit, triple, valid_cases};

/// The FNV-1a hash of each valid file. Every release must open them, so no row is ever changed.
const FROZEN: &[(&str, u64)] = &[
    ("colour-range", 0xF11D_BCF3_512D_17BB),
    ("edge", 0xC395_5CE7_944A_2F39),
    ("empty", 0x48F3_8306_294B_6274),
    ("full", 0x2FA8_7AD1_E5DF_7F3A),
    ("polygon-convex", 0x3078_4466_6ED9_6380),
    ("polygon-convex-star", 0xC77A_0FA5_F893_20A2),
    ("polygon-flat", 0x9E0B_E7CF_2782_5159),
    ("room", 0x5B7B_48D9_8394_0FCD),
    ("shared", 0xF396_BC7D_9124_AFF0),
    ("solid-with-stray-offset", 0x4244_C384_2A7E_DD6F),
    ("stray-bytes", 0x45B4_8DB9_BD7D_9390),
    ("stray-bytes-reordered", 0xEA53_35D9_EF6F_5FB3),
    ("tiny", 0xE212_54D6_B5D4_6290),
    ("tiny-from-c", 0x9039_483D_88E2_98F7),
    ("tiny-reordered", 0x66B5_7A32_B4AA_8168),
    ("unused-record", 0x5480_A661_C58B_4908),
    ("unused-record-material", 0xE1E5_69FA_B6EA_773A),
];

#[test]
fn the_valid_files_are_frozen() {
    let hash = |bytes: Vec<u8>| {
        bytes.into_iter().fold(0xCBF2_9CE4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3)
        })
    };
    let found: BTreeSet<_> = valid_cases(VERSION_1)
        .map(|(entry, bytes)| (entry["file"].as_str().unwrap().into(), hash(bytes)))
        .collect();
    let frozen = FROZEN.iter().map(|&(name, hash)| (format!("valid/{name}.absp"), hash));
    assert_eq!(found, frozen.collect());
}

#[test]
fn every_rule_has_a_file_that_breaks_it_alone() {
    let mut covered = BTreeSet::new();
    for (entry, bytes) in cases(VERSION_1) {
        let broken: BTreeSet<_> =
            absp::check(&bytes).iter().map(|fault| fault.rule().id()).collect();
        assert_eq!(json!(broken), entry["rules"], "{entry}");
        assert!(broken.len() <= 1, "{entry}");
        match Map::from_bytes(&bytes) {
            Ok(_) => assert_eq!(entry["loads"], true, "{entry}"),
            Err(fault) => assert!(
                entry["loads"] == false && entry["rules"][0] == fault.rule().id(),
                "{entry}"
            ),
        }
        covered.extend(broken);
    }
    assert_eq!(covered, Rule::ALL.iter().map(|rule| rule.id()).collect());
}

#[test]
fn the_valid_files_answer_as_listed() {
    let mut asked = 0;
    for (entry, bytes) in valid_cases(VERSION_1) {
        let tree = Tree::new(Map::from_bytes(&bytes).unwrap());
        for query in entry["queries"].as_array().unwrap() {
            asked += 1;
            if let Some(point) = query.get("point") {
                assert_eq!(query["solid"], tree.contents(triple(point)).is_solid(), "{query}");
                continue;
            }
            let hit = tree.cast_ray(triple(&query["ray"][0]), triple(&query["ray"][1]));
            assert_eq!(
                hit.map(|hit| (hit.fraction, hit.normal, hit.start_solid)),
                listed_hit(query),
                "{query}"
            );
        }
    }
    assert!(asked > 50);
}
