//! Makes one polygon of the small pieces of a face that is not convex.

use rustc_hash::FxHashMap;

use super::{Face, FaceTriangle};

/// A larger polygon would save little in the file, and be drawn and searched more often in vain.
const MOST_TRIANGLES: usize = 16;

/// Where two faces of one coat share an edge, gives the triangles of both to the earlier.
pub fn join_pieces(triangles: &mut [FaceTriangle], faces: &[Face]) {
    let mut sizes = vec![0; faces.len()];
    triangles.iter().for_each(|triangle| sizes[triangle.face as usize] += 1);
    // A chain of these is no longer than a polygon has triangles.
    let mut joined_to: Vec<Option<usize>> = vec![None; faces.len()];
    let owner = |joined_to: &[Option<usize>], mut face: usize| {
        while let Some(earlier) = joined_to[face] {
            face = earlier;
        }
        face
    };
    let mut unpaired = FxHashMap::default();
    for &FaceTriangle { corners: [a, b, c], face } in
        triangles.iter().filter(|triangle| faces[triangle.face as usize].coat().is_some())
    {
        let coat = faces[face as usize].coat();
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let Some(other) = unpaired.remove(&(to, from, coat)) else {
                unpaired.insert((from, to, coat), face);
                continue;
            };
            let [own, other] = [face, other].map(|face| owner(&joined_to, face as usize));
            if own != other && sizes[own] + sizes[other] <= MOST_TRIANGLES {
                joined_to[own.max(other)] = Some(own.min(other));
                sizes[own.min(other)] += sizes[own.max(other)];
            }
        }
    }
    triangles
        .iter_mut()
        .for_each(|triangle| triangle.face = owner(&joined_to, triangle.face as usize) as u32);
}
