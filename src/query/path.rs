//! The way of a moving shape, as the tests against single boxes and faces take it.

use super::math::{advance, higher, largest, lower};
use super::tolerance::BOX_MARGIN;
use crate::format::{Bounds, TOLERANCE};
use crate::vector::{Vector, sub, widen};

/// The shape is all that is within `radius` of a box. Its centre is at `origin + motion * t`, for
/// `t` from 0 to `until`.
#[derive(Clone, Copy)]
pub(super) struct Path {
    pub(super) origin: Vector,
    pub(super) motion: Vector,
    pub(super) half: Vector,
    pub(super) radius: f64,
    pub(super) until: f64,
}

/// Where a moving shape first touches something.
#[derive(Clone, Copy)]
pub(super) struct Contact {
    /// The time, in lengths of the motion.
    pub(super) travel: f64,
    /// The touching point, from the centre of the shape.
    pub(super) offset: Vector,
    /// Points at the shape. Its length is the travel saved by each unit of gap along it.
    pub(super) normal: Vector,
}

impl Path {
    /// A segment, with all that is within `radius` of it.
    #[inline]
    pub(super) fn of_ray([start, end]: [Vector; 2], radius: f64, until: f64) -> Self {
        Self { origin: start, motion: sub(end, start), half: [0.0; 3], radius, until }
    }

    #[inline]
    pub(super) fn centre_after(&self, travel: f64) -> Vector {
        advance(self.origin, self.motion, travel)
    }

    /// The half-extents of the box round the shape.
    #[inline]
    pub(super) fn bounding_half(&self) -> Vector {
        self.half.map(|half| half + self.radius)
    }

    /// Whether the box round the shape comes into another. This is the slab test.
    #[inline]
    fn meets(&self, bounds: &Bounds) -> bool {
        let (Self { origin, motion, until, .. }, half) = (*self, self.bounding_half());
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

    /// Whether it may touch a model with these bounds, which its surfaces may pass by its tolerance.
    #[inline]
    pub(super) fn comes_near(&self, Bounds { min, max }: Bounds) -> bool {
        let size = (0..3).fold(0.0_f32, |size, axis| size.max(max[axis]).max(-min[axis]));
        let margin = 2.0 * TOLERANCE as f32 * size;
        self.meets(&Bounds { min: min.map(|low| low - margin), max: max.map(|high| high + margin) })
    }
}

/// From when to when `speed * t` is in a closed range.
#[inline]
pub(super) fn times_within([low, high]: [f64; 2], speed: f64) -> Option<[f64; 2]> {
    match speed {
        0.0 => (low <= 0.0 && 0.0 <= high).then_some([f64::NEG_INFINITY, f64::INFINITY]),
        _ => Some([lower(low / speed, high / speed), higher(low / speed, high / speed)]),
    }
}
