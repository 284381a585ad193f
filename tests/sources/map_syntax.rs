//! The grammar of `.map` files, and what is made of bad ones.

use absp::import::{Dialect, Format};

use crate::map_text::{arch, cube, cube_with, doom_cube, entity, points, world};
use crate::{Level, read, refusal};

const CUBE_AREA: f64 = 6.0 * 64.0 * 64.0;
const MATRIX: &str = "( ( 1 0 0 ) ( 0 1 0 ) )";

#[track_caller]
fn assert_is_the_cube(source: &str) -> Level {
    let level = Level::of(&read(source, Format::Map));
    assert!(
        (level.area() / CUBE_AREA - 1.0).abs() < 1e-6
            && level.is_solid([32.0; 3])
            && !level.is_solid([65.0, 32.0, 32.0])
    );
    level
}

#[test]
fn a_texture_name_is_one_name_whole() {
    for (written, name) in [
        ("{fence", "{fence"),
        ("666", "666"),
        ("32_tex", "32_tex"),
        ("\"a \\\"b\\\"\"", "a \"b\""),
        ("a//b", "a//b"),
        ("#x(1)", "#x(1)"),
        ("+0}", "+0}"),
    ] {
        assert_eq!(assert_is_the_cube(&world(&cube(0, written))).names(), [name.as_bytes()]);
    }
}

#[test]
fn numbers_values_and_comments_in_all_their_forms() {
    let brush = cube_with(0, |_| "a -1.8E-16 +0 .5e1 1. 1 ; remark".into())
        .replace("( 0 0 0 )", "(-0 1e-30 0)");
    for ending in ["\n", "\r\n", " \n", " "] {
        let keys = [
            "\"wad\" \"c:\\quake\\\"",
            "\"m\" \"} { // no \\\"comment\\\" here\"",
            "\"p\" \"say \\\"x\\\"\"",
            "\"two\" \"lines\nhere\"",
        ];
        for key in keys {
            let source = format!(
                "# one\n/* two\n{{ */ {{ {key}{ending}\"classname\" \"worldspawn\" // three\n{brush}}}"
            );
            assert_eq!(assert_is_the_cube(&source).warnings, [""; 0]);
        }
    }
}

#[test]
fn dialects_are_detected_face_by_face() {
    let tails = [
        "a 0 0 0 1 1",
        "a [ 0 1 0 0 ] [ 0 0 -1 0 ] 0 1 1",
        "a 0 0 0 1 1 0 0 0.5",
        "a [1 0 0 0][0 0 -1 0] 0 1 1 0 0 0",
        "a 0 0 0 1 1 -1",
        "a 0 0 0 1 1 0 0 0 9 9 9",
    ];
    let source = world(&cube_with(0, |face| tails[face].into()));
    assert_is_the_cube(&source);
    assert_eq!(
        read(source, Format::Map).map.unwrap().dialects,
        [Dialect::Standard, Dialect::Valve, Dialect::Flags]
    );

    assert_is_the_cube(&world(&format!(
        "{{\nbrushDef\n{}}}\n",
        cube_with(0, |_| format!("{MATRIX} a 0 0 0"))
    )));
    assert_is_the_cube(&format!(
        "Version 2\n{}",
        world(&doom_cube("textures/a", MATRIX).replacen("{\n(", "{\n\"k\" \"v\"\n(", 1))
    ));
}

#[test]
fn doom_brushes_are_relative_to_their_entity() {
    let keys = [("origin", "100 0 0"), ("rotation", "0 1 0 -1 0 0 0 0 1")];
    let level = Level::of(&read(entity("func_group", &keys, &doom_cube("a", MATRIX)), Format::Map));
    assert_eq!(
        level.tree.map().bounds(),
        Some(absp::Bounds { min: [36.0, 0.0, 0.0], max: [100.0, 64.0, 64.0] })
    );
    assert_is_the_cube(&entity("func_group", &keys, &cube(0, "a")));
}

