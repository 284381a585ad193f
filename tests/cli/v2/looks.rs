//! A level that carries its looks: from a source, through the file, to pictures and exports.

use absp::Level;
use absp::format::MaterialId;
use absp::format::images::{ImageFormat, Role, Wrap};
use absp::level::{ImageRef, LookRef};
use base64::{Engine, prelude::BASE64_STANDARD};
use image::{Rgba, RgbaImage};
use serde_json::{Value, json};
use std::fs;

use super::converting::exported;
use super::images::{palette, put_image, put_map, quarters, seen, wad};
use super::{assert_has, desk, json_of};
use crate::Desk;
use crate::case::{CASES, edited, second};
use crate::records::extensions::with_extension;
use crate::records::v2::{encode::packed, fixtures};

fn level(desk: &Desk) -> Level<'static> {
    Level::open(desk.path("a.absp")).unwrap()
}

fn look<'l>(level: &'l Level<'_>, name: &str) -> LookRef<'l> {
    let number = level.materials().position(|material| material.name == name.as_bytes()).unwrap();
    level.looks().unwrap().get(MaterialId(number as u32)).unwrap()
}

fn pixels(image: ImageRef<'_>) -> RgbaImage {
    image::load_from_memory(image.bytes.unwrap()).unwrap().into_rgba8()
}

/// One row of pixels.
fn png(row: &[[u8; 4]]) -> Vec<u8> {
    let mut png = std::io::Cursor::new(Vec::new());
    let image = RgbaImage::from_fn(row.len() as u32, 1, |x, _| Rgba(row[x as usize]));
    image.write_to(&mut png, image::ImageFormat::Png).unwrap();
    png.into_inner()
}

fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}

/// Compiles a square that faces +z, from (0, 0) to (1, 1), on which `u` runs from 0 to 2. `more` is
/// added to its glTF, and has its material.
fn square(more: Value, options: &str) -> (Desk, String) {
    let corners = [[0_f32, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
    let floats = corners.iter().flat_map(|&[x, y]| [x, y, 0.0, 2.0 * x, y]);
    let buffer: Vec<_> = floats.flat_map(f32::to_le_bytes).collect();
    let accessor = |offset, shape| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 6, "type": shape});
    let mut gltf = json!({
        "asset": {"version": "2.0"},
        "buffers": [{"uri": data_uri(&buffer)}],
        "bufferViews": [{"buffer": 0, "byteLength": 120, "byteStride": 20}],
        "accessors": [accessor(0, "VEC3"), accessor(12, "VEC2")],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
    });
    gltf.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    let desk = Desk::new();
    desk.put("a.gltf", gltf.to_string());
    desk.put("loose.png", png(&[[1, 2, 3, 255]]));
    let run = desk.run(&format!("compile a.gltf --format 2 {options}"));
    assert_eq!(run.code, 0, "{run}");
    (desk, run.err)
}

/// Four pixels across the middle of that square, from left to right.
fn across(desk: &Desk) -> [[u8; 3]; 4] {
    desk.succeed("render a.absp -o a.png --size 40x40 --eye 0.5 0.5 0.714 --look 0.5 0.5 0");
    let picture = image::open(desk.path("a.png")).unwrap().into_rgb8();
    [5, 15, 25, 35].map(|x| picture.get_pixel(x, 20).0)
}

