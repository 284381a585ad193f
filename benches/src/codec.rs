//! Loading and writing about 40 MB, beside copying it.

use absp::compile::{Image, Options, Scene, Texture, compile, compile_level};
use absp::format::images::{ImageFormat, Role};
use absp::{Level, Map, format::Version, import};
use std::{borrow::Cow, hint::black_box, io::Cursor};

use crate::scenes::shapes::{mesh_of, sphere};
use crate::sources::town;
use crate::table::{Target::Within, duration, race, row, seconds};

const SIZE: usize = 40_000_000;
const TOWN_BRUSHES: usize = 38_000;

/// A compiled sphere, whose polygons are repeated up to the size, each under a node of its own.
fn large_map() -> Map<'static> {
    let mut scene = Scene::default();
    scene.meshes.push(mesh_of(sphere(5)));
    let mut raw = compile(&scene, &Options::default()).unwrap().map.into_raw();
    let (nodes, polygons) = (raw.nodes.to_vec(), raw.polygons.to_vec());
    while raw.polygons.len() * 392 < SIZE {
        let (first_node, first_polygon) = (raw.nodes.len() as i32, raw.polygons.len() as i32);
        raw.nodes.to_mut()[first_node as usize - 1].children[0] = first_node;
        raw.nodes.to_mut().extend(nodes.iter().map(|node| absp::format::Node {
            splitter: node.splitter + first_polygon,
            children: node.children.map(|child| if child < 0 { child } else { child + first_node }),
        }));
        raw.polygons.to_mut().extend(&polygons);
    }
    raw.try_into().unwrap()
}

/// A town, as the compiler makes it.
fn large_level() -> Level<'static> {
    let mut options = import::Options::default();
    options.version = Version::V2;
    let source = town(TOWN_BRUSHES);
    let scene = import::from_bytes(source.as_bytes(), import::Format::Map, &options).unwrap().scene;
    compile_level(&scene, &Options::default()).unwrap().level
}

pub fn run(version: Version) {
    if version == Version::V1 {
        let map = large_map();
        compare(
            &map.to_bytes(),
            |bytes| matches!(Map::from_bytes(bytes).unwrap().as_raw().polygons, Cow::Borrowed(_)),
            |reader| Map::from_reader(reader).unwrap(),
            |writer| map.write_to(writer).unwrap(),
        );
    } else {
        let level = large_level();
        compare(
            &level.to_bytes(),
            |bytes| matches!(Level::from_bytes(bytes).unwrap().as_raw().vertices, Cow::Borrowed(_)),
            |reader| Level::from_reader(reader).unwrap(),
            |writer| level.write_to(writer).unwrap(),
        );
        with_images();
    }
}

/// A small town whose one image is a few bytes, and the same with a large one.
fn with_images() {
    let mut scene =
        import::from_bytes(town(1000).as_bytes(), import::Format::Map, &Default::default())
            .unwrap()
            .scene;
    let [light, heavy] = [4, SIZE].map(|length| {
        let image = Texture::new(Image::new("wall", vec![7; length], ImageFormat::Png, [1, 1]));
        scene
            .materials
            .iter_mut()
            .for_each(|material| drop(material.look.textures.insert(Role::Base, image.clone())));
        compile_level(&scene, &Options::default()).unwrap().level.to_bytes()
    });
    let load = |bytes| Level::from_bytes(black_box(bytes)).unwrap().looks().unwrap().images().len();
    let times = race([&mut || seconds(|| load(&heavy)), &mut || seconds(|| load(&light))]);
    row(
        "Load a slice with 40 MB of images, and ask for its looks",
        "with 4 bytes",
        times,
        duration,
        Within(1.2),
    );
    let mut copy = heavy.clone();
    let times = race([
        &mut || seconds(|| Level::from_reader(Cursor::new(black_box(&heavy))).unwrap()),
        &mut || seconds(|| black_box(&mut copy).copy_from_slice(black_box(&heavy))),
    ]);
    row("Read that as a stream", "memcpy", times, duration, Within(8.0));
}

/// `load` says whether it borrowed the lumps.
fn compare<T>(
    bytes: &[u8],
    load: impl Fn(&[u8]) -> bool,
    read: impl Fn(Cursor<&[u8]>) -> T,
    write: impl Fn(&mut [u8]),
) {
    let (mut copy, mut written) = (bytes.to_vec(), bytes.to_vec());
    let [memcpy, load, stream, write] = race([
        &mut || seconds(|| black_box(&mut copy).copy_from_slice(black_box(bytes))),
        &mut || seconds(|| assert!(load(black_box(bytes)), "no lump is copied")),
        &mut || seconds(|| read(Cursor::new(black_box(bytes)))),
        &mut || seconds(|| write(black_box(&mut written))),
    ]);
    let work = format!("Load and validate a slice of {} MB", bytes.len() / 1_000_000);
    row(&work, "memcpy", [load, memcpy], duration, Within(2.0));
    row("Read and validate it as a stream", "memcpy", [stream, memcpy], duration, Within(8.0));
    row("Write it", "memcpy", [write, memcpy], duration, Within(8.0));
}
