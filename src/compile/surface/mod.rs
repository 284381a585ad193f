//! The first stage: from brushes and meshes to the convex polygons of their surface.
//!
//! This is constructive solid geometry by union. Each brush becomes a [`polyhedron`], and the
//! triangles of meshes are welded into a [`soup`] and sorted into closed and open [`parts`]. The
//! pieces of faces that are buried in a brush ([`csg`]) or in a closed part ([`bury`]) are removed.
//! An emitter then has coplanar neighbours [merged](merge).
//!
//! The stage also gives an [`Occupancy`], which says what is at a point without looking at the faces.

mod attributes;
mod bury;
mod csg;
mod fragment;
mod merge;
mod occupancy;
mod parts;
mod planes;
mod polyhedron;
mod shells;
mod soup;

use rayon::prelude::*;

pub(super) use attributes::AttributeTable;
pub(super) use fragment::Fragment;
pub(super) use merge::merge_neighbours;
pub(super) use occupancy::{Convex, Occupancy, Volumes};
pub(super) use planes::{PlaneId, Planes};
pub(super) use soup::{Facet, FacetId, Soup};

use super::geometry::Aabb;
use super::report::{CompileError, Summary};
use super::tolerance::Tolerances;
use crate::format::ContentFlags;
use crate::scene::{Body, Brush, Mesh, Scene, Warning};
use bury::Burial;
use csg::Csg;
use fragment::Pieces;
use polyhedron::Polyhedron;
use shells::Shells;

/// A smaller level has corners that an `f32` cannot tell apart.
const LEAST_SIZE: f64 = 1e-30;

/// The geometry of one model.
#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub brushes: &'a [Brush],
    pub meshes: &'a [Mesh],
    /// For its materials.
    pub scene: &'a Scene,
    pub contents_of: fn(&Brush) -> ContentFlags,
}

/// What the fragments of one model refer to.
pub(super) struct Surface<'a> {
    pub tolerances: Tolerances,
    pub bounds: Aabb,
    pub planes: Planes,
    pub attributes: AttributeTable,
    pub soup: Soup<'a>,
    /// Whether faces may have been buried, which can leave gaps of a few roundings between the walls.
    pub has_gaps: bool,
    pub summary: Summary,
}

#[derive(Default)]
pub(super) struct Faces {
    /// Those that may have other contents on one side than on the other. They shape the tree.
    pub walls: Vec<Fragment>,
    /// Those that are only drawn.
    pub visuals: Vec<Fragment>,
    /// The triangles that block, and are in no closed part.
    pub open: Vec<FacetId>,
    /// The triangles of closed parts that have no solid behind some of them.
    pub fins: Vec<FacetId>,
}

/// None if there is no usable brush or triangle.
pub(super) fn build<'a>(
    input: Input<'a>,
    warnings: &mut Vec<Warning>,
) -> Result<Option<(Surface<'a>, Faces, Volumes)>, CompileError> {
    let polyhedra = polyhedron::build_all(input.brushes, input.scene, input.contents_of, warnings)?;
    let soup = Soup::gather(input.meshes, input.scene, warnings)?;
    let facets = || soup.facets.iter().filter(|facet| facet.plane.is_some());
    let boxes =
        polyhedra.iter().map(|brush| brush.bounds).chain(facets().map(|facet| soup.bounds(facet)));
    let bounds = Aabb::of_boxes(boxes);
    if bounds.size().max_element() < LEAST_SIZE {
        return Ok(None);
    }
    let tolerances =
        Tolerances::for_size(bounds.size().max(bounds.max).max(-bounds.min).max_element());
    let mut summary = Summary {
        brushes: polyhedra.len(),
        triangles: facets().count(),
        tolerance: tolerances.accuracy,
        ..Summary::default()
    };

    let (mut planes, mut attributes) = (Planes::new(tolerances.size), AttributeTable::default());
    let convex = polyhedra.iter().filter_map(Polyhedron::volume).collect();
    let csg = Csg::new(polyhedra, &mut planes, &mut attributes, tolerances);
    let [walls, visuals] = csg.exposed_faces();
    let shells = Shells::find(&soup, &walls, &tolerances, &mut summary, warnings);
    let burial = Burial::new(&shells, tolerances);
    let mut faces = Faces {
        walls: burial.expose_all(walls),
        visuals: burial.expose_all(visuals),
        ..Faces::default()
    };

    let triangles: Vec<_> = facets()
        .filter_map(|facet| Some((facet, soup.fragment(facet, &mut planes, &mut attributes)?)))
        .collect();
    let expose = |(facet, face)| {
        let pieces = burial.expose(face, shells.shell_of(facet));
        let is_fin =
            shells.shell_of(facet).is_some() && pieces.iter().any(|piece| burial.is_fin(piece));
        let pieces: Pieces =
            pieces.into_iter().flat_map(|piece| csg.outside_brushes(piece)).collect();
        (facet, pieces, is_fin)
    };
    for (facet, pieces, is_fin) in triangles.into_par_iter().map(expose).collect::<Vec<_>>() {
        if soup.body(facet) == Body::Passable {
            faces.visuals.extend(pieces);
            continue;
        }
        faces.walls.extend(pieces);
        if shells.shell_of(facet).is_none() {
            faces.open.push(facet.id);
        } else if is_fin {
            faces.fins.push(facet.id);
        }
    }

    let has_gaps = summary.brushes > 0 || shells.len() > 1;
    let surface = Surface { tolerances, bounds, planes, attributes, soup, has_gaps, summary };
    Ok(Some((surface, faces, Volumes { convex, shells })))
}