#[test]
fn a_level_from_blender_is_one_file() {
    let case = second("gltf/two_rooms.glb --strict --light none");
    let (desk, level, source) =
        (&case.desk, &case.level, fs::read(format!("{CASES}/gltf/two_rooms.glb")).unwrap());
    let looks = level.looks().unwrap();
    assert_eq!(
        Vec::from_iter(looks.images().map(|image| image.name_text())),
        ["brick", "planks", "marble", "Painted"]
    );
    let holds = |file: &[u8], image: ImageRef<'_>| {
        file.windows(image.bytes.unwrap().len()).any(|it| Some(it) == image.bytes)
    };
    assert!(looks.images().all(|image| holds(&source, image)));
    assert_eq!(look(level, "Neon").factors.emission, [0.0, 5.0, 1.5]);
    assert_has(
        &case.summary,
        json!({"images": {"stored": 4, "bytes": 13032, "named": 0, "without_palette": 0}}),
    );
    let info = json_of(desk, "info a.absp");
    assert_eq!(
        info["images"][3],
        json!({"name": "Painted", "stored": true, "format": "png", "width": 128, "height": 128, "length": 5807})
    );
    assert_has(
        &info["materials"][3],
        json!({"images": {"base": 2}, "roughness": 0.5, "keys": [["footstep", "stone"]]}),
    );

    let run = desk.run("render a.absp -o a.png --size 160x100 --eye -3 1.7 0.5 --look 5 1.6 1");
    assert_eq!((run.code, &run.err[..]), (0, ""));
    let picture = image::open(desk.path("a.png")).unwrap().into_rgb8();
    let [sign, painted, [red, green, blue]] =
        [(71, 37), (88, 67), (140, 20)].map(|(x, y)| picture.get_pixel(x, y).0);
    assert!(
        sign[..2] == [0, 255] && painted[0] > 100 && painted[1..] == [0, 0],
        "{sign:?} {painted:?}"
    );
    assert!(red > green && green > blue, "brick");

    let gltf = case.exported();
    assert!(looks.images().all(|image| holds(&desk.get("a.glb"), image)));
    let strength = json!({"KHR_materials_emissive_strength": {"emissiveStrength": 5}});
    assert_has(
        &gltf["materials"][5],
        json!({"emissiveFactor": [0, 1, 0.3], "extensions": strength}),
    );
    assert_eq!(gltf["materials"][3]["extras"], json!({"footstep": "stone"}));
    assert_eq!(gltf["meshes"].to_string().matches("COLOR_0").count(), 1);

    desk.put("a.json", desk.succeed("dump a.absp --json"));
    desk.succeed("pack a.json -o b.absp");
    assert!(desk.get("a.absp") == desk.get("b.absp"));
}

fn with_every_role() -> Value {
    let images = [[200, 0, 0, 255], [0, 90, 0, 255], [128, 128, 255, 255], [0, 50, 60, 255]];
    json!({
        "images": images.map(|pixel| json!({"uri": data_uri(&png(&[pixel]))})),
        "samplers": [{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728}],
        "textures": [{"source": 0, "sampler": 0}, {"source": 1}, {"source": 2}, {"source": 3}],
        "materials": [{
            "name": "m",
            "pbrMetallicRoughness": {
                "baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 3},
                "metallicFactor": 0.75, "roughnessFactor": 0.25,
            },
            "emissiveTexture": {"index": 1}, "emissiveFactor": [1, 0.5, 0], "normalTexture": {"index": 2, "scale": 2},
        }],
    })
}

#[test]
fn each_role_goes_in_and_comes_out_of_both_exports() {
    let (desk, _) = square(with_every_role(), "--strict");
    let check = |wrap| {
        let level = level(&desk);
        let look = look(&level, "m");
        let reds_and_greens = Role::ALL
            .iter()
            .map(|&role| pixels(look.texture(role).unwrap().image)[(0, 0)].0[..2].to_vec());
        assert_eq!(Vec::from_iter(reds_and_greens), [[200, 0], [0, 90], [128, 128], [0, 50]]);
        let factors = look.factors;
        assert_eq!(
            (factors.emission, factors.normal, factors.metallic, factors.roughness),
            ([1.0, 0.5, 0.0], 2.0, 0.75, 0.25)
        );
        let sampler = look.base.unwrap().sampler;
        assert_eq!((sampler.wrap(), sampler.is_nearest()), wrap);
    };
    check(([Wrap::Clamp, Wrap::Mirror], true));
    desk.succeed("export a.absp -o b.glb");
    desk.succeed("export a.absp -o b.obj");
    desk.succeed("compile b.glb --format 2 -o a.absp --force --strict");
    check(([Wrap::Clamp, Wrap::Mirror], true));
    desk.succeed("compile b.obj --format 2 -o a.absp --force --strict --images all");
    check(([Wrap::Repeat; 2], false));
}

