//! Images in exports and pictures, entities as nodes, and standing at an entity.

use image::{Rgb, RgbImage, Rgba, RgbaImage};
use serde_json::json;
use std::fs;

use super::converting::exported;
use super::{assert_has, desk};
use crate::Desk;

const COLOURS: [[u8; 3]; 4] = [[160, 0, 0], [0, 160, 0], [0, 0, 160], [160, 160, 0]];

fn slab(x: i32, texture: &str) -> String {
    crate::case::brush([x, -16, -16], [x + 1, 0, 0], texture)
}

/// Slabs that fill the view of a camera, from near to far. The first is 16 units square on screen,
/// and its texture coordinates start at its top right.
pub fn put_map(desk: &Desk, keys: &str, textures: &[&str]) {
    let slabs: String = (0..).zip(textures).map(|(n, texture)| slab(2 * n, texture)).collect();
    let camera = "{\n\"classname\" \"info_camera\"\n\"origin\" \"-11 -8 -8\"\n\"angle\" \"0\"\n}\n";
    desk.put("a.map", format!("{{\n\"classname\" \"worldspawn\"\n{keys}{slabs}}}\n{camera}"));
}

/// Which of the `COLOURS` a pixel is in, of 16 x 16. That at the bottom right may be a hole.
fn quarter(n: u32, has_hole: bool) -> u8 {
    Some((n % 16 / 8 + n / 128 * 2) as u8)
        .filter(|&quarter| !has_hole || quarter < 3)
        .unwrap_or(255)
}

pub fn palette() -> Vec<u8> {
    [COLOURS.as_flattened(), &[99; 756]].concat()
}

pub fn wad(version: u8, name: &str) -> Vec<u8> {
    let words =
        |words: &[u32]| -> Vec<u8> { words.iter().flat_map(|word| word.to_le_bytes()).collect() };
    let name = &format!("{name:\0<16}").into_bytes()[..];
    let pixels: Vec<_> = (0..256).map(|n| quarter(n, name[0] == b'{')).collect();
    let own = if version == b'3' { [&[0, 1][..], &palette()].concat() } else { Vec::new() };
    let lump = [name, &words(&[16, 16, 40, 296, 360, 376]), &pixels, &[0; 84], &own].concat();
    let (length, kind) = (lump.len() as u32, if version == b'3' { 0x43 } else { 0x44 });
    [
        &b"WAD"[..],
        &[version],
        &words(&[1, 12 + length]),
        &lump,
        &words(&[12, length, length, kind]),
        name,
    ]
    .concat()
}

pub fn put_image(desk: &Desk, path: &str) {
    fs::create_dir_all(desk.path(path).parent().unwrap()).unwrap();
    let colour = |x, y| Rgb(COLOURS[usize::from(quarter(x + 16 * y, false))]);
    RgbImage::from_fn(16, 16, colour).save(desk.path(path)).unwrap();
}

/// For each quarter of the picture, which channels are lit.
#[track_caller]
pub fn seen(desk: &Desk, options: &str) -> [[bool; 3]; 4] {
    let run =
        desk.run(&format!("render a.absp --at info_camera --size 40x40 -o seen.png {options}"));
    assert_eq!((run.code, &run.err[..]), (0, ""));
    let picture = image::open(desk.path("seen.png")).unwrap().into_rgb8();
    [(28, 12), (12, 12), (28, 28), (12, 28)]
        .map(|(x, y)| picture.get_pixel(x, y).0.map(|channel| channel > 25))
}

pub fn quarters() -> [[bool; 3]; 4] {
    COLOURS.map(|colour| colour.map(|channel| channel > 0))
}

