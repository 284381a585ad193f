//! `check`, `info` and `entities`.

use serde_json::{Value, json};

use super::{assert_has, desk, json_of};
use crate::records::encode::with_word;
use crate::records::v2::broken::broken_files;

#[test]
fn check_names_the_rule_of_each_broken_file() {
    let (desk, files) = (desk(), broken_files());
    files.iter().for_each(|(_, name, bytes)| desk.put(name, bytes));
    let names: Vec<_> = files.iter().map(|file| &file.1[..]).collect();
    let run = desk.run(&format!("check --json {}", names.join(" ")));
    assert_eq!((run.code, &run.err[..], run.out.lines().count()), (1, "", files.len()));
    for ((rule, name, _), line) in files.iter().zip(run.out.lines()) {
        let verdict: Value = serde_json::from_str(line).unwrap();
        let is_warning = rule.severity() == absp::Severity::Warning;
        assert_has(&verdict, json!({"file": name, "valid": is_warning, "unreadable": null}));
        assert_has(&verdict["faults"][0], json!({"rule": rule.id()}));
        let counted = if is_warning { "warnings" } else { "errors" };
        assert_eq!(verdict[counted], verdict["faults"].as_array().unwrap().len(), "{verdict}");
    }
}

#[test]
fn check_takes_both_versions_at_once() {
    let desk = desk();
    // The first child of the first node, which follows a header of 136 bytes.
    desk.put("bad.absp", with_word(&desk.get("complete.absp"), 144, 99));
    desk.put("long.absp", [desk.get("pool.absp"), vec![7; 4]].concat());
    desk.put("future.absp", with_word(&desk.get("pool.absp"), 4, 3));
    let commands = [
        "check tiny.absp pool.absp long.absp",
        "check tiny.absp pool.absp long.absp --json",
        "check bad.absp future.absp",
        "check bad.absp --json",
        "entities bad.absp",
    ];
    insta::assert_snapshot!(desk.transcript(&commands));

    let run = desk.run("check lost.absp --json");
    let verdict: Value = serde_json::from_str(&run.out).unwrap();
    assert_has(&verdict, json!({"valid": false, "faults": []}));
    assert!(run.code == 1 && verdict["unreadable"].is_string(), "{run}");
}

#[test]
fn info() {
    let desk = desk();
    let pool = json_of(&desk, "info pool.absp");
    // Six sides and the water's surface, of two triangles each. The door's are not the world's.
    assert_has(&pool, json!({"version": 2, "drawn_polygons": 7, "triangles": 14, "up": "z"}));
    assert_has(&pool, json!({"models": 2, "entities": 3, "clusters": 0, "sealed": false}));
    assert_has(
        &pool["materials"][1],
        json!({"name": "water", "opacity": "blended", "two_sided": true}),
    );
    assert_has(&pool["materials"][2], json!({"opacity": "cut-out", "polygons": 6, "sky": false}));

    let old = json_of(&desk, "info room.absp");
    assert_has(
        &old,
        json!({"models": 1, "entities": 0, "clusters": 0, "sealed": false, "up": null}),
    );
    let commands = ["info pool.absp", "info complete.absp", "info complete.absp --json"];
    insta::assert_snapshot!(desk.transcript(&commands));
}

#[test]
fn entities() {
    let desk = desk();
    let keys = json!([
        ["ClassName", "Light"],
        ["target", "first"],
        ["", ""],
        ["TARGET", "last"],
        ["message", "café \"quoted\" \\n"],
        ["a\0b", "\0\nÿ"],
        ["target", "café"],
    ]);
    assert_eq!(json_of(&desk, "entities odd-keys.absp")[1], json!({"keys": keys, "model": null}));
    assert_eq!(json_of(&desk, "entities room.absp"), json!([]));
    let commands = ["entities pool.absp", "entities odd-keys.absp", "entities room.absp"];
    insta::assert_snapshot!(desk.transcript(&commands));
}
