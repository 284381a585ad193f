//! Splits a face of any shape into triangles.

use earcut::Earcut;
use glam::{DVec2, DVec3};
use rustc_hash::FxHashSet;

/// Indices into `corners`, wound as the face is. Every edge of the face is an edge of a triangle,
/// if need be of one with no area, so a closed mesh stays closed.
pub fn triangulate(corners: &[DVec3]) -> Vec<[usize; 3]> {
    let count = corners.len();
    let fan = || (2..count).map(|last| [0, last - 1, last]).collect();
    let normal: DVec3 = (2..count)
        .map(|last| (corners[last - 1] - corners[0]).cross(corners[last] - corners[0]))
        .sum();
    let Some(normal) = normal.try_normalize().filter(|_| count > 3) else { return fan() };
    let (u, v) = normal.any_orthonormal_pair();
    let flat: Vec<_> = corners
        .iter()
        .map(|corner| DVec2::new((corner - corners[0]).dot(u), (corner - corners[0]).dot(v)))
        .collect();
    let area = |[a, b, c]: [usize; 3]| {
        (corners[b] - corners[a]).cross(corners[c] - corners[a]).dot(normal)
    };
    if (0..count).all(|first| area([first, (first + 1) % count, (first + 2) % count]) > 0.0) {
        return fan();
    }

    let mut indices: Vec<u32> = Vec::new();
    Earcut::new().earcut(flat.iter().map(DVec2::to_array), &[], &mut indices);
    let mut triangles: Vec<_> = indices
        .as_chunks::<3>()
        .0
        .iter()
        .map(|triangle| triangle.map(|index| index as usize))
        .collect();
    let total: f64 = triangles.iter().copied().map(area).sum();
    if total < 0.0 {
        triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }

    // Ear clipping skips corners that are in line with their neighbours.
    let edges: Vec<_> = triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
    let known: FxHashSet<_> = edges.iter().copied().collect();
    for (from, to) in edges.into_iter().filter(|&(from, to)| !known.contains(&(to, from))) {
        let skipped = (2..=(to + count - from) % count)
            .map(|step| [from, (from + step - 1) % count, (from + step) % count]);
        if skipped.clone().all(|triangle| area(triangle).abs() <= 1e-9 * total.abs()) {
            triangles.extend(skipped);
        }
    }
    triangles
}
