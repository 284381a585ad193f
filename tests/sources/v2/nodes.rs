//! The nodes of a glTF file, as entities and models.

use absp::format::ModelId;
use absp::import::{self, Format};
use absp::{ContentFlags, Level};
use serde_json::{Value, json};

use super::{classes, compiled, contents, drawn_triangles, options};
use crate::gltf::document;

/// In the tetrahedron of [`document`].
const INSIDE: [f32; 3] = [0.125; 3];

fn level_of(edit: impl FnOnce(&mut Value)) -> Level<'static> {
    compiled(
        &import::from_bytes(document(edit).to_string().as_bytes(), Format::Gltf, &options())
            .unwrap(),
    )
}

fn keys(level: &Level<'_>, entity: usize) -> Vec<String> {
    level
        .entity(entity)
        .unwrap()
        .text_pairs()
        .map(|(key, value)| format!("{key}={value}"))
        .collect()
}

#[test]
fn the_garden_has_a_start_a_door_a_pool_and_a_ramp() {
    let imported = import::from_bytes(
        include_bytes!("../../../examples/garden.gltf"),
        Format::Gltf,
        &options(),
    )
    .unwrap();
    let level = compiled(&imported);
    assert_eq!(imported.warnings, []);
    let start = level.entities_of_class("info_player_start").next().unwrap();
    assert_eq!((start.vector("origin"), start.model()), (Some([0.0, 1.0, 4.0]), None));

    let (door, beyond) = (level.entities_of_class("func_door").next().unwrap(), [0.0, 1.0, -6.0]);
    let hit =
        level.collider(door.model().unwrap()).unwrap().cast_ray([0.0, 1.0, 4.0], beyond).unwrap();
    assert_eq!(
        (hit.point[2], door.number("speed"), level.models()[1].origin),
        (-1.875, Some(2.0), [0.0, 1.25, -2.0])
    );
    assert!(level.world().line_of_sight([0.0, 1.0, 4.0], beyond));

    let water = level.world().with_mask(ContentFlags::WATER);
    assert_eq!(level.world().contents([-4.0, -1.0, 4.0]), ContentFlags::WATER);
    let splash = water.cast_ray([-4.0, 1.0, 4.0], [-4.0, -9.0, 4.0]).unwrap();
    let look = level.material(splash.material.unwrap()).unwrap();
    assert!(splash.point[1] == -0.25 && look.name == b"Water" && look.flags.is_two_sided());
    assert_eq!(level.world().cast_ray([-4.0, 1.0, 4.0], [-4.0, -9.0, 4.0]).unwrap().point[1], -2.0);

    // The ramp collides and is invisible. The steps under it are drawn, with no collision.
    let on_ramp = level.world().cast_ray([4.0, 9.0, 4.0], [4.0, -1.0, 4.0]).unwrap();
    assert_eq!((on_ramp.point[1], on_ramp.polygon), (1.0, None));
    assert!(!level.world().blocks([5.75, 0.5, 4.0]));
    assert!(drawn_triangles(&level, 0).as_flattened().contains(&[6.0, 1.75, 6.0]));
}

#[test]
fn every_node_is_an_entity_with_its_name_its_place_in_the_world_and_its_extras() {
    let half = std::f64::consts::FRAC_1_SQRT_2;
    let source = document(|root| {
        root["nodes"][0] = json!({"children": [1], "translation": [1, 2, 3], "rotation": [0, half, 0, half], "extras": "EXTRAS"});
        root["nodes"][1] = json!({"name": "Rock", "mesh": 0, "translation": [0, 0, 1], "scale": [2, 2, 2], "extras": [1]});
        root["scenes"][0]["extras"] = json!({"gravity": 9.5, "classname": "sky"});
    });
    let extras = r#"{"z": "last?", "on": true, "colour": [1, 0.5, 0], "deep": {"a": null}, "origin": "7 7 7"}"#;
    let source = source.to_string().replace("\"EXTRAS\"", extras);
    let level = compiled(&import::from_bytes(source.as_bytes(), Format::Gltf, &options()).unwrap());
    assert_eq!(keys(&level, 0), ["classname=worldspawn", "gravity=9.5"]);
    let turned = "rotation=0 0.70710677 0 0.70710677";
    assert_eq!(
        keys(&level, 1),
        [
            "origin=1 2 3",
            turned,
            "scale=1 1 1",
            "z=last?",
            "on=1",
            "colour=1 0.5 0",
            r#"deep={"a":null}"#,
            "origin=7 7 7"
        ]
    );
    assert_eq!(keys(&level, 2), ["name=Rock", "origin=2 2 3", turned, "scale=2 2 2"]);
    assert_eq!(level.models().len(), 1);
}

