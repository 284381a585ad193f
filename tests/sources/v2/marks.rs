//! Marking the parts of a mesh: by name, by extras, and by the options.

use absp::format::v2::Opacity;
use absp::import::{self, Format, Imported, Options, TextureKind};
use absp::{ContentFlags, Version};
use serde_json::{Value, json};

use super::{compiled, contents, drawn_triangles, options};
use crate::gltf::document;

const SOLID: (ContentFlags, usize) = (ContentFlags::SOLID, 4);
const UNSEEN: (ContentFlags, usize) = (ContentFlags::SOLID, 0);
const UNFELT: (ContentFlags, usize) = (ContentFlags::NONE, 4);
const GONE: (ContentFlags, usize) = (ContentFlags::NONE, 0);
const WATER: (ContentFlags, usize) = (ContentFlags::WATER, 4);

fn treating(rules: &[(&str, &str)]) -> Options {
    let mut options = options();
    for (pattern, kinds) in rules {
        let (kind, added) = TextureKind::parse(kinds).unwrap();
        options.treat.push((pattern.to_string(), kind));
        options.add_contents.push((pattern.to_string(), added));
    }
    options
}

/// The tetrahedron, with a material, and a copy far off that nothing marks.
fn gltf(edit: impl FnOnce(&mut Value), options: &Options) -> Imported {
    let source = document(|root| {
        root["meshes"] = json!([root["meshes"][0], root["meshes"][0]]);
        root["meshes"][0]["primitives"][0]["material"] = json!(0);
        root["materials"] = json!([{}]);
        root["nodes"].as_array_mut().unwrap().push(json!({"mesh": 1, "translation": [9, 0, 0]}));
        root["scenes"][0]["nodes"] = json!([0, 2]);
        edit(root);
    });
    import::from_bytes(source.to_string().as_bytes(), Format::Gltf, options).unwrap()
}

/// What is in the first tetrahedron, and how many of its triangles are drawn.
fn outcome(imported: &Imported) -> (ContentFlags, usize) {
    let level = compiled(imported);
    (contents(&level, 0, [0.125; 3]), drawn_triangles(&level, 0).len() - 4)
}

fn obj(heading: &str, options: &Options) -> Imported {
    let faces = "f -4 -2 -3\nf -4 -3 -1\nf -4 -1 -2\nf -3 -2 -1\n";
    let source = format!(
        "v 9 0 0\nv 10 0 0\nv 9 1 0\nv 9 0 1\n{faces}{heading}\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n{faces}"
    );
    import::from_bytes(source.as_bytes(), Format::Obj, options).unwrap()
}

#[test]
fn the_suffixes_of_godot_on_a_node_a_mesh_a_material_or_an_object() {
    for (name, expected) in [
        ("Ramp-colonly", UNSEEN),
        ("ramp_ConvColOnly.003", UNSEEN),
        ("ramp$colonly", UNSEEN),
        ("rock-col", SOLID),
        ("fern-nocol", UNFELT),
        ("guide-noimp", GONE),
        ("walk-navmesh", GONE),
        ("protocolonly", SOLID),
        ("a-colonly-b", SOLID),
    ] {
        for (list, index) in [("nodes", 1), ("meshes", 0), ("materials", 0)] {
            assert_eq!(
                outcome(&gltf(|root| root[list][index]["name"] = json!(name), &options())),
                expected,
                "{list} {name}"
            );
        }
        for keyword in ["o", "g", "g first", "usemtl"] {
            assert_eq!(
                outcome(&obj(&format!("{keyword} {name}"), &options())),
                expected,
                "{keyword} {name}"
            );
        }
    }
}

#[test]
fn children_take_a_mark_unless_it_is_a_suffix() {
    let parent = |key: &str, value: Value| {
        gltf(|root| root["nodes"][0][key] = value, &treating(&[("plants", "passable")]))
    };
    assert_eq!(outcome(&parent("extras", json!({"treat": "water"}))), WATER);
    assert_eq!(outcome(&parent("name", json!("Plants"))), UNFELT);
    assert_eq!(outcome(&parent("name", json!("a-colonly"))), SOLID);
    let both = |root: &mut Value| {
        (root["nodes"][0]["name"], root["meshes"][0]["name"]) = (json!("plants"), json!("a-col"))
    };
    assert_eq!(outcome(&gltf(both, &treating(&[("plants", "nothing")]))), GONE);
    let left_out = parent("name", json!("a-noimp"));
    assert_eq!((outcome(&left_out), left_out.scene.entities.len()), (GONE, 1));
}

