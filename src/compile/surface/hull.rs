//! From the planes of a brush to its faces.

use glam::DVec3;
use rayon::prelude::*;

use super::solid::Convex;
use crate::compile::geometry::{Aabb, Plane, Position, Winding};
use crate::compile::{
    Brush, CompileError, MAX_COORDINATE, MAX_SIDES, Scene, Substance, Texturing, Warning,
};

/// A face starts as a square this many times as large as the distance to the farthest plane.
/// A brush that reaches half as far is open.
const START_SIZE: f64 = 1e5;
/// The rounding of cutting that square down, as a share of the same distance.
const NOISE: f64 = 1e-10;

pub struct Hull<'a> {
    pub faces: Vec<HullFace<'a>>,
    pub bounds: Aabb,
    pub substance: Substance,
}

pub struct HullFace<'a> {
    pub plane: Plane,
    pub winding: Winding,
    pub texturing: Option<&'a Texturing>,
}

impl Hull<'_> {
    /// With the source's own planes. Those that stand for them would move a sharp edge far.
    pub fn solid(&self) -> Option<Convex> {
        (self.substance != Substance::Passable).then(|| Convex {
            planes: self.faces.iter().map(|face| face.plane).collect(),
            bounds: self.bounds,
        })
    }
}

pub fn build_all<'a>(
    scene: &'a Scene,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Hull<'a>>, CompileError> {
    let built: Vec<_> = scene.brushes.par_iter().map(build).collect();
    let mut hulls = Vec::with_capacity(built.len());
    for (number, (brush, (hull, complaints))) in scene.brushes.iter().zip(built).enumerate() {
        let place = || brush.place.or_numbered("brush", number);
        let mut materials = brush.sides.iter().filter_map(|side| side.texturing?.material);
        if materials.any(|material| material.index() >= scene.materials.len()) {
            return Err(CompileError::UnknownMaterial(place()));
        }
        warnings.extend(complaints.into_iter().map(|complaint| Warning::new(place(), complaint)));
        hulls.extend(hull);
    }
    Ok(hulls)
}

fn build(brush: &Brush) -> (Option<Hull<'_>>, Vec<String>) {
    let mut complaints = Vec::new();
    let hull = try_build(brush, &mut complaints);
    complaints
        .extend(hull.as_ref().err().map(|fault| format!("the brush {fault}; it is left out")));
    (hull.ok(), complaints)
}

fn try_build<'a>(brush: &'a Brush, complaints: &mut Vec<String>) -> Result<Hull<'a>, &'static str> {
    if brush.sides.len() > MAX_SIDES {
        return Err("has more than 4096 sides");
    }
    let mut sides: Vec<(Plane, Option<&Texturing>)> = Vec::with_capacity(brush.sides.len());
    for (side, number) in brush.sides.iter().zip(1..) {
        let length = DVec3::from(side.normal).length();
        let plane =
            Plane { normal: DVec3::from(side.normal) / length, distance: side.distance / length };
        let repeats = |(other, _): &(Plane, _)| {
            other.normal.abs_diff_eq(plane.normal, 1e-12)
                && (other.distance - plane.distance).abs() <= 1e-12 * plane.distance.abs()
        };
        if !plane.normal.is_normalized() || plane.distance.is_nan() {
            complaints.push(format!("side {number} of the brush has no plane; it is left out"));
        } else if plane.distance.abs() > MAX_COORDINATE {
            return Err("reaches past 1e18");
        } else if sides.iter().any(repeats) {
            complaints.push(format!(
                "side {number} of the brush repeats an earlier plane; it is left out"
            ));
        } else {
            sides.push((plane, side.texturing.as_ref()));
        }
    }

    let reach = sides.iter().map(|(plane, _)| plane.distance.abs()).fold(0.0, f64::max);
    let (start, noise) = (Aabb::at(DVec3::ZERO).grown(START_SIZE * reach), NOISE * reach);
    // Planes along an axis cut exactly, so they go first, while the square is large.
    let mut cutters: Vec<_> = sides.iter().map(|side| side.0).enumerate().collect();
    cutters.sort_by_key(|(_, plane)| plane.axis().is_none());
    let mut faces: Vec<HullFace<'_>> = Vec::with_capacity(sides.len());
    for (number, &(plane, texturing)) in sides.iter().enumerate() {
        let others = cutters.iter().filter(|(other, _)| *other != number).map(|cutter| cutter.1);
        let Some(winding) = Winding::covering(&plane, &start).behind(others, noise) else {
            continue;
        };
        // Of two planes too close to tell apart, each keeps the whole face.
        let is_twin = |face: &HullFace<'_>| {
            face.plane.normal.dot(plane.normal) > 0.999_999
                && winding.position(&face.plane, noise) == Position::On
                && face.winding.position(&plane, noise) == Position::On
        };
        if winding.width() > noise && !faces.iter().any(is_twin) {
            let winding = winding.points().map(|point| tidy(point, noise)).collect();
            faces.push(HullFace { plane, winding, texturing });
        }
    }

    let bounds = Aabb::of_boxes(faces.iter().map(|face| face.winding.bounds()));
    let farthest = bounds.max.max(-bounds.min).max_element();
    if sides.len() < 4 || farthest > 0.5 * START_SIZE * reach {
        return Err("is open, as its sides do not enclose it");
    }
    if farthest > MAX_COORDINATE {
        return Err("reaches past 1e18");
    }
    if faces.len() < 4 {
        return Err("is flat or has no inside");
    }
    Ok(Hull { faces, bounds, substance: brush.substance })
}

/// Puts a corner back on the editor's grid when only rounding has moved it off.
fn tidy(point: DVec3, noise: f64) -> DVec3 {
    // Adding this and taking it away rounds to a multiple of 1/256.
    const SHIFT: f64 = 1.5 * (1_u64 << 44) as f64;
    let on_grid = (point + SHIFT) - SHIFT;
    DVec3::select((point - on_grid).abs().cmple(DVec3::splat(noise)), on_grid, point)
}
