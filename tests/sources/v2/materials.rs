//! Names, colours and opacity, and which axis is up.

use absp::format::v2::Opacity::{Blended, CutOut, Opaque};
use absp::import::{Format, Game, from_bytes, from_path};
use absp::{Level, UpAxis};
use serde_json::json;

use super::{compiled, level, level_with, options, options_of};
use crate::map_text::{cube, entity, world};

fn names(level: &Level<'_>) -> Vec<(String, String)> {
    level.materials().map(|each| (each.name_text().into(), each.image_text().into())).collect()
}

#[test]
fn a_long_name_is_kept_whole_with_no_warning() {
    let [first, second] =
        ["A", "B"].map(|start| format!("{start}/{}", "folder/".repeat(50)) + "wall");
    let source = world(&(cube(0, &first) + &cube(128, &second)));
    let imported = from_bytes(source.as_bytes(), Format::Map, &options()).unwrap();
    assert_eq!(imported.warnings, []);
    assert_eq!(names(&compiled(&imported)), [first, second].map(|name| (name.clone(), name)));
}

#[test]
fn a_texture_says_how_it_is_drawn() {
    for (texture, expected) in [
        ("wall", (Opaque, false, false, 255)),
        ("sky", (Opaque, false, true, 255)),
        ("{fence", (CutOut, false, false, 255)),
        ("@glass", (Blended, false, false, 153)),
        ("!water", (Blended, true, false, 153)),
        ("!lava", (Opaque, true, false, 255)),
    ] {
        let level = level_with(world(&cube(0, texture)), &options_of(Game::HalfLife));
        let material = level.materials().next().unwrap();
        let flags = material.flags;
        let found = (flags.opacity(), flags.is_two_sided(), flags.is_sky(), material.diffuse[3]);
        assert_eq!((found, level.up_axis()), (expected, UpAxis::Z), "{texture}");
    }
}

#[test]
fn a_texture_that_is_water_here_and_a_wall_there_is_two_materials() {
    let level = level(world(&cube(0, "*water")) + &entity("func_door", &[], &cube(128, "*water")));
    let found: Vec<_> = level.materials().map(|each| (each.name, each.flags.opacity())).collect();
    assert_eq!(found, [(&b"*water"[..], Opaque), (b"*water", Blended)]);
}

#[test]
fn what_is_not_drawn_has_no_material() {
    let source = world(&(cube(0, "wall") + &cube(128, "__TB_empty") + &cube(256, "clip")))
        + &entity("trigger_once", &[], &cube(384, "brick"));
    assert_eq!(names(&level(source)), [("wall".into(), "wall".into())]);
}

#[test]
fn an_obj_material_keeps_its_own_name_and_its_images() {
    let folder = tempfile::tempdir().unwrap();
    let obj = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nusemtl Glass\nf 1 2 3\nusemtl Bare\nf 1 2 4\n";
    std::fs::write(folder.path().join("a.obj"), obj).unwrap();
    let library = "newmtl Glass\nKd 1 0.2 0\nd 0.2\nmap_Kd panes/old.png\nnewmtl Bare\n";
    std::fs::write(folder.path().join("a.mtl"), library).unwrap();
    let level = compiled(&from_path(folder.path().join("a.obj"), &options()).unwrap());
    assert_eq!(
        names(&level),
        [("Glass".into(), "panes/old.png".into()), ("Bare".into(), "".into())]
    );
    let glass = level.materials().next().unwrap();
    assert_eq!((glass.diffuse, glass.flags.opacity()), ([255, 51, 0, 51], Blended));
    assert_eq!((level.up_axis(), level.entities().len()), (UpAxis::Y, 1));
}

#[test]
fn a_gltf_material_becomes_srgb_and_keeps_its_alpha_mode_and_sides() {
    for (mode, is_two_sided, opacity) in
        [("OPAQUE", true, Opaque), ("MASK", false, Opaque), ("BLEND", true, Blended)]
    {
        let source = crate::gltf::document(|root| {
            root["meshes"][0]["primitives"][0]["material"] = 0.into();
            root["materials"] = json!([{
                "name": "grey",
                "alphaMode": mode,
                "doubleSided": is_two_sided,
                "pbrMetallicRoughness": {"baseColorFactor": [0.2158, 0, 1, 1]},
            }]);
        });
        let level =
            compiled(&from_bytes(source.to_string().as_bytes(), Format::Gltf, &options()).unwrap());
        let material = level.materials().next().unwrap();
        assert_eq!((material.name, material.diffuse), (&b"grey"[..], [128, 0, 255, 255]));
        assert_eq!(
            (material.flags.opacity(), material.flags.is_two_sided()),
            (opacity, is_two_sided)
        );
    }
}

#[test]
fn every_way_of_being_see_through_is_read_from_gltf() {
    let textured =
        |alpha| json!({"baseColorFactor": [1, 1, 1, alpha], "baseColorTexture": {"index": 0}});
    for (material, opacity, alpha) in [
        (json!({"alphaMode": "MASK", "pbrMetallicRoughness": textured(1.0)}), CutOut, 255),
        (
            json!({"alphaMode": "MASK", "alphaCutoff": 0.625, "pbrMetallicRoughness": textured(1.0)}),
            CutOut,
            204,
        ),
        (
            json!({"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.4]}}),
            CutOut,
            0,
        ),
        (json!({"pbrMetallicRoughness": textured(0.4)}), Opaque, 255),
        (
            json!({"extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}}),
            Blended,
            64,
        ),
        (json!({"extensions": {"KHR_materials_transmission": {}}}), Opaque, 255),
    ] {
        let source = crate::gltf::document(|root| {
            root["meshes"][0]["primitives"][0]["material"] = 0.into();
            root["materials"] = json!([material]);
        });
        let level =
            compiled(&from_bytes(source.to_string().as_bytes(), Format::Gltf, &options()).unwrap());
        let stored = level.materials().next().unwrap();
        assert_eq!((stored.flags.opacity(), stored.diffuse[3]), (opacity, alpha), "{material}");
    }
}