#[test]
fn with_no_images_the_factors_stay_and_nothing_glows_all_over() {
    let (desk, _) = square(with_every_role(), "--images none");
    let level = level(&desk);
    assert!(level.looks().unwrap().images().all(|image| image.bytes.is_none()));
    assert_eq!(look(&level, "m").factors.emission, [1.0, 0.5, 0.0]);
    let material = &exported(&desk, "a.absp")["materials"][0];
    assert_eq!(
        (material.get("emissiveFactor"), &material["pbrMetallicRoughness"]["metallicFactor"]),
        (None, &json!(0))
    );
}

#[test]
fn an_image_that_other_coordinates_lay_on_is_left_out_with_its_factor() {
    let mut gltf = with_every_role();
    gltf["materials"][0]["emissiveTexture"]["texCoord"] = 1.into();
    let (desk, _) = square(gltf, "");
    let level = level(&desk);
    assert_eq!((look(&level, "m").emission, look(&level, "m").factors.emission), (None, [0.0; 3]));
    assert!(desk.succeed("compile a.gltf --format 2").contains(
        "not stored: emission, normal and roughness images that are laid on differently"
    ));
}

#[test]
fn a_cut_out_is_cut_at_its_cutoff_and_wrapped_as_its_sampler_says() {
    for (cutoff, alpha, wrap, drawn) in [
        (0.1, 1.0, 10497, [true; 4]),
        (0.3, 1.0, 10497, [false, true, false, true]),
        (0.9, 1.0, 10497, [false; 4]),
        (0.15, 0.5, 33071, [false, true, true, true]),
        (0.3, 1.0, 33648, [false, true, true, false]),
    ] {
        let pbr = json!({"baseColorTexture": {"index": 0}, "baseColorFactor": [1, 1, 1, alpha]});
        let (desk, _) = square(
            json!({
                "images": [{"uri": data_uri(&png(&[[255, 0, 0, 51], [255, 0, 0, 102]]))}],
                "samplers": [{"wrapS": wrap}],
                "textures": [{"source": 0, "sampler": 0}],
                "materials": [{"alphaMode": "MASK", "alphaCutoff": cutoff, "pbrMetallicRoughness": pbr}],
            }),
            "--strict",
        );
        assert_eq!(across(&desk).map(|pixel| pixel[0] > 100), drawn, "{cutoff} {wrap}");
        let material = &exported(&desk, "a.absp")["materials"][0];
        assert_eq!(
            (&material["alphaCutoff"], &material["pbrMetallicRoughness"]["baseColorFactor"][3]),
            (&json!(cutoff / alpha), &json!(1.0))
        );
    }
}

#[test]
fn equal_images_are_stored_once_and_a_bad_one_is_a_warning_with_its_place() {
    let material = json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "normalTexture": {"index": 1}}]);
    let with = |second: Value, options| {
        let images = json!([{"uri": data_uri(&png(&[[1, 2, 3, 255]]))}, second]);
        let (desk, messages) = square(
            json!({"images": images, "textures": [{"source": 0}, {"source": 1}], "materials": material}),
            options,
        );
        (
            level(&desk)
                .looks()
                .unwrap()
                .images()
                .map(|image| image.bytes.is_some())
                .collect::<Vec<_>>(),
            messages,
        )
    };
    assert_eq!(with(json!({"uri": "loose.png"}), "--images all"), (vec![true], String::new()));
    assert_eq!(with(json!({"uri": "loose.png"}), ""), (vec![true, false], String::new()));
    assert_eq!(with(json!({"uri": "gone.png"}), ""), (vec![true, false], String::new()));
    for (second, options, message) in [
        (
            json!({"uri": "gone.png"}),
            "--images all",
            "1 image not found, and not stored: \"gone.png\"",
        ),
        (json!({"uri": "a.gltf"}), "--images all", "\"a.gltf\" is passed over: a.gltf: "),
        (json!({"uri": data_uri(b"no image at all")}), "", "images[1]: the image is not stored: "),
        (json!({"bufferView": 7}), "", "it refers to bufferViews[7]"),
    ] {
        let (stored, messages) = with(second, options);
        assert!(
            stored == [true, false]
                && messages.starts_with("warning: ")
                && messages.contains(message),
            "{messages}"
        );
    }
}

