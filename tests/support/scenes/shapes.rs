//! Meshes made from formulas.

use absp::compile::{Mesh, Triangle};
use absp::format::Vertex;

use super::vector::{V, add, narrow, unit};

/// Every triangle gets corners of its own, as many exporters write them.
pub fn mesh_of(triangles: impl IntoIterator<Item = [V; 3]>) -> Mesh {
    let vertices: Vec<_> = triangles.into_iter().flatten().map(narrow).map(Vertex::at).collect();
    let triangles = (0..vertices.len() as u32)
        .step_by(3)
        .map(|first| Triangle::new([first, first + 1, first + 2], None));
    Mesh::new(vertices, triangles.collect())
}

pub fn quad([a, b, c, d]: [V; 4]) -> [[V; 3]; 2] {
    [[a, b, c], [a, c, d]]
}

pub fn flipped(triangles: Vec<[V; 3]>) -> Vec<[V; 3]> {
    triangles.into_iter().map(|[a, b, c]| [a, c, b]).collect()
}

pub fn cuboid(low: V, high: V) -> Vec<[V; 3]> {
    let corner = |bits: usize| {
        [0, 1, 2].map(|axis| if bits >> axis & 1 == 1 { high[axis] } else { low[axis] })
    };
    let faces =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    faces.into_iter().flat_map(|face| quad(face.map(corner))).collect()
}

/// A unit sphere of `20 * 4^levels` triangles.
pub fn sphere(levels: usize) -> Vec<[V; 3]> {
    let ring = |index: usize| {
        let (sin, cos) = ((index % 10) as f64 * std::f64::consts::TAU / 10.0).sin_cos();
        unit([cos, sin, if index.is_multiple_of(2) { 0.5 } else { -0.5 }])
    };
    let faces = |i| {
        let [a, b, c, d] = [i, i + 1, i + 2, i + 3].map(ring);
        [[a, c, [0.0, 0.0, 1.0]], [a, b, c], [b, d, c], [d, b, [0.0, 0.0, -1.0]]]
    };
    (0..levels).fold((0..10).step_by(2).flat_map(faces).collect(), |triangles: Vec<_>, _| {
        let quarter = |[a, b, c]: [V; 3]| {
            let [ab, bc, ca] = [add(a, b), add(b, c), add(c, a)].map(unit);
            [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]
        };
        triangles.into_iter().flat_map(quarter).collect()
    })
}

/// A closed cone on the unit circle, whose base is a fan.
pub fn cone(sides: usize, height: f64) -> Vec<[V; 3]> {
    let rim = |index: usize| {
        let (sin, cos) = ((index % sides) as f64 * std::f64::consts::TAU / sides as f64).sin_cos();
        [cos, sin, 0.0]
    };
    (0..sides)
        .flat_map(|i| [[rim(i), rim(i + 1), [0.0, 0.0, height]], [rim(i + 1), rim(i), [0.0; 3]]])
        .collect()
}

/// An open grid of unit squares that faces up.
pub fn terrain(cells: usize, height: impl Fn(f64, f64) -> f64) -> Vec<[V; 3]> {
    let at = |x: usize, y: usize| [x as f64, y as f64, height(x as f64, y as f64)];
    let squares = (0..cells * cells).map(|cell| (cell % cells, cell / cells));
    squares
        .flat_map(|(x, y)| quad([at(x, y), at(x + 1, y), at(x + 1, y + 1), at(x, y + 1)]))
        .collect()
}
