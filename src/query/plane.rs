//! Planes, and where a ray crosses one.

use super::math::{advance, largest, narrow, scale, unit};
use super::rounding::step_out;
use crate::format::v2;
use crate::vector::{Vector, dot, widen};

/// Its normal may have any length.
pub(super) trait Plane {
    fn normal(&self) -> Vector;
    /// How far `point` is in front, in lengths of the normal. On the plane counts as in front.
    fn signed_distance(&self, point: Vector) -> f64;

    /// The unit normal, turned to the side that `start` is on.
    #[inline(always)]
    fn facing(&self, start: Vector) -> Vector {
        scale(unit(self.normal()), if self.signed_distance(start) >= 0.0 { 1.0 } else { -1.0 })
    }

    /// Where a ray from `start` crosses, given roughly as `point`, and an `f32` beside that on the
    /// start's side. `normal` is [`facing`](Self::facing) the start.
    #[inline(always)]
    fn crossed_at(&self, mut point: Vector, start: Vector, normal: Vector) -> (Vector, [f32; 3]) {
        // A floor at 0 is then hit at 0, and not at the rounding error of the way there.
        if largest(normal) == 1.0 {
            let across = dot(self.normal(), normal);
            point = advance(point, normal, -self.signed_distance(point) / across);
        }
        let (nearest, is_in_front) = (narrow(point), |point| self.signed_distance(point) >= 0.0);
        let is_past = is_in_front(widen(nearest)) != is_in_front(start);
        (point, if is_past { step_out(nearest, normal) } else { nearest })
    }
}

impl Plane for v2::Plane {
    #[inline]
    fn normal(&self) -> Vector {
        self.normal
    }

    #[inline]
    fn signed_distance(&self, point: Vector) -> f64 {
        dot(self.normal, point) - self.distance
    }
}
