//! The entries of an `expected.json`.

use serde_json::Value;
use std::{fs, path::Path};

pub const VERSION_1: &str = "spec/conformance";
pub const VERSION_2: &str = "spec/conformance/v2";

/// Each entry, with the bytes of its file.
pub fn cases(folder: &str) -> Vec<(Value, Vec<u8>)> {
    let read = |name: &str| {
        fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).join(name)).unwrap()
    };
    let entries: Vec<Value> = serde_json::from_slice(&read("expected.json")).unwrap();
    entries
        .into_iter()
        .map(|entry| (entry.clone(), read(entry["file"].as_str().unwrap())))
        .collect()
}

pub fn valid_cases(folder: &str) -> impl Iterator<Item = (Value, Vec<u8>)> {
    cases(folder).into_iter().filter(|(entry, _)| entry["loads"] == true)
}

pub fn triple(value: &Value) -> [f32; 3] {
    [0, 1, 2].map(|axis| value[axis].as_f64().unwrap() as f32)
}

/// The fraction, the normal and `start_solid` that a ray should give.
pub fn listed_hit(query: &Value) -> Option<(f32, [f32; 3], bool)> {
    (query["hit"] == true).then(|| {
        (
            query["fraction"].as_f64().unwrap() as f32,
            triple(&query["normal"]),
            query["start_solid"] == true,
        )
    })
}
