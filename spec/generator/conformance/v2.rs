//! The cases of version 2.

use absp::Severity;
use serde_json::{Value, json};

use super::case::Case;
use crate::records::encode::with_word;
use crate::records::v2::broken::broken_files;
use crate::records::v2::corner_cases;
use crate::records::v2::encode::{packed, reversed};
use crate::records::v2::fixtures::{self, LAYERS, ODD_PAIRS};

type Point = [f64; 3];

const SOLID: u32 = 1;
const WINDOW: u32 = 1 << 1;
const CLIP: u32 = 1 << 2;
const SKY: u32 = 1 << 3;
const WATER: u32 = 1 << 4;
const SHOT: u32 = SOLID | WINDOW | SKY;
const PLAYER: u32 = SHOT | CLIP;

const UP: Point = [0.0, 0.0, 1.0];
const DOWN: Point = [0.0, 0.0, -1.0];
const EAST: Point = [1.0, 0.0, 0.0];
const WEST: Point = [-1.0, 0.0, 0.0];

fn point(model: u32, point: Point, contents: u32) -> Value {
    json!({"point": point, "model": model, "contents": contents})
}

fn miss(model: u32, mask: u32, ray: [Point; 2]) -> Value {
    json!({"ray": ray, "model": model, "mask": mask, "hit": false})
}

/// One with no normal starts in solid.
fn hit(
    model: u32,
    mask: u32,
    ray: [Point; 2],
    fraction: f64,
    normal: Point,
    contents: u32,
) -> Value {
    json!({"ray": ray, "model": model, "mask": mask, "hit": true, "fraction": fraction,
        "normal": normal, "start_solid": normal == [0.0; 3], "contents": contents})
}

fn upright(x: f64, y: f64, heights: [f64; 2]) -> [Point; 2] {
    heights.map(|z| [x, y, z])
}

pub fn text(bytes: impl AsRef<[u8]>) -> Value {
    match bytes.as_ref() {
        plain if plain.iter().all(|byte| (b' '..=b'~').contains(byte)) => {
            json!(str::from_utf8(plain).unwrap())
        }
        other => json!(other),
    }
}

fn entity<T: AsRef<[u8]>>(number: u32, model: i32, pairs: &[(T, T)]) -> Value {
    let pairs: Vec<_> = pairs.iter().map(|(key, value)| [text(key), text(value)]).collect();
    json!({"entity": number, "model": model, "pairs": pairs})
}

fn tiny() -> Vec<Value> {
    vec![
        point(0, [1.0, 1.0, 2.0], 0),
        point(0, [1.0, 1.0, 1.0], 0),
        point(0, [1.0, 1.0, 0.0], WATER),
        point(0, [1.0, 1.0, -0.5], SOLID),
        hit(0, SHOT, upright(1.0, 1.0, [2.0, -2.0]), 0.5, UP, SOLID),
        hit(0, WATER | SOLID, upright(1.0, 1.0, [2.0, -2.0]), 0.25, UP, WATER),
        hit(0, WATER, upright(1.0, 1.0, [-1.0, 3.0]), 0.25, DOWN, WATER),
        hit(0, SHOT, upright(1.0, 1.0, [-1.0, 3.0]), 0.0, [0.0; 3], SOLID),
        miss(0, SHOT, upright(1.0, 1.0, [2.0, 0.0])),
        miss(0, 0, upright(1.0, 1.0, [2.0, -2.0])),
        // From the floor into it, and then two rays of no length.
        hit(0, SHOT, upright(1.0, 1.0, [0.0, -2.0]), 0.0, UP, SOLID),
        hit(0, SHOT, upright(1.0, 1.0, [-1.0; 2]), 0.0, [0.0; 3], SOLID),
        miss(0, SHOT, upright(1.0, 1.0, [0.0; 2])),
        json!({"cluster_at": [1, 1, 2], "cluster": -1}),
        entity(0, 0, &[("classname", "worldspawn")]),
        json!({"extension": "demo.note", "data": [1, 2, 3]}),
    ]
}

