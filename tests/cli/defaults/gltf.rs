//! Levels as Blender exports them.

use absp::ContentFlags;
use absp::format::{ModelId, v2::Opacity};

use crate::case::{both, edited, second};

#[test]
fn an_inward_part_with_a_start_outside_it_is_no_room() {
    for case in both("gltf/flipped_house.gltf") {
        assert!(
            !case.level.world().blocks([8.0, 1.0, 8.0]) && case.summary["source"]["rooms"] == 0
        );
        assert!(case.warnings().contains("the start at 8 1 8 is outside"), "{}", case.warnings());
    }
    let indoors = edited("gltf/flipped_house.gltf", &[("[8,1,8]", "[1, 0, 1]")]);
    assert_eq!(
        (indoors.summary["source"]["rooms"].as_u64(), &*indoors.warnings()),
        (Some(1), "[]")
    );
}

#[test]
fn a_level_that_is_one_solid_block_gets_a_warning_for_each_start() {
    for case in both("gltf/modifiers_not_applied.glb") {
        assert_eq!(case.warnings().matches("is in solid").count(), 2, "{}", case.warnings());
    }
    assert_eq!(second("gltf/two_rooms.glb --light fast").warnings(), "[]");
}

#[test]
fn treat_counts_over_any_suffix() {
    for case in both("gltf/suffix-opt-out.gltf") {
        assert!(
            !case.level.world().blocks([4.0, 0.0, 0.0])
                && !case.level.world().blocks([8.0, 0.0, 0.0])
        );
    }
    let options = "--treat Shed_noimp=solid --treat Team_Alpha=solid --treat Rail_nocol=solid";
    for case in both(&format!("gltf/suffix-opt-out.gltf {options}")) {
        assert!(
            case.level.world().blocks([4.0, 0.0, 0.0])
                && case.level.world().blocks([8.0, 0.0, 0.0])
        );
        assert_eq!(case.material("Team_Alpha").unwrap().flags.opacity(), Opacity::Opaque);
        assert_eq!(case.summary["notes"].to_string(), "[]");
    }
}

#[test]
fn an_empty_that_is_marked_to_collide_is_a_warning() {
    let warning = "nodes[1]: it has no mesh, so it has no volume whatever its scale";
    for case in both("gltf/empty-colonly.gltf") {
        assert_eq!(case.summary["warnings"][0], warning);
    }
    let marked = r#"Barrier", "extras": {"treat": "clip"}, "x": ""#;
    assert_eq!(
        edited("gltf/empty-colonly.gltf", &[("Barrier-colonly", marked)]).summary["warnings"][0],
        warning
    );
    assert_eq!(edited("gltf/empty-colonly.gltf", &[("-colonly", "-nocol")]).warnings(), "[]");
}

#[test]
fn a_node_that_is_scaled_to_nothing_keeps_its_rotation() {
    let case = second("gltf/zero-scale.gltf");
    for name in ["Hidden", "Kid", "Flat"] {
        let [x, y, z] =
            case.level.entities_with("name", name).next().unwrap().facing().unwrap().forward;
        assert!((x + 1.0).abs() + y.abs() + z.abs() < 1e-6, "{name}: {x} {y} {z}");
    }
}

#[test]
fn a_skin_is_a_number_however_it_is_written() {
    let case = second("gltf/skin.glb");
    assert_eq!(case.level.collider(ModelId(1)).unwrap().contents([0.0; 3]), ContentFlags::LAVA);
}

#[test]
fn version_1_has_the_marks_and_leaves_out_a_door_unless_it_is_included() {
    let garden = "../../../examples/garden.gltf";
    let [without, with_model] = both(garden);
    let bounds = with_model.level.models()[1].bounds;
    let gate = [0, 1, 2].map(|axis| bounds.min[axis].midpoint(bounds.max[axis]));
    assert_eq!(without.summary["source"]["left_out"]["func_door"], 1);
    assert!(
        !without.level.world().blocks(gate) && !without.level.world().blocks([-4.0, -1.0, 4.0])
    );
    for case in both(&format!("{garden} --include func_door")) {
        assert!(case.level.world().blocks(gate) && case.summary["notes"][0].is_null());
    }
}

#[test]
fn an_empty_has_no_volume_whatever_is_above_or_below_it() {
    for nodes in [
        r#"{"name": "Gate-colonly", "children": [1]}, {"name": "marker"}"#,
        r#"{"scale": [3, 3, 3], "children": [1]}, {"extras": {"classname": "trigger_once"}}"#,
    ] {
        let text =
            std::fs::read_to_string(format!("{}/gltf/empty-colonly.gltf", crate::case::CASES));
        let mut gltf: serde_json::Value = serde_json::from_str(&text.unwrap()).unwrap();
        gltf["nodes"] = serde_json::from_str(&format!(r#"[{nodes}, {{"mesh": 0}}]"#)).unwrap();
        gltf["scenes"][0]["nodes"] = serde_json::json!([0, 2]);
        let warnings = crate::case::of_text("a.gltf", &gltf.to_string(), "").warnings();
        assert_eq!(warnings.matches("no volume").count(), 1, "{warnings}");
    }
}
