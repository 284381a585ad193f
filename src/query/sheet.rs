//! Rays and boxes against the triangles of sheets, which block from both sides and have no inside.

use super::math::{advance, largest, scale};
use super::tolerance::{BOX_MARGIN, EDGE_ON, FACE_PREFERENCE};
use super::view::Plane;
use crate::format::{Bounds, ContentFlags, PolygonId};
use crate::vector::{Vector, cross, dot, sub, widen};

/// One triangle of a sheet that the mask matches.
#[derive(Clone, Copy)]
pub(super) struct Sheet {
    pub(super) corners: [Vector; 3],
    pub(super) contents: ContentFlags,
    /// None if it is not drawn.
    pub(super) polygon: Option<PolygonId>,
}

/// The way of a point or a box: its centre is at `origin + motion * t`, for `t` from 0 to `until`.
pub(super) struct Path {
    pub(super) origin: Vector,
    pub(super) motion: Vector,
    pub(super) half: Vector,
    pub(super) until: f64,
}

impl Path {
    /// Whether the path comes into a box. This is the slab test.
    #[inline]
    pub(super) fn meets(&self, bounds: &Bounds) -> bool {
        let Self { origin, motion, half, until } = *self;
        let margin = BOX_MARGIN * (largest(origin) + largest(half) + largest(motion) * until);
        let (low, high) = (sub(widen(bounds.min), origin), sub(widen(bounds.max), origin));
        let span = (0..3).try_fold([0.0, until], |[first, last], axis| {
            let reach = half[axis] + margin;
            let [enter, leave] =
                times_within([low[axis] - reach, high[axis] + reach], motion[axis])?;
            Some([enter.max(first), leave.min(last)])
        });
        span.is_some_and(|[first, last]| first <= last)
    }
}

/// From when to when `speed * t` is in a closed range.
#[inline]
fn times_within([low, high]: [f64; 2], speed: f64) -> Option<[f64; 2]> {
    match speed {
        0.0 => (low <= 0.0 && 0.0 <= high).then_some([f64::NEG_INFINITY, f64::INFINITY]),
        _ if speed > 0.0 => Some([low / speed, high / speed]),
        _ => Some([high / speed, low / speed]),
    }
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

    /// When a moving box first meets the triangle, and the normal there, by separating axes: the
    /// triangle's normal, the box's three, and the cross product of each edge with each of those.
    /// The normal's length is the time saved by each unit of gap along it.
    pub(super) fn met_by(&self, path: &Path) -> Option<(f64, Vector)> {
        let corners @ [a, b, c] = self.corners.map(|corner| sub(corner, path.origin));
        // A far end of the path must not make the box larger.
        let margin = BOX_MARGIN * (largest(corners.map(largest)) + largest(path.half));
        let reach = |axis: Vector, margin: f64| {
            dot(axis.map(f64::abs), path.half.map(|half| half + margin))
        };
        let range = |axis: Vector| {
            let [a, b, c] = corners.map(|corner| dot(axis, corner));
            [a.min(b).min(c) - reach(axis, margin), a.max(b).max(c) + reach(axis, margin)]
        };
        // The front is open, so that a flat box may lie on the triangle, as a point may.
        let normal = self.normal();
        let across = [dot(normal, a) - reach(normal, margin), dot(normal, a) + reach(normal, 0.0)];
        if across[1] <= 0.0 && dot(normal, path.motion) >= 0.0 {
            return None;
        }
        let [mut enter, mut leave] = times_within(across, dot(normal, path.motion))?;
        let (mut best, on_face) = (normal, enter);

        let units = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
        let bevels = [sub(b, a), sub(c, b), sub(a, c)]
            .into_iter()
            .flat_map(|edge| units.map(|unit| cross(edge, unit)));
        for axis in units.into_iter().chain(bevels) {
            let [first, last] = times_within(range(axis), dot(axis, path.motion))?;
            if first > enter {
                (enter, best) = (first, axis);
            }
            leave = leave.min(last);
            if enter > leave || enter > path.until || leave < 0.0 {
                return None;
            }
        }
        if enter <= 0.0 {
            return Some((0.0, scale(best, -dot(best, path.motion).signum())));
        }
        // Where an edge ties with the face, as the inner edges of a floor do, the face wins.
        let axis = if enter - on_face <= FACE_PREFERENCE * enter { normal } else { best };
        Some((enter, scale(axis, -1.0 / dot(axis, path.motion))))
    }
}
