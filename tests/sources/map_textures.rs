//! Texture coordinates, sizes and names. Expected values are worked by hand from the editors' rules.

use absp::import::{Format, Options, from_bytes};
use std::fs;

use crate::map_text::{cube, cube_with, doom_cube, world};
use crate::{Level, assert_close, read};

const TOP: [f32; 3] = [0.0, 0.0, 1.0];

/// At the corner (64, 64, 64), or (64, 64, 0) for the underside, of the face with this normal.
fn uv(level: &Level, normal: [f32; 3]) -> [f32; 2] {
    let corner = [64.0, 64.0, if normal[2] < 0.0 { 0.0 } else { 64.0 }];
    let mut vertices =
        level.tree.map().polygons().iter().flat_map(|polygon| polygon.used_vertices());
    vertices.find(|vertex| vertex.position == corner && vertex.normal == normal).unwrap().uv
}

fn mapped(tail: &str) -> Level {
    Level::of(&read(world(&cube_with(0, |_| format!("a {tail}"))), Format::Map))
}

#[test]
fn standard_shift_rotation_and_scale() {
    let plain = mapped("16 32 0 2 0");
    for (normal, expected) in [
        (TOP, [0.75, -0.5]),
        ([0.0, 0.0, -1.0], [0.75, -0.5]),
        ([1.0, 0.0, 0.0], [0.75, -0.5]),
        ([0.0, 1.0, 0.0], [0.75, -0.5]),
    ] {
        assert_close(uv(&plain, normal), expected);
    }
    // (a, b) = (64, -64), turned 30 degrees, and u is mirrored.
    let (sin, cos) = 30_f32.to_radians().sin_cos();
    assert_close(uv(&mapped("0 0 30 -1 1"), TOP), [-(cos + sin), sin - cos]);
}

#[test]
fn valve_axes_are_not_normalised_or_rotated() {
    assert_close(uv(&mapped("[ 2 0 1 16 ] [ 1 -1 3 0 ] 45 4 -1"), TOP), [1.0, -3.0]);
}

#[test]
fn quark_maps_the_faces_own_points() {
    // The top's points are (0, 0), (0, 64) and (64, 0).
    assert_close(uv(&mapped("9 9 9 9 9 //TX1"), TOP), [2.0, -2.0]);
}

#[test]
fn matrices_give_repeats() {
    let level =
        Level::of(&read(world(&doom_cube("a", "( ( 0.5 0.25 1 ) ( 0 -0.125 2 ) )")), Format::Map));
    // On top S is +y and T is +x. On the +x side S is +y and T is -z.
    assert_close(uv(&level, TOP), [49.0, -6.0]);
    assert_close(uv(&level, [1.0, 0.0, 0.0]), [17.0, 10.0]);
}

#[test]
fn unusable_axes_are_a_warning_and_get_the_default() {
    for axes in [
        "[ 1 0 0 0 ] [ 1 0 0 0 ]",
        "[ 1 0 0 0 ] [ 0 0 1 0 ]",
        "[ -nan(ind) 0 0 0 ] [ 0 -1.#IND 0 0 ]",
    ] {
        let source = world(&cube_with(0, |face| {
            if face == 5 { format!("a {axes} 0 1 1") } else { "a 0 0 0 1 1".into() }
        }));
        let level = Level::of(&read(source, Format::Map));
        assert_eq!(
            level.warnings,
            ["line 9: the face's texture axes are unusable; the default ones are taken"]
        );
        assert_close(uv(&level, TOP), [1.0, -1.0]);
    }
}

#[test]
fn sizes_come_from_images_and_wads() {
    let folder = tempfile::tempdir().unwrap();
    let size = |width: u32, height: u32| [width.to_le_bytes(), height.to_le_bytes()].concat();
    let name = b"*Water\0junk_junk";
    let wad = [
        &b"WAD2"[..],
        &size(1, 52),
        name,
        &size(32, 16),
        &[0; 16],
        &size(12, 40),
        &[40, 0, 0, 0, 0x44, 0, 0, 0],
        name,
    ]
    .concat();
    let png =
        [&b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR"[..], &128_u32.to_be_bytes(), &256_u32.to_be_bytes()]
            .concat();
    fs::create_dir_all(folder.path().join("textures/Base")).unwrap();
    for (file, bytes) in [
        ("a.wad", wad),
        ("textures/Base/Wall.PNG", png),
        ("rock.wal", [&[0; 32][..], &size(8, 4), &[0; 60]].concat()),
    ] {
        fs::write(folder.path().join(file), bytes).unwrap();
    }
    let load = |path: &str, texture| {
        let mut options = Options::default();
        options.textures.push(folder.path().join(path));
        from_bytes(world(&cube(0, texture)).as_bytes(), Format::Map, &options)
            .map(|imported| Level::of(&imported))
    };
    for (path, texture, expected) in [
        ("a.wad", "*WATER", [2.0, -4.0]),
        ("", "*water", [2.0, -4.0]),
        ("", "base/wall", [0.5, -0.25]),
        ("", "e1u1/rock", [8.0, -16.0]),
    ] {
        assert_close(uv(&load(path, texture).unwrap(), TOP), expected);
    }
    assert_eq!(
        load("", "lost").unwrap().warnings,
        ["line 4: 1 image not found, and taken as 64 x 64: \"lost\""]
    );
    assert!(load("rock.wal", "a").is_err() && load("nowhere", "a").is_err());
}

#[test]
fn long_names_are_shortened_and_stay_apart() {
    let long = |start: &str| format!("{start}/{}/brick.png", "é".repeat(40));
    let level = Level::of(&read(
        world(&[cube(0, &long("a")), cube(128, &long("b")), cube(256, &long("a"))].concat()),
        Format::Map,
    ));
    let names: Vec<_> =
        level.names().into_iter().map(|name| str::from_utf8(name).unwrap()).collect();
    assert!(
        names.len() == 2
            && names[0] != names[1]
            && names.iter().all(|name| name.len() < 64 && name.ends_with("/brick.png"))
    );
    assert!(
        level.warnings.len() == 2
            && level.warnings[0].starts_with("line 4: a texture name has at most 63 bytes")
    );
}
