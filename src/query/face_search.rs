//! Picks the drawn polygon at a point of contact, from those that a level offers.

use core::ops::ControlFlow;

use super::math::{length, narrow};
use super::tolerance::CORNER_ROUNDING;
use crate::format::{Bounds, PolygonId};
use crate::vector::{Vector, cross, dot, sub};

/// Breaks with a polygon that holds the point and faces the right way.
pub(super) type Outcome = ControlFlow<PolygonId>;

pub(super) struct FaceSearch {
    pub(super) point: Vector,
    /// The unit normal of the contact, which points into open space.
    pub(super) normal: Vector,
    /// The least cosine between that and the normal of a polygon that counts.
    pub(super) least_alignment: f64,
    /// How far from the point a polygon may be.
    reach: f64,
    near: Bounds,
    /// The best of the polygons that the point only just misses or that face away, with how far
    /// it misses. Facing away counts as a further `reach`.
    runner_up: Option<(f64, PolygonId)>,
}

impl FaceSearch {
    #[inline]
    pub(super) fn new(point: Vector, normal: Vector, least_alignment: f64, reach: f64) -> Self {
        let near =
            Bounds { min: narrow(point.map(|p| p - reach)), max: narrow(point.map(|p| p + reach)) };
        Self { point, normal, least_alignment, reach, near, runner_up: None }
    }

    /// Runs `search` with the point and the normal given in other axes.
    pub(super) fn in_frame(
        &mut self,
        [point, normal]: [Vector; 2],
        search: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        let mut local = Self::new(point, normal, self.least_alignment, self.reach);
        let outcome = search(&mut local);
        self.runner_up = local.runner_up;
        outcome
    }

    #[inline]
    pub(super) fn is_near(&self, bounds: &Bounds) -> bool {
        (0..3).fold(true, |near, axis| {
            near & (bounds.min[axis] <= self.near.max[axis])
                & (self.near.min[axis] <= bounds.max[axis])
        })
    }

    /// Offers a convex outline of a polygon. `facing` is its normal, of any length, and `distance`
    /// is that of the point from its plane, in lengths of the normal.
    #[inline]
    pub(super) fn offer(
        &mut self,
        id: PolygonId,
        (facing, distance): (Vector, f64),
        outline: impl DoubleEndedIterator<Item = Vector> + Clone,
    ) -> Outcome {
        let (size, alignment) = (length(facing), dot(facing, self.normal));
        if distance.abs() > self.reach * size || alignment.abs() <= self.least_alignment * size {
            return Outcome::Continue(());
        }
        let mut outside = 0.0_f64;
        let mut from = outline.clone().next_back().unwrap_or_default();
        for to in outline {
            let edge = sub(to, from);
            let inward = dot(cross(facing, edge), sub(self.point, from));
            if inward < 0.0 {
                // Rounding turns a short edge, so its line says less the farther it is followed.
                let lengths_along = dot(edge, sub(self.point, from)).abs() / dot(edge, edge);
                let doubt = CORNER_ROUNDING * self.reach * lengths_along;
                let beyond = -inward / (length(edge) * size) - doubt;
                outside = outside.max(beyond).max(f64::MIN_POSITIVE);
            }
            from = to;
        }
        if outside == 0.0 && alignment > 0.0 {
            return Outcome::Break(id);
        }
        let miss = outside + if alignment > 0.0 { 0.0 } else { self.reach };
        if outside <= self.reach && self.runner_up.is_none_or(|(best, _)| miss < best) {
            self.runner_up = Some((miss, id));
        }
        Outcome::Continue(())
    }

    pub(super) fn runner_up(&self) -> Option<PolygonId> {
        self.runner_up.map(|(_, polygon)| polygon)
    }

    pub(super) fn runner_up_that_faces(&self) -> Option<PolygonId> {
        self.runner_up.filter(|&(miss, _)| miss < self.reach).map(|(_, polygon)| polygon)
    }
}
