//! Loading and writing about 40 MB, beside copying it.

use absp::Map;
use absp::compile::{Options, Scene, compile};
use std::{borrow::Cow, hint::black_box, io::Cursor};

use crate::scenes::shapes::{mesh_of, sphere};
use crate::table::{Target::Within, duration, race, row, seconds};

const SIZE: usize = 40_000_000;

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

pub fn run() {
    let map = large_map();
    let bytes = map.to_bytes();
    assert!(
        matches!(Map::from_bytes(&bytes).unwrap().as_raw().polygons, Cow::Borrowed(_)),
        "no lump is copied"
    );
    let (mut copy, mut written) = (bytes.clone(), bytes.clone());
    let [memcpy, load, stream, write] = race([
        &mut || seconds(|| black_box(&mut copy).copy_from_slice(black_box(&bytes))),
        &mut || seconds(|| Map::from_bytes(black_box(&bytes)).unwrap()),
        &mut || seconds(|| Map::from_reader(Cursor::new(black_box(&bytes))).unwrap()),
        &mut || seconds(|| map.write_to(black_box(&mut written[..])).unwrap()),
    ]);
    let size = bytes.len() / 1_000_000;
    row(
        &format!("Load and validate a slice of {size} MB"),
        "memcpy",
        [load, memcpy],
        duration,
        Within(1.5),
    );
    row("Read and validate it as a stream", "memcpy", [stream, memcpy], duration, Within(8.0));
    row("Write it", "memcpy", [write, memcpy], duration, Within(8.0));
}
