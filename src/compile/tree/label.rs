//! Decides what a cell is, once no wall is left in it.
//!
//! A wall that crossed a splitter by less than `on_plane` was not cut, so the cell's *skin* may
//! still hold pieces of walls. In a stout cell all of the skin is within the tolerance of the
//! core, and they cannot matter. A thin or sharp one can run far through solid and empty alike.

use glam::DVec3;
use smallvec::SmallVec;

use crate::compile::geometry::{Aabb, Cell, Plane, Scale};
use crate::compile::surface::{Fragment, Level, StandIn};

/// The depth of the skin, in units of `on_plane`.
const SKIN: f64 = 2.0;
/// How much of the tolerance may lie between a corner and the core.
const CORNER_REACH: f64 = 0.8;

/// How many of the walls that a cell hugs are looked behind. At the tip of a cone there are all.
const MOST_PROBED: usize = 8;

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

/// A wall that is in a cell, or within a skin's depth of it.
#[derive(Clone, Copy)]
struct NearWall<'a> {
    wall: &'a Fragment,
    /// The longest side of the box round that part of it.
    extent: f64,
}

pub fn examine<'a>(cell: &Cell, level: &'a Level) -> Verdict<'a> {
    let scale = level.scale;
    let centre = cell.centre();
    let radius = shallowest(cell, centre).1;
    let has_core = radius > SKIN * scale.on_plane;
    let sharp: SmallVec<[DVec3; 16]> = cell
        .points()
        .filter(|&corner| !has_core || !is_near_core(corner, cell, centre, radius, scale))
        .collect();
    // The walls have hairline gaps where slivers were dropped, and a sharp tip can pass through one.
    let tips_agree = |label: &Label| {
        let near_tip = |tip: DVec3| tip.move_towards(centre, CORNER_REACH * scale.tolerance);
        !level.has_gaps || sharp.iter().all(|&tip| label_at(near_tip(tip), level) == *label)
    };
    if has_core
        && (sharp.is_empty() || is_clear(cell, centre, level))
        && let Some(label) = Some(label_at(centre, level)).filter(tips_agree)
    {
        return Verdict::Uniform(label);
    }
    let near = walls_near(cell, level);
    let inside = || cell.planes().iter().map(|plane| plane.shifted(-scale.noise));
    if !near.iter().any(|near| near.wall.winding.look_behind(inside(), 0.0, |_| ()).is_some())
        && let Some(label) = sample(cell, &near, level).filter(tips_agree)
    {
        return Verdict::Uniform(label);
    }

    // Divide by the walls nearby until none passes through a piece, and see if the pieces differ.
    let mut first_divider = None;
    let mut seen = Label::Either;
    let mut pending = vec![(cell.clone(), near)];
    while let Some((piece, near)) = pending.pop() {
        if let Some(divider) = best_divider(&piece, &near, level) {
            first_divider.get_or_insert(divider);
            pending.extend(piece.split(&divider.plane, scale.noise).map(|half| {
                let near =
                    near.iter().filter_map(|near| NearWall::of(near.wall, &half, scale)).collect();
                (half, near)
            }));
            continue;
        }
        match (
            sample(&piece, &near, level).unwrap_or_else(|| straddle(&piece, &near, level)),
            first_divider,
        ) {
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

/// Whether a corner is within the tolerance of the core. The centre is `radius` from the nearest plane.
fn is_near_core(corner: DVec3, cell: &Cell, centre: DVec3, radius: f64, scale: Scale) -> bool {
    let (skin, reach) = (SKIN * scale.on_plane, CORNER_REACH * scale.tolerance);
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

/// Whether no wall enters the cell, once that is drawn in towards its centre by the tolerance.
fn is_clear(cell: &Cell, centre: DVec3, level: &Level) -> bool {
    let farthest =
        cell.points().map(|corner| corner.distance_squared(centre)).fold(0.0, f64::max).sqrt();
    let share = CORNER_REACH * level.scale.tolerance / farthest;
    let planes: SmallVec<[_; 24]> =
        cell.planes().iter().map(|plane| plane.shifted(share * plane.height(centre))).collect();
    let mut is_clear = true;
    walls_within(&planes, &cell.bounds(), level, |wall| {
        is_clear = is_clear
            && wall.winding.look_behind(planes.iter().rev().copied(), 0.0, |_| ()).is_none();
    });
    is_clear
}

fn walls_near<'a>(cell: &Cell, level: &'a Level) -> Vec<NearWall<'a>> {
    let skin = SKIN * level.scale.on_plane;
    let planes: SmallVec<[_; 24]> = cell.planes().iter().map(|plane| plane.shifted(skin)).collect();
    let mut near = Vec::new();
    walls_within(&planes, &cell.bounds().grown(skin), level, |wall| {
        near.extend(NearWall::of(wall, cell, level.scale))
    });
    near
}

/// Visits the walls that may reach into `region` behind all of `planes`.
fn walls_within<'a>(
    planes: &[Plane],
    region: &Aabb,
    level: &'a Level,
    mut visit: impl FnMut(&'a Fragment),
) {
    // The region has done the work of the planes along an axis. The latest cut off the most.
    let oblique: SmallVec<[_; 24]> =
        planes.iter().rev().filter(|plane| plane.axis().is_none()).collect();
    let may_touch = |bounds: &Aabb| {
        bounds.overlaps(region) && oblique.iter().all(|plane| plane.span_of_box(bounds).0 <= 0.0)
    };
    level.wall_index.search(may_touch, |number| visit(&level.walls[number]));
}

impl<'a> NearWall<'a> {
    fn of(wall: &'a Fragment, cell: &Cell, scale: Scale) -> Option<Self> {
        let grown = cell.planes().iter().rev().map(|plane| plane.shifted(SKIN * scale.on_plane));
        let extent = wall.winding.look_behind(grown, 0.0, |part| {
            Aabb::of_points(part.iter().copied()).size().max_element()
        })?;
        Some(Self { wall, extent })
    }
}

/// Of the walls whose planes pass through the cell, the one nearest its middle.
fn best_divider<'a>(cell: &Cell, near: &[NearWall<'_>], level: &'a Level) -> Option<&'a StandIn> {
    let scale = level.scale;
    let mut best = (SKIN * scale.on_plane, None);
    for NearWall { wall, extent } in near {
        let divider = level.planes.stand_in(wall.plane);
        let overhang = cell.overhang(&divider.plane);
        // A wall that only grazes a wide cell, as each face of a cone does at its tip, parts nothing.
        let grazes = || {
            *extent < scale.tolerance / 2.0
                && cell.section_bounds(&divider.plane).size().max_element() > 4.0 * scale.tolerance
        };
        if overhang > best.0 && !grazes() {
            best = (overhang, Some(divider));
        }
    }
    best.1
}

