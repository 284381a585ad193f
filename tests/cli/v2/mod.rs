//! The commands on files of version 2, and the options that came with it.

mod asking;
mod compiling;
mod converting;
mod editing;
mod extracting;
mod images;
mod inspecting;
mod light;
mod looks;
mod meshes;
mod visibility;

use serde_json::Value;

use crate::Desk;
use crate::records::v2::{encode::packed, fixtures};

/// The usual folder, with `pool.absp`, `complete.absp` and `odd-keys.absp` of version 2.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.put("pool.absp", packed(&fixtures::pool()));
    desk.put("complete.absp", packed(&fixtures::complete()));
    desk.put("odd-keys.absp", packed(&fixtures::odd_keys()));
    desk
}

/// What a command prints with `--json`, which must be one line.
#[track_caller]
fn json_of(desk: &Desk, arguments: &str) -> Value {
    let out = desk.succeed(&format!("{arguments} --json"));
    assert_eq!(out.lines().count(), 1, "{out}");
    serde_json::from_str(&out).unwrap()
}

/// Each key of `expected` has that value in `found`, which may have more.
#[track_caller]
fn assert_has(found: &Value, expected: Value) {
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(found.get(key), Some(value), "{key} of {found}");
    }
}