#[test]
fn a_loose_file_is_named_by_the_path_at_which_it_was_found() {
    let desk = desk();
    put_image(&desk, "t/Base/Wall.png");
    put_map(&desk, "", &["wall"]);
    desk.succeed("compile a.map --format 2 --no-fill --textures t");
    let named = level(&desk);
    let image = look(&named, "wall").base.unwrap().image;
    assert_eq!((image.name, image.bytes, image.size), (&b"Base/Wall.png"[..], None, [16, 16]));
    fs::rename(desk.path("t/Base"), desk.path("Base")).unwrap();
    assert_eq!(seen(&desk, ""), quarters());

    desk.succeed("compile a.map --format 2 --no-fill --textures Base --images none");
    assert_eq!(level(&desk).extensions().len(), 0);
}

/// A WAD2 whose texture has the index 230 in its second quarter, and a palette in which that is white.
fn glowing(name: &str) -> [Vec<u8>; 2] {
    let (mut wad, mut palette) = (wad(b'2', name), palette());
    wad[52..52 + 256].iter_mut().filter(|index| **index == 1).for_each(|index| *index = 230);
    palette[3 * 230..][..3].fill(250);
    [wad, palette]
}

#[test]
fn a_wad_is_stored_with_its_holes_and_its_full_bright_colours() {
    let (desk, [wad, palette]) = (desk(), glowing("{lamp"));
    fs::create_dir(desk.path("gfx")).unwrap();
    desk.put("gfx/q.wad", wad);
    put_map(&desk, "\"wad\" \"gfx/q.wad\"\n", &["{lamp"]);
    let summary = desk.succeed("compile a.map --format 2 --no-fill --strict");
    assert!(summary.contains("1 image only named (a WAD2 or a WAL needs a palette"), "{summary}");
    assert!(
        desk.run("compile a.map --format 2 --no-fill --images all")
            .err
            .contains("for want of a palette")
    );

    desk.put("gfx/palette.lmp", palette);
    desk.succeed("compile a.map --format 2 --no-fill --strict");
    let level = level(&desk);
    let look = look(&level, "{lamp");
    let corners = |role| {
        let image = pixels(look.texture(role).unwrap().image);
        [(0, 0), (15, 0), (15, 15)].map(|at| image[at].0)
    };
    assert_eq!(corners(Role::Base), [[160, 0, 0, 255], [250, 250, 250, 255], [0; 4]]);
    assert_eq!(corners(Role::Emission), [[0, 0, 0, 255], [250, 250, 250, 255], [0, 0, 0, 255]]);
    assert_eq!((look.factors.emission, look.flags.is_full_bright()), ([1.0; 3], true));
    assert_eq!(look.base.unwrap().image.format, Some(ImageFormat::Png));
    desk.succeed("render a.absp --at info_camera --size 40x40 -o a.png");
    assert_eq!(image::open(desk.path("a.png")).unwrap().into_rgb8()[(12, 12)].0, [250; 3]);
}

#[test]
fn a_wad_may_bring_its_palette_and_neither_the_sky_nor_half_life_glows() {
    let glows = |name: &str, wad: Vec<u8>| {
        let desk = desk();
        desk.put("a.wad", wad);
        put_map(&desk, "", &[name]);
        desk.succeed("compile a.map --format 2 --no-fill --strict");
        let level = level(&desk);
        assert!(look(&level, name).base.unwrap().image.bytes.is_some());
        look(&level, name).emission.is_some()
    };
    let with_palette = |name| {
        let [mut wad, palette] = glowing(name);
        wad[4] = 2;
        let entry = [wad.len() as u32 + 32, 768, 768, 0x40].map(u32::to_le_bytes);
        [&wad[..], entry.as_flattened(), b"PALETTE\0\0\0\0\0\0\0\0\0", &palette].concat()
    };
    let mut of_half_life = wad(b'3', "lamp");
    of_half_life[52] = 230;
    assert_eq!(
        [
            glows("lamp", with_palette("lamp")),
            glows("sky1", with_palette("sky1")),
            glows("lamp", of_half_life)
        ],
        [true, false, false]
    );
}

