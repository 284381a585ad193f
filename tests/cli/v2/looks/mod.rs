//! A level that carries its looks: from a source, through the file, to pictures and exports.

mod gltf;
mod map;
mod obj;

use absp::Level;
use absp::format::MaterialId;
use absp::level::{ImageRef, LookRef};
use image::{Rgba, RgbaImage};
use std::fs;

use crate::Desk;
use crate::case::{CASES, edited, second};
use crate::records::extensions::with_extension;
use crate::records::v2::{encode::packed, fixtures};
use crate::v2::desk;
use crate::v2::images::palette;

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

/// Four pixels across the middle of that square, from left to right.
fn across(desk: &Desk) -> [[u8; 3]; 4] {
    desk.succeed("render a.absp -o a.png --size 40x40 --eye 0.5 0.5 0.714 --look 0.5 0.5 0");
    let picture = image::open(desk.path("a.png")).unwrap().into_rgb8();
    [5, 15, 25, 35].map(|x| picture.get_pixel(x, 20).0)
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
