//! Holds every build to the examples that releases showed, to the files that they wrote, and to
//! their answers about those.
//!
//! Each `files/NAME.absp` is stored with its release's output for `COMMAND --json`, where `query`
//! read `NAME.queries.txt`. They are evidence: never write them again with a later build.

#[rustfmt::skip]
#[allow(clippy::all, reason = "it cannot follow new lints")]
mod examples_0_1_1;
#[rustfmt::skip]
#[allow(clippy::all, reason = "it cannot follow new lints")]
mod examples_0_2_0;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Deserializer, Value, json};

/// By release 0.1.0, from `quake.map`, `quake3.map`, `tetra.3ds` and `prism.obj` in `fuzz/seeds`.
const VERSION_1: [&str; 4] = ["brushes", "patch", "closed", "open"];
/// By release 0.1.1, from `entities.map` and `prism.obj` there, and from three rooms with a PVS.
const VERSION_2: [&str; 3] = ["models", "sheets", "sealed"];
/// By release 0.2.0, from the level of `absp init` with two more lights, and from a glTF that fills every extension.
const WITH_EXTENSIONS: [&str; 2] = ["lit", "painted"];

/// Release 0.1.0 rounded the points of these two hits into solid. Each is the file, the number of the
/// answer, the stored point, and the point one float away on the free side that replaces it.
const POINTS_IN_SOLID: [(&str, usize, [f64; 3], [f64; 3]); 2] = [
    ("closed", 6, [3.4931297, -1.8717372, -0.85063416], [3.49313, -1.8717371, -0.85063416]),
    (
        "open",
        12,
        [1.0997559, -0.0005810635, -0.0004189365],
        [1.0997559, -0.00058106356, -0.00041893654],
    ),
];

/// These boxes land flat on two polygons, and the releases named the one under a corner. Each is the
/// file, the number of the answer, that polygon, and the one under the middle that replaces it.
const FLAT_ON_TWO: [(&str, usize, u32, u32); 2] = [("open", 18, 1, 7), ("sheets", 10, 3, 2)];

fn names() -> impl Iterator<Item = &'static str> {
    VERSION_1.into_iter().chain(VERSION_2).chain(WITH_EXTENSIONS)
}

fn stored(name: &str, ending: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/released/files/{name}.{ending}"))
}

/// One value, or one to a line, as an array.
fn parse(json: &[u8]) -> Value {
    let values: Vec<Value> =
        Deserializer::from_slice(json).into_iter().map(Result::unwrap).collect();
    assert!(!values.is_empty());
    values.into()
}

/// The paths at which `now` has lost or changed something. An object may gain keys.
fn changes(path: &str, released: &Value, now: &Value) -> Vec<String> {
    match (released, now) {
        (Value::Object(released), Value::Object(now)) => (released.iter())
            .flat_map(|(key, released)| match now.get(key) {
                Some(now) => changes(&format!("{path}.{key}"), released, now),
                None => vec![format!("{path}.{key} is gone")],
            })
            .collect(),
        (Value::Array(released), Value::Array(now)) if released.len() == now.len() => {
            let pairs = released.iter().zip(now).enumerate();
            pairs.flat_map(|(i, (was, is))| changes(&format!("{path}[{i}]"), was, is)).collect()
        }
        _ if released == now => Vec::new(),
        _ => vec![format!("{path} was {released}, and is {now}")],
    }
}

#[track_caller]
fn assert_unchanged(command: &str, name: &str, input: Stdio, ending: &str) {
    let output = Command::new(env!("CARGO_BIN_EXE_absp"))
        .args([command, "--json"])
        .arg(stored(name, "absp"))
        .stdin(input)
        .output()
        .unwrap();
    assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
    let mut released = parse(&fs::read(stored(name, ending)).unwrap());
    for (file, answer, wrong, right) in POINTS_IN_SOLID {
        if (command, name) == ("query", file) {
            assert_eq!(released[answer]["point"], json!(wrong));
            released[answer]["point"] = json!(right);
        }
    }
    for (file, answer, at_corner, under_middle) in FLAT_ON_TWO {
        if (command, name) == ("query", file) {
            assert_eq!(released[answer]["polygon"], json!(at_corner));
            released[answer]["polygon"] = json!(under_middle);
        }
    }
    let changes = changes(&format!("{name}.{ending}"), &released, &parse(&output.stdout));
    assert!(changes.is_empty(), "{}", changes.join("\n"));
}

#[test]
fn info_says_what_it_said() {
    for name in names() {
        assert_unchanged("info", name, Stdio::null(), "info.json");
    }
}

#[test]
fn dump_says_what_it_said() {
    for name in names() {
        assert_unchanged("dump", name, Stdio::null(), "dump.json");
    }
}

#[test]
fn the_images_that_were_stored_still_decode() {
    for (name, count) in WITH_EXTENSIONS.into_iter().zip([7, 5]) {
        let level = absp::Level::open(stored(name, "absp")).unwrap();
        let looks = level.looks().unwrap();
        assert_eq!(looks.images().len(), count);
        for image in looks.images() {
            let pixels = absp::textures::Pixels::decode(image.bytes.unwrap(), "").unwrap();
            assert_eq!(pixels.size, image.size);
        }
    }
}

#[test]
fn entities_says_what_it_said() {
    for name in VERSION_2.into_iter().chain(WITH_EXTENSIONS) {
        assert_unchanged("entities", name, Stdio::null(), "entities.json");
    }
}

#[test]
fn queries_get_the_answers_that_they_got() {
    for name in names() {
        let queries = File::open(stored(name, "queries.txt")).unwrap();
        assert_unchanged("query", name, queries.into(), "answers.jsonl");
    }
}

#[test]
fn the_polygons_that_replace_others_are_under_the_middle_of_the_box() {
    for (name, answer, _, under_middle) in FLAT_ON_TWO {
        let level = absp::Level::open(stored(name, "absp")).unwrap();
        let hit = &parse(&fs::read(stored(name, "answers.jsonl")).unwrap())[answer];
        let [centre, normal]: [[f32; 3]; 2] =
            ["point", "normal"].map(|key| serde_json::from_value(hit[key].clone()).unwrap());
        let below =
            level.world().cast_ray(centre, [0, 1, 2].map(|axis| centre[axis] - normal[axis]));
        assert_eq!(below.unwrap().polygon.unwrap().0, under_middle);
    }
}

#[test]
fn the_points_that_were_replaced_are_in_solid_and_their_replacements_are_not() {
    for (name, _, wrong, right) in POINTS_IN_SOLID {
        let level = absp::Level::open(stored(name, "absp")).unwrap();
        let blocks = |point: [f64; 3]| level.world().blocks(point.map(|value| value as f32));
        assert_eq!([wrong, right].map(blocks), [true, false], "{name}");
    }
}

#[test]
fn only_an_added_key_is_no_change() {
    let released = json!({"a": [{"b": 1, "c": null}]});
    let count = |now: Value| changes("$", &released, &now).len();
    assert_eq!(count(json!({"a": [{"b": 1, "c": null, "new": 2}], "new": 3})), 0);
    for now in [
        json!({"a": [{"b": 2, "c": null}]}),
        json!({"a": [{"b": 1.0, "c": null}]}),
        json!({"a": [{"b": 1}]}),
        json!({"a": [{"b": 1, "c": null}, {}]}),
        json!({"a": []}),
    ] {
        assert_eq!(count(now), 1);
    }
}
