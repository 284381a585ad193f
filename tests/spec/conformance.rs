//! `spec/conformance`: files with the results that any reader should get.

use absp::query::Tree;
use absp::{Map, Rule};
use serde_json::json;
use std::collections::BTreeSet;

use crate::manifest::{VERSION_1, cases, listed_hit, triple, valid_cases};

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
