//! The first thing that blocks a ray.

use core::ops::ControlFlow;

use super::face_search::FaceSearch;
use super::hit::Hit;
use super::math::{advance, all_finite, largest, unit};
use super::passed::Passed;
use super::path::Path;
use super::plane::Plane;
use super::point::{leaf_at, leaf_well_inside};
use super::rounding::{spacing, to_free_side};
use super::sheet::Sheet;
use super::tolerance::{FLUSH, NEAR_PLANE, RAY_ALIGNMENT, WAY_BACK};
use super::trail::Trail;
use super::view::{Link, View};
use super::walk::leaves_along;
use super::{edge, far};
use crate::format::{ContentFlags, PolygonId};
use crate::vector::{Vector, sub, widen};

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
        let (point, rounded) = sheet.crossed_at(advance(origin, motion, fraction), origin, normal);
        let polygon = polygon_on_sheet(view, &sheet, point, normal);
        let is_in_the_open = !view.blocks(leaf_at(view, rounded));
        let point = match is_in_the_open && !passed.may_hide(rounded) {
            true => rounded,
            false => to_free_side(rounded, normal, start, |point| is_free(view, point, start)),
        };
        return Some(Hit::new(view, fraction, point, normal, polygon, sheet.contents));
    }
    let Entry { fraction, crossing, leaf, depths: [above, in_all] } = entry?;
    let Some((plane, links)) = crossing.and_then(|links| Some((view.split(links[0])?.0, links)))
    else {
        return Some(Hit::stuck_at(start, view.contents(leaf)));
    };
    let normal = plane.facing(origin);
    let (point, rounded) = plane.crossed_at(advance(origin, motion, fraction), origin, normal);
    let (tolerance, near) = (view.tolerance(), NEAR_PLANE * spacing(point, origin));
    // Unless the hit is near another plane, rounding cannot take it out of the leaf that was left.
    let is_in_the_open = trail.is_clear(0..above, fraction, near)
        && leaf_well_inside(view, links[0], widen(rounded), near)
            .is_some_and(|leaf| !view.blocks(leaf));

    let search = &mut FaceSearch::new(point, normal, FLUSH, tolerance);
    let polygon = (view.offer_polygons_beside(&links, search).break_value())
        .or_else(|| view.find_polygon(search));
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
    Some(Hit::new(view, fraction, point, normal, polygon, view.contents(leaf)))
}

/// The drawn polygon where a ray hits a sheet. One that is not drawn may lie in a face that is.
#[inline]
pub(super) fn polygon_on_sheet(
    view: &impl View,
    sheet: &Sheet,
    point: Vector,
    normal: Vector,
) -> Option<PolygonId> {
    sheet.polygon.or_else(|| {
        view.find_polygon(&mut FaceSearch::new(point, normal, RAY_ALIGNMENT, view.tolerance()))
    })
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
        || Path::of_ray([from, to], 0.0, way_back(point, start)),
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
    Some(view.split(node)?.0.facing(start))
}

pub(super) fn line_of_sight(view: &impl View, from: [f32; 3], to: [f32; 3]) -> bool {
    if far::waypoint([from, to], view.extent()).is_some() {
        return cast_ray(view, from, to).is_none();
    }
    let ends @ [start, end] = [from, to].map(widen);
    // With a ray's margin it finds the same sheets, even those that stick out of their BVH's boxes.
    let margin = || Passed::margin_of(view, ends);
    all_finite(&[from, to])
        && first_entry(view, start, end, 1.0).is_none()
        && first_sheet(view, ends, f64::INFINITY, margin(), |_, _| {}).is_none()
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
        || Path::of_ray([start, end], margin, until),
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
    ends: [Vector; 2],
    until: f64,
    record: impl FnMut(usize, [f64; 2]),
) -> Option<Entry> {
    let (mut entered, mut open_leaf) = ((0.0, None, 0), None);
    leaves_along(view, ends, until, record, |stretch| {
        // After a mere touch the entry stands, in case the next leaf blocks too.
        if let Some((left, node)) = open_leaf.take().zip(stretch.node) {
            entered = (stretch.span[0], Some([node, left]), stretch.depths[0]);
        }
        if !view.blocks(stretch.leaf) {
            open_leaf = Some(stretch.leaf);
        } else if !stretch.is_mere_touch() {
            let (fraction, crossing, above) = entered;
            let depths = [above, stretch.depths[1]];
            return ControlFlow::Break(Entry { fraction, crossing, leaf: stretch.leaf, depths });
        }
        ControlFlow::Continue(())
    })
}