/// Asks the source at the point of the cell that is clearest of the walls, if any is clear.
fn sample(cell: &Cell, near: &[NearWall<'_>], level: &Level) -> Option<Label> {
    let clearance = |point: DVec3| {
        let distances = near.iter().map(|NearWall { wall, .. }| {
            wall.winding.distance(level.planes.exact(wall.plane).normal, point)
        });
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
    (best.0 > 1.5 * level.scale.on_plane).then(|| label_at(best.1, level))
}

/// Labels a cell that hugs its walls. That need not make it near a surface, since a wall may be
/// buried in glass, in clip, or in another part of a mesh: so this asks on both sides of each.
fn straddle(cell: &Cell, near: &[NearWall<'_>], level: &Level) -> Label {
    let (centre, step) = (cell.centre(), 2.0 * SKIN * level.scale.on_plane);
    let label = label_at(centre, level);
    let walls = near.iter().map(|near| (near.wall, level.planes.exact(near.wall.plane).normal));
    let hugged = walls.filter(|(wall, normal)| wall.winding.distance(*normal, centre) <= step);
    let normals = hugged.take(MOST_PROBED).map(|(_, normal)| normal);
    let mut probes = normals.flat_map(|normal| [centre + normal * step, centre - normal * step]);
    if probes.all(|probe| label_at(probe, level) == label) { label } else { Label::Either }
}
