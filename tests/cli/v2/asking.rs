//! `query`, with masks and models. The room of `pool.absp` is 64 high, with water up to 16, and its
//! door runs from x = 160 to 168.

use serde_json::json;

use super::{assert_has, desk, json_of};

#[test]
fn the_mask_says_what_blocks() {
    let desk = desk();
    let ask = |query: &str| json_of(&desk, &format!("query pool.absp {query}"));
    assert_has(&ask("point 8 8 8"), json!({"solid": false, "contents": ["water"]}));
    assert_has(&ask("--mask WATER point 8 8 8"), json!({"solid": true, "contents": ["water"]}));
    assert_has(&ask("point 8 8 -8 --mask none"), json!({"solid": false, "contents": ["solid"]}));

    let dive = "ray 8 8 48 8 8 -16";
    assert_has(&ask(dive), json!({"fraction": 0.75, "material": 0, "contents": ["solid"]}));
    let splash = ask(&format!("{dive} --mask=solid,water"));
    assert_has(&splash, json!({"fraction": 0.5, "material": 1, "contents": ["water"]}));
    assert_eq!(ask(&format!("--mask lava,game0 {dive}")), json!({"hit": false}));
    let float = ask("--mask water box 32 32 48 32 32 -16 8 8 16");
    assert_has(
        &float,
        json!({"fraction": 0.25, "point": [32.0, 32.0, 32.0], "contents": ["water"]}),
    );
}

#[test]
fn exit_finds_the_way_out_of_the_mask() {
    let desk = desk();
    let ask = |query: &str| json_of(&desk, &format!("query {query}"));
    let surface = ask("pool.absp --mask water exit 8 8 8 8 8 40");
    assert_has(
        &surface,
        json!({"fraction": 0.25, "normal": [0.0, 0.0, 1.0], "contents": ["water"]}),
    );
    for never in ["8 8 8 8 8 12", "8 8 40 8 8 8"] {
        assert_eq!(ask(&format!("pool.absp --mask water exit {never}")), json!({"hit": false}));
    }
    for file in ["pool.absp", "room.absp"] {
        assert_has(&ask(&format!("{file} exit 8 8 -8 8 8 8")), json!({"point": [8.0, 8.0, 0.0]}));
    }
}

#[test]
fn a_sphere_and_a_capsule_are_answered_as_a_box_is_in_either_version() {
    let desk = desk();
    for file in ["pool.absp", "room.absp"] {
        let ask = |query: &str| json_of(&desk, &format!("query {file} {query}"));
        let landed = |z: f32| json!({"point": [64.0, 64.0, z], "normal": [0.0, 0.0, 1.0]});
        assert_has(&ask("sphere 64 64 36 64 64 -28 4"), landed(4.0));
        assert_has(&ask("capsule 64 64 36 64 64 -28 4 16"), landed(20.0));
        assert_has(&ask("capsule 64 64 36 64 64 -28 4 28"), json!({"start_solid": true}));
    }
}

#[test]
fn a_batch_gets_the_same_answers_once_the_level_is_prepared() {
    let lines = "ray 9 8 48 70 8 -16\nsphere 64 64 36 64 64 -28 4\npoint 8 8 8\n";
    let answers = |count| desk().feed("query pool.absp", &lines.repeat(count)).out;
    assert_eq!(answers(600), answers(1).repeat(600));
}

#[test]
fn a_model_is_asked_alone() {
    let desk = desk();
    let ask =
        |flag: &str| json_of(&desk, &format!("query pool.absp ray 128 64 32 384 64 32 {flag}"));
    // A point exactly on this face is in the model, so the hit is the `f32` before it.
    assert_has(
        &json_of(&desk, "query pool.absp point 160 64 32 --model 1"),
        json!({"solid": true}),
    );
    assert_has(&ask("--model 1"), json!({"point": [159.99998, 64.0, 32.0], "material": 2}));
    assert_has(&ask(""), json!({"point": [256.0, 64.0, 32.0], "material": 0}));
    assert_eq!(ask("--model 0"), ask(""));
}

#[test]
fn version_1_has_only_solid() {
    let desk = desk();
    let ask = |query: &str| json_of(&desk, &format!("query room.absp {query}"));
    assert_has(&ask("--mask water point 8 8 -8"), json!({"solid": false, "contents": ["solid"]}));
    assert_eq!(ask("--mask water ray 8 8 8 8 8 -8"), json!({"hit": false}));
    assert_eq!(ask("--mask solid --model 0 ray 8 8 8 8 8 -8"), ask("ray 8 8 8 8 8 -8"));
}

#[test]
fn answers_and_refusals_in_words() {
    let desk = desk();
    let lines = "point 8 8 8\npoint 8 8 -8\npoint 8 8 40\nray 8 8 48 8 8 -16\nray 8 8 8 8 8 40\nexit 8 8 8 8 8 40\n";
    let answers = ["query pool.absp", "query pool.absp --mask water"]
        .map(|command| desk.feed(command, lines).to_string());
    let commands = [
        "query pool.absp --model 2 point 0 0 0",
        "query room.absp --model 1 point 0 0 0",
        "query pool.absp --mask mud point 0 0 0",
        "query pool.absp point 0 0 0 --mask solid,",
        "query pool.absp exit 0 0 0",
        "query pool.absp sphere 0 0 0 1 1 1 -4",
        "query pool.absp capsule 0 0 0 1 1 1 4",
        "query pool.absp capsule 0 0 0 1 1 1 4 -1",
    ];
    insta::assert_snapshot!(answers.concat() + &desk.transcript(&commands));
}
