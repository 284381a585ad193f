//! Rays, by the usual front-to-back walk: cut the segment at each plane, and take the near part first.

use smallvec::SmallVec;

use super::face_search::FaceSearch;
use super::hit::Hit;
use super::math::{advance, all_finite, each_way, largest, narrow, scale, unit};
use super::passed::Passed;
use super::point::{leaf_at, leaf_well_inside};
use super::rounding::{spacing, step_out, to_free_side};
use super::sheet::{Path, Sheet};
use super::tolerance::{FLUSH, NEAR_PLANE, RAY_ALIGNMENT, RAY_TOUCH, WAY_BACK};
use super::trail::Trail;
use super::view::{Link, Plane, View};
use super::{edge, far};
use crate::format::ContentFlags;
use crate::vector::{Vector, dot, sub, widen};

/// Where a ray went from an open leaf into one that blocks.
#[derive(Clone, Copy)]
struct Entry {
    fraction: f64,
    /// The node whose plane was crossed, and the open leaf that was left. None if the ray started here.
    crossing: Option<[Link; 2]>,
    leaf: Link,
    /// How many nodes are above the one that was crossed, and above the leaf.
    depths: [usize; 2],
}

/// The far side of a node, to visit if nothing blocks on the near side.
#[derive(Clone, Copy)]
struct FarSide {
    link: Link,
    node: Link,
    depth: usize,
    until: f64,
}

pub(super) fn cast_ray(view: &impl View, start: [f32; 3], end: [f32; 3]) -> Option<Hit> {
    if !all_finite(&[start, end]) {
        return Some(Hit::stuck_at(start, ContentFlags::SOLID));
    }
    far::in_two_parts([start, end], view.extent(), |start, end| cast_finite(view, start, end))
}

fn cast_finite(view: &impl View, start: [f32; 3], end: [f32; 3]) -> Option<Hit> {
    let (origin, motion) = (widen(start), sub(widen(end), widen(start)));
    let mut trail = Trail::new();
    let entry = walk(view, [origin, widen(end)], 1.0, |depth, ends| trail.record(depth, ends));
    let until = entry.map_or(f64::INFINITY, |entry| entry.fraction);
    let mut passed = Passed::new(view, origin, widen(end));
    let pierced = first_sheet(view, [origin, widen(end)], until, passed.margin, |sheet, until| {
        passed.note(sheet, until);
    });
    if let Some((fraction, normal, sheet)) = pierced {
        let normal = unit(normal);
        let (point, rounded) = on_plane(&sheet, advance(origin, motion, fraction), origin, normal);
        // A sheet that is not drawn may lie in a face that is.
        let polygon = sheet.polygon.or_else(|| {
            let search = &mut FaceSearch::new(point, normal, RAY_ALIGNMENT, view.tolerance());
            view.offer_all_polygons(search).break_value().or_else(|| search.runner_up())
        });
        let is_in_the_open = !view.blocks(leaf_at(view, rounded));
        let point = match is_in_the_open && !passed.may_hide(rounded) {
            true => rounded,
            false => to_free_side(rounded, normal, start, |point| is_free(view, point, start)),
        };
        return Some(Hit::new(view, fraction, [widen(point), normal], polygon, sheet.contents));
    }
    let Entry { fraction, crossing, leaf, depths: [above, in_all] } = entry?;
    let Some((plane, links)) = crossing.and_then(|links| Some((view.split(links[0])?.0, links)))
    else {
        return Some(Hit::stuck_at(start, view.contents(leaf)));
    };
    let normal = facing(&plane, origin);
    let (point, rounded) = on_plane(&plane, advance(origin, motion, fraction), origin, normal);
    let (tolerance, near) = (view.tolerance(), NEAR_PLANE * spacing(point, origin));
    // Unless the hit is near another plane, rounding cannot take it out of the leaf that was left.
    let is_in_the_open = trail.is_clear(0..above, fraction, near)
        && leaf_well_inside(view, links[0], widen(rounded), near)
            .is_some_and(|leaf| !view.blocks(leaf));

    let search = &mut FaceSearch::new(point, normal, FLUSH, tolerance);
    let polygon = (view.offer_polygons_beside(&links, search).break_value())
        .or_else(|| view.offer_all_polygons(search).break_value())
        .or_else(|| search.runner_up());
    let is_invisible_wall =
        || !search.met_aslant && trail.is_clear(above + 1..in_all, fraction, near);
    let (normal, polygon) = match is_in_the_open && (polygon.is_some() || is_invisible_wall()) {
        true => (normal, polygon),
        false => match edge::face_at(view, [point, normal], motion, tolerance.max(near)) {
            (_, None) if polygon.is_some() => (normal, polygon),
            face => face,
        },
    };
    let point = match is_in_the_open && !passed.may_hide(rounded) {
        true => rounded,
        false => to_free_side(rounded, normal, start, |point| is_free(view, point, start)),
    };
    Some(Hit::new(view, fraction, [widen(point), normal], polygon, view.contents(leaf)))
}

