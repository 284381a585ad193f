//! Getting a shape out of solid.

use crate::query::Collider;
use crate::query::math::{advance, length, narrow, unit};
use crate::query::shape::Hull;
use crate::query::slide::{Obstacles, skin, slide};
use crate::vector::{sub, widen};

/// Each try goes this much farther than the last, so a gap that is barely wide enough is still found.
const GROWTH: f64 = 1.25;
/// Enough to go from a shape's skin to twice its size.
const MAX_TRIES: usize = 44;

/// `centre` if the shape is free there, and otherwise about the nearest place within `reach` where it is.
///
/// It looks along the 26 directions to the sides, edges and corners of a cube, and never takes the
/// centre into anything that it is not in already.
pub(super) fn nearest_free(
    collider: Collider<'_>,
    centre: [f32; 3],
    hull: Hull,
    reach: f64,
) -> Option<[f32; 3]> {
    if !collider.is_blocked(centre, hull) {
        return Some(centre);
    }
    if !hull.at(centre).is_finite() {
        return None;
    }
    let directions =
        (0..27).map(|n| unit([n % 3, n / 3 % 3, n / 9].map(|step| f64::from(step - 1))));
    let is_open =
        |end: &[f32; 3]| collider.cast_ray_where(centre, *end, |hit| !hit.start_solid).is_none();
    let distance = |end: &[f32; 3]| length(sub(widen(*end), widen(centre)));
    let radii = core::iter::successors(Some(skin(centre, hull)), |&radius| {
        (radius < reach).then(|| reach.min(GROWTH * radius))
    });
    radii.take(MAX_TRIES).find_map(|radius| {
        let ends = directions.clone().map(|way| narrow(advance(widen(centre), way, radius)));
        let free = ends.filter(|&end| !collider.is_blocked(end, hull)).filter(is_open);
        let nearest = free.map(|end| slide(&collider, hull.moving(end, centre)).position);
        nearest.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    })
}
