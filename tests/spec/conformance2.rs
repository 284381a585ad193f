//! `spec/conformance/v2`, as the crate reads it and as the specification says to.

use absp::format::ModelId;
use absp::{ContentFlags, Level, Rule, Version};
use serde_json::{Value, json};
use std::{collections::BTreeSet, process::Command};

use crate::manifest::{VERSION_2, cases, listed_hit, triple, valid_cases};
use crate::records::v2::reader::SpecReader;

#[test]
fn every_rule_has_a_file_that_breaks_it_alone() {
    let mut covered = BTreeSet::new();
    for (entry, bytes) in cases(VERSION_2) {
        let broken: BTreeSet<_> =
            Level::check(&bytes).iter().map(|fault| fault.rule().id()).collect();
        assert_eq!(json!(broken), entry["rules"], "{}", entry["file"]);
        let refusal = Level::from_bytes(&bytes).err().map(|fault| fault.rule().id());
        let expected = (entry["loads"] == false).then(|| entry["rules"][0].as_str().unwrap());
        assert_eq!(refusal, expected, "{}", entry["file"]);
        covered.extend(broken);
    }
    assert_eq!(covered, Rule::of(Version::V2).map(|(rule, _)| rule.id()).collect());
}

pub fn bytes(value: &Value) -> Vec<u8> {
    value.as_str().map_or_else(|| serde_json::from_value(value.clone()).unwrap(), Vec::from)
}

/// Returns the kind of the query.
fn ask(level: &Level<'_>, reader: &SpecReader<'_>, query: &Value) -> &'static str {
    let number = |key: &str| query[key].as_i64().unwrap();
    let wide = |value: &Value| triple(value).map(f64::from);
    let collider = || level.collider(ModelId(number("model") as u32)).unwrap();
    let kinds = ["point", "ray", "cluster_at", "sees", "entity", "extension"];
    let kind = kinds.into_iter().find(|kind| query.get(kind).is_some()).unwrap();
    let asked = &query[kind];
    match kind {
        "point" => {
            let found = [
                collider().contents(triple(asked)).bits(),
                reader.contents(number("model") as i32, wide(asked)),
            ];
            assert_eq!(found, [number("contents") as u32; 2], "{query}");
        }
        "ray" => {
            let mask = number("mask") as u32;
            let ours = collider()
                .with_mask(ContentFlags::from_bits(mask))
                .cast_ray(triple(&asked[0]), triple(&asked[1]));
            let ours =
                ours.map(|hit| ((hit.fraction, hit.normal, hit.start_solid), hit.contents.bits()));
            let plain = reader
                .cast(number("model") as i32, mask, [wide(&asked[0]), wide(&asked[1])])
                .map(|hit| {
                    let normal = hit.normal.unwrap_or_default().map(|value| value as f32);
                    ((hit.fraction as f32, normal, hit.normal.is_none()), hit.contents)
                });
            assert_eq!(
                [ours, plain],
                [listed_hit(query).map(|hit| (hit, number("contents") as u32)); 2],
                "{query}"
            );
        }
        "cluster_at" => {
            let ours = level.cluster_at(triple(asked)).map_or(-1, |cluster| cluster.0 as i32);
            assert_eq!(
                [ours, reader.cluster(wide(asked))],
                [number("cluster") as i32; 2],
                "{query}"
            );
        }
        "sees" => {
            let ours = level.may_see(triple(&asked[0]), triple(&asked[1]));
            let plain = reader.may_see(wide(&asked[0]), wide(&asked[1]));
            assert_eq!(
                [ours, plain],
                [query["potentially_visible"].as_bool().unwrap(); 2],
                "{query}"
            );
        }
        "entity" => {
            let (index, pairs) = (number("entity"), query["pairs"].as_array().unwrap().iter());
            let pairs: Vec<_> = pairs.map(|pair| (bytes(&pair[0]), bytes(&pair[1]))).collect();
            let pairs: Vec<_> = pairs.iter().map(|(key, value)| (&key[..], &value[..])).collect();
            let entity = level.entity(index as usize).unwrap();
            let ours =
                (entity.model().map_or(-1, |model| model.0 as i32), entity.pairs().collect());
            let plain = (reader.model_of(index as i32), reader.pairs(index as i32));
            assert_eq!([&ours, &plain], [&(number("model") as i32, pairs); 2], "{query}");
        }
        _ => {
            let (name, data) =
                (bytes(asked), (!query["data"].is_null()).then(|| bytes(&query["data"])));
            let plain =
                reader.extensions().into_iter().find(|lump| lump.0 == name).map(|lump| lump.1);
            assert_eq!([level.extension(&name), plain], [data.as_deref(); 2], "{query}");
        }
    }
    kind
}

#[test]
fn the_valid_files_answer_as_listed() {
    let mut kinds = BTreeSet::new();
    for (entry, file) in valid_cases(VERSION_2) {
        let (level, queries) =
            (Level::from_bytes(&file).unwrap(), entry["queries"].as_array().unwrap());
        assert!(!queries.is_empty(), "{entry}");
        kinds.extend(queries.iter().map(|query| ask(&level, &SpecReader(&file), query)));
    }
    assert_eq!(kinds.len(), 6);
}

#[test]
#[ignore = "needs python3"]
fn a_reader_in_python_agrees() {
    let mut python = Command::new("python3");
    python.args(["tests/outside/read_absp2.py", "spec/conformance"]);
    let output = python.current_dir(env!("CARGO_MANIFEST_DIR")).output().expect("python3 starts");
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{said}");
    // Its status alone would not show that it read this folder, and all of it.
    let files = cases(VERSION_2).len();
    assert!(said.starts_with(&format!("{files} of {files} files")), "{said}");
}