/// The unit normal of a plane, turned to the side that `start` is on.
#[inline]
fn facing(plane: &impl Plane, start: Vector) -> Vector {
    scale(unit(plane.normal()), if plane.signed_distance(start) >= 0.0 { 1.0 } else { -1.0 })
}

/// Where a ray from `start` crosses a plane, and an `f32` beside that on the start's side.
#[inline(always)]
fn on_plane(
    plane: &impl Plane,
    mut point: Vector,
    start: Vector,
    normal: Vector,
) -> (Vector, [f32; 3]) {
    // A floor at 0 is then hit at 0, and not at the rounding error of the way there.
    if largest(normal) == 1.0 {
        let across = dot(plane.normal(), normal);
        point = advance(point, normal, -plane.signed_distance(point) / across);
    }
    let (nearest, is_in_front) = (narrow(point), |point| plane.signed_distance(point) >= 0.0);
    let is_past = is_in_front(widen(nearest)) != is_in_front(start);
    (point, if is_past { step_out(nearest, normal) } else { nearest })
}

/// Whether a point is in the open, with nothing close by between it and `start`.
pub(super) fn is_free(view: &impl View, point: [f32; 3], start: [f32; 3]) -> bool {
    first_entry(view, widen(point), widen(start), way_back(point, start)).is_none()
        && !is_behind_sheet(view, point, start)
}

#[inline]
fn is_behind_sheet(view: &impl View, point: [f32; 3], start: [f32; 3]) -> bool {
    let ([from, to], mut is_behind) = ([point, start].map(widen), false);
    view.visit_sheets(
        || Path {
            origin: from,
            motion: sub(to, from),
            half: [0.0; 3],
            until: way_back(point, start),
        },
        |_, sheet| is_behind |= sheet.pierced_by(from, to).is_some(),
    );
    is_behind
}

/// The fraction of the way from a hit back to its start that counts as close by.
#[inline]
fn way_back(point: [f32; 3], start: [f32; 3]) -> f64 {
    let [point, start] = [point, start].map(widen);
    (WAY_BACK * spacing(point, start) / largest(sub(start, point))).min(1.0)
}

/// The normal of the plane by which a segment enters a blocking leaf. None if it starts in one.
pub(super) fn entry_normal(view: &impl View, start: Vector, end: Vector) -> Option<Vector> {
    let [node, _] = first_entry(view, start, end, 1.0)?.crossing?;
    Some(facing(&view.split(node)?.0, start))
}

pub(super) fn line_of_sight(view: &impl View, from: [f32; 3], to: [f32; 3]) -> bool {
    if far::waypoint([from, to], view.extent()).is_some() {
        return cast_ray(view, from, to).is_none();
    }
    all_finite(&[from, to])
        && first_entry(view, widen(from), widen(to), 1.0).is_none()
        && first_sheet(view, [from, to].map(widen), f64::INFINITY, 0.0, |_, _| {}).is_none()
}

