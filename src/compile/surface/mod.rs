//! The first stage: from brushes and meshes to the convex polygons of their surface.
//!
//! This is constructive solid geometry by union. Each brush becomes a [`polyhedron`], and the
//! triangles of meshes are welded into a [`soup`] and sorted into closed and open [`parts`]. The
//! pieces of faces that are buried in a brush ([`csg`]) or in a closed part ([`bury`]) are removed.
//! An emitter then has coplanar neighbours [merged](merge).
//!
//! The stage also gives an [`Occupancy`], which says what is at a point without looking at the faces.

mod attributes;
mod budget;
mod bury;
mod csg;
mod faces;
mod fragment;
mod merge;
mod mesh_faces;
mod mesh_structure;
mod occupancy;
mod parts;
mod planes;
mod polyhedron;
mod sets;
mod shells;
mod solids;
mod soup;
mod structure;
mod two_sided;

pub(super) use attributes::{AttributeTable, Attributes, AttributesId};
pub(super) use budget::MAX_PIECES;
pub(super) use faces::{FaceUse, Faces, Sheet};
pub(super) use fragment::Fragment;
pub(super) use merge::merge_neighbours;
pub(super) use occupancy::{Convex, Occupancy, Volumes};
pub(super) use planes::{PlaneId, Planes};
#[cfg(feature = "import")]
pub(crate) use polyhedron::bounds_of_brush;
pub(super) use polyhedron::{OPAQUE, polyhedron_of};
pub(super) use sets::Sets;
pub(super) use soup::{Facet, FacetId, Input, MeshUse, Soup};
pub(super) use structure::Structure;

use std::sync::atomic::AtomicUsize;

use super::geometry::{Aabb, Cell};
use super::report::{CompileError, Summary};
use super::tolerance::Tolerances;
use crate::format::ContentFlags;
use crate::scene::Warning;
use bury::Burial;
use csg::{Csg, Role};
use mesh_faces::{MeshFaces, sort_out_sheets};
use polyhedron::Polyhedron;
use shells::Shells;

/// A smaller level has corners that an `f32` cannot tell apart.
const LEAST_SIZE: f64 = 1e-30;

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

/// None if there is no usable brush or triangle.
pub(super) fn build<'a>(
    input: Input<'a>,
    face_use: FaceUse,
    warnings: &mut Vec<Warning>,
) -> Result<Option<(Surface<'a>, Faces, Volumes)>, CompileError> {
    let mut polyhedra =
        polyhedron::build_all(input.brushes, input.scene, input.contents_of, warnings)?;
    let is_idle = |brush: &mut Polyhedron<'_>| match face_use {
        FaceUse::Shared => brush.is_marker(),
        // It gives the model its bounds.
        FaceUse::Separate => false,
        FaceUse::SeparateWithStructure => brush.is_marker() && brush.structural().is_none(),
    };
    let markers: Vec<_> = polyhedra.extract_if(.., is_idle).collect();
    let mut soup = Soup::gather(input, warnings)?;
    two_sided::turn_props_outward(&mut soup, &polyhedra, input.scene);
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

    polyhedron::drop_copies(&mut polyhedra);
    let (mut planes, mut attributes) = (Planes::new(tolerances.size), AttributeTable::default());
    let convex = polyhedra
        .iter()
        .filter(|brush| !brush.contents.is_empty())
        .map(Polyhedron::volume)
        .collect();
    let mut structure = Structure::default();
    if face_use == FaceUse::SeparateWithStructure {
        structure.brushes.extend(
            polyhedra.iter().filter_map(|brush| Some((brush.structural()?, brush.volume()))),
        );
        for face in polyhedra.iter().chain(&markers).flat_map(Polyhedron::hints) {
            // A hint may reach far past the level, whose size the planes are measured by.
            let inside = Cell::from_box(&bounds);
            let part = face.winding.behind(inside.planes().iter().copied(), tolerances.epsilon);
            structure.hints.extend(part.map(|part| {
                let plane = planes.intern(face.plane, &part);
                Fragment::new(part, plane, None)
            }));
        }
    }
    let csg = Csg::new(polyhedra, &mut planes, &mut attributes, tolerances);
    if !structure.brushes.is_empty() {
        structure.walls = csg.structural_faces();
    }
    let exposed =
        csg.exposed_faces(if face_use == FaceUse::Shared { Role::Both } else { Role::Wall });
    let (mut of_solids, mut of_others) = (Vec::new(), Vec::new());
    for (contents, pieces) in exposed {
        if contents == ContentFlags::SOLID { &mut of_solids } else { &mut of_others }
            .extend(pieces);
    }
    let world = (face_use != FaceUse::Separate).then_some((input.scene, &of_solids[..]));
    let find = |parts| Shells::find(parts, &soup, world, &tolerances, &mut summary, warnings);
    let shells: Vec<_> = parts::by_contents(&soup).into_iter().map(find).collect();
    budget::check(&soup, &shells, face_use)?;
    let (solid_shells, other_shells) = (&shells[0], &shells[1..]);
    let cuts = AtomicUsize::new(0);
    let burial = Burial::new(solid_shells, tolerances, &cuts);
    if face_use == FaceUse::SeparateWithStructure {
        structure.add_meshes(&shells, (&soup, &bounds), &burial, &mut planes, warnings);
    }
    let mut faces = Faces { walls: burial.expose_all(of_solids), structure, ..Faces::default() };
    match face_use {
        // Here every brush that is not solid has no contents.
        FaceUse::Shared => faces.visuals = burial.expose_all(of_others),
        _ => {
            // A shell is only solid, so it buries no wall of other contents.
            faces.other_walls = of_others;
            let drawn = csg.exposed_faces(Role::Drawn).into_iter().flat_map(|(_, pieces)| pieces);
            faces.visuals = burial.expose_all(drawn.collect());
        }
    }

    let mut fragments = |facets: Vec<_>| -> Vec<_> {
        let fragment = |facet| Some((facet, soup.fragment(facet, &mut planes, &mut attributes)?));
        facets.into_iter().filter_map(fragment).collect()
    };
    let mesh_faces = MeshFaces { soup: &soup, shells: solid_shells, burial: &burial, csg: &csg };
    if face_use == FaceUse::Shared {
        mesh_faces.add_shared(fragments(facets().collect()), &mut faces);
    } else {
        let mut closed = sort_out_sheets(facets(), &soup, &shells, &mut faces.sheets).into_iter();
        mesh_faces.add_separate(fragments(closed.next().unwrap_or_default()), &mut faces);
        for (shells, facets) in other_shells.iter().zip(closed) {
            mesh_faces.add_other(shells, fragments(facets), &mut faces);
        }
    }

    if cuts.into_inner() > MAX_PIECES {
        return Err(CompileError::TooManyPieces);
    }
    let has_gaps = summary.brushes > 0 || shells.iter().map(Shells::len).sum::<usize>() > 1;
    let surface = Surface { tolerances, bounds, planes, attributes, soup, has_gaps, summary };
    Ok(Some((surface, faces, Volumes { convex, shells })))
}
