//! Cuts off the air over a curved surface before the surface is divided.
//!
//! The planes of a fine mesh's faces reach across their cells, so a ray that only passes by would
//! cross many of them. One plane laid over the whole patch lets it through.

use glam::DVec3;

use crate::compile::geometry::{Cell, Plane};
use crate::compile::partition::Partitioner;
use crate::compile::surface::Fragment;

/// Over fewer walls, a cap saves a ray little and slows a box.
const LEAST_WALLS: usize = 32;
/// The least that a cap must cut off, as a fraction of the cell's extent along its normal.
const LEAST_SHARE: f64 = 0.1;

/// A plane that faces as the walls do on average, and has them all behind it.
pub fn cap(cell: &Cell, walls: &[Fragment], model: &Partitioner<'_>) -> Option<Plane> {
    if walls.len() < LEAST_WALLS {
        return None;
    }
    let weighted = |wall: &Fragment| model.planes.get(wall.plane).normal * f64::from(wall.area);
    // The usual choice of a splitter tries the planes along the axes.
    let plane = Plane::through(DVec3::ZERO, walls.iter().map(weighted).sum())
        .filter(|plane| plane.axis().is_none())?;
    let clearance = model.tolerances.wide_section;
    let top = plane.range_over(walls.iter().flat_map(|wall| wall.winding.points())).1 + clearance;
    let (low, high) = plane.range_over(cell.points());
    (high - top > clearance.max(LEAST_SHARE * (high - low))).then(|| plane.shifted(top))
}
