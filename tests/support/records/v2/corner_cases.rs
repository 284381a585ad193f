//! Valid levels that `absp compile` would not make, on which a careless reader goes wrong.

use absp::format::v2::{Plane, Polygon, Span};
use absp::{Bounds, ContentFlags, RawLevel};

use super::builder::{Builder, Cut, Shape};
use super::fixtures::{AIR, SOLID, WATER, empty, flat, with_tiles};

/// The shape of [`edge`](super::fixtures::edge), but the points of its underside are air.
pub fn open_edge() -> RawLevel<'static> {
    let mut level = Builder::default();
    level.model(Cut::below(2, 0.0).split(AIR, Cut::below(0, 4.0).split(SOLID, AIR)));
    level.0
}

/// Solid under the slope `4z = 3y`, and over it water up to just past `x + y = 2`. In `f32`, the
/// first plane's normal is zero and the second's distance is 2.
pub fn fine_planes() -> RawLevel<'static> {
    let normal = [0.0, -3.0, 4.0].map(|value| value * 0.5_f64.powi(200));
    let slope = Cut::Oblique(Plane { normal, distance: 0.0 });
    let shore = Cut::Oblique(Plane { normal: [1.0, 1.0, 0.0], distance: 2.0_f64.next_up() });
    let mut level = Builder::default();
    level.model(slope.split(shore.split(AIR, WATER), SOLID));
    level.0
}

/// An empty world. Model 1 has sheets of window and ladder, too many for one BVH node: ramps that
/// rise by 3 over 4 from x = 0, 8, 16 and 24, and an upright triangle at y = 4.
pub fn slanted_sheets() -> RawLevel<'static> {
    let (mut level, fence) = (Builder(empty()), ContentFlags::WINDOW | ContentFlags::LADDER);
    for x in [0.0, 8.0, 16.0, 24.0] {
        let ramp = [[x, 0.0, 0.0], [x + 4.0, 0.0, 3.0], [x + 4.0, 2.0, 3.0], [x, 2.0, 0.0]];
        level.polygon(&ramp, None, fence);
    }
    level.polygon(&[[0.0, 4.0, 0.0], [4.0, 4.0, 0.0], [0.0, 4.0, 4.0]], None, fence);
    level.model(AIR);
    level.0
}

/// All that `bvh-cover` allows. Polygon 0 is drawn, in a box that sticks out of its parent's.
/// Polygons 1 and 2 are neither drawn nor sheets: 1 is among the faces, and 2 is unlisted and
/// outside the model's bounds. Polygon 3 is a drawn sheet with no triangles, and is unlisted.
pub fn loose_hierarchy() -> RawLevel<'static> {
    let mut level = with_tiles();
    let floor = |z| flat([0.0, 4.0], [0.0, 2.0], z);
    level.face(&floor(0.0)[..3], 0);
    level.face(&floor(1.0)[..3], 0);
    level.polygon(&floor(2.0)[..3], None, AIR);
    let world = level.model(Cut::above(2, 0.0).split(AIR, SOLID));
    (world.bounds.max[2], world.polygons.count) = (1.0, 4);
    let (polygons, bvh) = (level.0.polygons.to_mut(), level.0.bvh.to_mut());
    polygons[1].material = Polygon::UNDRAWN;
    polygons.push(Polygon { triangles: Span { start: 3, count: 0 }, sheet: SOLID, ..polygons[0] });
    bvh.push(bvh[0]);
    bvh[0].children[0] = 1;
    (bvh[1].children[1], bvh[1].max_x[0]) = (0, 99.0);
    level.0
}

/// From z = 0 the world has a unit of air, one of window, and then sky. Below is water in solid.
/// Model 1 is solid everywhere.
///
/// Of 24 clusters, the tree gives 0 up to x = 1, then 9 up to x = 2, then 23. Cluster 0 sees only
/// 23, and lists its polygons out of order and twice. Cluster 9 sees only itself, and so does 23,
/// whose zeros are in two runs.
pub fn odd_rows() -> RawLevel<'static> {
    let mut level = with_tiles();
    level.face(&flat([0.0, 1.0], [0.0, 1.0], 0.0)[..3], 0);
    level.face(&flat([0.0, 1.0], [1.0, 2.0], 0.0)[..3], 0);
    let roof = Cut::above(2, 2.0).split(ContentFlags::SKY, ContentFlags::WINDOW);
    level.model(Cut::above(2, 0.0).split(Cut::above(2, 1.0).split(roof, AIR), SOLID | WATER));
    level.model(SOLID);
    for cluster in 0..24 {
        let (listed, row): (&[u32], &[u8]) = match cluster {
            0 => (&[1, 0, 1], &[0, 2, 0x80]),
            9 => (&[], &[0, 1, 0b10, 0, 1]),
            23 => (&[], &[0, 1, 0, 1, 0x80]),
            _ => (&[], &[0, 3]),
        };
        level.cluster(Bounds { min: [0.0; 3], max: [3.0, 2.0, 2.0] }, listed, row);
    }
    let [first, middle, last] = [0, 9, 23].map(Shape::cluster);
    level.cluster_tree(Cut::above(0, 1.0).split(Cut::above(0, 2.0).split(last, middle), first));
    level.0
}
