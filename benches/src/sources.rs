//! Sources of any size, made from formulas.

use std::collections::HashMap;
use std::f64::consts::TAU;
use std::fmt::Write;

use crate::scenes::random::Random;
use crate::scenes::shapes::{cuboid, flipped, quad, sphere, terrain};
use crate::scenes::vector::{V, add, mul, narrow};

pub type Triangles = Vec<[V; 3]>;

/// With shared vertices and no normals, so that each face is shaded flat and shares nothing in the file.
pub fn obj(triangles: Triangles) -> String {
    let (mut text, mut numbers) = (String::new(), HashMap::new());
    for triangle in triangles {
        let [a, b, c] = triangle.map(narrow).map(|point @ [x, y, z]| {
            let next = numbers.len() + 1;
            *numbers.entry(point.map(f32::to_bits)).or_insert_with(|| {
                writeln!(text, "v {x} {y} {z}").unwrap();
                next
            })
        });
        writeln!(text, "f {a} {b} {c}").unwrap();
    }
    text
}

fn world(brushes: String) -> String {
    format!("{{\n\"classname\" \"worldspawn\"\n{brushes}}}\n")
}

/// Each side is three points, clockwise from outside.
fn brush(sides: impl IntoIterator<Item = [V; 3]>, texture: usize) -> String {
    let side = |points: [V; 3]| {
        let points = points.map(|[x, y, z]| format!("( {x} {y} {z} ) ")).concat();
        format!("{points}wall{texture} 0 0 0 1 1\n")
    };
    format!("{{\n{}}}\n", sides.into_iter().map(side).collect::<String>())
}

/// Its top rises along x.
fn block(low: [usize; 3], size: [usize; 3], rise: usize, texture: usize) -> String {
    let corner = |bits: usize| {
        let [x, y, z] = [0, 1, 2].map(|axis| low[axis] + (bits >> axis & 1) * size[axis]);
        [x, y, z + if bits & 5 == 5 { rise } else { 0 }].map(|value| value as f64)
    };
    let faces = [[0, 2, 4], [1, 5, 3], [0, 4, 1], [2, 3, 6], [0, 1, 2], [4, 6, 5]];
    brush(faces.map(|face| face.map(corner)), texture)
}

/// Plots of five brushes: ground, and four blocks that overlap, half of them with a sloping top.
pub fn town(brushes: usize) -> String {
    let (side, mut random) = ((brushes / 5).isqrt(), Random(1));
    let brush = |index: usize| {
        let plot = [index / 5 % side * 256, index / 5 / side * 256];
        let mut step = |count| 16 * random.below(count);
        let (low, size, rise) = match index % 5 {
            0 => ([plot[0], plot[1], 0], [256, 256, 16], 0),
            _ => (
                [plot[0] + step(10), plot[1] + step(10), 16],
                [32 + step(5), 32 + step(5), 32 + step(12)],
                step(2) * 2,
            ),
        };
        block(low, size, rise, index % 7)
    };
    world((0..brushes).map(brush).collect())
}

pub fn identical_brushes(count: usize) -> String {
    world(block([0; 3], [64; 3], 0, 0).repeat(count))
}

pub fn cone_brush(sides: usize) -> String {
    let faces = moved(crate::scenes::shapes::cone(sides, 1.0), 1024.0, [0.0; 3]);
    let base = faces[1];
    world(brush(flipped(faces.into_iter().step_by(2).chain([base]).collect()), 0))
}

/// Open squares, one over another.
pub fn stacked_sheets(count: usize) -> Triangles {
    let corners = [[0.0, 0.0], [64.0, 0.0], [64.0, 64.0], [0.0, 64.0]];
    (0..count).flat_map(|z| quad(corners.map(|[x, y]| [x, y, z as f64]))).collect()
}

pub fn moved(triangles: Triangles, scale: f64, offset: V) -> Triangles {
    triangles
        .into_iter()
        .map(|triangle| triangle.map(|corner| add(mul(corner, scale), offset)))
        .collect()
}

pub fn rough_terrain(count: usize) -> Triangles {
    terrain((count / 2).isqrt(), |x, y| {
        Random((x * 1e6 + y) as u64).between(0.0, 1.0) + 8.0 * (x / 40.0).sin() * (y / 50.0).cos()
    })
}

/// Crossed cards, close enough to pass through each other.
pub fn foliage(count: usize) -> Triangles {
    let (mut random, side) = (Random(1), (count as f64).sqrt() / 3.0);
    let card = |_| {
        let (foot, (sin, cos)) =
            (random.within([[0.0; 3], [side, side, 0.2]]), random.between(0.0, TAU).sin_cos());
        quad(
            [[-1.0, 0.0], [1.0, 0.0], [1.0, 1.5], [-1.0, 1.5]]
                .map(|[across, up]| add(foot, [across * cos, across * sin, up])),
        )
    };
    (0..count / 2).flat_map(card).collect()
}

/// Closed, and each sunk in a few others.
pub fn rocks(count: usize) -> Triangles {
    let (mut random, side) = (Random(2), (count as f64 / 80.0).sqrt() * 1.6);
    let rock = |_| {
        moved(sphere(1), random.between(0.6, 1.2), random.within([[0.0; 3], [side, side, 1.0]]))
    };
    (0..count / 80).flat_map(rock).collect()
}

/// Tiles of a floor, a closed wall, a pillar and an open alcove, which meet exactly.
pub fn kit(count: usize) -> Triangles {
    let tile = [
        quad([[0.0; 3], [4.0, 0.0, 0.0], [4.0, 4.0, 0.0], [0.0, 4.0, 0.0]]).into(),
        cuboid([0.0; 3], [4.0, 0.25, 3.0]),
        cuboid([1.0, 2.0, 0.0], [1.5, 2.5, 3.0]),
        flipped(cuboid([2.0, 1.0, 0.0], [3.5, 3.0, 2.0])).split_off(4),
    ];
    let (tile, side) = (tile.concat(), (count / 34).isqrt());
    (0..side * side)
        .flat_map(|cell| {
            moved(tile.clone(), 1.0, [(cell % side * 4) as f64, (cell / side * 4) as f64, 0.0])
        })
        .collect()
}

pub fn open_cone(count: usize) -> Triangles {
    crate::scenes::shapes::cone(count, 1.0).into_iter().step_by(2).collect()
}

/// Sealed, with so many towers of any height on open ground.
pub fn open_town(towers: usize) -> String {
    let (side, mut random) = (towers.isqrt(), Random(1));
    let outer = [256 * side + 32, 256 * side + 32, 1056];
    let wall = |number: usize| {
        let (axis, mut low, mut size) = (number / 2, [0; 3], outer);
        (low[axis], size[axis]) = (number % 2 * (outer[axis] - 16), 16);
        block(low, size, 0, 0)
    };
    let tower = |plot: usize| {
        let [x, y] = [plot % side, plot / side].map(|at| 256 * at + 32 + 8 * random.below(5));
        let size =
            [64 + 8 * random.below(14), 64 + 8 * random.below(14), 64 + 16 * random.below(28)];
        block([x, y, 16], size, 0, 1)
    };
    let start = "{\n\"classname\" \"info_player_start\"\n\"origin\" \"20 20 900\"\n}\n";
    world((0..6).map(wall).chain((0..towers).map(tower)).collect()) + start
}
