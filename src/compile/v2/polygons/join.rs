//! Makes one polygon of small neighbours, since each polygon costs the file more than its triangles.

use rustc_hash::FxHashMap;
use std::hash::Hash;

use super::{Face, FaceTriangle};
use crate::compile::surface::Surface;

/// A larger polygon would save little, and be drawn and searched more often in vain.
const MAX_JOINED_OF_BRUSHES: usize = 16;
const MAX_JOINED_OF_MESHES: usize = 8;
/// The faces of a mesh stay apart at an edge whose cosine is below this.
const CREASE: f64 = 0.8;

/// With brushes, joins the pieces of a flat face. With meshes alone, joins faces of one material
/// across gentle edges too. Sheets stay single, as a trace tests every triangle of those that it nears.
pub fn join_neighbours(triangles: &mut [FaceTriangle], faces: &[Face], surface: &Surface<'_>) {
    if surface.summary.brushes > 0 {
        return join(triangles, faces, MAX_JOINED_OF_BRUSHES, Face::mapping, |_, _| true);
    }
    let is_gentle = |a: &Face, b: &Face| a.normal(surface).dot(b.normal(surface)) >= CREASE;
    join(
        triangles,
        faces,
        MAX_JOINED_OF_MESHES,
        |face| face.mapping().map(|_| face.material(surface)),
        is_gentle,
    );
}

/// Where two faces with the same key share an edge, gives both the same `polygon`.
fn join<K: Copy + Eq + Hash>(
    triangles: &mut [FaceTriangle],
    faces: &[Face],
    most_triangles: usize,
    key: impl Fn(&Face) -> Option<K>,
    suits: impl Fn(&Face, &Face) -> bool,
) {
    let mut sizes = vec![0; faces.len()];
    triangles.iter().for_each(|triangle| sizes[triangle.face as usize] += 1);
    // A chain of these is no longer than a polygon has triangles.
    let mut joined_to: Vec<Option<u32>> = vec![None; faces.len()];
    let owner = |joined_to: &[Option<u32>], mut face: u32| {
        while let Some(earlier) = joined_to[face as usize] {
            face = earlier;
        }
        face as usize
    };
    let mut unpaired = FxHashMap::default();
    for &FaceTriangle { corners: [a, b, c], face, .. } in triangles.iter() {
        let Some(key) = key(&faces[face as usize]) else { continue };
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let Some(neighbour) = unpaired.remove(&(to, from, key)) else {
                unpaired.insert((from, to, key), face);
                continue;
            };
            let [own, other] = [face, neighbour].map(|face| owner(&joined_to, face));
            if own != other
                && sizes[own] + sizes[other] <= most_triangles
                && suits(&faces[face as usize], &faces[neighbour as usize])
            {
                joined_to[own.max(other)] = Some(own.min(other) as u32);
                sizes[own.min(other)] += sizes[own.max(other)];
            }
        }
    }
    triangles
        .iter_mut()
        .for_each(|triangle| triangle.polygon = owner(&joined_to, triangle.face) as u32);
}
