//! The sharp corners of a cell.
//!
//! Where two planes meet at a slight angle, rounding moves their edge by far more than it moves
//! them. A solid wedge then runs on into the air, and an empty one into solid.

use glam::DVec3;
use smallvec::SmallVec;

use super::label::{Label, Verdict};
use super::near::NearWalls;
use crate::compile::geometry::{Cell, Plane, Scale};
use crate::compile::surface::{Level, StandIn};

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
    let dividing = |plane: Plane| {
        Some(level.planes.spanning(&plane))
            .filter(|divider: &StandIn| cell.overhang(&divider.plane) > level.scale.on_plane / 2.0)
    };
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
        // A tip that has left its walls behind is cut off just past where they end.
        if let Some(offset) = near.offset(probe).filter(|offset| offset.length() > half_reach) {
            let bevel = Plane::through(probe - offset, offset);
            if let Some(divider) = bevel.and_then(|bevel| dividing(bevel.shifted(half_reach / 2.0)))
            {
                return Verdict::Divide(divider);
            }
        } else if needed == Label::Solid {
            // The walls of a crack may go on in glass. Its narrow end is filled instead, from an
            // oblique wall if there is one, since players stand on the others.
            let mut walls: SmallVec<[_; 8]> = near.hugged(probe).collect();
            walls.sort_by_key(|wall| wall.axis().is_some());
            let depth = FILLING * level.scale.skin();
            let is_in_filling = |wall: &&Plane| {
                cell.points()
                    .all(|corner| wall.height(corner).abs() <= depth + level.scale.on_plane)
            };
            let is_near = |point| near.clearance(point) <= 2.0 * half_reach;
            if walls.iter().any(is_in_filling) && cell.points().chain([centre]).all(is_near) {
                label = Label::Solid;
            } else if let Some(divider) =
                walls.iter().find_map(|wall| dividing(wall.shifted(depth)))
            {
                return Verdict::Divide(divider);
            }
        }
    }
    Verdict::Uniform(label)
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
