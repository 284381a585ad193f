//! From one model's faces to polygons over shared vertices.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::triangulate::triangulate;
use super::welded::Welder;
use crate::compile::surface::{Faces, Fragment, Surface, merge_neighbours};
use crate::format::v2::{Polygon, PolygonFlags, Span, Triangle};
use crate::format::{ContentFlags, MaterialId, Vertex};

/// A face with more corners is slow to merge with, and gains nothing by it.
const MOST_CORNERS: usize = 64;

/// Indices count from this model's first vertex and triangle, and materials are the scene's.
#[derive(Default)]
pub struct IndexedMesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<Triangle>,
    pub polygons: Vec<Polygon>,
}

pub fn build(surface: &Surface<'_>, Faces { visuals, sheets, .. }: Faces) -> IndexedMesh {
    let Surface { planes, attributes, tolerances, .. } = surface;
    let visuals = merge_neighbours(visuals, MOST_CORNERS, planes, tolerances);
    let mut faces: Vec<_> =
        visuals.into_iter().map(|face| (face, ContentFlags::NONE)).chain(sheets).collect();
    let material = |face: &Fragment| face.attributes.and_then(|id| attributes.get(id).material);
    faces.par_sort_by_key(|(face, _)| (!face.is_drawn(), material(face)));

    let mut welder = Welder::new(*tolerances);
    let outline =
        |(face, _): &(Fragment, _)| face.winding.points().map(|point| welder.weld(point)).collect();
    let outlines: Vec<SmallVec<[_; 4]>> = faces.iter().map(outline).collect();
    let welded = welder.finish();
    let vertices_of = |((face, _), outline): (&(Fragment, _), SmallVec<[_; 4]>)| {
        let normal = planes.get(face.plane).normal;
        let vertex = |id| match (welded.point(id), face.attributes) {
            (point, Some(drawn)) => attributes.get(drawn).vertex(point, point.as_vec3(), normal),
            (point, None) => Vertex::at(point.as_vec3().into()),
        };
        triangulate(&outline, normal, &welded)
            .into_iter()
            .map(|corners| corners.map(vertex))
            .collect()
    };
    let triangles: Vec<Vec<[Vertex; 3]>> =
        faces.par_iter().zip(outlines).map(vertices_of).collect();

    let (mut mesh, mut indices) = (IndexedMesh::default(), FxHashMap::default());
    for ((face, sheet), triangles) in
        faces.iter().zip(triangles).filter(|(_, triangles)| !triangles.is_empty())
    {
        let mut index = |vertex: Vertex| {
            *indices.entry(vertex).or_insert_with(|| {
                mesh.vertices.push(vertex);
                mesh.vertices.len() as u32 - 1
            })
        };
        let first = mesh.triangles.len();
        mesh.triangles.extend(
            triangles.into_iter().map(|corners| Triangle { corners: corners.map(&mut index) }),
        );
        mesh.polygons.push(Polygon {
            triangles: Span::of(first..mesh.triangles.len()),
            material: material(face).map_or(-1, MaterialId::stored),
            sheet: *sheet,
            flags: if face.is_drawn() { PolygonFlags::DRAWN } else { PolygonFlags::UNDRAWN },
        });
    }
    mesh
}
