//! Small levels, built from typed values.

use absp::format::v2::{MaterialFlags, Opacity, Plane, SettingsFlags};
use absp::{Bounds, ContentFlags, RawLevel};

use super::builder::{Builder, Cut, Point, Shape};

pub const AIR: ContentFlags = ContentFlags::NONE;
pub const SOLID: ContentFlags = ContentFlags::SOLID;
pub const WATER: ContentFlags = ContentFlags::WATER;

/// A level rectangle that faces up.
pub fn flat([x0, x1]: [f32; 2], [y0, y1]: [f32; 2], z: f32) -> [Point; 4] {
    [[x0, y0, z], [x1, y0, z], [x1, y1, z], [x0, y1, z]]
}

pub fn with_tiles() -> Builder {
    let mut level = Builder::default();
    level.material("tile", [200, 120, 40, 255], MaterialFlags::of(Opacity::Opaque));
    level
}

/// Open air and nothing else: the smallest valid level.
pub fn empty() -> RawLevel<'static> {
    let mut level = Builder::default();
    level.model(AIR);
    level.0
}

/// The specification's example: solid below a drawn floor at z = 0, and water up to z = 1.
pub fn tiny() -> RawLevel<'static> {
    let mut level = with_tiles();
    level.face(&flat([0.0, 4.0], [0.0, 2.0], 0.0), 0);
    level.model(Cut::above(2, 0.0).split(Cut::above(2, 1.0).split(AIR, WATER), SOLID)).bounds.max
        [2] = 1.0;
    level.entity(0, &[("classname", "worldspawn")]);
    level.extension("demo.note", [1, 2, 3]);
    level.0
}

/// [`tiny`] with the other magic, every reserved flag set, and junk wherever nothing is stored.
pub fn untidy() -> RawLevel<'static> {
    let mut raw = tiny();
    raw.magic = *b"PSBA";
    raw.materials.to_mut()[0].flags = MaterialFlags::from_bytes([0xF0, 0xFF, 0xFF, 0xFF]);
    raw.settings.to_mut()[0].flags = SettingsFlags::from_bytes([0xFC, 0xFF, 0xFF, 0xFF]);
    raw.bvh.to_mut()[0].min_x[3] = 99.0;
    let (data, bytes) = (&mut raw.extensions.to_mut()[0].data, raw.bytes.to_mut());
    bytes.splice(data.start as usize..data.start as usize, [0; 8]);
    data.start += 8;
    bytes.extend([0; 4]);
    bytes.iter_mut().filter(|byte| **byte == 0).for_each(|byte| *byte = 0xCD);
    raw
}

/// A room from (0, 0, 0) to (256, 128, 64), with water up to z = 16. Model 1 is a door from
/// (160, 32, 0) to (168, 96, 64).
pub fn pool() -> RawLevel<'static> {
    let mut level = with_tiles();
    level.material(
        "water",
        [40, 90, 200, 128],
        MaterialFlags::of(Opacity::Blended).and_two_sided(true),
    );
    level.material("door", [255; 4], MaterialFlags::of(Opacity::CutOut));
    let room = Bounds { min: [0.0; 3], max: [256.0, 128.0, 64.0] };
    level.sides(room, true, 0);
    level.face(&flat([0.0, 256.0], [0.0, 128.0], 16.0), 1);
    level.model(Shape::boxed(room, Cut::above(2, 16.0).split(AIR, WATER), SOLID));
    let door = Bounds { min: [160.0, 32.0, 0.0], max: [168.0, 96.0, 64.0] };
    level.sides(door, false, 2);
    level.model(Shape::boxed(door, SOLID.into(), AIR)).origin = door.min;
    level.cluster_tree(AIR.into());
    level.entity(0, &[("classname", "worldspawn"), ("message", "The pool")]);
    level
        .entity(-1, &[("classname", "info_player_start"), ("origin", "32 64 24"), ("angle", "90")]);
    level.entity(1, &[("classname", "func_door"), ("targetname", "gate"), ("origin", "160 32 0")]);
    level.0
}

/// Solid under the slope `4z = 3x + 8`, whose stored normal is 5 long. Y is up.
pub fn oblique() -> RawLevel<'static> {
    let mut level = with_tiles();
    level.face(&[[0.0, 0.0, 2.0], [4.0, 0.0, 5.0], [4.0, 2.0, 5.0], [0.0, 2.0, 2.0]], 0);
    level.model(Cut::Oblique(Plane { normal: [-3.0, 0.0, 4.0], distance: 8.0 }).split(AIR, SOLID));
    level.0.nodes.to_mut()[0].distance = 77.0;
    level.0.settings.to_mut()[0].flags = SettingsFlags::from_bytes([1, 0, 0, 0]);
    level.0
}

/// Solid above z = 0 and up to x = 4, so that a ray can touch its edge with nothing behind.
pub fn edge() -> RawLevel<'static> {
    let mut level = Builder::default();
    level.model(Cut::above(2, 0.0).split(Cut::below(0, 4.0).split(SOLID, AIR), AIR));
    level.0
}

