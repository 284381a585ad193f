//! Convex polygons in `f64`, as quads in `f32`.

use smallvec::SmallVec;

use crate::bvh::Quad;
use crate::query::math::{advance, largest, length, narrow};
use crate::query::tolerance::STRAIGHT;
use crate::vector::{Vector, dot, sub, widen};

/// The unit of a face's error, in a model whose largest coordinate is `size`.
#[inline]
pub(super) fn error_unit(size: f64) -> f64 {
    size * (f32::EPSILON as f64 / 4096.0)
}

/// Visits quads that cover a polygon, each with how far its rim may be from the true one. `exact` is
/// the error of the polygon's own corners.
pub(super) fn visit_quads(polygon: &[Vector], exact: f64, mut visit: impl FnMut(Quad, f64)) {
    // Cuts leave corners on straight edges, and edges too short to have a direction once rounded.
    let size = polygon.iter().fold(0.0, |size, &corner| largest(corner).max(size));
    let (mut corners, mut dropped) = (SmallVec::<[Vector; 16]>::new(), 0.0);
    for (index, &corner) in polygon.iter().enumerate() {
        if corners.len() + polygon.len() - index > 3 {
            let before = *corners.last().unwrap_or(&polygon[polygon.len() - 1]);
            let after = polygon.get(index + 1).or(corners.first()).copied().unwrap_or(corner);
            let bend = distance_to_segment(corner, before, after);
            if dropped + bend <= STRAIGHT * size {
                dropped += bend;
                continue;
            }
        }
        corners.push(corner);
    }
    // A strip from both ends has fewer slivers than a fan.
    let (mut low, mut high) = (0, corners.len().saturating_sub(1));
    while !corners.is_empty() {
        let inner = [(low + 1).min(high), high.saturating_sub(1).max(low + 2).min(high)];
        let quad = [low, inner[0], inner[1], high].map(|index| corners[index]);
        let rounding =
            quad.iter().fold(0.0, |most, &at| largest(sub(at, widen(narrow(at)))).max(most));
        let error = 2.0 * rounding + dropped;
        visit(quad.map(narrow), if error <= exact { 0.0 } else { error });
        (low, high) = (inner[0], inner[1]);
        if high - low < 2 {
            break;
        }
    }
}

fn distance_to_segment(point: Vector, from: Vector, to: Vector) -> f64 {
    let (edge, offset) = (sub(to, from), sub(point, from));
    let along = dot(edge, offset) / dot(edge, edge).max(f64::MIN_POSITIVE);
    length(advance(offset, edge, -along.clamp(0.0, 1.0)))
}
