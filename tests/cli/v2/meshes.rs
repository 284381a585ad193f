//! `compile` on meshes: `--treat` and `--sheets`.

use serde_json::json;

use super::{assert_has, desk, json_of};

#[test]
fn the_options_for_meshes() {
    let desk = desk();
    desk.put("garden.gltf", include_bytes!("../../../examples/garden.gltf"));
    let in_wall = |options: &str| {
        let report = json_of(&desk, &format!("compile garden.gltf --strict {options}"));
        (
            json_of(&desk, "query garden.absp point -4 1 -2")["contents"].clone(),
            report["notes"].clone(),
        )
    };
    assert_eq!(in_wall("--format 2"), (json!(["solid"]), json!([])));
    assert_eq!(in_wall("--format 2 --treat wall*=window"), (json!(["window"]), json!([])));
    assert_eq!(in_wall("--treat Stone=nothing"), (json!([]), json!([])));
    assert_eq!(
        in_wall("--sheets"),
        (json!(["solid"]), json!(["--sheets has no effect, as it is only for --format 2"]))
    );
    assert_eq!(in_wall("--format 2 --sheets"), (json!([]), json!([])));
    assert_has(
        &json_of(&desk, "query garden.absp ray -4 1 -2 -4 1 2"),
        json!({"start_solid": false, "point": [-4.0, 1.0, -1.7500001]}),
    );
    assert_has(&json_of(&desk, "query garden.absp point -4 -1 4"), json!({"contents": ["water"]}));
}

#[test]
fn the_summary_names_what_was_marked() {
    let desk = desk();
    desk.put("garden.gltf", include_bytes!("../../../examples/garden.gltf"));
    let steps = [1, 2, 3, 4].map(|step| format!("Step-nocol.00{step}"));
    assert_eq!(
        json_of(&desk, "compile garden.gltf --format 2 --light none")["source"]["textures"],
        json!({"invisible": ["Ramp-colonly"], "passable": steps, "water": ["Water"]})
    );
}

#[test]
fn the_up_axis_can_be_given() {
    let desk = desk();
    desk.put("floor.obj", "v 0 0 0\nv 4 0 0\nv 0 4 0\nf 1 2 3\n");
    for (option, up) in [("", "y"), ("--up Z", "z")] {
        let report = json_of(&desk, &format!("compile floor.obj --format 2 {option}"));
        assert_eq!((&report["source"]["up"], &report["notes"]), (&json!(up), &json!([])));
        assert_has(&json_of(&desk, "info floor.absp"), json!({"up": up}));
        let hit = json_of(&desk, "query floor.absp ray 1 1 1 1 1 -1");
        assert_has(&hit, json!({"normal": [0.0, 0.0, 1.0]}));
    }
    assert_eq!(
        json_of(&desk, "compile floor.obj --up z --strict")["notes"],
        json!(["--up has no effect, as version 1 does not record it"])
    );
}
