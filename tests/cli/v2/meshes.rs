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
        json!({"start_solid": false, "point": [-4.0, 1.0, -1.75]}),
    );
    assert_has(&json_of(&desk, "query garden.absp point -4 -1 4"), json!({"contents": ["water"]}));
}
