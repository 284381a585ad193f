//! Labels a cell once no wall is left in it.
//!
//! **The rule: a leaf gets the contents that the source has at a point of the leaf that is clear of
//! every wall. If two such points differ, the cell is not a leaf yet, and is divided by a wall
//! between them.** A lost sliver of a face therefore cannot flip a leaf.
//!
//! Two points can differ because a wall that crosses a splitter by less than `epsilon` is not cut,
//! and goes to one side whole. So a cell's *fringe*, just under its boundary, may still hold walls.
//! Its *core* holds none.
//!
//! ```text
//!   1. thick            2. thin                        3. sliver
//!   +-------+               |######|
//!   |:::::::|        =======|======|======= cell       ================= cell
//!   |: core:|               |######|                   #################
//!   +-------+           all fringe, so it can             lies along one wall,
//!   ask at the centre   pass through a pillar             and has no clear point
//! ```
//!
//! 1. All of a thick cell is within the accuracy of its core, so one point answers for it. Nearly
//!    every cell is thick, and [`examine`] tries that first only because it is quick.
//! 2. A thin cell is cut by the walls near it, as a trial, and the pieces are asked
//!    ([`compare_pieces`]).
//! 3. A piece with no clear point may take the contents of either side ([`label_of_sliver`]).
//! 4. A sharp corner can reach far past the end of its walls. See [`tips`].
//! 5. Thousands of walls can meet in one corner. See [`crowded`].

mod crowded;
mod nearby;
mod tips;

use glam::DVec3;
use smallvec::SmallVec;

use super::leaf::{Label, Verdict};
use super::model::Partitioner;
use crate::compile::geometry::{Aabb, Cell};
use crate::format::ContentFlags;
use nearby::{NearbyWalls, walls_within};
use tips::{Tips, check_tips};

pub(super) fn examine(cell: &Cell, model: &Partitioner<'_>) -> Verdict {
    let tips = Tips::of(cell, &model.tolerances);
    // The walls have hairline gaps where slivers were dropped, and a sharp tip can pass through one.
    let tips_agree = |&contents: &ContentFlags| !model.has_gaps || tips.agree_with(contents, model);
    if tips.has_core
        && (tips.points.is_empty()
            || is_clear_of_walls(cell, tips.centre, model.tolerances.corner_reach, model))
        && let Some(contents) = Some(model.contents_at(tips.centre)).filter(tips_agree)
    {
        return Verdict::Uniform(Label::only(contents));
    }
    if let Some(contents) = model.throughout(cell) {
        return Verdict::Uniform(Label::only(contents));
    }
    let nearby = NearbyWalls::find(cell, crowded::CROWD, model);
    if nearby.is_none()
        && let Some(contents) = crowded::confirm_centre(cell, model)
    {
        return Verdict::Uniform(Label::only(contents));
    }
    let nearby = nearby.or_else(|| NearbyWalls::find(cell, usize::MAX, model));
    let nearby = nearby.expect("there are not that many walls");
    let found = (!nearby.any_enters(cell)).then(|| ask_at_clear_point(cell, &nearby, model));
    let Some(contents) = found.flatten().filter(tips_agree) else {
        return compare_pieces(cell, nearby, model);
    };
    // Past a gap, a thin cell can run along faces to its tips, and through the air between them.
    let is_in_doubt = model.has_gaps && !tips.has_core && nearby.best_splitter(cell).is_some();
    match is_in_doubt.then(|| compare_pieces(cell, nearby, model)) {
        Some(division @ Verdict::Divide(_)) => division,
        _ => Verdict::Uniform(Label::only(contents)),
    }
}

