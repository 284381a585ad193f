//! Picks the drawn polygon at a point of contact, from those that a level offers.

use core::ops::ControlFlow;

use super::math::{advance, length, narrow};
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
    /// The box round all that is within reach.
    pub(super) near: Bounds,
    flat: Flat,
    /// The best of the polygons that the point only just misses or that face away, with how far
    /// it misses. Facing away counts as a further `reach`.
    runner_up: Option<(f64, PolygonId)>,
    /// Whether it weighs every polygon, so that the order in which they are offered does not count.
    pub(super) is_thorough: bool,
    /// The normal, of any length, of the polygon that was found or else of the runner-up. That of a
    /// bent polygon is as it is at the point.
    pub(super) facing: Vector,
    /// Whether a polygon within reach was turned too far to count.
    pub(super) met_aslant: bool,
}

/// The point as seen along the axis nearest the normal.
#[derive(Clone, Copy)]
struct Flat {
    /// The other two axes.
    axes: [u8; 2],
    point: [f32; 2],
    /// Twice the reach, which leaves room for the rounding of `f32`.
    margin: f32,
}

impl FaceSearch {
    #[inline]
    pub(super) fn new(point: Vector, normal: Vector, least_alignment: f64, reach: f64) -> Self {
        let near =
            Bounds { min: narrow(point.map(|p| p - reach)), max: narrow(point.map(|p| p + reach)) };
        let [x, y, z] = normal.map(f64::abs);
        let axes = [u8::from((x >= y) & (x >= z)), 2 - u8::from((z > x) & (z > y))];
        let across = axes.map(|axis| point[axis as usize] as f32);
        let flat = Flat { axes, point: across, margin: 2.0 * reach as f32 };
        Self {
            point,
            normal,
            least_alignment,
            reach,
            near,
            flat,
            runner_up: None,
            is_thorough: false,
            facing: normal,
            met_aslant: false,
        }
    }

    /// Runs `search` with the point and the normal given in other axes. `turn_back` takes a
    /// direction from those axes to its own.
    pub(super) fn in_frame(
        &mut self,
        [point, normal]: [Vector; 2],
        turn_back: impl FnOnce(Vector) -> Vector,
        search: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        let local = Self::new(point, normal, self.least_alignment, self.reach);
        let mut local = Self { is_thorough: self.is_thorough, ..local };
        let outcome = search(&mut local);
        (self.runner_up, self.met_aslant) = (local.runner_up, local.met_aslant);
        self.facing = turn_back(local.facing);
        outcome
    }

    #[inline]
    pub(super) fn is_near(&self, bounds: &Bounds) -> bool {
        (0..3).fold(true, |near, axis| {
            near & (bounds.min[axis] <= self.near.max[axis])
                & (self.near.min[axis] <= bounds.max[axis])
        })
    }

    /// Whether a triangle is plainly out of reach. A point inside is on the same side of each edge,
    /// whichever way the corners turn.
    #[inline]
    pub(super) fn misses(&self, corners: [&[f32; 3]; 3]) -> bool {
        let Flat { axes, point: [x, y], margin } = self.flat;
        let [a, b, c] = corners
            .map(|corner| [corner[axes[0] as usize % 3] - x, corner[axes[1] as usize % 3] - y]);
        let (mut is_left, mut is_right) = (false, false);
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let edge = [to[0] - from[0], to[1] - from[1]];
            let (side, slack) =
                (edge[0] * from[1] - edge[1] * from[0], margin * (edge[0].abs() + edge[1].abs()));
            is_left |= side > slack;
            is_right |= side < -slack;
        }
        is_left & is_right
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
        let is_aligned = alignment.abs() > self.least_alignment * size;
        if distance.abs() > self.reach * size {
            return Outcome::Continue(());
        }
        let mut outside = 0.0_f64;
        let mut from = outline.clone().next_back().unwrap_or_default();
        for to in outline.clone() {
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
        if !is_aligned {
            self.met_aslant |= outside <= self.reach;
            return Outcome::Continue(());
        }
        if self.is_thorough {
            // All that are at the point, as far as rounding can tell, tie.
            let away =
                if outside > 0.0 { self.distance_to(outline) } else { distance.abs() / size };
            outside = away.max(CORNER_ROUNDING * self.reach);
        } else if outside == 0.0 && alignment > 0.0 {
            self.facing = facing;
            return Outcome::Break(id);
        }
        let miss = outside + if alignment > 0.0 { 0.0 } else { self.reach };
        let is_better = |(best, other): (f64, PolygonId)| {
            miss < best || (self.is_thorough && miss == best && id.0 < other.0)
        };
        if outside <= self.reach && self.runner_up.is_none_or(is_better) {
            (self.runner_up, self.facing) = (Some((miss, id)), facing);
        }
        Outcome::Continue(())
    }

    /// From the point to the nearest edge. The lines of the edges say too little past a sharp corner.
    #[cold]
    fn distance_to(&self, outline: impl DoubleEndedIterator<Item = Vector> + Clone) -> f64 {
        let previous = outline.clone().next_back().into_iter().chain(outline.clone());
        let distances = previous.zip(outline).map(|(from, to)| {
            let (edge, offset) = (sub(to, from), sub(self.point, from));
            let along = (dot(edge, offset) / dot(edge, edge)).clamp(0.0, 1.0);
            length(advance(offset, edge, -along))
        });
        distances.fold(f64::INFINITY, f64::min)
    }

    pub(super) fn runner_up(&self) -> Option<PolygonId> {
        self.runner_up.map(|(_, polygon)| polygon)
    }

    pub(super) fn runner_up_that_faces(&self) -> Option<PolygonId> {
        self.runner_up.filter(|&(miss, _)| miss < self.reach).map(|(_, polygon)| polygon)
    }
}
