//! Decides what a cell is, once no wall is left in it.
//!
//! A wall that crossed a splitter by less than `on_plane` was not cut, so the cell's *skin* may
//! still hold pieces of walls. In a stout cell all of the skin is within the tolerance of the
//! core, and they cannot matter. A thin or sharp one can run far through solid and empty alike.

use glam::DVec3;
use smallvec::SmallVec;

use super::near::{NearWalls, walls_within};
use super::tips::{CORNER_REACH, Tips, settle};
use crate::compile::geometry::Cell;
use crate::compile::surface::{Level, StandIn};

#[derive(Clone, Copy, PartialEq)]
pub enum Label {
    Empty,
    Solid,
    /// So near a surface that both are right.
    Either,
}

impl Label {
    pub fn at(point: DVec3, level: &Level) -> Self {
        if level.solid.contains(point) { Self::Solid } else { Self::Empty }
    }
}

pub enum Verdict {
    Uniform(Label),
    /// The cell holds both kinds, and this is a step towards parting them.
    Divide(StandIn),
}

pub fn examine(cell: &Cell, level: &Level) -> Verdict {
    let tips = Tips::of(cell, level.scale);
    // The walls have hairline gaps where slivers were dropped, and a sharp tip can pass through one.
    let tips_agree = |&label: &Label| !level.has_gaps || tips.agree_with(label, level);
    if tips.has_core
        && (tips.points.is_empty() || is_clear(cell, tips.centre, level))
        && let Some(label) = Some(Label::at(tips.centre, level)).filter(tips_agree)
    {
        return Verdict::Uniform(label);
    }
    if is_sunk(cell, level) {
        return Verdict::Uniform(Label::Solid);
    }
    let near = NearWalls::find(cell, level);
    if !near.any_enters(cell)
        && let Some(label) = sample(cell, &near, level).filter(tips_agree)
    {
        return Verdict::Uniform(label);
    }
    compare_pieces(cell, near, level)
}

/// Divides by the walls nearby until none passes through a piece, and sees if the pieces differ.
fn compare_pieces(cell: &Cell, near: NearWalls<'_>, level: &Level) -> Verdict {
    let mut first_divider = None;
    let mut seen = Label::Either;
    let mut pending = vec![(cell.clone(), near)];
    while let Some((piece, near)) = pending.pop() {
        let verdict = if is_sunk(&piece, level) {
            Verdict::Uniform(Label::Solid)
        } else if let Some(divider) = near.best_divider(&piece) {
            first_divider.get_or_insert(*divider);
            pending.extend(piece.split(&divider.plane, level.scale.noise).map(|half| {
                let near = near.narrowed(&half);
                (half, near)
            }));
            continue;
        } else {
            let label = sample(&piece, &near, level)
                .unwrap_or_else(|| label_of_sliver(piece.centre(), &near, level));
            settle(&piece, label, &near, level)
        };
        match (verdict, first_divider) {
            (Verdict::Divide(divider), first) => return Verdict::Divide(first.unwrap_or(divider)),
            (Verdict::Uniform(Label::Either), _) => {}
            (Verdict::Uniform(label), Some(first)) if seen != Label::Either && label != seen => {
                return Verdict::Divide(first);
            }
            (Verdict::Uniform(label), _) => seen = label,
        }
    }
    Verdict::Uniform(seen)
}

/// Whether a cell is wholly in one convex solid, where no wall can matter.
pub fn is_sunk(cell: &Cell, level: &Level) -> bool {
    level.solid.holds_all(cell.points())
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

/// Asks the source at the point of the cell that is clearest of the walls, if any is clear.
fn sample(cell: &Cell, near: &NearWalls<'_>, level: &Level) -> Option<Label> {
    let clearance = |point: DVec3| (near.clearance(point), point);
    let centre = cell.centre();
    let mut best = clearance(centre);
    if best.0 <= level.scale.skin() {
        let others =
            cell.points().flat_map(|corner| [corner.midpoint(centre), corner.lerp(centre, 0.01)]);
        best = others
            .map(clearance)
            .fold(best, |best, next| if next.0 > best.0 { next } else { best });
    }
    (best.0 > 1.5 * level.scale.on_plane).then(|| Label::at(best.1, level))
}

/// For a cell that hugs its walls throughout. It may be all that there is of a thin solid.
fn label_of_sliver(centre: DVec3, near: &NearWalls<'_>, level: &Level) -> Label {
    let label = Label::at(centre, level);
    let is_sure =
        near.is_flanked_by(label, centre) || (label == Label::Solid && near.is_thin_at(centre));
    if is_sure { label } else { Label::Either }
}
