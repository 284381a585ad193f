//! The `region` and `antiregion` brushes of ericw-tools, with which a mapper compiles part of a level.
//!
//! A region is walled in, and the world's brushes and the point entities outside its box are left out.
//! An antiregion stays as a solid, and the point entities inside its box are left out.

use glam::DVec3;

use super::geometry::outline;
use super::syntax::{Brush, Entity, Face, Patch};
use crate::compile::bounds_of_brush;
use crate::import::class::is_part_of_world;
use crate::keys;
use crate::scene::{Place, Warning};

/// As in qbsp.
const WALL_THICKNESS: f64 = 16.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Region,
    Antiregion,
}

impl Kind {
    /// `name` is a texture's, in lower case.
    pub fn of(name: &str) -> Option<Self> {
        let kind = if name.ends_with("antiregion") { Self::Antiregion } else { Self::Region };
        name.ends_with("region").then_some(kind)
    }
}

/// `kinds` has that of each texture. Marks the entities that it leaves out in `omitted`, and returns
/// how many brushes, patches and entities are gone.
pub fn apply(
    entities: &mut [Entity<'_>],
    omitted: &mut [bool],
    kinds: &[Option<Kind>],
    warnings: &mut Vec<Warning>,
) -> usize {
    let kind_of = |brush: &Brush| {
        let kind = kinds[brush.faces.first()?.name.0]?;
        brush.faces.iter().all(|face| kinds[face.name.0] == Some(kind)).then_some(kind)
    };
    let (mut region, mut antiregions) = (None, Vec::new());
    for (entity, _) in entities.iter_mut().zip(&*omitted).filter(|entity| !entity.1) {
        let is_world = is_part_of_world(&entity.class());
        for brush in
            entity.brushes.extract_if(.., |brush| kind_of(brush).is_some()).collect::<Vec<_>>()
        {
            let fault = match (kind_of(&brush), bounds(&brush)) {
                _ if !is_world => "is not in the world",
                (_, None) => "is open or flat",
                (Some(Kind::Antiregion), Some(bounds)) => {
                    antiregions.push(bounds);
                    entity.brushes.push(brush);
                    continue;
                }
                _ if region.is_some() => "is not the first",
                (_, bounds) => {
                    entity.brushes.extend(brush.faces.iter().filter_map(|face| wall(&brush, face)));
                    region = bounds;
                    continue;
                }
            };
            let message = format!(
                "{}the region brush {fault}; it is left out",
                outline(&brush, brush.placement).identity()
            );
            warnings.push(Warning::new(Place::Line(brush.line), message));
        }
    }

    let is_outside = |bounds| region.is_some_and(|region| !overlap(region, bounds));
    let mut count = 0;
    for (entity, is_omitted) in entities.iter_mut().zip(omitted).filter(|entity| !*entity.1) {
        if is_part_of_world(&entity.class()) && region.is_some() {
            count += entity
                .brushes
                .extract_if(.., |brush| bounds(brush).is_some_and(is_outside))
                .count();
            count +=
                entity.patches.extract_if(.., |patch| is_outside(bounds_of_patch(patch))).count();
        } else if let Some(origin) = entity.value("origin").and_then(keys::numbers::<f64, 3>)
            && entity.brushes.len() + entity.patches.len() == 0
            && !is_part_of_world(&entity.class())
        {
            let point = [origin.into(); 2];
            *is_omitted = is_outside(point) || antiregions.iter().any(|&anti| overlap(anti, point));
            count += usize::from(*is_omitted);
        }
    }
    count
}

/// The slab outside one face of a region. It overlaps those of the neighbouring faces.
fn wall(region: &Brush, face: &Face) -> Option<Brush> {
    face.normal.try_normalize()?;
    let moved_out = |face: &Face| Face {
        distance: face.distance + WALL_THICKNESS * face.normal.length(),
        ..face.clone()
    };
    let inner = Face { normal: -face.normal, distance: -face.distance, ..face.clone() };
    Some(Brush { faces: region.faces.iter().map(moved_out).chain([inner]).collect(), ..*region })
}

fn bounds(brush: &Brush) -> Option<[DVec3; 2]> {
    bounds_of_brush(&outline(brush, brush.placement))
}

fn bounds_of_patch(patch: &Patch) -> [DVec3; 2] {
    let points = patch.rows.iter().flatten().map(|point| DVec3::from_slice(point));
    points.fold([DVec3::INFINITY, DVec3::NEG_INFINITY], |[low, high], p| [low.min(p), high.max(p)])
}

/// Boxes that only touch count.
fn overlap([low, high]: [DVec3; 2], [other_low, other_high]: [DVec3; 2]) -> bool {
    low.cmple(other_high).all() && other_low.cmple(high).all()
}
