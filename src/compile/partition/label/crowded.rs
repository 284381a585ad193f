//! A cell at the tip of a cone touches every wall of it, and to look at them all from each such
//! cell takes quadratic time.
//!
//! So the cell is drawn a little way towards some point: into the cone, or away from it. If no wall
//! then enters it, it is all alike, and no point of the real cell is far from it.
//!
//! ```text
//!            /\                       /\
//!           /|:\                     /  \
//!          / |::\        ->         / |\ \
//!         /  |:::\                 /  |:\ \
//!        /___|::::\               /___|__\_\
//! ```

use glam::DVec3;

use super::is_clear_of_walls;
use super::nearby::NearbyWalls;
use crate::compile::geometry::{Aabb, Cell};
use crate::compile::partition::model::Partitioner;
use crate::compile::surface::OPAQUE;
use crate::format::ContentFlags;

/// A cell is crowded if more walls than this are near it.
pub const CROWD: usize = 64;

/// The contents at the cell's centre, if they will do for all of it.
pub fn confirm_centre(cell: &Cell, model: &Partitioner<'_>) -> Option<ContentFlags> {
    let (tolerances, centre) = (&model.tolerances, cell.centre());
    let contents = model.contents_at(centre);
    // Air must not be drawn out of the far side of a thin solid.
    let reach =
        if contents.intersects(OPAQUE) { tolerances.corner_reach } else { tolerances.probe };
    let farthest =
        |from: DVec3| cell.points().map(|corner| corner.distance(from)).fold(0.0, f64::max);

    let length = farthest(centre);
    let away = cell.planes().iter().rev().map(|plane| centre - plane.normal * length);
    let into = cell
        .points()
        .filter_map(|corner| model.wall_index.middle_of_crowd(corner, tolerances.probe));
    let confirms = |target: DVec3| {
        let step = reach / farthest(target);
        let agrees = |point: DVec3| model.contents_at(point.lerp(target, step)) == contents;
        let mut tips = cell.points().map(|tip| tip.move_towards(centre, tolerances.corner_reach));
        step < 1.0
            && is_trusted(centre.lerp(target, step), model)
            && is_clear_of_walls(cell, target, reach, model)
            && agrees(centre)
            && (!model.has_gaps || tips.all(agrees))
    };
    let is_confirmed = match contents.is_empty() {
        true => away.chain(into).any(confirms),
        false => into.chain(away).any(confirms),
    };
    is_confirmed.then_some(contents)
}

fn is_trusted(point: DVec3, model: &Partitioner<'_>) -> bool {
    NearbyWalls::find(&Cell::from_box(&Aabb::at(point)), CROWD, model)
        .is_some_and(|nearby| nearby.clearance(point) > model.tolerances.clearance)
}