#[test]
fn an_image_lies_on_a_face_as_in_the_editor_whatever_file_it_is_in() {
    for (texture, file) in [
        ("wall", "t/deep/WALL_fbr.png"),
        ("+0a", "t/plus_0a.tga"),
        ("e/wall", "t/textures/e/wall.bmp"),
        ("wall", "t/2.wad"),
        ("wall", "t/3.wad"),
    ] {
        let desk = desk();
        fs::create_dir(desk.path("t")).unwrap();
        match file.strip_suffix(".wad") {
            Some(stem) => desk.put(file, wad(stem.as_bytes()[2], texture)),
            None => put_image(&desk, file),
        }
        desk.put("colours.lmp", palette());
        put_map(&desk, "", &[texture]);
        desk.succeed("compile a.map --format 2 --no-fill --textures t --strict");
        let options = match file {
            "t/2.wad" => "--textures t --palette colours.lmp",
            // The level holds this one.
            "t/3.wad" => "",
            _ => "--textures t",
        };
        assert_eq!(seen(&desk, options), quarters(), "{file}");

        desk.succeed("compile a.map --format 2 --no-fill --textures t --palette colours.lmp --images all --strict");
        fs::remove_dir_all(desk.path("t")).unwrap();
        assert_eq!(seen(&desk, ""), quarters(), "{file}");
    }
}

#[test]
fn the_wad_key_is_followed_and_a_hole_shows_what_is_behind() {
    let desk = desk();
    desk.put("fence.wad", wad(b'3', "{fence"));
    fs::create_dir(desk.path("t")).unwrap();
    RgbaImage::from_pixel(4, 4, Rgba([0, 160, 160, 255])).save(desk.path("t/wall.png")).unwrap();
    put_map(&desk, "\"wad\" \"C:\\maps\\FENCE.WAD\"\n", &["{fence", "wall"]);
    desk.succeed("compile a.map --format 2 --no-fill --strict --textures t");
    let [first, second, third, _] = quarters();
    assert_eq!(seen(&desk, "--textures t"), [first, second, third, [false, true, true]]);
    let run = desk.run("render a.absp -o a.png --size 8x8");
    assert_eq!(run.err, "warning: a.absp: 1 image not found: \"wall\"\n");
}

#[test]
fn water_is_blended_with_what_is_behind_it() {
    let desk = desk();
    put_image(&desk, "t/star_water.png");
    RgbaImage::from_pixel(4, 4, Rgba([0, 0, 255, 255])).save(desk.path("t/wall.png")).unwrap();
    put_map(&desk, "", &["*water", "wall"]);
    desk.succeed("compile a.map --format 2 --textures t");
    assert_eq!(seen(&desk, "--textures t"), quarters().map(|[red, green, _]| [red, green, true]));
}

#[test]
fn an_export_holds_each_image_once_in_either_version() {
    let desk = desk();
    put_image(&desk, "t/wall.png");
    put_image(&desk, "t/photo.jpg");
    put_map(&desk, "", &["wall", "photo", "WALL"]);
    for version in [1, 2] {
        desk.succeed(&format!("compile a.map --format {version}"));
        let (gltf, glb) = (exported(&desk, "a.absp --textures t"), desk.get("a.glb"));
        let textures = [0, 1, 2].map(|n| {
            gltf["materials"][n]["pbrMetallicRoughness"]["baseColorTexture"]["index"].clone()
        });
        assert_eq!(textures, [0, 1, 0]);
        let [png, jpeg] = [0, 1].map(|n| {
            let view =
                &gltf["bufferViews"][gltf["images"][n]["bufferView"].as_u64().unwrap() as usize];
            let [start, length] =
                ["byteOffset", "byteLength"].map(|key| view[key].as_u64().unwrap() as usize);
            &glb[glb.len() - gltf["buffers"][0]["byteLength"].as_u64().unwrap() as usize + start..]
                [..length]
        });
        assert!(
            image::load_from_memory(png).unwrap().into_rgb8()
                == image::open(desk.path("t/wall.png")).unwrap().into_rgb8()
        );
        assert!(jpeg == desk.get("t/photo.jpg"));
    }
}

