//! From one model's faces to polygons over shared vertices.
//!
//! The faces' corners are [`welded`], and each face is cut into triangles with no T-junction
//! ([`triangulate`]). What the cutting of brushes has left behind is then undone ([`decimate`], [`join`]).

mod decimate;
mod join;
mod triangulate;
mod welded;

use glam::DVec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::compile::geometry::Winding;
use crate::compile::surface::{AttributesId, Faces, Fragment, PlaneId, Surface, merge_neighbours};
use crate::format::v2::{Polygon, Span, Triangle};
use crate::format::{ClusterId, ContentFlags, MaterialId, Vertex};
use triangulate::triangulate;
use welded::{PointId, Welded, Welder};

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

pub type ClusterList = SmallVec<[ClusterId; 4]>;

/// Adds the clusters from which a triangle of a drawn face can be seen.
pub type FindClusters<'a> = &'a (dyn Fn(&Face, &Winding, &mut ClusterList) + Sync);

/// All of a face but its shape.
pub struct Face {
    pub normal: DVec3,
    pub material: Option<MaterialId>,
    pub sheet: ContentFlags,
    plane: PlaneId,
    /// None when it is not drawn.
    attributes: Option<AttributesId>,
}

impl Face {
    /// Faces with the same one can share a triangle.
    fn surface(&self) -> (PlaneId, Option<AttributesId>) {
        (self.plane, self.attributes)
    }
}

#[derive(Clone, Copy)]
struct FaceTriangle {
    corners: [PointId; 3],
    face: u32,
}

pub fn build(
    surface: &Surface<'_>,
    faces: Faces,
    find_clusters: Option<FindClusters<'_>>,
) -> IndexedMesh {
    let (faces, welded, mut triangles) = triangulate_all(surface, faces);
    if surface.summary.brushes > 0 {
        triangles = decimate::decimate(triangles, &faces, &welded, &surface.tolerances);
        join::join_pieces(&mut triangles, &faces);
        triangles.par_sort_by_key(|triangle| triangle.face);
    }
    let listed = |triangles| {
        let (triangles, mut clusters): (&[FaceTriangle], _) = (triangles, ClusterList::new());
        let face = &faces[triangles[0].face as usize];
        if let Some(find_clusters) = find_clusters.filter(|_| face.attributes.is_some()) {
            for triangle in triangles {
                find_clusters(
                    face,
                    &triangle.corners.iter().map(|&id| welded.point(id)).collect(),
                    &mut clusters,
                );
            }
            clusters.sort_unstable();
            clusters.dedup();
        }
        (face, triangles, clusters)
    };
    let mut polygons: Vec<_> =
        triangles.par_chunk_by(|a, b| a.face == b.face).map(listed).collect();
    // What is seen together then lies together, and takes few draw calls.
    polygons.par_sort_by_key(|(face, _, clusters)| {
        (face.attributes.is_none(), face.material, clusters.first().copied())
    });

    let (mut mesh, mut indices) = (IndexedMesh::default(), FxHashMap::default());
    for (face, triangles, clusters) in polygons {
        let mut index = |id| {
            let vertex = match (welded.point(id), face.attributes) {
                (point, Some(drawn)) => {
                    surface.attributes.get(drawn).vertex(point, point.as_vec3(), face.normal)
                }
                (point, None) => Vertex::at(point.as_vec3().into()),
            };
            *indices.entry(vertex).or_insert_with(|| {
                mesh.vertices.push(vertex);
                mesh.vertices.len() as u32 - 1
            })
        };
        let first = mesh.triangles.len();
        mesh.triangles.extend(
            triangles.iter().map(|triangle| Triangle { corners: triangle.corners.map(&mut index) }),
        );
        mesh.polygons.push(Polygon {
            triangles: Span::of(first..mesh.triangles.len()),
            material: face
                .attributes
                .map_or(Polygon::UNDRAWN, |_| face.material.map_or(-1, MaterialId::stored)),
            sheet: face.sheet,
        });
        mesh.clusters.push(clusters);
    }
    mesh
}

/// The triangles are in the order of their faces.
fn triangulate_all(
    surface: &Surface<'_>,
    Faces { visuals, sheets, .. }: Faces,
) -> (Vec<Face>, Welded, Vec<FaceTriangle>) {
    let Surface { planes, attributes: table, tolerances, .. } = surface;
    let visuals = merge_neighbours(visuals, MOST_CORNERS, planes, tolerances);
    let mut welder = Welder::new(*tolerances);
    let weld = |(Fragment { winding, plane, attributes, .. }, sheet)| {
        let material = attributes.and_then(|id| table.get(id).material);
        let outline: SmallVec<[_; 4]> = winding.points().map(|point| welder.weld(point)).collect();
        (Face { normal: planes.get(plane).normal, material, sheet, plane, attributes }, outline)
    };
    let (faces, outlines): (Vec<_>, Vec<_>) =
        visuals.into_iter().map(|face| (face, ContentFlags::NONE)).chain(sheets).map(weld).unzip();
    let welded = welder.finish();
    let cut = |(face, outline): (usize, SmallVec<[_; 4]>)| {
        let triangles = triangulate(&outline, faces[face].normal, &welded).into_iter();
        triangles.map(move |corners| FaceTriangle { corners, face: face as u32 })
    };
    let triangles = outlines.into_par_iter().enumerate().flat_map_iter(cut).collect();
    (faces, welded, triangles)
}
