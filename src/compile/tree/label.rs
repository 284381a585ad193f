//! Decides what a cell is, once no wall is left in it.
//!
//! A wall that crossed a splitter by less than `on_plane` was not cut, so the cell's *skin* may
//! still hold pieces of walls. In a stout cell all of the skin is within the tolerance of the
//! core, and they cannot matter. A thin or sharp one can run far through solid and empty alike.

use glam::DVec3;

use crate::compile::geometry::{Aabb, Cell, Plane, Scale};
use crate::compile::surface::{Fragment, Level, StandIn};

/// The depth of the skin, in units of `on_plane`.
const SKIN: f64 = 2.0;
/// How much of the tolerance may lie between a corner and the core.
const CORNER_REACH: f64 = 0.8;

#[derive(Clone, Copy, PartialEq)]
pub enum Label {
    Empty,
    Solid,
    /// So near a surface that both are right.
    Either,
}

pub enum Verdict<'a> {
    Uniform(Label),
    /// The cell holds both kinds, and this is a step towards parting them.
    Divide(&'a StandIn),
}

pub fn examine<'a>(cell: &Cell, level: &'a Level) -> Verdict<'a> {
    let scale = level.scale;
    if is_stout(cell, scale) {
        return Verdict::Uniform(label_at(cell.centre(), level));
    }
    let near = walls_near(cell, level);
    let inside = || cell.planes().iter().map(|plane| plane.shifted(-scale.noise));
    if !near.iter().any(|wall| wall.winding.clone().behind(inside(), 0.0).is_some()) {
        let label = sample(cell, &near, level);
        if label != Label::Either {
            return Verdict::Uniform(label);
        }
    }

    // Divide by the walls nearby until none passes through a piece, and see if the pieces differ.
    let mut first_divider = None;
    let mut seen = Label::Either;
    let mut pending = vec![(cell.clone(), near)];
    while let Some((piece, near)) = pending.pop() {
        if let Some(divider) = best_divider(&piece, &near, level) {
            first_divider.get_or_insert(divider);
            pending.extend(piece.split(&divider.plane, scale.noise).map(|half| {
                let near = near
                    .iter()
                    .copied()
                    .filter(|wall| part_near(wall, &half, scale).is_some())
                    .collect();
                (half, near)
            }));
            continue;
        }
        match (sample(&piece, &near, level), first_divider) {
            (Label::Either, _) => {}
            (label, Some(divider)) if seen != Label::Either && label != seen => {
                return Verdict::Divide(divider);
            }
            (label, _) => seen = label,
        }
    }
    Verdict::Uniform(seen)
}

fn label_at(point: DVec3, level: &Level) -> Label {
    if level.solid.contains(point) { Label::Solid } else { Label::Empty }
}

/// The plane that `point` is least far behind, and how far that is.
fn shallowest(cell: &Cell, point: DVec3) -> (DVec3, f64) {
    let depths = cell.planes().iter().map(|plane| (plane.normal, -plane.height(point)));
    depths.fold(
        (DVec3::ZERO, f64::INFINITY),
        |least, next| if next.1 < least.1 { next } else { least },
    )
}

/// Whether the centre is in the core, and each corner is near it.
fn is_stout(cell: &Cell, scale: Scale) -> bool {
    let (skin, reach) = (SKIN * scale.on_plane, CORNER_REACH * scale.tolerance);
    let centre = cell.centre();
    let radius = shallowest(cell, centre).1;
    let is_near_core = |corner: DVec3| {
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
    };
    radius > skin && cell.points().all(is_near_core)
}

fn walls_near<'a>(cell: &Cell, level: &'a Level) -> Vec<&'a Fragment> {
    let skin = SKIN * level.scale.on_plane;
    let region = cell.bounds().grown(skin);
    let may_touch = |bounds: &Aabb| {
        bounds.overlaps(&region)
            && cell.planes().iter().all(|plane| plane.span_of_box(bounds).0 <= skin)
    };
    let mut near = Vec::new();
    level.wall_index.search(may_touch, |number| {
        let wall = &level.walls[number];
        near.extend(part_near(wall, cell, level.scale).map(|_| wall));
    });
    near
}

/// The box round the part of a wall that is in the cell, or within a skin's depth of it.
fn part_near(wall: &Fragment, cell: &Cell, scale: Scale) -> Option<Aabb> {
    let grown = || cell.planes().iter().map(|plane| plane.shifted(SKIN * scale.on_plane));
    if grown().any(|plane: Plane| plane.span(wall.winding.points()).0 > 0.0) {
        return None;
    }
    Some(wall.winding.clone().behind(grown(), 0.0)?.bounds())
}

/// Of the walls whose planes pass through the cell, the one nearest its middle.
fn best_divider<'a>(cell: &Cell, near: &[&Fragment], level: &'a Level) -> Option<&'a StandIn> {
    let scale = level.scale;
    let mut best = (SKIN * scale.on_plane, None);
    for wall in near {
        let divider = level.planes.stand_in(wall.plane);
        let overhang = cell.overhang(&divider.plane);
        // A wall that only grazes a wide cell, as each face of a cone does at its tip, parts nothing.
        let grazes = || {
            part_near(wall, cell, scale)
                .is_none_or(|part| part.size().max_element() < scale.tolerance / 2.0)
                && cell.section_bounds(&divider.plane).size().max_element() > 4.0 * scale.tolerance
        };
        if overhang > best.0 && !grazes() {
            best = (overhang, Some(divider));
        }
    }
    best.1
}

/// Asks the source at the point of the cell that is clearest of the walls.
fn sample(cell: &Cell, near: &[&Fragment], level: &Level) -> Label {
    let clearance = |point: DVec3| {
        let distances = near
            .iter()
            .map(|wall| wall.winding.distance(level.planes.exact(wall.plane).normal, point));
        (distances.fold(f64::INFINITY, f64::min), point)
    };
    let centre = cell.centre();
    let mut best = clearance(centre);
    if best.0 <= SKIN * level.scale.on_plane {
        let others =
            cell.points().flat_map(|corner| [corner.midpoint(centre), corner.lerp(centre, 0.01)]);
        best = others
            .map(clearance)
            .fold(best, |best, next| if next.0 > best.0 { next } else { best });
    }
    if best.0 > 1.5 * level.scale.on_plane { label_at(best.1, level) } else { Label::Either }
}