#[test]
fn a_class_makes_a_model_of_the_node_and_its_children() {
    for (class, model, inside, is_drawn) in [
        ("func_door", 1, ContentFlags::SOLID, true),
        ("Trigger_Once", 1, ContentFlags::TRIGGER, false),
        ("func_water", 1, ContentFlags::WATER, true),
        ("func_illusionary", 1, ContentFlags::NONE, true),
        ("func_detail", 0, ContentFlags::SOLID, true),
    ] {
        let level = level_of(|root| root["nodes"][0]["extras"] = json!({"classname": class}));
        assert_eq!(
            (level.models().len(), classes(&level)[1].as_str()),
            (model as usize + 1, class)
        );
        assert_eq!(
            (contents(&level, model, INSIDE), drawn_triangles(&level, model).len()),
            (inside, 4 * usize::from(is_drawn))
        );
    }
    let nested = level_of(|root| {
        root["nodes"][0]["extras"] = json!({"classname": "func_train"});
        root["nodes"][1]["extras"] = json!({"classname": "func_button"});
    });
    assert_eq!(
        nested.entities().map(|entity| entity.model()).collect::<Vec<_>>(),
        [Some(ModelId(0)), None, Some(ModelId(1))]
    );
}

#[test]
fn version_1_has_the_mesh_of_an_entity_only_if_its_class_is_included() {
    let source =
        document(|root| root["nodes"][1]["extras"] = json!({"classname": "func_door"})).to_string();
    let imported = crate::read(&source, Format::Gltf);
    assert_eq!(imported.left_out, [("func_door".into(), 1)].into());
    assert!(absp::compile::compile(&imported.scene, &Default::default()).is_err());

    let mut options = import::Options::default();
    options.include_classes = vec!["func_*".into(), "prop".into()];
    let imported = import::from_bytes(source.as_bytes(), Format::Gltf, &options).unwrap();
    assert!(imported.left_out.is_empty() && crate::Level::of(&imported).is_solid(INSIDE));
    assert_eq!(imported.unmatched_classes, ["prop"]);
}

#[test]
fn a_node_that_is_not_what_the_editor_shows_gets_a_warning() {
    let warnings = |node: Value, of_mesh: Value| {
        let source = document(|root| {
            root["nodes"].as_array_mut().unwrap().push(node);
            root["scenes"][0]["nodes"] = json!([0, 2]);
            root["meshes"][0]["extras"] = of_mesh;
        });
        let imported = crate::read(source.to_string(), Format::Gltf);
        assert_eq!(crate::Level::of(&imported).warnings, [""; 0], "version 1 has no entities");
        super::warnings_of(&imported)
    };
    let start = |origin| json!({"translation": [7, 1, 7], "extras": {"origin": origin}});
    let trigger = |size| json!({"scale": [1, size, 1], "extras": {"classname": "trigger_once"}});
    let door = json!({"classname": "func_door"});
    for (node, of_mesh, expected) in [
        (start("0 1 4"), json!({}), "nodes[2]: its custom property \"origin\" puts it"),
        (start("7,1,7"), json!({}), "nodes[2]: \"origin\" is \"7,1,7\", which gives no place"),
        (trigger(3), json!({}), "nodes[2]: it has no mesh, so it has no volume"),
        (json!({}), door, "meshes[0]: \"classname\" is ignored on a mesh"),
    ] {
        let found = warnings(node, of_mesh);
        assert!(matches!(&found[..], [only] if only.starts_with(expected)), "{found:?}");
    }
    let hinged = json!({"mesh": 0, "extras": {"classname": "func_door", "origin": "1 0 0"}});
    for node in [start("7 1 7"), trigger(1), hinged] {
        assert_eq!(warnings(node, json!({})), [""; 0]);
    }
}

#[test]
fn a_node_that_is_called_worldspawn_is_the_world() {
    let level = level_of(|root| {
        root["nodes"][0]["extras"] = json!({"classname": "worldspawn", "message": "Hall"});
    });
    assert_eq!(keys(&level, 0), ["classname=worldspawn", "message=Hall"]);
    assert_eq!(level.entities_of_class("worldspawn").count(), 1);
    assert_eq!(contents(&level, 0, INSIDE), ContentFlags::SOLID);
}