/// The nearest that is pierced before the fraction `before`, with its fraction and its normal.
/// `note` is shown each that may be within `margin` of the ray, with the fraction that is left.
#[inline]
fn first_sheet(
    view: &impl View,
    [start, end]: [Vector; 2],
    mut before: f64,
    margin: f64,
    mut note: impl FnMut(&Sheet, f64),
) -> Option<(f64, Vector, Sheet)> {
    let (mut nearest, until) = (None, before.min(1.0));
    view.visit_sheets(
        || Path { origin: start, motion: sub(end, start), half: [margin; 3], until },
        |path, sheet| {
            note(&sheet, path.until);
            if let Some((fraction, normal)) =
                sheet.pierced_by(start, end).filter(|hit| hit.0 < before)
            {
                (before, path.until, nearest) =
                    (fraction, fraction, Some((fraction, normal, sheet)));
            }
        },
    );
    nearest
}

/// Looks no farther than the fraction `until`.
#[inline]
fn first_entry(view: &impl View, start: Vector, end: Vector, until: f64) -> Option<Entry> {
    walk(view, [start, end], until, |_, _| {})
}

/// `record` is given the depth of each node, and how far at least the two ends are from its plane.
#[inline]
fn walk(
    view: &impl View,
    [start, end]: [Vector; 2],
    mut until: f64,
    mut record: impl FnMut(usize, [f64; 2]),
) -> Option<Entry> {
    let ways: [_; 6] = core::array::from_fn(|way| [each_way(start)[way], each_way(end)[way]]);
    let mut pending = SmallVec::<[FarSide; 64]>::new();
    let (mut fraction, mut crossing, mut above, mut depth) = (0.0, None, 0, 0);
    let (mut link, mut since) = (view.root(), 0.0);
    loop {
        loop {
            let ([front, back], [from, to]) = if let Some(split) = view.axial_split(link) {
                let distance = f64::from(split.distance);
                let ends = ways[split.facing as usize].map(|along| along - distance);
                record(depth, ends);
                (split.children, ends)
            } else if let Some((plane, children)) = view.split(link) {
                let ends = [plane.signed_distance(start), plane.signed_distance(end)];
                let per_size = 1.0 / dot(plane.normal().map(f64::abs), [1.0; 3]);
                record(depth, ends.map(|distance| distance * per_size));
                (children, ends)
            } else {
                break;
            };
            // This form is exact at both ends, so they fall in the leaves that a point query finds.
            let [first, last] = [since, until].map(|t| (1.0 - t) * from + t * to);
            // Branches let the processor run ahead, where choosing by index would make it wait.
            if first >= 0.0 && last >= 0.0 {
                link = front;
            } else if first < 0.0 && last < 0.0 {
                link = back;
            } else {
                let (near, far) = if first < 0.0 { (back, front) } else { (front, back) };
                pending.push(FarSide { link: far, node: link, depth, until });
                let cut = from / (from - to);
                until = if cut < since {
                    since
                } else if cut < until {
                    cut
                } else {
                    until
                };
                link = near;
            }
            depth += 1;
        }
        let (blocks, entry) =
            (view.blocks(link), Entry { fraction, crossing, leaf: link, depths: [above, depth] });
        if blocks && (until - since > RAY_TOUCH * until || crossing.is_none()) {
            return Some(entry);
        }
        let Some(far) = pending.pop() else { return blocks.then_some(entry) };
        // After a mere touch the entry stands, in case the next leaf blocks too.
        if !blocks {
            (fraction, crossing, above) = (until, Some([far.node, link]), far.depth);
        }
        (link, since, until, depth) = (far.link, until, far.until, far.depth + 1);
    }
}
