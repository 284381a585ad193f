//! From the planes of a brush to its faces: a large square in each plane is clipped by the others.

use glam::DVec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::occupancy::Convex;
use super::structure::Structural;
use crate::compile::geometry::{Aabb, HalfSpaces, Plane, Position, Winding};
use crate::compile::report::CompileError;
use crate::compile::tolerance::{BRUSH_NOISE, REPEATED_SIDE, START_SQUARE, TWIN_SIDES};
use crate::format::ContentFlags;
use crate::scene::{Barrier, Brush, MAX_COORDINATE, MAX_SIDES, Scene, Side, Substance, Warning};

/// The contents that cannot be seen through.
pub const OPAQUE: ContentFlags = ContentFlags::SOLID.union(ContentFlags::SKY);

pub struct Polyhedron<'a> {
    pub faces: Vec<Face<'a>>,
    pub bounds: Aabb,
    pub substance: Substance,
    pub contents: ContentFlags,
    /// The liquids among its contents, even in version 1, which stores none.
    pub liquid: ContentFlags,
    pub is_detail: bool,
    barrier: Option<Barrier>,
}

pub struct Face<'a> {
    pub plane: Plane,
    pub winding: Winding,
    pub side: &'a Side,
}

impl Polyhedron<'_> {
    pub fn is_drawn(&self) -> bool {
        self.faces.iter().any(|face| face.side.texturing.is_some())
    }

    /// Whether it blocks sight, even if it is not drawn itself.
    pub fn is_opaque(&self) -> bool {
        self.substance == Substance::Opaque && self.contents.intersects(OPAQUE)
    }

    pub fn structural(&self) -> Option<Structural> {
        match self.barrier {
            _ if self.is_detail => None,
            _ if self.is_opaque() => Some(Structural::Opaque),
            Some(Barrier::Seal) => Some(Structural::Grate),
            Some(Barrier::Sight) => Some(Structural::Curtain),
            None => None,
        }
    }

    pub fn hints(&self) -> impl Iterator<Item = &Face<'_>> {
        self.faces.iter().filter(|face| face.side.is_hint)
    }

    /// Whether it is not drawn, and has no contents.
    pub fn is_marker(&self) -> bool {
        self.contents.is_empty() && !self.is_drawn()
    }

    /// Uses the brush's exact planes, not the deduplicated ones: where two planes meet at a shallow
    /// angle, a tiny change in either moves their edge a long way.
    pub fn volume(&self) -> Convex {
        Convex {
            contents: self.contents,
            planes: HalfSpaces::new(self.faces.iter().map(|face| face.plane).collect()),
            bounds: self.bounds,
        }
    }
}

pub fn build_all<'a>(
    brushes: &'a [Brush],
    scene: &Scene,
    contents_of: fn(&Brush) -> ContentFlags,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Polyhedron<'a>>, CompileError> {
    let built: Vec<_> = brushes.par_iter().map(|brush| build(brush, contents_of(brush))).collect();
    let mut polyhedra = Vec::with_capacity(built.len());
    for (number, (brush, (polyhedron, complaints))) in brushes.iter().zip(built).enumerate() {
        let place = || brush.place.or_numbered("brush", number);
        let mut materials = brush.sides.iter().filter_map(|side| side.texturing?.material);
        if materials.any(|material| material.index() >= scene.materials.len()) {
            return Err(CompileError::UnknownMaterial(place()));
        }
        warnings.extend(
            complaints.iter().map(|complaint| Warning::new(place(), brush.identity() + complaint)),
        );
        polyhedra.extend(polyhedron);
    }
    Ok(polyhedra)
}

/// Drops each brush that a later one is a copy of. A pile of them would each be clipped by all the others.
pub fn drop_copies(polyhedra: &mut Vec<Polyhedron<'_>>) {
    let mut latest = FxHashMap::default();
    let mut is_copied = vec![false; polyhedra.len()];
    for (number, brush) in polyhedra.iter().enumerate() {
        let side = |face: &Face<'_>| {
            let plane =
                (face.plane.normal.extend(face.plane.distance) + 0.0).to_array().map(f64::to_bits);
            (plane, face.side.texturing.is_some(), face.side.is_hint)
        };
        let mut sides: SmallVec<[_; 6]> = brush.faces.iter().map(side).collect();
        sides.sort_unstable();
        let kind = (brush.substance as u8, brush.contents, brush.liquid, brush.structural());
        latest
            .insert((sides, kind), number)
            .into_iter()
            .for_each(|earlier| is_copied[earlier] = true);
    }
    let mut is_copied = is_copied.into_iter();
    polyhedra.retain(|_| is_copied.next() != Some(true));
}

