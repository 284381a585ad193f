//! The sharp corners of a cell.
//!
//! Where two planes meet at a slight angle, rounding moves their edge by far more than it moves
//! them. A solid wedge then runs on into the air, and an empty one into solid.

use glam::DVec3;
use smallvec::SmallVec;

use super::label::{Label, Verdict};
use super::near::NearWalls;
use crate::compile::geometry::{Cell, Plane, Scale};
use crate::compile::surface::Level;

/// How much of the tolerance may lie between a corner and a point that vouches for its label.
pub const CORNER_REACH: f64 = 0.8;
/// How far a crack is filled from one of its walls, in skins. Beyond that the wall is not near.
const FILLING: f64 = 1.5;

/// The corners that are not within the tolerance of the cell's core, which is all under its skin.
pub struct Tips {
    pub points: SmallVec<[DVec3; 16]>,
    pub centre: DVec3,
    pub has_core: bool,
}

impl Tips {
    pub fn of(cell: &Cell, scale: Scale) -> Self {
        let centre = cell.centre();
        let radius = shallowest(cell, centre).1;
        let has_core = radius > scale.skin();
        let is_tip =
            |&corner: &DVec3| !has_core || !is_near_core(corner, cell, centre, radius, scale);
        Self { points: cell.points().filter(is_tip).collect(), centre, has_core }
    }

    /// Whether the source has `label` near every tip.
    pub fn agree_with(&self, label: Label, level: &Level) -> bool {
        let reach = CORNER_REACH * level.scale.tolerance;
        self.points
            .iter()
            .all(|tip| Label::at(tip.move_towards(self.centre, reach), level) == label)
    }
}

/// Reconciles the label of a cell that no wall divides with what its tips and sharp edges need.
pub fn settle(cell: &Cell, mut label: Label, near: &NearWalls<'_>, level: &Level) -> Verdict {
    let Tips { points: tips, centre, .. } = Tips::of(cell, level.scale);
    let half_reach = CORNER_REACH * level.scale.tolerance / 2.0;
    let sharp_edges = cell.edges().filter(|(from, to)| tips.contains(from) && tips.contains(to));
    for tip in tips.iter().copied().chain(sharp_edges.map(|(from, to)| from.midpoint(to))) {
        let probe = tip.move_towards(centre, half_reach);
        let needed = Label::at(probe, level);
        if needed == label || !near.is_flanked_by(needed, probe) {
            continue;
        }
        if label == Label::Either {
            label = needed;
            continue;
        }
        let remedy = match near.offset(probe) {
            // A tip that has left its walls behind is cut off just past where they end.
            Some(offset) if offset.length() > half_reach => Plane::through(probe - offset, offset)
                .and_then(|bevel| divide(cell, bevel.shifted(half_reach / 2.0), level)),
            _ if needed == Label::Solid => fill_crack(cell, probe, near, level),
            _ => None,
        };
        match remedy {
            Some(Verdict::Uniform(better)) => label = better,
            Some(division) => return division,
            None => {}
        }
    }
    Verdict::Uniform(label)
}

/// The walls of a crack may go on past its `end`, in glass. So it is filled from one of them.
fn fill_crack(cell: &Cell, end: DVec3, near: &NearWalls<'_>, level: &Level) -> Option<Verdict> {
    let (scale, depth) = (level.scale, FILLING * level.scale.skin());
    let mut walls: SmallVec<[_; 8]> = near.hugged(end).collect();
    let is_all_filling = |wall: &&Plane| {
        cell.points().all(|corner| wall.height(corner).abs() <= depth + scale.on_plane)
    };
    let is_near = |point| near.clearance(point) <= CORNER_REACH * scale.tolerance;
    if walls.iter().any(is_all_filling) && cell.points().chain([cell.centre()]).all(is_near) {
        return Some(Verdict::Uniform(Label::Solid));
    }
    // An oblique wall is tried first, so that a floor stays exactly where it is.
    walls.sort_by_key(|wall| wall.axis().is_some());
    walls.iter().find_map(|wall| divide(cell, wall.shifted(depth), level))
}

/// None unless the plane, as it can be stored, passes through the cell.
fn divide(cell: &Cell, plane: Plane, level: &Level) -> Option<Verdict> {
    let divider = level.planes.spanning(&plane);
    (cell.overhang(&divider.plane) > level.scale.on_plane / 2.0).then_some(Verdict::Divide(divider))
}

/// The plane that `point` is least far behind, and how far that is.
fn shallowest(cell: &Cell, point: DVec3) -> (DVec3, f64) {
    let depths = cell.planes().iter().map(|plane| (plane.normal, -plane.height(point)));
    depths.fold(
        (DVec3::ZERO, f64::INFINITY),
        |least, next| if next.1 < least.1 { next } else { least },
    )
}

/// Whether a corner is within the tolerance of the core. The centre is `radius` from the nearest plane.
fn is_near_core(corner: DVec3, cell: &Cell, centre: DVec3, radius: f64, scale: Scale) -> bool {
    let (skin, reach) = (scale.skin(), CORNER_REACH * scale.tolerance);
    if corner.distance_squared(centre) * skin * skin <= (reach * radius).powi(2) {
        return true;
    }
    let mut point = corner;
    for _ in 0..8 {
        match shallowest(cell, point) {
            (_, depth) if depth >= skin => return point.distance(corner) <= reach,
            (outward, depth) => point -= outward * (2.0 * skin - depth),
        }
    }
    false
}