/// Divides by the walls nearby until none passes through a piece, and sees if the pieces differ.
fn compare_pieces(cell: &Cell, nearby: NearbyWalls<'_>, model: &Partitioner<'_>) -> Verdict {
    let (mut first_cut, mut so_far) = (None, None::<Label>);
    let mut pending = vec![(cell.clone(), nearby)];
    while let Some((piece, nearby)) = pending.pop() {
        let verdict = if let Some(contents) = model.throughout(&piece) {
            Verdict::Uniform(Label::only(contents))
        } else if let Some(splitter) = nearby.best_splitter(&piece) {
            first_cut.get_or_insert(splitter);
            pending.extend(piece.split(&model.stored.plane(splitter), &model.tolerances).map(
                |half| {
                    let nearby = nearby.narrowed(&half);
                    (half, nearby)
                },
            ));
            continue;
        } else {
            let label = ask_at_clear_point(&piece, &nearby, model)
                .map_or_else(|| label_of_sliver(piece.centre(), &nearby, model), Label::only);
            check_tips(&piece, label, &nearby, model)
        };
        match (verdict, first_cut) {
            (verdict, None) => return verdict,
            (Verdict::Divide(_), Some(cut)) => return Verdict::Divide(cut),
            (Verdict::Uniform(label), Some(cut)) => match so_far.unwrap_or(label).common(label) {
                None => return Verdict::Divide(cut),
                common => so_far = common,
            },
        }
    }
    Verdict::Uniform(so_far.expect("a cell that was cut has pieces"))
}

/// Whether no wall enters the cell, once that is scaled towards `target` so that its farthest
/// corner moves by `reach`.
fn is_clear_of_walls(cell: &Cell, target: DVec3, reach: f64, model: &Partitioner<'_>) -> bool {
    let farthest =
        cell.points().map(|corner| corner.distance_squared(target)).fold(0.0, f64::max).sqrt();
    let shrinkage = reach / farthest;
    let planes =
        cell.planes().iter().map(|plane| plane.shifted(shrinkage * plane.signed_distance(target)));
    let planes: SmallVec<[_; 24]> = planes.collect();
    let region = Aabb::of_points(cell.points().map(|corner| corner.lerp(target, shrinkage)));
    walls_within(&planes, &region.grown(model.tolerances.noise), model, |wall| {
        wall.winding.with_part_behind(planes.iter().rev().copied(), 0.0, |_| ()).is_none()
    })
}

/// Asks the source at the centre, or else at the clearest of some points towards the corners.
/// None if all are too near a wall.
fn ask_at_clear_point(
    cell: &Cell,
    nearby: &NearbyWalls<'_>,
    model: &Partitioner<'_>,
) -> Option<ContentFlags> {
    let centre = cell.centre();
    let mut best = (nearby.clearance(centre), centre);
    if best.0 <= model.tolerances.fringe {
        // The cell of a thin solid runs on past its sharp edge, and is clearest there, in the air.
        if !thin_contents(model.contents_at(centre), centre, nearby).is_empty() {
            return None;
        }
        let others =
            cell.points().flat_map(|corner| [corner.midpoint(centre), corner.lerp(centre, 0.01)]);
        for point in others {
            best = nearby.clearance_above(best.0, point).map_or(best, |more| (more, point));
        }
    }
    (best.0 > model.tolerances.clearance).then(|| model.contents_at(best.1))
}

/// A sliver may take the contents found across any wall that it lies along. If it is all that
/// there is of a thin solid, so that both sides lack what it has, it must keep that.
fn label_of_sliver(centre: DVec3, nearby: &NearbyWalls<'_>, model: &Partitioner<'_>) -> Label {
    let own = model.contents_at(centre);
    let thin = thin_contents(own, centre, nearby);
    let other =
        nearby.contents_beside(centre).flatten().find(|&side| side != own && side.contains(thin));
    Label::either(own, other.unwrap_or(own))
}

/// The kinds among a point's `own` that are missing on both sides of some wall that touches it.
fn thin_contents(own: ContentFlags, point: DVec3, nearby: &NearbyWalls<'_>) -> ContentFlags {
    if own.is_empty() {
        return own;
    }
    nearby.contents_beside(point).fold(ContentFlags::NONE, |thin, [a, b]| thin | (own - a - b))
}
