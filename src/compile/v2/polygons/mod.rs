//! From one model's faces to polygons over shared vertices.
//!
//! The faces' corners are [`welded`], and each face is cut into triangles with no T-junction
//! ([`triangulate`]). What the cutting of brushes has left behind is then undone ([`decimate`], [`join`]).

mod decimate;
mod face;
mod join;
mod shared;
mod triangulate;
mod welded;

use rayon::prelude::*;
use smallvec::SmallVec;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::compile::geometry::Winding;
use crate::compile::surface::{Faces, Surface, merge_neighbours};
use crate::format::v2::{Polygon, Span, Triangle};
use crate::format::{ClusterId, MaterialId, PolygonId, Vertex, colours::Colour};
pub use face::Face;
use shared::SharedVertices;
use triangulate::{MAX_ROUNDS, triangulate};
use welded::{PointId, Welded, Welder};

/// A face with more corners is slow to merge with, and gains nothing by it.
const MAX_CORNERS: usize = 64;
/// Closing the T-junctions of sheets may add this many triangles, and one more for each face.
const SPARE_TRIANGLES: usize = 4096;

/// Indices count from this model's first vertex and triangle, and materials are the scene's.
#[derive(Default)]
pub struct IndexedMesh {
    pub vertices: Vec<Vertex>,
    /// Those past the end of this are white.
    pub colours: Vec<Colour>,
    pub triangles: Vec<Triangle>,
    pub polygons: Vec<Polygon>,
    /// Each cluster that a polygon is to be listed in, in the order of the polygons.
    pub listings: Vec<(ClusterId, PolygonId)>,
    /// Those of the sheets were too many to close.
    pub has_t_junctions: bool,
}

pub type ClusterList = SmallVec<[ClusterId; 4]>;

/// Adds the clusters from which a triangle of a drawn face can be seen.
pub type FindClusters<'a> = &'a (dyn Fn(&Face, &Winding, &mut ClusterList) + Sync);

#[derive(Clone, Copy)]
struct FaceTriangle {
    corners: [PointId; 3],
    face: u32,
    /// The first face of those that it is to be one polygon with.
    polygon: u32,
}

impl FaceTriangle {
    fn new(corners: [PointId; 3], face: u32) -> Self {
        Self { corners, face, polygon: face }
    }
}

/// The triangles of one polygon.
struct Run {
    material: i32,
    first_cluster: Option<ClusterId>,
    triangles: Span,
    clusters: Option<Box<ClusterList>>,
}

pub fn build(
    surface: &Surface<'_>,
    faces: Faces,
    find_clusters: Option<FindClusters<'_>>,
) -> IndexedMesh {
    let (faces, welded, mut triangles, has_t_junctions) = triangulate_all(surface, faces);
    if surface.has_gaps {
        triangles = decimate::decimate(triangles, &faces, &welded, surface);
    }
    join::join_neighbours(&mut triangles, &faces, surface);
    if !triangles.is_sorted_by_key(|triangle| triangle.polygon) {
        triangles.par_sort_by_key(|triangle| triangle.polygon);
    }
    let points = welded.into_points();
    let face_of = |triangles: &[FaceTriangle]| &faces[triangles[0].face as usize];

    let mut start = 0;
    let run = |own: &[FaceTriangle]| {
        let (face, first) = (face_of(own), start);
        start += own.len();
        let material = face
            .material(surface)
            .map_or(if face.is_drawn { -1 } else { Polygon::UNDRAWN }, MaterialId::stored);
        Run { material, first_cluster: None, triangles: Span::of(first..start), clusters: None }
    };
    let mut runs: Vec<_> = triangles.chunk_by(|a, b| a.polygon == b.polygon).map(run).collect();
    if let Some(find_clusters) = find_clusters {
        runs.par_iter_mut().filter(|run| run.material != Polygon::UNDRAWN).for_each(|run| {
            let (own, clusters) =
                (&triangles[run.triangles.range()], run.clusters.get_or_insert_default());
            for triangle in own {
                find_clusters(
                    face_of(own),
                    &triangle.corners.iter().map(|id| points[id.index()]).collect(),
                    clusters,
                );
            }
            clusters.sort_unstable();
            clusters.dedup();
            run.first_cluster = clusters.first().copied();
        });
    }
    // What is seen together then lies together, and takes few draw calls.
    runs.par_sort_unstable_by_key(|run| {
        (run.material == Polygon::UNDRAWN, run.material, run.first_cluster, run.triangles.start)
    });

    let (mut mesh, mut shared) = (IndexedMesh::default(), SharedVertices::new(points.len()));
    for Run { material, triangles: own, clusters, .. } in runs {
        let (own, first) = (&triangles[own.range()], mesh.triangles.len());
        for FaceTriangle { corners, face, .. } in own {
            let index = |id: PointId| {
                shared.index(id, faces[*face as usize].vertex(points[id.index()], surface))
            };
            mesh.triangles.push(Triangle { corners: corners.map(index) });
        }
        let polygon = PolygonId(mesh.polygons.len() as u32);
        mesh.listings.extend(
            clusters.iter().flat_map(|list| list.iter()).map(|&cluster| (cluster, polygon)),
        );
        mesh.polygons.push(Polygon {
            triangles: Span::of(first..mesh.triangles.len()),
            material,
            sheet: face_of(own).sheet,
        });
    }
    let (vertices, colours) = shared.into_vertices();
    IndexedMesh { vertices, colours, has_t_junctions, ..mesh }
}