/// Enough to show that a variant of `tiny` or `complete` was loaded.
fn glance() -> Vec<Value> {
    vec![point(0, [1.0, 1.0, -0.5], SOLID), json!({"extension": "demo.note", "data": [1, 2, 3]})]
}

fn pool() -> Vec<Value> {
    let across = [[32.0, 64.0, 24.0], [288.0, 64.0, 24.0]];
    vec![
        point(0, [32.0, 64.0, 24.0], 0),
        point(0, [256.0, 128.0, 8.0], WATER),
        point(0, [257.0, 64.0, 8.0], SOLID),
        point(0, [164.0, 64.0, 24.0], 0),
        point(1, [164.0, 64.0, 24.0], SOLID),
        point(1, [324.0, 96.0, 24.0], 0),
        hit(0, PLAYER, across, 0.875, WEST, SOLID),
        hit(1, PLAYER, across, 0.5, WEST, SOLID),
        hit(0, PLAYER, [[8.0, 64.0, 8.0], [8.0, 192.0, 8.0]], 0.5, [0.0, -1.0, 0.0], SOLID),
        hit(0, PLAYER, upright(8.0, 8.0, [8.0, 72.0]), 0.875, DOWN, SOLID),
        miss(1, WATER, across),
        entity(
            1,
            -1,
            &[("classname", "info_player_start"), ("origin", "32 64 24"), ("angle", "90")],
        ),
        entity(2, 1, &[("classname", "func_door"), ("targetname", "gate"), ("origin", "160 32 0")]),
    ]
}

fn oblique() -> Vec<Value> {
    vec![
        point(0, [400.0, 7.0, 302.0], 0),
        point(0, [400.0, 7.0, 301.5], SOLID),
        hit(0, SHOT, upright(2.0, 1.0, [4.5, 0.5]), 0.25, [-0.6, 0.0, 0.8], SOLID),
    ]
}

fn fine_planes() -> Vec<Value> {
    vec![
        point(0, [1.0, 1.0, 1.0], WATER),
        point(0, [2.0, 1.0, 1.0], 0),
        hit(0, SHOT, upright(0.0, 4.0, [5.0, 1.0]), 0.5, [0.0, -0.6, 0.8], SOLID),
    ]
}

const FROM_EDGE: [Point; 2] = [[4.0, 1.0, 0.0], [5.0, 1.0, 1.0]];
const TO_EDGE: [Point; 2] = [[5.0, 1.0, 1.0], [4.0, 1.0, 0.0]];

fn edge() -> Vec<Value> {
    vec![
        point(0, [4.0, 1.0, 0.0], SOLID),
        miss(0, SHOT, [[3.0, 1.0, -1.0], [5.0, 1.0, 1.0]]),
        hit(0, SHOT, [[5.0, 1.0, 1.0], [4.0, 1.0, 1.0]], 1.0, EAST, SOLID),
        hit(0, SHOT, [[4.0, 1.0, 1.0], [5.0, 1.0, 1.0]], 0.0, [0.0; 3], SOLID),
        hit(0, SHOT, FROM_EDGE, 0.0, [0.0; 3], SOLID),
        hit(0, SHOT, TO_EDGE, 1.0, EAST, SOLID),
        // The normal is that of the way in, though the way out is the later cut.
        hit(0, SHOT, [[2.0, 1.0, -1.0], [6.0, 1.0, 3.0]], 0.25, DOWN, SOLID),
    ]
}

fn open_edge() -> Vec<Value> {
    vec![point(0, FROM_EDGE[0], 0), miss(0, SHOT, FROM_EDGE), miss(0, SHOT, TO_EDGE)]
}