#[test]
fn the_maps_of_an_obj_find_their_roles() {
    let desk = Desk::new();
    let triangles = ["leaf", "tin", "rough"].map(|name| {
        format!("usemtl {name}\nv 0 0 {0}\nv 1 0 {0}\nv 0 1 {0}\nf -3 -2 -1\n", name.len())
    });
    desk.put("a.obj", format!("mtllib a.mtl\n{}", triangles.concat()));
    desk.put("a.mtl", "newmtl leaf\nKe 17 12 4\nmap_Kd -clamp on green.png\nmap_d grey.png\nmap_Bump grey.png\n\
        newmtl tin\nmap_Pr grey.png\nmap_Pm green.png\nmap_Bump -bm 0.5 green.png\nKe 0 0 0\nmap_Ke grey.png\n\
        newmtl rough\nPr 0.25\nPm 1\n");
    desk.put("green.png", png(&[[0, 200, 9, 255]]));
    desk.put("grey.png", png(&[[0, 0, 0, 255], [77, 77, 77, 255]]));
    assert!(
        desk.succeed("compile a.obj --format 2 --strict").contains("not stored: further images")
    );
    let level = level(&desk);
    let [leaf, tin, rough] = ["leaf", "tin", "rough"].map(|name| look(&level, name));
    assert_eq!(pixels(leaf.base.unwrap().image).into_raw(), [0, 200, 9, 0, 0, 200, 9, 77]);
    assert_eq!(
        (leaf.base.unwrap().sampler.wrap(), leaf.normal, leaf.factors.emission),
        ([Wrap::Clamp; 2], None, [17.0, 12.0, 4.0])
    );
    assert_eq!(
        pixels(tin.metallic_roughness.unwrap().image).into_raw(),
        [0, 0, 9, 255, 0, 77, 9, 255]
    );
    assert_eq!(
        [tin.normal, tin.emission].map(|it| it.unwrap().image.name),
        [&b"green.png"[..], b"grey.png"]
    );
    assert_eq!(
        (tin.factors.emission, tin.factors.normal, tin.factors.metallic),
        ([1.0; 3], 0.5, 1.0)
    );
    assert_eq!((rough.factors.roughness, rough.factors.metallic), (0.25, 1.0));
}

#[test]
fn vertex_colours_of_an_obj_are_srgb_in_either_scale_and_are_exported() {
    for (full, half) in [("1", "0.50196"), ("255", "128")] {
        let desk = Desk::new();
        desk.put("b.obj", format!("v 0 0 0 {full} 0 0\nv 1 0 0 0 {half} 0\nv 1 1 0 0 {half} 0\nv 0 1 0 {full} 0 0\nf 1 2 3 4\n"));
        for _ in 0..2 {
            desk.succeed("compile b.obj --format 2 -o a.absp --force");
            let level = level(&desk);
            let colours = level.vertex_colours().unwrap();
            for (vertex, colour) in level.vertices().iter().zip(colours.as_slice()) {
                assert_eq!(
                    colour.rgba,
                    if vertex.position[0] == 0.0 {
                        [65535, 0, 0, 65535]
                    } else {
                        [0, 14146, 0, 65535]
                    }
                );
            }
            let seen = across(&desk);
            assert!(
                seen.is_sorted_by(|left, right| left[0] > right[0] && left[1] < right[1]),
                "{seen:?}"
            );
            desk.succeed("export a.absp -o b.obj --force");
        }
    }
}

