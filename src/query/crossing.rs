//! Every surface that a ray passes, where [`ray`](super::ray) finds only the first.

use core::ops::ControlFlow;
use smallvec::SmallVec;

use super::edge;
use super::face_search::FaceSearch;
use super::far::waypoint;
use super::hit::Hit;
use super::math::{advance, unit};
use super::path::Path;
use super::plane::Plane;
use super::ray::polygon_on_sheet;
use super::sheet::Sheet;
use super::tolerance::{FLUSH, SAME_CROSSING};
use super::view::View;
use super::walk::leaves_along;
use crate::format::ContentFlags;
use crate::vector::{Vector, sub, widen};

/// A surface that a ray passes. [`Collider::crossings`](super::Collider::crossings) lists them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Crossing {
    /// What the ray does there.
    pub kind: CrossingKind,
    /// The place and the surface. Its contents are the kinds that are entered or left.
    pub hit: Hit,
}

/// What a ray does at a [`Crossing`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum CrossingKind {
    /// It comes out of a volume. The normal points out, and so along the ray.
    Exit,
    /// It goes into a volume, or starts in one.
    Entry,
    /// It goes through a sheet.
    Sheet,
}

pub(super) type Crossings = SmallVec<[Crossing; 8]>;

/// Visits the crossings of one model: those of its volumes in order, and then those of its sheets.
pub(super) fn visit_crossings(
    view: &impl View,
    start: [f32; 3],
    end: [f32; 3],
    mut visit: impl FnMut(Crossing),
) {
    let (near, share) = waypoint([start, end], view.extent()).unwrap_or((start, 0.0));
    let mut inside = None;
    let parts = [([start, near], 0.0, share), ([near, end], share, 1.0 - share)];
    for (ends, before, length) in parts.into_iter().skip(usize::from(near == start)) {
        let mut visit = |kind, hit: Hit| {
            visit(Crossing { kind, hit: Hit { fraction: before + length * hit.fraction, ..hit } });
        };
        of_volumes(view, ends, &mut inside, &mut visit);
        of_sheets(view, ends.map(widen), &mut visit);
    }
}

/// `inside` is the contents that the ray is in; none before it has started.
fn of_volumes(
    view: &impl View,
    [start, end]: [[f32; 3]; 2],
    inside: &mut Option<ContentFlags>,
    visit: &mut impl FnMut(CrossingKind, Hit),
) {
    let ends = [start, end].map(widen);
    leaves_along(
        view,
        ends,
        1.0,
        |_, _| {},
        |stretch| {
            let after = view.contents(stretch.leaf);
            if stretch.is_mere_touch() {
                return ControlFlow::<()>::Continue(());
            }
            let before = inside.replace(after).unwrap_or_default();
            let plane = stretch.node.and_then(|node| view.split(node)).map(|split| split.0);
            for (kind, contents, other_side) in [
                (CrossingKind::Exit, before - after, after),
                (CrossingKind::Entry, after - before, before),
            ] {
                match &plane {
                    _ if contents.is_empty() => {}
                    None => visit(kind, Hit::stuck_at(start, contents)),
                    Some(plane) => {
                        let point = advance(ends[0], sub(ends[1], ends[0]), stretch.span[0]);
                        let outside = ends[usize::from(kind == CrossingKind::Exit)];
                        let hit = from_outside(view, plane, point, outside, other_side.is_empty());
                        visit(kind, Hit { fraction: stretch.span[0] as f32, contents, ..hit });
                    }
                }
            }
            ControlFlow::Continue(())
        },
    );
}

/// The hit of a ray that comes from `outside` to a point of a plane. `is_open` says that nothing
/// blocks on that side.
fn from_outside(
    view: &impl View,
    plane: &impl Plane,
    point: Vector,
    outside: Vector,
    is_open: bool,
) -> Hit {
    let (normal, tolerance) = (plane.facing(outside), view.tolerance());
    let (point, rounded) = plane.crossed_at(point, outside, normal);
    let search = &mut FaceSearch::new(point, normal, FLUSH, tolerance);
    let polygon = view.find_polygon(search);
    let (normal, polygon) = match is_open && search.met_aslant && point != outside {
        true => edge::face_at(view, [point, normal], sub(point, outside), tolerance),
        false => (normal, polygon),
    };
    Hit::new(view, 0.0, rounded, normal, polygon, ContentFlags::NONE)
}

fn of_sheets(
    view: &impl View,
    [start, end]: [Vector; 2],
    visit: &mut impl FnMut(CrossingKind, Hit),
) {
    let mut pierced = SmallVec::<[_; 8]>::new();
    view.visit_sheets(
        || Path::of_ray([start, end], 0.0, 1.0),
        |_, sheet| pierced.extend(sheet.pierced_by(start, end).map(|found| (found, sheet))),
    );
    pierced.sort_unstable_by(|a, b| a.0.0.total_cmp(&b.0.0));
    // A ray through an edge pierces each triangle that has it.
    let kind = |sheet: &Sheet| (sheet.contents, sheet.polygon.and_then(|id| view.material(id)));
    pierced.dedup_by(|a, b| a.0.0 - b.0.0 <= SAME_CROSSING * a.0.0 && kind(&a.1) == kind(&b.1));
    for ((fraction, normal), sheet) in pierced {
        let (point, normal) = (advance(start, sub(end, start), fraction), unit(normal));
        let (point, rounded) = sheet.crossed_at(point, start, normal);
        let polygon = polygon_on_sheet(view, &sheet, point, normal);
        visit(
            CrossingKind::Sheet,
            Hit::new(view, fraction, rounded, normal, polygon, sheet.contents),
        );
    }
}