fn sheets() -> Vec<Value> {
    vec![
        point(0, [1.0, 3.0, 2.0], 0),
        hit(0, PLAYER, upright(1.0, 3.0, [6.0, -2.0]), 0.25, UP, CLIP),
        hit(0, SHOT, upright(1.0, 3.0, [6.0, -2.0]), 0.5, UP, SOLID),
        hit(0, PLAYER, upright(3.0, 1.0, [1.0, 5.0]), 0.25, DOWN, SOLID),
        // Through the edge that two triangles share, a corner, and just outside.
        hit(0, SHOT, upright(2.0, 2.0, [6.0, -2.0]), 0.5, UP, SOLID),
        hit(0, SHOT, upright(4.0, 0.0, [6.0, -2.0]), 0.5, UP, SOLID),
        hit(0, SHOT, upright(4.5, 1.0, [6.0, -2.0]), 0.75, UP, SOLID),
        // A point on a sheet is in front of it.
        miss(0, SHOT, upright(1.0, 3.0, [3.0, 2.0])),
        hit(0, SHOT, upright(1.0, 3.0, [1.0, 2.0]), 1.0, DOWN, SOLID),
        hit(0, SHOT, upright(1.0, 3.0, [2.0, 1.0]), 0.0, UP, SOLID),
        miss(0, SHOT, [[-1.0, 1.0, 2.0], [5.0, 1.0, 2.0]]),
        miss(0, SHOT, upright(1.0, 3.0, [2.0; 2])),
        // The tree wins a tie.
        hit(0, SHOT, upright(1.0, 3.0, [1.0, -1.0]), 0.5, UP, SOLID),
        hit(0, WINDOW, upright(1.0, 3.0, [1.0, -1.0]), 0.5, UP, WINDOW),
    ]
}

fn slanted_sheets() -> Vec<Value> {
    vec![
        miss(0, SHOT, upright(2.0, 1.5, [3.5, -0.5])),
        hit(1, SHOT, upright(2.0, 1.5, [3.5, -0.5]), 0.5, [-0.6, 0.0, 0.8], WINDOW),
        hit(1, SHOT, [[32.0, 1.5, 1.5], [0.0, 1.5, 1.5]], 0.1875, [0.6, 0.0, -0.8], WINDOW),
        hit(1, SHOT, [[1.0, 3.0, 1.0], [1.0, 7.0, 1.0]], 0.25, [0.0, -1.0, 0.0], WINDOW),
        // Inside the triangle's box, but not the triangle.
        miss(1, SHOT, [[3.0, 3.0, 3.0], [3.0, 7.0, 3.0]]),
    ]
}

fn layers() -> Vec<Value> {
    let through = [[0.0; 3], [8.0, 0.0, 0.0]];
    let points = (0_u8..).zip(LAYERS).map(|(x, contents)| point(0, [x.into(), 0.0, 0.0], contents));
    let rays = [
        hit(0, PLAYER, through, 0.125, WEST, CLIP),
        hit(0, SHOT, through, 0.375, WEST, SOLID),
        hit(0, 1 << 31, through, 0.5, WEST, 1 << 31),
        hit(0, 1 << 9, through, 0.625, WEST, 1 << 9),
        hit(0, SOLID | WATER, [[5.0, 0.0, 0.0], [1.0, 0.0, 0.0]], 0.25, EAST, SOLID | WATER),
        miss(0, WINDOW, through),
    ];
    points.chain(rays).collect()
}

fn clusters() -> Vec<Value> {
    let inside = |cluster: i32| [f64::from(cluster) + 0.5, 0.5, 0.5];
    let places =
        [-1, 0, 7, 8].map(|cluster| json!({"cluster_at": inside(cluster), "cluster": cluster}));
    let pairs = [
        (0, 0, true),
        (0, 1, true),
        (0, 2, false),
        (0, 8, false),
        (7, 6, true),
        (7, 8, false),
        (8, 7, false),
        (8, 8, true),
        (-1, 4, true),
        (8, -1, true),
    ];
    let sights = pairs.map(|(from, to, is_seen)| json!({"sees": [inside(from), inside(to)], "potentially_visible": is_seen}));
    places.into_iter().chain(sights).collect()
}