#[test]
fn each_entity_is_a_node_with_its_keys_and_its_place() {
    let desk = desk();
    desk.succeed("compile courtyard.map --format 2");
    let nodes = &exported(&desk, "courtyard.absp")["nodes"];
    assert_has(
        &nodes[1],
        json!({"name": "func_door_1", "mesh": 1, "extras": {"classname": "func_door", "angle": "-1"}}),
    );
    assert_has(
        &nodes[2],
        json!({"name": "info_player_start_2", "translation": [200.0, 32.0, 80.0]}),
    );
    assert_has(
        &nodes[4],
        json!({"translation": [456.0, 160.0, -512.0], "scale": [8.0, 48.0, 32.0]}),
    );
    assert_eq!((&nodes[6]["name"], nodes.get(14)), (&json!("gallery"), None));
    // Its angle is 330: a third of a turn clockwise from the north.
    assert!(
        (nodes[6]["rotation"][1].as_f64().unwrap() / nodes[6]["rotation"][3].as_f64().unwrap()
            + 3_f64.sqrt())
        .abs()
            < 1e-5
    );
}

#[test]
fn what_is_missing_or_has_no_effect_is_said_once() {
    let desk = desk();
    fs::create_dir(desk.path("t")).unwrap();
    desk.put("t/quake.wad", wad(b'2', "brick"));
    desk.put("t/stone.png", "no image");
    desk.succeed("compile courtyard.map --format 2");
    insta::assert_snapshot!(desk.transcript(&[
        "export courtyard.absp -o a.glb --textures t",
        "export courtyard.absp -o a.obj --textures t",
        "export courtyard.absp -o a.glb --textures nowhere",
        "export courtyard.absp -o a.glb --textures t --palette t/stone.png",
        "render courtyard.absp -o a.png --size 8x8 --slice 9 --textures t --no-cutaway",
        "render courtyard.absp -o a.png --size 8x8 --at gallery",
        "render courtyard.absp -o a.png --size 8x8 --at info_nothing",
        "render room.absp -o a.png --size 8x8 --at info_player_start",
    ]));
}

#[test]
fn an_animation_shows_its_first_frame_and_a_script_that_lacks_a_brace_is_pointed_out() {
    let desk = desk();
    put_image(&desk, "t/a/one.png");
    desk.put("t/a.shader", "textures/a/fire { { animMap 4 textures/a/one.tga two.tga } }");
    put_map(&desk, "", &["a/fire"]);
    desk.succeed("compile a.map --format 2 --no-fill --textures t --strict");
    assert_eq!(seen(&desk, "--textures t"), quarters());

    desk.put("t/b.shader", "textures/a/open { { map x }\ntextures/a/pond { surfaceparm water }");
    let complaint = "b.shader: textures/a/open lacks a }";
    assert!(desk.run("compile a.map --format 2 --textures t").err.contains(complaint));
}

#[test]
fn a_light_gives_its_yaw_first_and_its_pitch_upward() {
    let desk = desk();
    let pictures = [("light", "90 -45 0"), ("info_intermission", "45 90 0")].map(|(class, mangle)| {
        let entity = format!(
            "{{\n\"classname\" \"{class}\"\n\"origin\" \"-2 -20 6\"\n\"mangle\" \"{mangle}\"\n}}\n"
        );
        desk.put("a.map", format!("{{\n\"classname\" \"worldspawn\"\n{}}}\n{entity}", slab(0, "a")));
        desk.succeed("compile a.map --format 2 --no-fill --light none");
        desk.succeed(&format!("render a.absp --at {class} --size 40x40 -o a.png"));
        image::open(desk.path("a.png")).unwrap().into_rgb8()
    });
    assert!(pictures[0] == pictures[1]);
    assert!(pictures[0].pixels().any(|pixel| pixel != pictures[0].get_pixel(0, 0)));
}
