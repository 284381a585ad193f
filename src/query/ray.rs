//! Rays, by the usual front-to-back walk: cut the segment at each plane, and take the near part first.

use smallvec::SmallVec;

use super::face_search::FaceSearch;
use super::far;
use super::hit::Hit;
use super::math::{advance, all_finite, each_way, narrow, scale, unit};
use super::point::leaf_at;
use super::sheet::{Path, Sheet};
use super::tolerance::{BESIDE_RIDGE, RAY_ALIGNMENT, RAY_TOUCH};
use super::view::{Link, Plane, View};
use crate::format::{ContentFlags, v2};
use crate::vector::{Vector, cross, dot, sub, widen};

/// Where a ray went from an open leaf into one that blocks.
#[derive(Clone, Copy)]
struct Entry {
    fraction: f64,
    /// The node whose plane was crossed, and the open leaf that was left. None if the ray started here.
    crossing: Option<[Link; 2]>,
    leaf: Link,
}

/// The far side of a node, to visit if nothing blocks on the near side.
#[derive(Clone, Copy)]
struct FarSide {
    link: Link,
    node: Link,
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
    let entry = first_entry(view, origin, widen(end));
    let until = entry.map_or(f64::INFINITY, |entry| entry.fraction);
    if let Some((fraction, normal, sheet)) = first_sheet(view, origin, widen(end), until) {
        let contact @ [point, normal] = [advance(origin, motion, fraction), unit(normal)];
        // A sheet that is not drawn may lie in a face that is.
        let polygon = sheet.polygon.or_else(|| {
            let search = &mut FaceSearch::new(point, normal, RAY_ALIGNMENT, view.tolerance());
            view.offer_all_polygons(search).break_value().or_else(|| search.runner_up())
        });
        return Some(Hit::new(view, fraction, contact, polygon, sheet.contents));
    }
    let Entry { fraction, crossing, leaf } = entry?;
    let Some((plane, links)) = crossing.and_then(|links| Some((view.split(links[0])?.0, links)))
    else {
        return Some(Hit::stuck_at(start, view.contents(leaf)));
    };
    let normal = scale(unit(plane.normal()), -dot(plane.normal(), motion).signum());
    let point = advance(origin, motion, fraction);
    let search = &mut FaceSearch::new(point, normal, RAY_ALIGNMENT, view.tolerance());
    let polygon = (view.offer_polygons_beside(&links, search).break_value())
        .or_else(|| view.offer_all_polygons(search).break_value())
        .or_else(|| search.runner_up())
        .or_else(|| search.aslant.filter(|_| is_ridge(view, point, normal)));
    Some(Hit::new(view, fraction, [point, normal], polygon, view.contents(leaf)))
}

/// Whether what blocks falls away on both sides of a hit. A splitter through an edge can leave it a
/// hairline bevel, which has no polygon and yet is no invisible wall.
#[cold]
fn is_ridge(view: &impl View, point: Vector, normal: Vector) -> bool {
    let under = advance(point, normal, -view.tolerance());
    v2::Plane::AXES[..3].iter().any(|&axis| {
        [BESIDE_RIDGE, -BESIDE_RIDGE].into_iter().all(|steps| {
            let beside = advance(under, cross(normal, axis), steps * view.tolerance());
            !view.blocks(leaf_at(view, narrow(beside)))
        })
    })
}

pub(super) fn line_of_sight(view: &impl View, from: [f32; 3], to: [f32; 3]) -> bool {
    if far::waypoint([from, to], view.extent()).is_some() {
        return cast_ray(view, from, to).is_none();
    }
    all_finite(&[from, to])
        && first_entry(view, widen(from), widen(to)).is_none()
        && first_sheet(view, widen(from), widen(to), f64::INFINITY).is_none()
}

/// The nearest that is pierced before the fraction `before`, with its fraction and its normal.
#[inline]
fn first_sheet(
    view: &impl View,
    start: Vector,
    end: Vector,
    mut before: f64,
) -> Option<(f64, Vector, Sheet)> {
    let (mut nearest, until) = (None, before.min(1.0));
    view.visit_sheets(
        || Path { origin: start, motion: sub(end, start), half: [0.0; 3], until },
        |path, sheet| {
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

#[inline]
fn first_entry(view: &impl View, start: Vector, end: Vector) -> Option<Entry> {
    let ways: [_; 6] = core::array::from_fn(|way| [each_way(start)[way], each_way(end)[way]]);
    let mut pending = SmallVec::<[FarSide; 64]>::new();
    let (mut fraction, mut crossing) = (0.0, None);
    let (mut link, mut since, mut until) = (view.root(), 0.0, 1.0);
    loop {
        loop {
            let ([front, back], [from, to]) = if let Some(split) = view.axial_split(link) {
                let distance = f64::from(split.distance);
                (split.children, ways[split.facing as usize].map(|along| along - distance))
            } else if let Some((plane, children)) = view.split(link) {
                (children, [plane.signed_distance(start), plane.signed_distance(end)])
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
                pending.push(FarSide { link: far, node: link, until });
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
        }
        let (blocks, entry) = (view.blocks(link), Entry { fraction, crossing, leaf: link });
        if blocks && (until - since > RAY_TOUCH * until || crossing.is_none()) {
            return Some(entry);
        }
        let Some(far) = pending.pop() else { return blocks.then_some(entry) };
        // After a mere touch the entry stands, in case the next leaf blocks too.
        if !blocks {
            (fraction, crossing) = (until, Some([far.node, link]));
        }
        (link, since, until) = (far.link, until, far.until);
    }
}
