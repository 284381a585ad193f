//! From one model's faces to polygons over shared vertices.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::triangulate::triangulate;
use super::welded::Welder;
use crate::compile::surface::{Faces, Fragment, Surface, merge_neighbours};
use crate::format::v2::{Polygon, PolygonFlags, Span, Triangle};
use crate::format::{ClusterId, ContentFlags, MaterialId, Vertex};

/// A face with more corners is slow to merge with, and gains nothing by it.
const MOST_CORNERS: usize = 64;

/// Indices count from this model's first vertex and triangle, and materials are the scene's.
#[derive(Default)]
pub struct IndexedMesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<Triangle>,
    pub polygons: Vec<Polygon>,
    /// For each polygon, the clusters that it is to be listed in.
    pub clusters: Vec<ClusterList>,
}

/// In rising order.
pub type ClusterList = SmallVec<[ClusterId; 4]>;

/// `clusters_of` is given a face, and whether it is a sheet.
pub fn build(
    surface: &Surface<'_>,
    Faces { visuals, sheets, .. }: Faces,
    clusters_of: impl Fn(&Fragment, bool) -> ClusterList + Sync,
) -> IndexedMesh {
    let Surface { planes, attributes, tolerances, .. } = surface;
    let visuals = merge_neighbours(visuals, MOST_CORNERS, planes, tolerances);
    let listed = |(face, sheet): (Fragment, ContentFlags)| {
        let clusters = clusters_of(&face, !sheet.is_empty());
        (face, (sheet, clusters))
    };
    let mut faces: Vec<_> = visuals
        .into_par_iter()
        .map(|face| (face, ContentFlags::NONE))
        .chain(sheets)
        .map(listed)
        .collect();
    let material = |face: &Fragment| face.attributes.and_then(|id| attributes.get(id).material);
    // What is seen together then lies together, and takes few draw calls.
    faces.par_sort_by_key(|(face, (_, clusters))| {
        (!face.is_drawn(), material(face), clusters.first().copied())
    });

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
    for ((face, (sheet, clusters)), triangles) in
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
        mesh.clusters.push(clusters.clone());
    }
    mesh
}
