//! `spec/conformance`: files with the results that any reader should get.

use absp::format::{Leaf, Polygon, Vertex};
use absp::query::Tree;
use absp::{Map, RawMap, Rule, Severity};
use serde_json::{Value, json};
use std::{collections::BTreeSet, fs};

use crate::records::broken::broken_files;
use crate::records::encode::{packed, placed, with_word};
use crate::records::fixtures::{EMPTY, SOLID, node, room, tiny, to, undrawn};
use crate::{assert_current, is_regenerating, project_path};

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

struct Case {
    name: String,
    bytes: Vec<u8>,
    rule: Option<Rule>,
    /// Worked out from the geometry, not by the crate.
    queries: Value,
}

impl Case {
    fn loads(&self) -> bool {
        self.rule.is_none_or(|rule| rule.severity() == Severity::Warning)
    }

    fn file(&self) -> String {
        format!("{}/{}.absp", if self.loads() { "valid" } else { "invalid" }, self.name)
    }
}

fn tiny_queries() -> Value {
    json!([
        {"point": [1, 1, 1], "solid": false},
        {"point": [1, 1, -1], "solid": true},
        {"point": [5, 1, 1], "solid": true},
        {"point": [4, 1, 0], "solid": false},
        {"ray": [[1, 1, 1], [1, 1, -3]], "hit": true, "fraction": 0.25, "normal": [0, 0, 1], "start_solid": false},
        {"ray": [[0, 1, 0], [8, 1, 0]], "hit": true, "fraction": 0.5, "normal": [-1, 0, 0], "start_solid": false},
        {"ray": [[1, 1, -1], [1, 1, 1]], "hit": true, "fraction": 0, "normal": [0, 0, 0], "start_solid": true},
        {"ray": [[1, 1, 1], [1, 1, 0]], "hit": false},
    ])
}

/// As a C program would leave it: the other magic, and junk wherever nothing is stored.
fn from_c() -> RawMap<'static> {
    let mut raw = tiny();
    raw.magic = *b"PSBA";
    raw.leaves =
        vec![Leaf::from_bytes([0xFE, 0xCD, 0xCD, 0xCD]), Leaf::from_bytes([1, 0xCD, 0xCD, 0xCD])]
            .into();
    for polygon in raw.polygons.to_mut() {
        polygon.vertices[polygon.vertex_count as usize..]
            .fill(Vertex::at([f32::from_bits(u32::MAX); 3]));
        polygon.indices[polygon.index_count as usize..].fill(-12851);
    }
    raw.materials.to_mut()[0].texture_name[9..].fill(0xCD);
    raw
}

/// Full arrays, a sloping plane, smoothed normals that face the other way, and a name with no NUL.
fn full() -> RawMap<'static> {
    let outline = [[2, 0], [4, 0], [5, 1], [6, 3], [5, 5], [4, 6], [2, 6], [1, 5], [0, 3], [1, 1]];
    let vertices = outline.map(|[x, y]| {
        Vertex::new([x, y, x].map(|value: u8| value.into()), [0.0, 0.0, -1.0], [0.0; 2])
    });
    let mut raw = tiny();
    raw.nodes = vec![node(0, EMPTY, SOLID)].into();
    raw.polygons =
        vec![Polygon::drawn(&vertices, Some(absp::format::MaterialId(0))).unwrap()].into();
    raw.materials.to_mut()[0].texture_name = [0xE9; 64];
    raw
}

/// A slab from z = 0 down to z = -1, whose nodes share a polygon and come after their children.
fn shared() -> RawMap<'static> {
    let level = |z| undrawn([[0.0, 0.0, z], [1.0, 0.0, z], [0.0, 1.0, z]]);
    let nodes = vec![node(0, EMPTY, to(2)), node(0, EMPTY, SOLID), node(1, to(1), EMPTY)];
    RawMap::new(nodes, vec![Leaf::EMPTY, Leaf::SOLID], vec![level(0.0), level(-1.0)], Vec::new())
}

/// Solid is above z = 0 and before x = 4, so a ray can touch its edge with nothing behind.
fn edge() -> RawMap<'static> {
    let mut raw = tiny();
    raw.nodes = vec![node(0, to(1), EMPTY), node(1, SOLID, EMPTY)].into();
    raw
}

