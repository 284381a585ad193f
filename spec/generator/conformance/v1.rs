//! The cases of version 1.

use absp::format::{Leaf, Polygon, Vertex};
use absp::{RawMap, Rule};
use serde_json::{Value, json};

use super::case::Case;
use crate::records::broken::broken_files;
use crate::records::encode::{packed, placed, with_word};
use crate::records::fixtures::{EMPTY, SOLID, node, room, tiny, to, undrawn};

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

pub fn cases() -> Vec<Case> {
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
