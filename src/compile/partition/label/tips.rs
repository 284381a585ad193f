//! The sharp corners of a cell.
//!
//! Where two planes meet at a slight angle, a tiny change in either moves their edge a long way.
//! The walls end where the source's edge is, so they do not stop the cell from running on:
//!
//! ```text
//!   A solid wedge runs on into the air:       An empty crack runs on into solid:
//!
//!   #####------......____ cell                      ######################
//!   ###########>  |       >                   ------......____  ####|#####  cell
//!   #####------''''''                         ------''''''    > ####|#####
//!           walls end  cut off here                 ###### filled from here on
//! ```
//!
//! So the source is asked near each tip as well. A wedge is cut off just past its walls, and the
//! narrow end of a crack is filled.

use glam::DVec3;
use smallvec::SmallVec;
use std::hint::select_unpredictable;

use super::nearby::NearbyWalls;
use crate::compile::geometry::{Cell, Plane};
use crate::compile::partition::leaf::{Label, Verdict};
use crate::compile::partition::model::{Partitioner, Splitter};
use crate::compile::tolerance::Tolerances;
use crate::format::ContentFlags;

/// The corners of a cell that are too far from its core for the core to answer for them.
pub struct Tips {
    pub points: SmallVec<[DVec3; 16]>,
    pub centre: DVec3,
    pub has_core: bool,
}

impl Tips {
    pub fn of(cell: &Cell, tolerances: &Tolerances) -> Self {
        let centre = cell.centre();
        let radius = nearest_plane(cell.planes(), centre).1;
        let has_core = radius > tolerances.fringe;
        let is_tip =
            |&corner: &DVec3| !has_core || !is_near_core(corner, cell, centre, radius, tolerances);
        Self { points: cell.points().filter(is_tip).collect(), centre, has_core }
    }

    /// Whether the source has `contents` near every tip.
    pub fn agree_with(&self, contents: ContentFlags, model: &Partitioner<'_>) -> bool {
        let near = |tip: &DVec3| tip.move_towards(self.centre, model.tolerances.corner_reach);
        self.points.iter().all(|tip| model.contents_at(near(tip)) == contents)
    }
}

/// Checks the label of a cell that no wall divides against its tips, and the middles of the edges
/// between them.
pub(in crate::compile::partition) fn check_tips(
    cell: &Cell,
    mut label: Label,
    nearby: &NearbyWalls<'_>,
    model: &Partitioner<'_>,
) -> Verdict {
    let Tips { points: tips, centre, .. } = Tips::of(cell, &model.tolerances);
    let half_reach = model.tolerances.corner_reach / 2.0;
    let sharp_edges = cell.edges().filter(|(from, to)| tips.contains(from) && tips.contains(to));
    let probes = tips.iter().copied().chain(sharp_edges.map(|(from, to)| from.midpoint(to)));
    let probes = probes.map(|tip| tip.move_towards(centre, half_reach));
    let probes: SmallVec<[_; 32]> = probes.map(|probe| (probe, model.contents_at(probe))).collect();
    for &(probe, needed) in &probes {
        if label == Label::only(needed) {
            continue;
        }
        // Beside a surface, what is on either side of it is within the accuracy. The surface of
        // water inside solid excuses no air.
        let mut found = SmallVec::<[_; 8]>::from_slice(&[needed]);
        // Each wall takes two searches of the source, and the first usually settles it.
        for sides in nearby.contents_beside(probe) {
            found.extend(sides);
            if label.among(&found) == Some(label) {
                break;
            }
        }
        if let Some(narrowed) = label.among(&found) {
            label = narrowed;
            continue;
        }
        let all_round = found.iter().fold(needed, |all, &side| all & side);
        if found.iter().any(|&side| side != needed) && label.preferred().contains(all_round) {
            continue;
        }
        if let Some(offset) = nearby.offset(probe).filter(|offset| offset.length() > half_reach) {
            if let Some(division) = bevel(cell, probe, offset, model) {
                return division;
            }
        } else if !label.preferred().contains(needed) {
            match fill_crack(cell, probe, needed, nearby, model) {
                Some(Verdict::Uniform(filled)) => label = filled,
                Some(division) => return division,
                None => {}
            }
        }
    }
    // A wall excuses only its own kinds: solid may not run on along the surface of water.
    let cut_off_excess = |&(probe, needed): &(DVec3, ContentFlags)| {
        let excess = Some(label.kinds() - needed).filter(|kinds| !kinds.is_empty())?;
        let offset = nearby.offset_past_other_kinds(probe, excess, half_reach)?;
        bevel(cell, probe, offset, model)
    };
    probes.iter().find_map(cut_off_excess).unwrap_or(Verdict::Uniform(label))
}

