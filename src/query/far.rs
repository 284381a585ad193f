//! Traces that start very far from a level. Along such a way, an `f64` cannot tell one side of a
//! wall from the other, so the trace is made in two parts, the second from close by.

use super::hit::Hit;
use super::math::{largest, narrow, scale, unit};
use super::tolerance::FAR;
use crate::vector::{sub, widen};

/// `trace` is for a start and an end. Nothing can be touched beyond `extent`.
#[inline]
pub(super) fn in_two_parts(
    [start, end]: [[f32; 3]; 2],
    extent: f64,
    trace: impl Fn([f32; 3], [f32; 3]) -> Option<Hit>,
) -> Option<Hit> {
    let Some((waypoint, share)) = waypoint([start, end], extent) else { return trace(start, end) };
    // The first part stays beyond the extent, so a hit of it that is nearer is only rounding.
    let is_real = |hit: &Hit| largest(widen(hit.point)) >= extent / 2.0;
    if let Some(hit) = trace(start, waypoint).filter(is_real) {
        return Some(Hit { fraction: hit.fraction * share, ..hit });
    }
    let hit = trace(waypoint, end)?;
    let back = narrow(scale(unit(sub(widen(end), widen(start))), -1.0));
    let normal = if hit.start_solid { back } else { hit.normal };
    Some(Hit { fraction: share + (1.0 - share) * hit.fraction, normal, start_solid: false, ..hit })
}

/// Where a way from far off comes close to the level, and how much of it lies before that.
#[inline]
pub(super) fn waypoint([start, end]: [[f32; 3]; 2], extent: f64) -> Option<([f32; 3], f32)> {
    let (start, end) = (widen(start), widen(end));
    if largest(start) <= FAR * extent || extent == 0.0 {
        return None;
    }
    let motion = sub(end, start);
    let main = (0..3).find(|&axis| motion[axis].abs() == largest(motion))?;
    let edge = -extent.copysign(motion[main]);
    let share =
        Some((edge - start[main]) / motion[main]).filter(|share| 0.0 < *share && *share <= 1.0)?;
    // The product of two `f32`s is exact in an `f64`, so the large terms cancel without error.
    let along = |axis: usize| {
        ((start[axis] * end[main] - end[axis] * start[main]) + edge * motion[axis]) / motion[main]
    };
    ((end[main] - edge) * motion[main] > 0.0).then(|| (narrow([0, 1, 2].map(along)), share as f32))
}
