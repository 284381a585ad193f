//! Rounds the point of a hit to an `f32` on the free side. The nearest `f32` to a point on a
//! surface is as likely to be behind it.

use core::{hint::select_unpredictable, iter};

use super::math::{advance, largest, length, narrow, unit};
use super::tolerance::FINEST_STEP;
use crate::vector::{Vector, sub, widen};

/// The gap between one `f32` and the next near a point, at most. Near the origin the rounding of
/// the way from `start` is coarser than that, and counts instead.
#[inline]
pub(super) fn spacing(point: Vector, start: Vector) -> f64 {
    f64::max(f64::from(f32::EPSILON) * largest(point), FINEST_STEP * largest(sub(point, start)))
}

/// The next `f32` on each axis, the way that `normal` points.
#[inline]
pub(super) fn step_out(point: [f32; 3], normal: Vector) -> [f32; 3] {
    [step(point[0], normal[0]), step(point[1], normal[1]), step(point[2], normal[2])]
}

/// The next finite `f32` the `way` that a sign says. That is a toss-up, so this has no branch.
#[inline(always)]
pub(super) fn step(at: f32, way: f64) -> f32 {
    let is_outward = (at == 0.0) | ((at < 0.0) == (way < 0.0));
    let size = at.abs().to_bits().wrapping_add_signed(if is_outward { 1 } else { -1 });
    let size = f32::from_bits(size.min(f32::MAX.to_bits()));
    let next = size.copysign(select_unpredictable(at == 0.0, way as f32, at)) + 0.0;
    select_unpredictable(way == 0.0, at, next)
}

/// `point` if it is free, and otherwise about the nearest place that is.
///
/// In a corner, a step out along the normal leads into the other side, and a sharp crease may hold
/// no `f32` at all near its edge. So the search backs away in growing steps, as far as `refuge`,
/// which the caller knows to be free.
pub(super) fn to_free_side(
    point: [f32; 3],
    normal: Vector,
    refuge: [f32; 3],
    is_free: impl Fn([f32; 3]) -> bool,
) -> [f32; 3] {
    if point == refuge || is_free(point) {
        return point;
    }
    let (origin, way) = (widen(point), sub(widen(refuge), widen(point)));
    let step = spacing(origin, widen(refuge));
    let doubling = iter::successors(Some(step), |distance| Some(2.0 * distance));
    let distances = iter::once(0.0).chain(doubling).take_while(|&distance| distance < length(way));
    let mut places = distances.flat_map(|distance| {
        let centre = advance(origin, unit(way), distance);
        let around = (0..27).map(|n| [n % 3, n / 3 % 3, n / 9].map(|i| [0.0, 1.0, -1.0][i]));
        iter::once(step_out(narrow(centre), normal))
            .chain(around.map(move |offset| narrow(advance(centre, offset, step))))
    });
    places
        .find(|&place| place.iter().all(|value| value.is_finite()) && is_free(place))
        .unwrap_or(refuge)
}