fn cases() -> Vec<Case> {
    let one_leaf = |leaf| packed(&RawMap::new(Vec::new(), vec![leaf], Vec::new(), Vec::new()));
    let slope = std::f64::consts::FRAC_1_SQRT_2;
    let clean = [
        (
            "empty",
            one_leaf(Leaf::EMPTY),
            json!([{"point": [0, 0, 0], "solid": false}, {"ray": [[0, 0, 0], [9, 9, 9]], "hit": false}]),
        ),
        (
            "solid-with-stray-offset",
            with_word(&one_leaf(Leaf::SOLID), 8, -7),
            json!([{"point": [0, 0, 0], "solid": true}]),
        ),
        ("tiny", packed(&tiny()), tiny_queries()),
        ("tiny-from-c", packed(&from_c()), tiny_queries()),
        ("tiny-reordered", placed(&tiny(), [2, 3, 1, 0], [0; 4]), tiny_queries()),
        (
            "room",
            packed(&room()),
            json!([
                {"point": [128, 64, 32], "solid": false},
                {"point": [257, 64, 32], "solid": true},
                {"ray": [[128, 64, 32], [128, 192, 32]], "hit": true, "fraction": 0.5, "normal": [0, -1, 0], "start_solid": false},
            ]),
        ),
        (
            "full",
            packed(&full()),
            json!([
                {"point": [100, 7, 100], "solid": false},
                {"point": [100, 7, 99], "solid": true},
                {"ray": [[3, 3, 4], [3, 3, 0]], "hit": true, "fraction": 0.25, "normal": [-slope, 0, slope], "start_solid": false},
            ]),
        ),
        (
            "shared",
            packed(&shared()),
            json!([
                {"point": [9, 9, -1], "solid": true},
                {"point": [9, 9, -2], "solid": false},
                {"ray": [[0, 0, -4], [0, 0, 0]], "hit": true, "fraction": 0.75, "normal": [0, 0, -1], "start_solid": false},
            ]),
        ),
        (
            "edge",
            packed(&edge()),
            json!([
                {"point": [4, 1, 0], "solid": true},
                {"ray": [[3, 1, -1], [5, 1, 1]], "hit": false},
                {"ray": [[5, 1, 1], [4, 1, 1]], "hit": true, "fraction": 1, "normal": [1, 0, 0], "start_solid": false},
                {"ray": [[4, 1, 1], [5, 1, 1]], "hit": true, "fraction": 0, "normal": [0, 0, 0], "start_solid": true},
            ]),
        ),
    ];
    let clean = clean.into_iter().map(|(name, bytes, queries)| Case {
        name: name.into(),
        bytes,
        rule: None,
        queries,
    });
    let broken = broken_files().into_iter().map(|(rule, name, bytes)| {
        let is_tiny = matches!(rule, Rule::ColourRange | Rule::UnusedRecord | Rule::StrayBytes);
        Case {
            name,
            bytes,
            rule: Some(rule),
            queries: if is_tiny { tiny_queries() } else { json!([]) },
        }
    });
    clean.chain(broken).collect()
}

fn manifest() -> Vec<Value> {
    serde_json::from_slice(&fs::read(project_path("spec/conformance/expected.json")).unwrap())
        .unwrap()
}

fn contents(entry: &Value) -> Vec<u8> {
    fs::read(project_path("spec/conformance").join(entry["file"].as_str().unwrap())).unwrap()
}

#[test]
fn the_files_and_their_manifest_are_current() {
    let mut entries = Vec::new();
    for case in cases() {
        let path = format!("spec/conformance/{}", case.file());
        match fs::read(project_path(&path)) {
            Ok(frozen) if case.loads() => {
                assert!(frozen == case.bytes, "{path} is frozen, and its source has changed")
            }
            _ => assert_current(&path, &case.bytes),
        }
        let queries = case
            .queries
            .as_array()
            .unwrap()
            .iter()
            .map(|query| format!("\n    {query}"))
            .collect::<Vec<_>>()
            .join(",");
        let (file, loads, rules) =
            (case.file(), case.loads(), json!(Vec::from_iter(case.rule.map(Rule::id))));
        entries.push(format!("  {{\"file\": {file:?}, \"loads\": {loads}, \"rules\": {rules}, \"queries\": [{queries}]}}"));
    }
    assert_current("spec/conformance/expected.json", format!("[\n{}\n]\n", entries.join(",\n")));
    let count =
        |folder| fs::read_dir(project_path("spec/conformance").join(folder)).unwrap().count();
    assert!(
        is_regenerating() || count("valid") + count("invalid") == entries.len(),
        "a file is not in the manifest"
    );
}

#[test]
fn the_valid_files_are_frozen() {
    let hash = |bytes: Vec<u8>| {
        bytes.into_iter().fold(0xCBF2_9CE4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3)
        })
    };
    let valid = manifest().into_iter().filter(|entry| entry["loads"] == true);
    let found: BTreeSet<_> = valid
        .map(|entry| (entry["file"].as_str().unwrap().into(), hash(contents(&entry))))
        .collect();
    let frozen = FROZEN.iter().map(|&(name, hash)| (format!("valid/{name}.absp"), hash));
    assert_eq!(found, frozen.collect());
}

#[test]
fn every_rule_has_a_file_that_breaks_it_alone() {
    let mut covered = BTreeSet::new();
    for entry in manifest() {
        let bytes = contents(&entry);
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
    let triple = |value: &Value| [0, 1, 2].map(|axis| value[axis].as_f64().unwrap() as f32);
    let mut asked = 0;
    for entry in manifest().iter().filter(|entry| entry["loads"] == true) {
        let tree = Tree::new(Map::from_bytes(&contents(entry)).unwrap().into_owned());
        for query in entry["queries"].as_array().unwrap() {
            asked += 1;
            if let Some(point) = query.get("point") {
                assert_eq!(query["solid"], tree.contents(triple(point)).is_solid(), "{query}");
                continue;
            }
            let hit = tree.cast_ray(triple(&query["ray"][0]), triple(&query["ray"][1]));
            let expected = (query["hit"] == true).then(|| {
                (
                    query["fraction"].as_f64().unwrap() as f32,
                    triple(&query["normal"]),
                    query["start_solid"] == true,
                )
            });
            assert_eq!(
                hit.map(|hit| (hit.fraction, hit.normal, hit.start_solid)),
                expected,
                "{query}"
            );
        }
    }
    assert!(asked > 50);
}
