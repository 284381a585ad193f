//! Which face a ray or the corner of a box has hit, where it meets an edge.
//!
//! Any plane through an edge may be the one by which the ray enters a blocking leaf, even one that
//! only divides space. Rays just beside it enter by the faces that meet there.

use super::face_search::FaceSearch;
use super::math::{advance, length, scale, unit};
use super::ray::entry_normal;
use super::tolerance::{ALONG_SURFACE, BESIDE_EDGE, FLUSH, PROBE_LENGTH, RAY_ALIGNMENT};
use super::view::View;
use crate::format::PolygonId;
use crate::vector::{Vector, add, cross, dot, sub};

/// Eight ways round a ray. None is along an axis, as edges so often are.
const AROUND: [[f64; 2]; 8] = {
    let (a, b) = (0.96, 0.28);
    let (c, d) = (0.48, 0.877);
    [[a, b], [-a, -b], [-b, a], [b, -a], [c, d], [-c, -d], [-d, c], [d, -c]]
};
/// A plane that stops this many of the eight is a surface. A hairline bevel stops two at most.
const OF_A_SURFACE: usize = 3;

/// The normal and the polygon of a face at `point`, where a ray crossed a plane with `normal`.
/// `reach` is how far from the point the face may be.
#[cold]
pub(super) fn face_at<V: View>(
    view: &V,
    [point, normal]: [Vector; 2],
    motion: Vector,
    reach: f64,
) -> (Vector, Option<PolygonId>) {
    let is_crossed = |other: &Vector| dot(*other, normal) > FLUSH;
    let face = |normal: Vector, alignment: f64| {
        let search = &mut FaceSearch::new(point, normal, alignment, view.tolerance());
        search.is_thorough = true;
        let polygon = view.find_polygon(search)?;
        // Only a polygon that is bent by more than the tolerance needs its triangle's normal.
        let [whole, part] = [view.polygon_normal(polygon), search.facing].map(unit);
        let bend = length(sub(whole, part)) * libm::sqrt(length(search.facing));
        let is_flat = (bend <= view.tolerance() && whole != [0.0; 3]) || is_crossed(&whole);
        Some((if is_flat { whole } else { part }, polygon))
    };
    // At a corner, the plane of a face that looks the other way may stop the ray too.
    let flush = |normal, is_front: bool| {
        let (own, polygon) = face(normal, FLUSH)?;
        ((dot(own, normal) > 0.0) == is_front).then_some((normal, Some(polygon)))
    };
    let ring = |radius: f64| normals_around(view, point, unit(motion), radius * reach);
    let all = || BESIDE_EDGE.into_iter().flat_map(ring);

    if let Some(face) = flush(normal, true)
        && all().any(|other| is_crossed(&other))
    {
        return face;
    }
    let back = scale(unit(motion), -1.0);
    let facing_back = |(own, polygon)| {
        (scale(own, if dot(own, back) < -ALONG_SURFACE { -1.0 } else { 1.0 }), Some(polygon))
    };
    let turned = face(normal, RAY_ALIGNMENT);
    // An invisible wall keeps its own normal up to where it meets a face.
    if is_surface(view, [point, normal], motion, reach) {
        return turned.map_or((normal, None), facing_back);
    }
    // Rounding turns a small face out of its plane.
    (turned.filter(|&(own, _)| dot(own, back) > 0.0 && all().any(|other| is_crossed(&other))))
        .map(facing_back)
        .or_else(|| all().find_map(|other| flush(other, true)))
        // A ray that leaves a volume meets its faces from behind. For any other, that would be the
        // far side of a thin wall.
        .or_else(|| V::IS_INSIDE_OUT.then(|| all().find_map(|other| flush(other, false)))?)
        // Beside a ray that only grazes an edge, the others may all miss.
        .or_else(|| face(back, 0.0).map(facing_back))
        .or_else(|| turned.map(facing_back))
        .unwrap_or_else(|| {
            (all().find(is_crossed).or_else(|| all().next()).unwrap_or(normal), None)
        })
}

/// Whether what blocks has a side in the plane at `point`, drawn or not, that is wider than `reach`.
pub(super) fn is_surface(
    view: &impl View,
    [point, normal]: [Vector; 2],
    motion: Vector,
    reach: f64,
) -> bool {
    let around = normals_around(view, point, unit(motion), reach);
    around.filter(|&other| dot(other, normal) > FLUSH).count() >= OF_A_SURFACE
}

/// The normals that are met by short rays along `heading`, which pass `point` at `radius`.
fn normals_around(
    view: &impl View,
    point: Vector,
    heading: Vector,
    radius: f64,
) -> impl Iterator<Item = Vector> {
    let axis = if heading[0].abs() < 0.5 { [1.0, 0.0, 0.0] } else { [0.0, 1.0, 0.0] };
    let across = unit(cross(heading, axis));
    let along = cross(heading, across);
    AROUND.into_iter().filter_map(move |[x, y]| {
        let beside = add(point, advance(across.map(|value| value * x * radius), along, y * radius));
        let [start, end] =
            [-1.0, PROBE_LENGTH].map(|steps| advance(beside, heading, steps * radius));
        entry_normal(view, advance(beside, heading, -PROBE_LENGTH * radius), end)
            .or_else(|| entry_normal(view, start, end))
    })
}