#[test]
fn a_material_has_the_flags_of_quake_2_and_the_parameters_of_its_shader() {
    let keys_of = |level: &Level<'_>| -> Vec<String> {
        let keys = level.material_keys().unwrap();
        let words = |id| {
            Vec::from_iter(
                keys.text_pairs(MaterialId(id)).map(|(key, value)| format!("{key}={value}")),
            )
            .join(" ")
        };
        (0..level.materials().len() as u32).map(words).collect()
    };
    let faces = |x, flags: &str| {
        crate::case::brush([x, 0, 0], [x + 8, 8, 8], "e1u1/floor")
            .replace("1 1\n", &format!("1 1 {flags}\n"))
    };
    let brushes = [
        (0, "1 0 0"),
        (16, "134217729 0 0"),
        (32, "1 3 250"),
        (48, "134217729 3 250"),
        (64, "536870913 0 0"),
    ];
    let map = format!(
        "{{\n\"classname\" \"worldspawn\"\n{}}}\n",
        brushes.map(|(x, flags)| faces(x, flags)).concat()
    );
    let case = crate::case::of_text("a.map", &map, "--game quake2");
    assert_eq!(keys_of(&case.level), ["", "flags=3 value=250", "contents=536870913"]);
    case.desk.succeed("compile a.map --game quake2 -o first.absp");
    assert_eq!(absp::Map::open(case.desk.path("first.absp")).unwrap().materials().len(), 1);

    let desk = desk();
    desk.put("a.shader", "textures/a/deck { surfaceparm metalsteps surfaceparm slick }");
    put_map(&desk, "", &["a/deck"]);
    desk.succeed("compile a.map --format 2 --game quake3 --textures a.shader");
    assert_eq!(keys_of(&level(&desk)), ["surfaceparm=metalsteps surfaceparm=slick"]);
    assert_eq!(
        exported(&desk, "a.absp")["materials"][0]["extras"],
        json!({"surfaceparm": "metalsteps slick"})
    );
}

#[test]
fn a_level_with_nothing_to_add_has_no_extension() {
    assert_eq!(edited("gltf/flipped_house.gltf", &[]).level.extensions().len(), 0);
    assert_eq!(second("entities/water.map").level.extensions().len(), 0);
}

#[test]
fn commands_go_on_without_a_newer_extension_and_say_what_has_no_effect() {
    let desk = desk();
    desk.put(
        "newer.absp",
        packed(&with_extension(fixtures::tiny(), "absp.images", b"AIMG\x02\0\0\0")),
    );
    desk.put("a.glb", fs::read(format!("{CASES}/gltf/two_rooms.glb")).unwrap());
    desk.put("palette.lmp", palette());
    desk.succeed("compile a.glb --format 2 --light none");
    let notes = [
        "compile courtyard.map --images all --palette palette.lmp",
        "compile a.glb --format 2 --strict --light none --textures . --palette palette.lmp",
        "compile a.glb --format 2 --strict --light none --images none --palette palette.lmp",
    ];
    let notes = notes.map(|command| {
        format!("$ absp {command}\n{}\n", desk.run(&format!("{command} -o b.absp")).err)
    });
    insta::assert_snapshot!(
        notes.concat()
            + &desk.transcript(&[
                "check newer.absp",
                "render newer.absp -o a.png --size 8x8",
                "export newer.absp -o a.obj",
                "extract newer.absp -o out",
                "render a.absp -o a.png --size 8x8 --textures .",
                "dump a.absp --lump images --records 3",
                "dump pool.absp --extension absp.colours",
                "dump a.absp --extension absp.colours --lump nodes",
            ])
    );
}

