//! Takes the lid off a sealed level.
//!
//! Where the outside of a level is not filled, its roofs are faces like any other, and from above
//! they would be all that shows. A face is outside if it can see the void, or faces that can.
//! One that sees mostly the backs of faces is buried, as where two terrains overlap, and is in no room.

use glam::DVec3;

use super::paint::{extent, frame, paint};
use super::raster::Canvas;
use crate::UpAxis;
use crate::export::drawing::{Drawing, Subject};
use crate::format::{PolygonId, TOLERANCE};
use crate::vector::dvec3;

const RAYS: usize = 16;
const TRIAL_SIZE: [usize; 2] = [256, 192];
/// How many times being outside passes on from face to face.
const BOUNCES: usize = 3;
/// With less of its area sealed in than this, a level is an open scene and is shown whole.
const LEAST_SEALED: f64 = 0.2;
/// A ray's time grows with the depth of the tree. No compiled level is as deep as this.
const MAX_DEPTH: usize = 256;
/// Behind an invisible wall, a face is looked for this far, as a fraction of the reach of a ray.
const BACKING: f64 = 0.01;

/// For each polygon, whether it is in a room. None if there is no lid to take off.
pub fn inside(subject: &impl Subject, up: UpAxis) -> Option<Vec<bool>> {
    if subject.depth() > MAX_DEPTH {
        return None;
    }
    let level = subject.drawing();
    let [low, high] = extent(level);
    let reach = 2.0 * (high - low).max(high).max(-low).max_element();
    let view = |id| level.is_drawn(id).then(|| look_out(id, subject, reach)).flatten();
    let views: Vec<_> = level.polygons().map(view).collect();
    let mut is_sealed: Vec<_> = views.iter().map(Option::is_some).collect();
    for _ in 0..BOUNCES {
        let mostly_sealed = |seen: &Vec<PolygonId>| {
            3 * seen.iter().filter(|id| !is_sealed[id.index()]).count() <= seen.len()
        };
        is_sealed = views.iter().map(|seen| seen.as_ref().is_some_and(mostly_sealed)).collect();
    }
    let is_drawn: Vec<_> = level.polygons().map(|id| level.is_drawn(id)).collect();
    let area = |counts: &[bool]| -> f64 {
        level
            .polygons()
            .filter(|id| counts[id.index()])
            .map(|id| level.area_normal(id).length())
            .sum()
    };
    // A mesh of single faces has no lid, as its ceilings are turned away.
    let is_under_lid = || {
        let camera = frame(level, |id| is_sealed[id.index()], &[], up, TRIAL_SIZE);
        let sealed_in =
            |canvas: Canvas| canvas.polygons().filter(|id| is_sealed[id.index()]).count();
        2 * sealed_in(paint(subject, &camera, TRIAL_SIZE, |_| true))
            < sealed_in(paint(subject, &camera, TRIAL_SIZE, |id| is_sealed[id.index()]))
    };
    (area(&is_sealed) > LEAST_SEALED * area(&is_drawn) && is_under_lid()).then_some(is_sealed)
}

/// The polygons that a face sees, or none if it sees the void or is buried.
fn look_out(polygon: PolygonId, subject: &impl Subject, reach: f64) -> Option<Vec<PolygonId>> {
    let normal = subject.drawing().area_normal(polygon).try_normalize()?;
    let (across, along) = normal.any_orthonormal_pair();
    let corners = subject.drawing().corners(polygon).map(dvec3);
    let start =
        corners.clone().sum::<DVec3>() / corners.count() as f64 + normal * reach * TOLERANCE;
    let cast =
        |from: DVec3, to: DVec3| subject.cast_ray(from.as_vec3().into(), to.as_vec3().into());
    let (mut seen, mut backs) = (Vec::new(), 0);
    for ray in 0..RAYS {
        // A spiral over the hemisphere.
        let (spread, (sin, cos)) =
            ((ray as f64 / RAYS as f64).sqrt(), (ray as f64 * 2.399_963).sin_cos());
        let direction =
            normal * (1.0 - spread * spread).sqrt() + (across * cos + along * sin) * spread;
        let hit = cast(start, start + direction * reach)?;
        // In version 1, the back of a face is an invisible solid behind it.
        let behind = || match hit.start_solid {
            true => cast(start + normal * reach * BACKING, start),
            false => cast(dvec3(hit.point) - dvec3(hit.normal) * reach * BACKING, dvec3(hit.point)),
        };
        let met = hit.polygon.or_else(|| behind()?.polygon);
        backs += usize::from(
            met.is_some_and(|id| subject.drawing().area_normal(id).dot(direction) > 0.0),
        );
        seen.extend(hit.polygon);
    }
    (2 * backs <= RAYS).then_some(seen)
}