/// The triangles are in the order of their faces. Also says whether the sheets keep T-junctions.
fn triangulate_all(
    surface: &Surface<'_>,
    Faces { visuals, sheets, .. }: Faces,
) -> (Vec<Face>, Welded, Vec<FaceTriangle>, bool) {
    let Surface { planes, soup, tolerances, .. } = surface;
    let visuals = merge_neighbours(visuals, MAX_CORNERS, planes, tolerances);
    let mut welder = Welder::new(*tolerances);
    let mut outlines: Vec<SmallVec<[_; 4]>> = visuals
        .iter()
        .map(|face| face.winding.points().map(|point| welder.weld(point)).collect())
        .collect();
    let mut of_corners = vec![None; soup.point_count()];
    let mut weld = |corner: u32| {
        *of_corners[corner as usize].get_or_insert_with(|| welder.weld(soup.point(corner)))
    };
    outlines.extend(
        sheets
            .iter()
            .map(|sheet| soup.facet(sheet.facet).corners.into_iter().map(&mut weld).collect()),
    );
    let faces: Vec<_> = visuals
        .into_iter()
        .map(|face| Face::of_fragment(&face))
        .chain(sheets.into_iter().map(Face::of_sheet))
        .collect();

    let welded = welder.finish();
    // Sheets that overlap along one line, as in a hedge, would each take the corners of all the
    // others. There is no crack between them to close, so past a limit all are left as they are.
    let (added, most_added) = (AtomicUsize::new(0), SPARE_TRIANGLES + faces.len());
    let cut_all = |rounds_for_sheets| -> Vec<_> {
        let cut = |(number, (face, outline)): (usize, (&Face, &SmallVec<[_; 4]>))| {
            let is_sheet = face.mapping().is_none();
            let rounds = match is_sheet {
                true if added.load(Relaxed) > most_added => 0,
                true => rounds_for_sheets,
                false => MAX_ROUNDS,
            };
            let triangles = triangulate(outline, face.normal(surface), &welded, rounds);
            if is_sheet && triangles.len() > 1 {
                added.fetch_add(triangles.len() - 1, Relaxed);
            }
            triangles.into_iter().map(move |corners| FaceTriangle::new(corners, number as u32))
        };
        faces.par_iter().zip(&outlines).enumerate().flat_map_iter(cut).collect()
    };
    let mended = cut_all(MAX_ROUNDS);
    let is_too_many = added.load(Relaxed) > most_added;
    let triangles = if is_too_many { cut_all(0) } else { mended };
    (faces, welded, triangles, is_too_many)
}
