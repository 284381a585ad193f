//! The summary says what a source has and the file does not.

use serde_json::json;

use crate::Desk;
use crate::case::{CASES, both, edited, of_text};

#[test]
fn each_format_names_what_is_not_stored() {
    for (source, not_stored) in [
        (
            "gltf/two_rooms.glb",
            json!([
                "animation",
                "the colour and power of lamps",
                "embedded images",
                "emission",
                "metalness, roughness and other shading",
                "custom properties and flags of surfaces",
                "vertex colours",
                "second texture coordinates"
            ]),
        ),
        ("gltf_morph.gltf", json!(["skins and morph targets"])),
        ("entities/phong.map", json!(["smooth shading (_phong)"])),
        ("entities/props.map", json!(["the models and maps that entities name"])),
        ("textures/q2/sky.map", json!(["custom properties and flags of surfaces"])),
        ("entities/relay.map", json!([])),
        ("gltf/flipped_house.gltf", json!([])),
    ] {
        for case in both(source) {
            assert_eq!(case.summary["source"]["not_stored"], not_stored, "{source}");
        }
    }
    let edits = [
        (r#""nodes":[{"#, r#""animations": [{}], "cameras": [{}], "nodes": [{"#),
        (r#""POSITION":0"#, r#""POSITION": 0, "TEXCOORD_1": 0"#),
    ];
    assert_eq!(
        edited("gltf/flipped_house.gltf", &edits).summary["source"]["not_stored"],
        json!(["animation", "cameras", "second texture coordinates"])
    );
    let obj = "v 0 0 0 1 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nl 1 2\n";
    assert_eq!(
        of_text("a.obj", obj, "").summary["source"]["not_stored"],
        json!(["vertex colours", "points and lines"])
    );
}

#[test]
fn it_is_one_line_and_no_warning() {
    let desk = Desk::new();
    desk.put("a.glb", std::fs::read(format!("{CASES}/gltf/two_rooms.glb")).unwrap());
    let summary = desk.succeed("compile a.glb --format 2 --strict");
    let lines: Vec<_> = summary.lines().filter(|line| line.contains("vertex colours")).collect();
    assert!(lines.len() == 1 && lines[0].starts_with("  not stored: "), "{summary}");
}

#[test]
fn shading_attributes_and_the_keys_of_a_mesh_are_named() {
    let material = |json| (r#""nodes":[{"#, format!(r#""materials": [{json}], "nodes": [{{"#));
    let shading = "metalness, roughness and other shading";
    for ((old, new), named) in [
        (material(r#"{"pbrMetallicRoughness": {"metallicFactor": 1}}"#), shading),
        (material(r#"{"extensions": {"KHR_materials_unlit": {}}}"#), shading),
        (
            (r#""POSITION":0"#, r#""POSITION": 0, "_HEAT": 0"#.into()),
            "tangents and custom attributes",
        ),
        (
            (r#""primitives":"#, r#""extras": {"a": 1}, "primitives":"#.into()),
            "custom properties and flags of surfaces",
        ),
    ] {
        let case = edited("gltf/flipped_house.gltf", &[(old, &new)]);
        assert_eq!(case.summary["source"]["not_stored"], json!([named]));
    }
}
