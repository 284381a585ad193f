//! Rays against the triangles of sheets, which block from both sides and have no inside.

use super::math::{advance, largest, scale};
use super::plane::Plane;
use super::tolerance::EDGE_ON;
use crate::format::{ContentFlags, PolygonId};
use crate::vector::{Vector, cross, dot, sub};

/// One triangle of a sheet that the mask matches.
#[derive(Clone, Copy)]
pub(super) struct Sheet {
    pub(super) corners: [Vector; 3],
    pub(super) contents: ContentFlags,
    /// None if it is not drawn.
    pub(super) polygon: Option<PolygonId>,
}

impl Plane for Sheet {
    #[inline]
    fn normal(&self) -> Vector {
        let [a, b, c] = self.corners;
        cross(sub(b, a), sub(c, a))
    }

    #[inline]
    fn signed_distance(&self, point: Vector) -> f64 {
        dot(self.normal(), sub(point, self.corners[0]))
    }
}

impl Sheet {
    /// The fraction at which a segment passes through, and a normal that faces its start. As at a
    /// node, a point on the plane is in front of it.
    #[inline]
    pub(super) fn pierced_by(&self, start: Vector, end: Vector) -> Option<(f64, Vector)> {
        let normal = self.normal();
        let [from, to] = [start, end].map(|point| dot(normal, sub(point, self.corners[0])));
        if (from >= 0.0) == (to >= 0.0) {
            return None;
        }
        let (motion, fraction) = (sub(end, start), from / (from - to));
        let is_edge_on = (from - to).abs() < EDGE_ON * largest(normal) * largest(motion);
        let is_inside = match is_edge_on {
            true => self.is_over(advance(start, motion, fraction), normal),
            false => self.surrounds(start, motion)?,
        };
        is_inside.then(|| (fraction, scale(normal, if from >= 0.0 { 1.0 } else { -1.0 })))
    }

    /// Whether a point is straight in front of the triangle, or behind it.
    fn is_over(&self, point: Vector, normal: Vector) -> bool {
        let [a, b, c] = self.corners.map(|corner| sub(corner, point));
        [(a, b), (b, c), (c, a)].into_iter().all(|(p, q)| dot(normal, cross(p, q)) >= 0.0)
    }

    /// Whether a line goes through the triangle, by Woop, Benthin and Wald's watertight test. Each
    /// corner is projected along the line once, so all the triangles round it agree on which side
    /// the line passes.
    #[inline]
    fn surrounds(&self, start: Vector, motion: Vector) -> Option<bool> {
        let z = (0..3).find(|&axis| motion[axis].abs() == largest(motion))?;
        let [a, b, c] = self.corners.map(|corner| {
            let offset = sub(corner, start);
            [(z + 1) % 3, (z + 2) % 3]
                .map(|axis| offset[axis] - motion[axis] / motion[z] * offset[z])
        });
        let turns = [(a, b), (b, c), (c, a)].map(|(p, q)| p[0] * q[1] - p[1] * q[0]);
        Some(turns.iter().any(|&turn| turn > 0.0) != turns.iter().any(|&turn| turn < 0.0))
    }
}