#[test]
fn a_patch_follows_its_curve_and_faces_the_right_way() {
    let level = Level::of(&read(world(&arch("patchDef2", "3 3 0 0 0")), Format::Map));
    for x in [8.0_f32, 40.0, 64.0, 100.0] {
        let hit = level.tree.cast_ray([x, 20.0, 99.0], [x, 20.0, -9.0]).unwrap();
        let polygon = level.tree.map().polygons()[hit.polygon.unwrap().index()];
        assert!(
            (hit.point[2] - x * (128.0 - x) / 64.0).abs() <= 1.0
                && polygon.vertices[0].normal[2] > 0.0
        );
        assert_eq!(polygon.vertices[0].uv[0], polygon.vertices[0].position[0] / 128.0);
    }
    assert!(!level.is_solid([64.0, 20.0, 30.0]));
    assert_eq!(
        read(world(&arch("patchDef3", "3 3 5 2 0 0 0")), Format::Map).scene.meshes[0]
            .triangles
            .len(),
        20
    );
}

#[test]
fn planes_that_add_nothing_keep_the_brush_closed() {
    let touching = "( 64 64 64 ) ( 64 64 0 ) ( 128 0 0 )";
    let nearly = "( 0 0 64 ) ( 0 64 64.0000001 ) ( 64 0 63.9999999 )";
    for (extra, warnings) in
        [(touching, 0), (nearly, 0), (&points(0)[5], 1), ("( 0 0 0 ) ( 1 1 1 ) ( 2 2 2 )", 1)]
    {
        let brush = cube(0, "a").replace('}', &format!("{extra} a 0 0 0 1 1\n}}"));
        assert_eq!(assert_is_the_cube(&world(&brush)).warnings.len(), warnings, "{extra}");
    }
}

#[test]
fn a_level_may_reach_far() {
    let level = Level::of(&read(world(&(cube(-32_832, "a") + &cube(1_000_000, "a"))), Format::Map));
    assert!(level.area() == 2.0 * CUBE_AREA && level.is_solid([1_000_032.0, 32.0, 32.0]));
}

#[test]
fn a_bad_brush_is_a_warning_with_its_line() {
    let open = cube(128, "a").replace(&format!("{} a 0 0 0 1 1", points(128)[5]), "");
    let flat = cube(256, "a").replace("320", "256").replacen(
        "( 256 0 0 ) ( 256 0 64 ) ( 256 0 0 )",
        "( 0 0 0 ) ( 0 0 64 ) ( 64 0 0 )",
        1,
    );
    let patch = arch("patchDef2", "3 3 0 0 0").replacen("( 0 0 0 0 0 )", "", 1);
    let level = assert_is_the_cube(&world(
        &[open, flat, cube(0, "a"), patch, "{\nterrainDef\n{\n( 1 )\n}\n}\n{\n}\n".into()].concat(),
    ));
    for expected in [
        "line 3: entity 0, brush 0, near 160 32 0: the brush is open",
        "line 11: entity 0, brush 1, near 256 ",
        "line 27: the patch is not a grid",
        "line 39: a terrainDef",
        "line 45: entity 0, brush 4: the brush has no faces",
    ] {
        assert!(
            level.warnings.iter().any(|warning| warning.starts_with(expected)),
            "{expected}: {:?}",
            level.warnings
        );
    }
}

#[test]
fn a_broken_file_is_refused_with_its_line() {
    let good = world(&cube(0, "a"));
    let many_sides =
        world(&format!("{{\n{}}}", format!("{} a 0 0 0 1 1\n", points(0)[0]).repeat(4097)));
    let huge_patch = format!(
        "{{ patchDef3 {{ a ( 3 3 64 64 ) ( {} ) }} }}",
        format!("( {} )", "( 0 0 0 0 0 )".repeat(61)).repeat(61)
    );
    let sources = [
        good[..good.len() - 2].into(),
        good[..60].into(),
        good.replacen("64", "6,4", 1),
        good.replace("\"worldspawn\"", "\"worldspawn"),
        good.clone() + "x\x7f\u{9b}2J",
        "{".repeat(100_000),
        many_sides,
        world(&huge_patch),
    ];
    insta::assert_snapshot!(sources.map(|source: String| refusal(source, Format::Map)).join("\n"));
}
