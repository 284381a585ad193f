//! The summary says what a source has and the file does not.

use serde_json::json;
use std::collections::BTreeSet;

use crate::Desk;
use crate::case::{CASES, both, edited, of_text, second};

#[test]
fn each_format_names_what_is_not_stored() {
    let looks = [
        "embedded images",
        "emission",
        "metalness and roughness",
        "custom properties and flags of surfaces",
        "vertex colours",
        "light",
    ];
    let of_rooms = ["animation", "second texture coordinates"];
    for (source, in_neither, only_in_second) in [
        ("gltf/two_rooms.glb --light none", &of_rooms[..], &looks[..]),
        ("gltf_morph.gltf", &["skins and morph targets"], &["metalness and roughness"]),
        ("entities/phong.map", &[], &["smooth shading (_phong)"]),
        ("entities/props.map", &[], &[]),
        ("textures/q2/sky.map", &[], &["custom properties and flags of surfaces"]),
        ("entities/relay.map", &[], &[]),
        ("gltf/flipped_house.gltf", &[], &[]),
    ] {
        let [first, second] = both(source).map(|case| {
            serde_json::from_value::<BTreeSet<String>>(case.summary["source"]["not_stored"].clone())
                .unwrap()
        });
        assert_eq!(second, in_neither.iter().map(|&name| name.into()).collect(), "{source}");
        assert_eq!(
            first,
            in_neither.iter().chain(only_in_second).map(|&name| name.into()).collect(),
            "{source}"
        );
    }
    let summary = second("gltf/two_rooms.glb --images none --light none").summary;
    assert!(summary["source"]["not_stored"].to_string().contains("embedded images"));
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
        json!(["points and lines"])
    );
}

#[test]
fn it_is_one_line_and_no_warning() {
    let desk = Desk::new();
    desk.put("a.glb", std::fs::read(format!("{CASES}/gltf/two_rooms.glb")).unwrap());
    let summary = desk.succeed("compile a.glb --format 2 --strict --light none");
    let lines: Vec<_> = summary.lines().filter(|line| line.contains("animation")).collect();
    assert!(lines.len() == 1 && lines[0].starts_with("  not stored: "), "{summary}");
}

#[test]
fn shading_attributes_and_the_keys_of_a_mesh_are_named() {
    let material = |json| (r#""nodes":[{"#, format!(r#""materials": [{json}], "nodes": [{{"#));
    for ((old, new), named) in [
        (material(r#"{"occlusionTexture": {"index": 0}}"#), "further images, such as occlusion"),
        (
            material(r#"{"extensions": {"KHR_materials_unlit": {}}}"#),
            "further shading, such as unlit or a clear coat",
        ),
        (
            (r#""POSITION":0"#, r#""POSITION": 0, "_HEAT": 0"#.into()),
            "tangents and custom attributes",
        ),
        (
            (r#""primitives":"#, r#""extras": {"a": 1}, "primitives":"#.into()),
            "custom properties of meshes",
        ),
    ] {
        let case = edited("gltf/flipped_house.gltf", &[(old, &new)]);
        assert_eq!(case.summary["source"]["not_stored"], json!([named]));
    }
}