/// Cuts off the part round `probe`, just past the wall that is `offset` from it.
fn bevel(cell: &Cell, probe: DVec3, offset: DVec3, model: &Partitioner<'_>) -> Option<Verdict> {
    let plane = Plane::through(probe - offset, offset)?;
    divide(cell, plane.shifted(model.tolerances.corner_reach / 4.0), model)
}

/// Fills a crack as far as it is within `crack_filling` of one of its walls. Cutting it off where
/// the walls end would not do: inside glass, buried faces are kept, and go on past the crack's `end`.
fn fill_crack(
    cell: &Cell,
    end: DVec3,
    filling: ContentFlags,
    nearby: &NearbyWalls<'_>,
    model: &Partitioner<'_>,
) -> Option<Verdict> {
    let Tolerances { crack_filling, epsilon, corner_reach, .. } = model.tolerances;
    let mut walls: SmallVec<[_; 8]> = nearby.planes_touching(end).collect();
    let is_all_filling = |wall: &&Plane| {
        cell.points().all(|corner| wall.signed_distance(corner).abs() <= crack_filling + epsilon)
    };
    let is_near = |point| nearby.clearance(point) <= corner_reach;
    if walls.iter().any(is_all_filling) && cell.points().chain([cell.centre()]).all(is_near) {
        return Some(Verdict::Uniform(Label::only(filling)));
    }
    // An oblique wall is tried first, so that a floor stays exactly where it is.
    walls.sort_by_key(|wall| wall.axis().is_some());
    walls.iter().find_map(|wall| divide(cell, wall.shifted(crack_filling), model))
}

/// None unless the plane, as it is stored, passes through the cell.
fn divide(cell: &Cell, plane: Plane, model: &Partitioner<'_>) -> Option<Verdict> {
    model.divides(Splitter::Free(plane), cell).then_some(Verdict::Divide(Splitter::Free(plane)))
}

/// The normal of the plane that `point` is least far behind, and how far that is.
fn nearest_plane(planes: &[Plane], point: DVec3) -> (DVec3, f64) {
    let (mut normal, mut least) = (&DVec3::ZERO, f64::INFINITY);
    for plane in planes {
        let depth = -plane.signed_distance(point);
        normal = select_unpredictable(depth < least, &plane.normal, normal);
        least = if depth < least { depth } else { least };
    }
    (*normal, least)
}

/// Whether a corner is within `corner_reach` of the core. The centre is `radius` from the nearest plane.
fn is_near_core(
    corner: DVec3,
    cell: &Cell,
    centre: DVec3,
    radius: f64,
    tolerances: &Tolerances,
) -> bool {
    let (fringe, reach) = (tolerances.fringe, tolerances.corner_reach);
    // The way to the centre is in the core after `fringe / radius` of its length.
    if corner.distance_squared(centre) * fringe * fringe <= (reach * radius).powi(2) {
        return true;
    }
    // Otherwise look for a shorter way, by stepping off the nearest plane a few times.
    // A plane further from the corner than this has no point within reach in its fringe.
    let in_reach = |plane: &&Plane| -plane.signed_distance(corner) < reach + fringe;
    let planes: SmallVec<[_; 8]> = cell.planes().iter().filter(in_reach).copied().collect();
    let mut point = corner;
    for _ in 0..8 {
        match nearest_plane(&planes, point) {
            (_, depth) if depth >= fringe => return point.distance(corner) <= reach,
            (outward, depth) => point -= outward * (2.0 * fringe - depth),
        }
    }
    false
}
