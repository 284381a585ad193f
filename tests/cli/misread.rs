//! Ordinary files that are easy to misread, from the folder `cases`. Each is tried as both versions.

use absp::ContentFlags;
use absp::format::v2::Opacity;
use serde_json::json;

use crate::Desk;
use crate::case::{CASES, Case, area, both};

const P: [f32; 3] = [32.0; 3];

#[test]
fn each_game_gives_the_contents_that_its_compiler_does() {
    for (arguments, point, contents) in [
        ("hut_on_ground.obj", [2.0; 3], "none"),
        ("q1_hint_skip.map", P, "none"),
        ("q1_omitbrushes.map", P, "none"),
        ("q1_region.map", P, "none"),
        ("own-game-skip.map", P, "solid"),
        ("own-game-skip.map", [160.0, 32.0, 32.0], "solid"),
        ("liquid-wall.map --include func_wall", P, "solid"),
        ("q3_watercaulk_all.map", P, "water"),
        ("q3_caulk_water.map", P, "water"),
        ("q3_missileclip.map", P, "clip"),
        ("q2_wal_water.map --textures tex", P, "water"),
        ("q2_wal_lavarock.map --textures tex", P, "solid"),
        ("q2_common.map", P, "water"),
        ("hl_CONTENTWATER.map --game half-life", P, "water"),
        ("d3_aassolid.map", P, "none"),
        ("d3_brushdef2.map", P, "solid"),
        ("no-texture.map", P, "solid"),
        ("ind-normal.obj", P, "solid"),
        ("gltf_double_flipped.gltf --strict", [0.0; 3], "solid"),
        ("gltf_double_flipped.gltf", [5.0; 3], "none"),
    ] {
        let ([first, second], contents) =
            (both(arguments), contents.parse::<ContentFlags>().unwrap());
        assert_eq!(
            first.level.world().blocks(point),
            contents.intersects(ContentFlags::PLAYER),
            "{arguments}"
        );
        assert_eq!(second.level.world().contents(point), contents, "{arguments}");
    }
}

#[test]
fn markers_and_hidden_nodes_are_not_drawn() {
    for (arguments, drawn) in [
        ("hl_CONTENTWATER.map --game half-life", "CRETE1"),
        ("d3_aassolid.map", "textures/base/floor"),
        ("q3_watercaulk_all.map", "base/floor"),
        ("gltf_hidden.gltf --strict", "statue"),
    ] {
        for case in both(arguments) {
            assert_eq!(
                Vec::from_iter(case.level.materials().map(|material| material.name_text())),
                [drawn]
            );
        }
    }
}

#[test]
fn the_summary_lists_the_textures_that_were_not_taken_as_walls() {
    for case in both("q3_caulk_water.map") {
        assert_eq!(
            case.summary["source"]["textures"],
            json!({"invisible": ["common/caulk"], "water": ["liquids/clear_calm1"]})
        );
    }
}

#[test]
fn overlapping_cubes_have_no_holes() {
    for case in both("hole_min.obj") {
        let hit =
            case.level.world().cast_ray([50.3, 383.9905, -196.6126], [15.0541, -101.417, -0.018]);
        assert!(hit.unwrap().polygon.is_some());
    }
    for case in both("holes_27_cubes.obj") {
        let absp::Bounds { min, max } = case.level.bounds().unwrap();
        for (axis, n) in (0..3).flat_map(|axis| (0..40_000).map(move |n| (axis, n))) {
            let shares =
                [(n % 200) as f32 + 0.37, (n / 200) as f32 + 0.61].map(|step| step / 200.0);
            let point = |along: f32| {
                [0, 1, 2].map(|i| {
                    min[i] + (max[i] - min[i]) * [along, shares[0], shares[1]][(3 + i - axis) % 3]
                })
            };
            for [from, to] in [[-0.5, 1.5], [1.5, -0.5]] {
                assert!(
                    case.level
                        .world()
                        .cast_ray(point(from), point(to))
                        .is_none_or(|hit| hit.polygon.is_some())
                );
            }
        }
    }
}

#[test]
fn a_turned_entity_of_doom_3_turns_its_patches_too() {
    for case in both("d3_rotation.map --include func_static") {
        let below = |x, y| case.level.world().cast_ray([x, y, 200.0], [x, y, 50.0]).is_some();
        assert!(
            case.level.world().blocks([992.0, 48.0, 8.0])
                && below(992.0, 48.0)
                && !below(1048.0, 8.0)
        );
    }
}

