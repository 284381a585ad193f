//! Removes the points that only the cutting of faces has left.
//!
//! Faces are cut into convex pieces where brushes meet, and each cut puts a point on the edges of
//! the neighbours too. This is vertex decimation with no error: a point goes if it is a corner of
//! nothing, and the hole that it leaves is triangulated again.
//!
//! ```text
//!   +-----x-----+      +-----------+
//!   |     :     |      |           |
//!   |     +-----+  ->  |     +-----+
//!   +-----+            +-----+
//! ```

use smallvec::SmallVec;

use super::triangulate::altitude;
use super::welded::{PointId, Welded};
use super::{Face, FaceTriangle};
use crate::compile::surface::Surface;

/// A point with more triangles than this stays, which keeps the time linear.
const MAX_AROUND: usize = 32;
/// A point that must stay at first may be able to go once its neighbours have.
const PASSES: usize = 2;

struct Mesh<'a> {
    faces: &'a [Face],
    welded: &'a Welded,
    surface: &'a Surface<'a>,
    /// None for one that has been removed.
    triangles: Vec<Option<FaceTriangle>>,
    /// The triangles at each point.
    around: Vec<SmallVec<[u32; 8]>>,
}

/// The side of a triangle that is across from the point to be removed, and the triangle's face.
#[derive(Clone, Copy)]
struct Rim {
    from: PointId,
    to: PointId,
    face: u32,
}

pub fn decimate(
    triangles: Vec<FaceTriangle>,
    faces: &[Face],
    welded: &Welded,
    surface: &Surface<'_>,
) -> Vec<FaceTriangle> {
    let around = vec![SmallVec::new(); welded.ids().len()];
    let mut mesh = Mesh { faces, welded, surface, triangles: Vec::new(), around };
    triangles.into_iter().for_each(|triangle| mesh.add(triangle));
    for point in (0..PASSES).flat_map(|_| welded.ids()) {
        if let Some(patch) = mesh.patch_without(point) {
            mesh.around[point.index()].clone().into_iter().for_each(|number| mesh.remove(number));
            patch.into_iter().for_each(|triangle| mesh.add(triangle));
        }
    }
    mesh.triangles.into_iter().flatten().collect()
}

impl Mesh<'_> {
    fn add(&mut self, triangle: FaceTriangle) {
        triangle
            .corners
            .iter()
            .for_each(|corner| self.around[corner.index()].push(self.triangles.len() as u32));
        self.triangles.push(Some(triangle));
    }

    fn remove(&mut self, number: u32) {
        for corner in
            self.triangles[number as usize].take().into_iter().flat_map(|triangle| triangle.corners)
        {
            self.around[corner.index()].retain(|other| *other != number);
        }
    }

    /// What would replace the triangles at a point; none if it must stay.
    fn patch_without(&self, point: PointId) -> Option<Vec<FaceTriangle>> {
        let around = Some(&self.around[point.index()])
            .filter(|around| (1..=MAX_AROUND).contains(&around.len()))?;
        let rim = |FaceTriangle { corners, face, .. }| {
            let at = corners.iter().position(|&corner| corner == point)?;
            self.faces[face as usize].mapping().is_some().then_some(Rim {
                from: corners[(at + 1) % 3],
                to: corners[(at + 2) % 3],
                face,
            })
        };
        let rims = around.iter().map(|&number| rim(self.triangles[number as usize]?));
        let mut rims: SmallVec<[_; 16]> = rims.collect::<Option<_>>()?;
        let mapping = |rim: &Rim| self.faces[rim.face as usize].mapping();
        rims.sort_by_key(mapping);
        let holes =
            rims.chunk_by(|a, b| mapping(a) == mapping(b)).map(|rims| self.hole(point, rims));
        let holes: SmallVec<[_; 2]> = holes.collect::<Option<_>>()?;
        let mut patch = Vec::new();
        for hole in holes {
            patch.extend(self.fill(point, &hole)?);
        }
        Some(patch)
    }

    /// The outline that the triangles of one plane and mapping would leave; none if the point is a corner of it.
    fn hole(&self, point: PointId, rims: &[Rim]) -> Option<SmallVec<[Rim; 8]>> {
        let first = rims
            .iter()
            .find(|rim| rims.iter().all(|other| other.to != rim.from))
            .unwrap_or(&rims[0]);
        let next = |rim: &Rim| {
            rims.iter().find(|next| next.from == rim.to && next.from != first.from).copied()
        };
        let mut hole: SmallVec<[_; 8]> =
            std::iter::successors(Some(*first), next).take(rims.len() + 1).collect();
        let last = *hole.last().filter(|_| hole.len() == rims.len())?;
        if last.to != first.from {
            let [middle, start, end] = [point, last.to, first.from].map(|id| self.welded.point(id));
            let is_straight = (middle - start).cross(end - start).length()
                <= self.surface.tolerances.epsilon * start.distance(end)
                && (middle - start).dot(end - middle) > 0.0
                && self.is_clear([last.to, first.from], point, Welded::EXACT);
            hole.push(is_straight.then_some(Rim { from: last.to, to: first.from, ..last })?);
        }
        Some(hole)
    }

    /// The fattest fan that covers a hole, unless that is too thin or would make a T-junction.
    fn fill(&self, point: PointId, hole: &[Rim]) -> Option<impl Iterator<Item = FaceTriangle>> {
        let normal = self.faces[hole[0].face as usize].normal(self.surface);
        let fan = |apex: PointId| {
            let far = hole.iter().filter(move |rim| rim.from != apex && rim.to != apex);
            far.map(move |rim| FaceTriangle::new([apex, rim.from, rim.to], rim.face))
        };
        let thinnest = |apex| {
            let altitudes = fan(apex)
                .map(|triangle| altitude(triangle.corners.map(|id| self.welded.point(id)), normal));
            altitudes.reduce(f64::min).unwrap_or(0.0)
        };
        let (best, apex) = hole
            .iter()
            .map(|rim| (thinnest(rim.from), rim.from))
            .max_by(|a, b| a.0.total_cmp(&b.0))?;
        let is_clear = |rim: &Rim| rim.from == apex || self.is_clear([apex, rim.from], point, 1.0);
        (best > self.surface.tolerances.weld && hole.iter().all(is_clear)).then(|| fan(apex))
    }

    /// Whether no point will be within `scale` weld radii of a new edge, once `leaving` has gone.
    fn is_clear(&self, [from, to]: [PointId; 2], leaving: PointId, scale: f64) -> bool {
        let is_gone = |other: PointId| other == leaving || self.around[other.index()].is_empty();
        self.welded.on_edge(from, to, scale).into_iter().all(is_gone)
    }
}