/// Solid below z = 0. Over the square from (0, 0) to (4, 4) are sheets that face up: a drawn solid
/// one at z = 2, one of clip at z = 4 that is not drawn, and one of window in the floor itself.
pub fn sheets() -> RawLevel<'static> {
    let mut level = with_tiles();
    let square = |z| flat([0.0, 4.0], [0.0, 4.0], z);
    level.polygon(&square(2.0), Some(0), SOLID);
    level.polygon(&square(4.0), None, ContentFlags::CLIP);
    level.polygon(&square(0.0), None, ContentFlags::WINDOW);
    level.model(Cut::above(2, 0.0).split(AIR, SOLID));
    level.0
}

/// The contents of [`layers`], from x = 0 on: air, clip, water, water and solid, `game0` and
/// `game15`, a reserved bit, and sky.
pub const LAYERS: [u32; 7] = [0, 1 << 2, 1 << 4, 1 << 4 | 1, 1 << 16 | 1 << 31, 1 << 9, 1 << 3];

/// Slabs one unit thick along x. The first and the last have no end.
pub fn layers() -> RawLevel<'static> {
    let mut level = Builder::default();
    let contents = |layer: usize| ContentFlags::from_bits(LAYERS[layer]);
    level.model((0..6).rev().fold(Shape::from(contents(6)), |rest, layer| {
        Cut::above(0, layer as f32 + 1.0).split(rest, contents(layer))
    }));
    level.cluster_tree(AIR.into());
    level.0
}

/// A sealed corridor. Cluster `k` of nine is from x = k to k + 1, and sees itself and its
/// neighbours, except that the last sees only itself.
pub fn clusters() -> RawLevel<'static> {
    let mut level = with_tiles();
    let slab = |from: f32, to: f32| Bounds { min: [from, 0.0, 0.0], max: [to, 1.0, 1.0] };
    (0..9_u8).map(f32::from).for_each(|x| level.face(&flat([x, x + 1.0], [0.0, 1.0], 0.0), 0));
    level.model(Shape::boxed(slab(0.0, 9.0), AIR.into(), SOLID)).bounds = slab(0.0, 9.0);
    for k in 0..9_u8 {
        let row = if k < 8 { [(0b111_u16 << k >> 1) as u8, 0, 1] } else { [0, 1, 1] };
        level.cluster(slab(k.into(), (k + 1).into()), &[k.into()], &row);
    }
    level.cluster_tree((0..=9_u8).fold(Shape::cluster(-1), |before, k| {
        Cut::above(0, k.into()).split(Shape::cluster(if k < 9 { k.into() } else { -1 }), before)
    }));
    level.0.settings.to_mut()[0].flags = SettingsFlags::from_bytes([2, 0, 0, 0]);
    level.0
}

/// The keys of entity 1 of [`odd_keys`].
pub const ODD_PAIRS: [(&[u8], &[u8]); 7] = [
    (b"ClassName", b"Light"),
    (b"target", b"first"),
    (b"", b""),
    (b"TARGET", b"last"),
    (b"message", b"caf\xE9 \"quoted\" \\n"),
    (b"a\0b", b"\0\n\xFF"),
    (b"target", b"caf\xC3\xA9"),
];

/// Repeated keys, any bytes, an entity with no keys, and extensions that share a name.
pub fn odd_keys() -> RawLevel<'static> {
    let mut level = Builder(empty());
    level.entity(0, &[("classname", "worldspawn")]);
    level.entity(-1, &ODD_PAIRS);
    level.entity::<&str>(-1, &[]);
    level.extension("demo.twice", "first");
    level.extension("", "");
    level.extension("demo.twice", "second");
    level.0
}

/// Something in every lump.
///
/// Nodes 0 and 1 are the world's, 2 is model 1's, and 3 the clusters'. Polygon 0 is the world's
/// face, 1 its sheet, and 2 model 1's face, each alone in the BVH node of the same number.
pub fn complete() -> RawLevel<'static> {
    let mut level = with_tiles();
    level.face(&flat([0.0, 4.0], [0.0, 2.0], 0.0), 0);
    level.polygon(&flat([0.0, 4.0], [0.0, 2.0], 3.0)[..3], None, ContentFlags::CLIP);
    let slope = Cut::Oblique(Plane { normal: [-0.6, 0.0, 0.8], distance: 0.1 });
    level.model(Cut::above(2, 0.0).split(slope.split(AIR, WATER), SOLID));
    level.face(&flat([5.0, 6.0], [0.0, 2.0], 1.0)[..3], 0);
    level.model(Cut::below(2, 1.0).split(SOLID, AIR)).origin = [5.0, 0.0, 1.0];
    level.entity(0, &[("classname", "worldspawn")]);
    level.entity(1, &[("classname", "func_plat")]);
    level.cluster(Bounds { min: [2.0, 0.0, 0.0], max: [4.0, 2.0, 3.0] }, &[0, 1], &[0b11]);
    level.cluster(Bounds { min: [0.0; 3], max: [2.0, 2.0, 3.0] }, &[0], &[0b11]);
    level.cluster_tree(Cut::above(0, 2.0).split(Shape::cluster(0), Shape::cluster(1)));
    level.extension("demo.note", [1, 2, 3]);
    level.0
}