#[test]
fn a_mesh_is_in_its_default_pose() {
    for (name, width) in [("quantised-skin.gltf", 64.0), ("gltf_morph.gltf", 4.0)] {
        for case in both(&format!("{name} --strict")) {
            let bounds = case.level.bounds().unwrap();
            assert!((bounds.max[0] - bounds.min[0] - width).abs() < 0.01, "{name}: {bounds:?}");
        }
    }
}

#[test]
fn faces_between_solids_or_liquids_of_one_kind_are_not_drawn() {
    for case in both("editor-export.obj") {
        assert_eq!(case.area(|_| true), 454_656.0);
    }
    for (name, top, whole) in [
        ("water-adjacent.map", 8192.0, 55_296.0),
        ("water-twice.map", 4096.0, 24_576.0 + 2.0 * 8192.0 + 6144.0 - 4096.0),
    ] {
        for case in both(name) {
            assert_eq!(
                [case.area(|corner| corner[2] == 64.0), case.area(|_| true)],
                [top, whole],
                "{name}"
            );
        }
    }
}

#[test]
fn what_can_be_seen_through_buries_nothing() {
    for case in both("gltf_blend_texture.gltf") {
        assert_eq!(case.area(|corner| corner.iter().all(|value| value.abs() <= 1.0)), 24.0);
    }
}

#[test]
fn no_triangle_is_without_area() {
    for case in both("repeated-corner.map") {
        assert!(case.triangles().into_iter().all(|triangle| area(triangle) > 0.0));
    }
}

#[test]
fn materials_look_as_they_do_in_their_own_tools() {
    let exported = |case: &Case| case.exported()["materials"][0].clone();
    for case in both("gltf_grey.gltf") {
        assert_eq!(case.level.materials().next().unwrap().diffuse, [128, 128, 128, 255]);
        assert!(
            (exported(&case)["pbrMetallicRoughness"]["baseColorFactor"][0].as_f64().unwrap()
                - 0.216)
                .abs()
                < 5e-4
        );
    }
    assert_eq!(exported(&both("gltf_double.gltf")[1])["doubleSided"], true);
    for case in ["gltf_mask_factor.gltf", "tr1.obj"].into_iter().flat_map(both) {
        let material = case.material("m").unwrap();
        assert_eq!((material.diffuse[3], material.flags.opacity()), (255, Opacity::Opaque));
    }
    for case in both("two_libs.obj") {
        assert_eq!(case.material("m").unwrap().diffuse, [255, 0, 0, 255]);
    }
}

#[test]
fn a_wal_of_daikatana_has_its_size_further_on() {
    for case in both("dk2_wal.map --textures tex --strict") {
        let top = case
            .level
            .vertices()
            .iter()
            .find(|vertex| vertex.normal[2] == 1.0 && vertex.position == [64.0; 3]);
        assert_eq!(top.unwrap().uv, [0.5, -2.0], "version {}", case.version);
    }
}

#[test]
fn what_cannot_be_read_is_named() {
    for case in both("gltf_required_unknown.gltf") {
        assert!(case.warnings().contains("extensionsRequired: \\\""), "{}", case.warnings());
    }
    for case in both("no-primitives.gltf") {
        assert!(
            case.level.world().blocks(P)
                && case.warnings().contains("meshes[1]: it has no primitives")
        );
    }
    let desk = Desk::new();
    for name in ["v1.gltf", "trailing-data.absp"] {
        desk.put(name, std::fs::read(format!("{CASES}/{name}")).unwrap());
    }
    let (old, trailing) = (desk.run("compile v1.gltf"), desk.run("dump trailing-data.absp --json"));
    assert!(old.code == 1 && old.err.contains("this is glTF \"1.0\""), "{old}");
    assert!(trailing.code == 0 && trailing.err.contains("bytes outside the lumps"), "{trailing}");
}

#[test]
#[ignore = "needs ABSP_LEVELS"]
fn the_images_of_a_real_level_are_found_under_their_own_spellings() {
    let (desk, levels) = (Desk::new(), crate::records::outside::folder("ABSP_LEVELS"));
    let mut command = desk.command("compile -o a.absp --format 2 --vis none");
    let output = command
        .arg(levels.join("map/lq_e1m1.map"))
        .arg("--textures")
        .arg(levels.join("textures"))
        .output()
        .unwrap();
    let warnings = String::from_utf8(output.stderr).unwrap();
    assert!(
        warnings.ends_with(": 1 image not found, and taken as 64 x 64: \"+0terminal\"\n"),
        "{warnings}"
    );
}