#[test]
fn extras_outrank_a_suffix_and_the_options_outrank_both() {
    let marked = |root: &mut Value| {
        root["nodes"][1]["name"] = json!("a-colonly");
        root["materials"][0] = json!({"name": "Wet", "extras": {"treat": "WATER"}});
    };
    assert_eq!(outcome(&gltf(marked, &options())), WATER);
    let imported = gltf(marked, &treating(&[("A-*", "solid,ladder"), ("none", "clip")]));
    assert_eq!(
        (outcome(&imported), &imported.unmatched_patterns[..]),
        ((ContentFlags::SOLID | ContentFlags::LADDER, 4), &["none".to_owned()][..])
    );
}

#[test]
fn every_kind_in_either_version() {
    let game = ContentFlags::game(3).unwrap();
    for (kind, expected, is_solid_in_version_1) in [
        ("solid", SOLID, true),
        ("window", (ContentFlags::WINDOW, 4), true),
        ("sky", (ContentFlags::SKY, 4), true),
        ("invisible", UNSEEN, true),
        ("clip", (ContentFlags::CLIP, 0), true),
        ("water", WATER, false),
        ("lava", (ContentFlags::LAVA, 4), false),
        ("trigger", (ContentFlags::TRIGGER, 0), false),
        ("ladder", (ContentFlags::LADDER, 0), false),
        ("game3", (game, 0), false),
        ("passable", UNFELT, false),
        ("nothing", GONE, false),
    ] {
        let mut options = treating(&[("it", kind)]);
        assert_eq!(outcome(&obj("o It", &options)), expected, "{kind}");
        options.version = Version::V1;
        assert_eq!(
            crate::Level::of(&obj("usemtl it", &options)).is_solid([0.125; 3]),
            is_solid_in_version_1,
            "{kind}"
        );
    }
}

#[test]
fn an_unknown_kind_in_extras_is_a_warning_that_lists_the_known() {
    let imported = gltf(|root| root["nodes"][1]["extras"] = json!({"treat": "mud"}), &options());
    let warning = imported.warnings[0].to_string();
    assert!(
        warning.starts_with(r#"nodes[1]: "treat" is "mud", and is ignored; KIND is solid, "#),
        "{warning}"
    );
    assert_eq!(outcome(&imported), SOLID);
}

#[test]
fn a_mask_in_a_library_is_cut_out_and_the_suffix_alpha_blends() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("a.mtl"),
        "newmtl leaf\nmap_d leaf.png\nnewmtl pane-alpha\nnewmtl bark\n",
    )
    .unwrap();
    let mut options = options();
    options.folder = Some(folder.path().into());
    for (name, opacity) in
        [("leaf", Opacity::CutOut), ("pane-alpha", Opacity::Blended), ("bark", Opacity::Opaque)]
    {
        let level = compiled(&obj(&format!("mtllib a.mtl\nusemtl {name}"), &options));
        assert_eq!(level.materials().next().unwrap().flags.opacity(), opacity);
    }
}

#[test]
fn a_ladder_a_trigger_or_a_kind_of_the_game_may_stand_anywhere_in_a_list() {
    for (kind, extra) in [("solid", "ladder"), ("window", "game0"), ("invisible", "trigger")] {
        let expected = (TextureKind::parse(kind).unwrap().0, extra.parse().unwrap());
        assert_eq!(TextureKind::parse(&format!("{kind},{extra}")), Ok(expected));
        assert_eq!(TextureKind::parse(&format!("{extra}, {kind}")), Ok(expected));
    }
    let game = ContentFlags::game(0).unwrap();
    assert_eq!(TextureKind::parse("game0,ladder"), Ok((TextureKind::Ladder, game)));
    assert_eq!(TextureKind::parse("game0"), Ok((TextureKind::Nothing, game)));
    for bad in ["", "solid,", ",solid", "solid,invisible", "ladder,ice"] {
        assert!(TextureKind::parse(bad).is_err(), "{bad}");
    }
}

#[test]
fn the_marks_that_counted_are_listed() {
    let listed = |imported: Imported| json!(imported.marked);
    let named = |name: &'static str| move |root: &mut Value| root["nodes"][1]["name"] = json!(name);
    assert_eq!(listed(gltf(named("Rock"), &options())), json!({}));
    assert_eq!(listed(gltf(named("Rock-col"), &options())), json!({}));
    assert_eq!(listed(gltf(named("Bin_noimp"), &options())), json!({"nothing": ["Bin_noimp"]}));
    assert_eq!(listed(obj("o Rock_navmesh", &options())), json!({"nothing": ["Rock_navmesh"]}));
    let overruled = |root: &mut Value| {
        root["nodes"][1]["name"] = json!("Pond-colonly");
        root["materials"][0]["extras"] = json!({"treat": "water"});
    };
    assert_eq!(listed(gltf(overruled, &options())), json!({"water": ["materials[0]"]}));
    let by_option = gltf(overruled, &treating(&[("pond*", "lava")]));
    assert_eq!(listed(by_option), json!({"lava": ["Pond-colonly"]}));
}
