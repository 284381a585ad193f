//! From a `.map`, with its WADs, WALs and shaders.

use absp::Level;
use absp::format::MaterialId;
use absp::format::images::{ImageFormat, Role};
use absp::format::v2::Opacity;
use serde_json::json;
use std::fs;

use super::{level, look, pixels, png};
use crate::v2::converting::exported;
use crate::v2::desk;
use crate::v2::images::{palette, put_image, put_map, quarters, seen, wad};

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

#[test]
fn the_frames_of_an_animated_texture_that_are_not_stored_are_told() {
    let desk = desk();
    for name in ["plus_0button", "plus_abutton", "plus_0still"] {
        put_image(&desk, &format!("t/{name}.png"));
    }
    for (textures, images, is_told) in [
        (&["+0button"][..], "all", true),
        (&["+0button"], "auto", false),
        (&["+0button", "+Abutton"], "all", false),
        (&["+0still"], "all", false),
    ] {
        put_map(&desk, "", textures);
        let summary =
            desk.succeed(&format!("compile a.map --format 2 --textures t --images {images}"));
        assert_eq!(summary.contains("the other frames of animated textures"), is_told, "{summary}");
    }
}

#[test]
fn a_fence_or_an_illusion_whose_image_has_holes_is_cut_out_whatever_its_name() {
    let desk = desk();
    fs::create_dir(desk.path("t")).unwrap();
    desk.put("t/grate.png", png(&[[9, 9, 9, 255], [0, 0, 0, 0]]));
    desk.put("t/plate.png", png(&[[9, 9, 9, 255], [9, 9, 9, 200]]));
    for (class, texture, opacity) in [
        ("func_detail_fence", "grate", Opacity::CutOut),
        ("func_detail_illusionary", "grate", Opacity::CutOut),
        ("func_illusionary", "grate", Opacity::CutOut),
        ("func_detail_fence", "plate", Opacity::Opaque),
        // These hide the faces behind them.
        ("func_detail", "grate", Opacity::Opaque),
        ("func_illusionary_visblocker", "grate", Opacity::Opaque),
    ] {
        let [floor, thing] = [(0, "floor"), (16, texture)]
            .map(|(z, texture)| crate::case::brush([0, 0, z], [16, 16, z + 16], texture));
        let entity = |class, brush| format!("{{\n\"classname\" \"{class}\"\n{brush}}}\n");
        desk.put("a.map", entity("worldspawn", floor) + &entity(class, thing));
        desk.succeed("compile a.map --format 2 --textures t");
        let level = level(&desk);
        let material = level.materials().find(|it| it.name == texture.as_bytes()).unwrap();
        assert_eq!(material.flags.opacity(), opacity, "{class} {texture}");
    }
}

#[test]
fn an_export_has_the_last_of_a_repeated_key() {
    let desk = desk();
    desk.put("a.shader", "textures/a/deck { surfaceparm metalsteps surfaceparm slick }");
    put_map(&desk, "", &["a/deck"]);
    desk.succeed("compile a.map --format 2 --game quake3 --textures a.shader");
    let text = desk.succeed("dump a.absp --json");
    desk.put(
        "a.json",
        text.replacen("surfaceparm", "footstep", 1).replace("surfaceparm", "FootStep"),
    );
    desk.succeed("pack a.json -o a.absp");
    assert_eq!(exported(&desk, "a.absp")["materials"][0]["extras"], json!({"FootStep": "slick"}));
}
