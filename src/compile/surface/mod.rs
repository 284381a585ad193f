//! The first half of compiling: from a scene to the convex polygons of its surface, and to a way
//! of asking whether a point is solid that does not depend on them.

mod backing;
mod bury;
mod csg;
mod fragment;
mod hull;
mod merge;
mod paint;
mod parts;
mod planes;
mod shells;
mod solid;
mod soup;

use rayon::prelude::*;

pub(super) use fragment::{Fragment, Fragments};
pub(super) use paint::Paints;
pub(super) use planes::{Planes, StandIn};
pub(super) use solid::Solid;

use super::geometry::{Aabb, Bvh, Scale, Winding};
use super::{Body, CompileError, Scene, Summary, Warning};
use backing::Backing;
use bury::Burial;
use csg::Csg;
use hull::Hull;
use shells::Shells;
use soup::{Facet, Soup};

const DEFAULT_THICKNESS: f64 = 1e-3;
/// The thinnest backing that the tree is sure to keep, as a share of the tolerance.
const LEAST_THICKNESS: f64 = 0.4;
/// A smaller level has corners that an `f32` cannot tell apart.
const LEAST_SIZE: f64 = 1e-30;

/// What the tree builder consults.
pub(super) struct Level {
    pub scale: Scale,
    pub bounds: Aabb,
    pub planes: Planes,
    pub paints: Paints,
    pub solid: Solid,
    /// The walls as they were before the tree cut them, and an index to them.
    pub walls: Vec<Fragment>,
    pub wall_index: Bvh,
    /// Whether faces may have been buried, which can leave gaps of a few roundings between the walls.
    pub has_gaps: bool,
}

pub(super) fn prepare(
    scene: &Scene,
    thickness: Option<f64>,
    warnings: &mut Vec<Warning>,
) -> Result<(Level, Fragments, Summary), CompileError> {
    let hulls = hull::build_all(scene, warnings)?;
    let soup = Soup::gather(scene, warnings)?;
    let facets = || soup.facets.iter().filter(|facet| facet.plane.is_some());
    let boxes =
        hulls.iter().map(|hull| hull.bounds).chain(facets().map(|facet| soup.bounds(facet)));
    let source_bounds = Aabb::of_boxes(boxes);
    if source_bounds.size().max_element() < LEAST_SIZE {
        return Err(CompileError::NoGeometry(std::mem::take(warnings)));
    }
    let scale = Scale::of(&source_bounds);
    let least_thickness = LEAST_THICKNESS * scale.tolerance;
    let thickness = thickness.unwrap_or(DEFAULT_THICKNESS * scale.size).max(least_thickness);
    let mut summary = Summary {
        brushes: hulls.len(),
        triangles: facets().count(),
        thickness,
        tolerance: scale.tolerance,
        ..Summary::default()
    };

    let mut planes = Planes::new(scale, source_bounds);
    let mut paints = Paints::default();
    let mut convex: Vec<_> = hulls.iter().filter_map(Hull::solid).collect();
    let csg = Csg::new(hulls, &mut planes, &mut paints, scale);
    let mut fragments = csg.exposed_faces();
    let shells = Shells::find(&soup, &fragments.walls, scale, &mut summary, warnings);
    let burial = Burial::new(&shells, scale);

    fragments.walls = burial.expose_all(fragments.walls);
    fragments.decor = burial.expose_all(fragments.decor);

    let faces: Vec<_> = facets()
        .filter_map(|facet| Some((facet, soup.fragment(facet, &mut planes, &mut paints)?)))
        .collect();
    let exposed: Vec<_> = (faces.into_par_iter())
        .map(|(facet, face)| {
            let pieces = burial.expose(face, shells.shell_of(facet));
            let is_fin =
                shells.shell_of(facet).is_some() && pieces.iter().any(|piece| burial.is_fin(piece));
            let pieces: bury::Pieces =
                pieces.into_iter().flat_map(|piece| csg.outside_brushes(piece)).collect();
            (facet, pieces, is_fin)
        })
        .collect();
    let (mut sheets, mut fins): (Vec<&Facet>, Vec<&Facet>) = Default::default();
    for (facet, pieces, is_fin) in exposed {
        if soup.body(facet) == Body::Passable {
            fragments.decor.extend(pieces);
            continue;
        }
        fragments.walls.extend(pieces);
        if shells.shell_of(facet).is_none() {
            sheets.push(facet);
        } else if is_fin {
            fins.push(facet);
        }
    }

    drop(csg);
    for (facets, thickness) in [(sheets, thickness), (fins, least_thickness)] {
        let Backing { solids, walls } = Backing::behind(&facets, &soup, thickness, scale);
        convex.extend(solids);
        fragments.walls.extend(walls.into_iter().map(|(winding, plane): (Winding, _)| {
            let id = planes.intern(plane, &winding);
            Fragment::new(winding, id, None)
        }));
    }

    let fragments = Fragments {
        walls: merge::merge_neighbours(fragments.walls, &planes, scale),
        decor: merge::merge_neighbours(fragments.decor, &planes, scale),
    };
    let has_gaps = summary.brushes > 0 || shells.len() > 1;
    let walls = fragments.walls.clone();
    let bounds = Aabb::of_boxes(walls.iter().map(|wall| wall.bounds)).union(source_bounds);
    let (wall_index, solid) = rayon::join(
        || Bvh::new(walls.iter().map(|wall| wall.bounds)),
        || Solid::new(convex, shells, scale),
    );
    Ok((
        Level { scale, bounds, planes, paints, solid, walls, wall_index, has_gaps },
        fragments,
        summary,
    ))
}