fn odd_rows() -> Vec<Value> {
    let [first, middle, last] = [0.5, 1.5, 2.5].map(|x| [x, 0.5, 0.5]);
    let [in_solid, in_window, in_sky] = [-0.5, 1.5, 2.5].map(|z| [1.5, 0.5, z]);
    let places = [(first, 0), (last, 23), (in_solid, -1), (in_window, 9), (in_sky, -1)];
    let places = places.map(|(place, cluster)| json!({"cluster_at": place, "cluster": cluster}));
    let pairs = [
        (first, last, true),
        (last, first, false),
        (first, first, false),
        (first, middle, false),
        (middle, middle, true),
        (last, last, true),
        (in_solid, first, true),
        (first, in_sky, true),
    ];
    let sights = pairs
        .map(|(from, to, is_seen)| json!({"sees": [from, to], "potentially_visible": is_seen}));
    places.into_iter().chain(sights).collect()
}

fn odd_keys() -> Vec<Value> {
    vec![
        entity(1, -1, &ODD_PAIRS),
        entity::<&str>(2, -1, &[]),
        json!({"extension": "demo.twice", "data": "first"}),
        json!({"extension": "", "data": ""}),
        json!({"extension": "demo", "data": null}),
        json!({"extension": "Demo.Twice", "data": null}),
    ]
}

pub fn cases() -> Vec<Case> {
    let nothing = || vec![point(0, [0.0; 3], 0), miss(0, u32::MAX, [[0.0; 3], [9.0; 3]])];
    let complete = vec![point(0, [4.0, 1.0, 1.0], WATER), point(1, [0.0, 0.0, 1.0], SOLID)];
    let clean = [
        ("empty", packed(&fixtures::empty()), nothing()),
        ("empty-with-stray-offset", with_word(&packed(&fixtures::empty()), 8, -7), nothing()),
        ("tiny", packed(&fixtures::tiny()), tiny()),
        ("tiny-untidy", packed(&fixtures::untidy()), glance()),
        ("tiny-reordered", reversed(&fixtures::tiny(), 0), glance()),
        ("pool", packed(&fixtures::pool()), pool()),
        ("oblique", packed(&fixtures::oblique()), oblique()),
        ("fine-planes", packed(&corner_cases::fine_planes()), fine_planes()),
        ("edge", packed(&fixtures::edge()), edge()),
        ("open-edge", packed(&corner_cases::open_edge()), open_edge()),
        ("sheets", packed(&fixtures::sheets()), sheets()),
        ("slanted-sheets", packed(&corner_cases::slanted_sheets()), slanted_sheets()),
        (
            "loose-hierarchy",
            packed(&corner_cases::loose_hierarchy()),
            vec![miss(0, SHOT, upright(3.0, 1.0, [3.0, 0.0]))],
        ),
        ("layers", packed(&fixtures::layers()), layers()),
        ("clusters", packed(&fixtures::clusters()), clusters()),
        ("odd-rows", packed(&corner_cases::odd_rows()), odd_rows()),
        ("odd-keys", packed(&fixtures::odd_keys()), odd_keys()),
        ("complete", packed(&fixtures::complete()), complete),
    ];
    let clean = clean.into_iter().map(|(name, bytes, queries)| Case {
        name: name.into(),
        bytes,
        rule: None,
        queries: queries.into(),
    });
    let broken = broken_files().into_iter().map(|(rule, name, bytes)| {
        let queries = if rule.severity() == Severity::Warning { glance() } else { Vec::new() };
        Case { name, bytes, rule: Some(rule), queries: queries.into() }
    });
    clean.chain(broken).collect()
}