fn with_library(library: &str) -> Desk {
    let desk = Desk::new();
    desk.put("a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    desk.put("a.mtl", format!("newmtl m\n{library}\n"));
    desk.put("green.png", png(&[[0, 200, 9, 255]]));
    desk.put("grey.png", png(&[[77, 77, 77, 255]]));
    desk
}

#[test]
fn any_map_that_is_missing_or_broken_is_a_warning_when_all_are_wanted() {
    for statement in ["map_d", "map_Pr", "map_Pm", "bump", "map_Ke"] {
        for (file, message) in [("gone.png", "not found"), ("a.obj", "passed over")] {
            let desk = with_library(&format!("map_Kd green.png\nPm 0.5\n{statement} {file}"));
            desk.succeed("compile a.obj --format 2 --strict");
            let run = desk.run("compile a.obj --format 2 --strict --images all");
            assert!(run.code == 1 && run.err.matches(message).count() == 1, "{statement}: {run}");
        }
    }
}

#[test]
fn a_bump_map_counts_only_when_it_is_seen_to_hold_normals() {
    for (library, options, normal) in [
        ("bump grey.png", "--images none", None),
        ("bump gone.png", "", None),
        ("norm green.png\nbump -bm 0.02 grey.png", "", Some(1.0)),
    ] {
        let desk = with_library(library);
        desk.succeed(&format!("compile a.obj --format 2 {options}"));
        let level = level(&desk);
        assert_eq!(
            look(&level, "m").normal.map(|_| look(&level, "m").factors.normal),
            normal,
            "{library}"
        );
    }
}

#[test]
fn an_image_beside_a_mesh_is_found_in_any_case_and_before_a_namesake() {
    let desk = with_library("map_Kd tex\\Red Wall.png");
    for (folder, colour) in [("Tex", [200, 0, 0, 255]), ("other", [0, 0, 200, 255])] {
        fs::create_dir(desk.path(folder)).unwrap();
        desk.put(&format!("{folder}/red wall.png"), png(&[colour]));
    }
    desk.succeed("compile a.obj --format 2");
    desk.succeed("export a.absp -o a.glb --textures other");
    let red = desk.get("Tex/red wall.png");
    assert!(desk.get("a.glb").windows(red.len()).any(|bytes| bytes == red));

    desk.succeed("compile a.obj --format 2 -o other/a.absp");
    let run = desk.run("render other/a.absp -o a.png --size 8x8");
    assert!(run.err.contains("its images are loose files"), "{run}");
}

#[test]
fn an_obj_is_exported_again_over_its_own_images_and_over_no_others() {
    let desk = with_library("map_Kd green.png");
    for colour in [[1, 2, 3, 255], [4, 5, 6, 255]] {
        desk.put("green.png", png(&[colour]));
        desk.succeed("compile a.obj --format 2 --images all");
        desk.succeed("export a.absp -o b.obj");
        assert!(desk.get("b_images/green.png") == png(&[colour]));
    }
    fs::create_dir(desk.path("c_images")).unwrap();
    desk.put("c_images/green.png", "mine");
    assert_eq!(
        (desk.run("export a.absp -o c.obj").code, desk.get("c_images/green.png")),
        (2, "mine".into())
    );
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("c_images", desk.path("d_images")).unwrap();
        assert_eq!(
            (desk.run("export a.absp -o d.obj --force").code, desk.get("c_images/green.png")),
            (1, "mine".into())
        );
    }
}

#[test]
fn a_wal_has_holes_and_an_unpacked_texture_glows_by_the_games_palette() {
    let (desk, [_, palette]) = (desk(), glowing(""));
    for folder in ["gfx", "t"] {
        fs::create_dir(desk.path(folder)).unwrap();
    }
    desk.put("gfx/palette.lmp", palette);
    desk.put("t/lamp_fbr.png", png(&[[250, 250, 250, 255], [160, 0, 0, 255]]));
    put_map(&desk, "", &["lamp"]);
    desk.succeed("compile a.map --format 2 --no-fill --textures t --images all --strict");
    assert_eq!(
        pixels(look(&level(&desk), "lamp").emission.unwrap().image).into_raw(),
        [250, 250, 250, 255, 0, 0, 0, 255]
    );

    let header = [2_u32, 1, 100].map(u32::to_le_bytes);
    desk.put("t/grate.wal", [&[0; 32][..], header.as_flattened(), &[0; 56], &[0, 255]].concat());
    put_map(&desk, "", &["grate"]);
    desk.succeed(
        "compile a.map --format 2 --no-fill --textures t --images all --palette gfx/palette.lmp",
    );
    assert_eq!(
        pixels(look(&level(&desk), "grate").base.unwrap().image).into_raw(),
        [160, 0, 0, 255, 0, 0, 0, 0]
    );
}