/// The lowest and highest corners of the box round a brush; none if the brush is unusable.
#[cfg(feature = "import")]
pub(crate) fn bounds_of_brush(brush: &Brush) -> Option<[DVec3; 2]> {
    polyhedron_of(brush, ContentFlags::NONE)
        .map(|Polyhedron { bounds, .. }| [bounds.min, bounds.max])
}

/// None if the brush is unusable.
pub fn polyhedron_of(brush: &Brush, contents: ContentFlags) -> Option<Polyhedron<'_>> {
    build(brush, contents).0
}

fn build(brush: &Brush, contents: ContentFlags) -> (Option<Polyhedron<'_>>, Vec<String>) {
    let mut complaints = Vec::new();
    let polyhedron = try_build(brush, contents, &mut complaints);
    complaints.extend(
        polyhedron.as_ref().err().map(|fault| format!("the brush {fault}; it is left out")),
    );
    (polyhedron.ok(), complaints)
}

fn try_build<'a>(
    brush: &'a Brush,
    contents: ContentFlags,
    complaints: &mut Vec<String>,
) -> Result<Polyhedron<'a>, &'static str> {
    if brush.sides.len() > MAX_SIDES {
        return Err("has more than 4096 sides");
    }
    let mut sides: Vec<(Plane, &Side)> = Vec::with_capacity(brush.sides.len());
    for (side, number) in brush.sides.iter().zip(1..) {
        let length = DVec3::from(side.normal).length();
        let plane =
            Plane { normal: DVec3::from(side.normal) / length, distance: side.distance / length };
        let repeats = |(other, _): &(Plane, _)| {
            other.normal.abs_diff_eq(plane.normal, REPEATED_SIDE)
                && (other.distance - plane.distance).abs() <= REPEATED_SIDE * plane.distance.abs()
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
            sides.push((plane, side));
        }
    }

    let reach = sides.iter().map(|(plane, _)| plane.distance.abs()).fold(0.0, f64::max);
    let (start, noise) = (Aabb::at(DVec3::ZERO).grown(START_SQUARE * reach), BRUSH_NOISE * reach);
    // Planes along an axis cut exactly, so they go first, while the square is large.
    let (axial, oblique): (Vec<_>, _) =
        sides.iter().map(|side| side.0).partition(|plane| plane.axis().is_some());
    let oblique = HalfSpaces::new(oblique);
    let mut faces: Vec<Face<'_>> = Vec::with_capacity(sides.len());
    for &(plane, side) in &sides {
        let others = axial.iter().copied().filter(|other| *other != plane);
        let square = Winding::covering(&plane, &start).behind(others, noise);
        let Some(winding) = square.and_then(|square| oblique.clip(square, &plane, noise)) else {
            continue;
        };
        // Of two planes too close to tell apart, each keeps the whole face.
        let is_twin = |face: &Face<'_>| {
            face.plane.normal.dot(plane.normal) > TWIN_SIDES
                && winding.position(&face.plane, noise) == Position::On
                && face.winding.position(&plane, noise) == Position::On
        };
        if winding.width() > noise && !faces.iter().any(is_twin) {
            let winding = winding.points().map(|point| snap_to_grid(point, noise)).collect();
            faces.push(Face { plane, winding, side });
        }
    }

    let bounds = Aabb::of_boxes(faces.iter().map(|face| face.winding.bounds()));
    let farthest = bounds.max.max(-bounds.min).max_element();
    if sides.len() < 4 || farthest > 0.5 * START_SQUARE * reach {
        return Err("is open, as its sides do not enclose it");
    }
    if farthest > MAX_COORDINATE {
        return Err("reaches past 1e18");
    }
    if faces.len() < 4 {
        return Err("is flat or has no inside");
    }
    Ok(Polyhedron {
        faces,
        bounds,
        substance: brush.substance,
        contents,
        liquid: brush.contents.unwrap_or_default() & ContentFlags::LIQUID,
        is_detail: brush.is_detail,
        barrier: brush.barrier,
    })
}

/// Puts a corner back on the editor's grid when only rounding has moved it off.
fn snap_to_grid(point: DVec3, noise: f64) -> DVec3 {
    // Adding this and taking it away rounds to a multiple of 1/256.
    const SHIFT: f64 = 1.5 * (1_u64 << 44) as f64;
    let on_grid = (point + SHIFT) - SHIFT;
    DVec3::select((point - on_grid).abs().cmple(DVec3::splat(noise)), on_grid, point)
}
