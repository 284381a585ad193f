//! Ties drawn triangles to the faces that they lie on, so that a hit needs no second search.
//!
//! A face's list need not be whole. A point that is plainly in none of its triangles is looked up in
//! the model's stored hierarchy, as the tree would.

use core::cmp::Reverse;

use super::shortcut::Faces;
use crate::bvh::Probe;
use crate::format::v2::RawLevel;
use crate::format::{Bounds, ContentFlags, PolygonId, TriangleId};
use crate::level::prepared::{Drawn, Face, FaceKind, PackedDrawn, PreparedModel};
use crate::query::math::{largest, length, scale};
use crate::query::tolerance::{BVH_MARGIN, FLUSH};
use crate::vector::{Vector, cross, dot, sub, widen};

/// On average, for each drawn triangle: how many faces it may be tested against, and be listed on.
/// Triangles that are heaped in one place could otherwise take quadratic time.
const MAX_TESTS_PER_TRIANGLE: usize = 256;
const MAX_ENTRIES_PER_TRIANGLE: usize = 16;

/// A triangle that lies on a face.
struct Overlap {
    slot: u32,
    triangle: (TriangleId, PolygonId),
    area: f32,
    /// Whether it holds all of the face, and is seen from the only side that the face can be hit from.
    is_whole: bool,
}

pub(super) fn attach_polygons(
    model: &mut PreparedModel,
    raw: &RawLevel<'_>,
    polygons: &[PolygonId],
    tolerance: f64,
) {
    let drawn = polygons.iter().filter(|id| raw.polygons[id.index()].is_drawn());
    let triangles = drawn.flat_map(|&id| {
        raw.polygons[id.index()].triangles.range().map(move |index| (TriangleId(index as u32), id))
    });
    let faces = Faces { raw, model, mask: ContentFlags::ALL, frame: None };
    let count = triangles.clone().count();
    let (mut overlaps, mut tests_left) = (Vec::new(), MAX_TESTS_PER_TRIANGLE * count);
    for triangle in triangles {
        if tests_left == 0 || overlaps.len() > MAX_ENTRIES_PER_TRIANGLE * count {
            break;
        }
        tests_left =
            tests_left.saturating_sub(faces.find_overlaps(triangle, tolerance, &mut overlaps));
    }
    overlaps.sort_unstable_by_key(|overlap| {
        (overlap.slot, Reverse(overlap.area.to_bits()), overlap.triangle.0)
    });
    for run in overlaps.chunk_by(|a, b| a.slot == b.slot) {
        let drawn = match run {
            [only] if only.is_whole => Drawn::Whole(only.triangle.1),
            _ => {
                let (first, count) =
                    (model.candidates.len(), run.len().min(PackedDrawn::MAX_COUNT));
                model.candidates.extend(run[..count].iter().map(|overlap| overlap.triangle));
                Drawn::Among { first, count }
            }
        };
        model.faces[run[0].slot as usize].drawn = PackedDrawn::new(drawn);
    }
    model.candidates.shrink_to_fit();
}

/// The two axes that show most of a plane, in the order in which its front runs anticlockwise.
#[inline]
fn flat_axes(normal: Vector) -> [usize; 2] {
    let [x, y, z] = normal.map(f64::abs);
    let main = usize::from((y > x) & (y >= z)) + 2 * usize::from((z > x) & (z > y));
    [[[2, 1], [1, 2]], [[0, 2], [2, 0]], [[1, 0], [0, 1]]][main][usize::from(normal[main] > 0.0)]
}

/// How far a point is to the left of an edge, less `margin`, times about the edge's length.
#[inline]
fn left_of(from: [f64; 2], to: [f64; 2], point: [f64; 2], margin: f64) -> f64 {
    let edge = [to[0] - from[0], to[1] - from[1]];
    edge[0] * (point[1] - from[1])
        - edge[1] * (point[0] - from[0])
        - margin * (edge[0].abs() + edge[1].abs())
}

impl Faces<'_> {
    /// Returns how many faces it tested.
    fn find_overlaps(
        &self,
        triangle: (TriangleId, PolygonId),
        tolerance: f64,
        found: &mut Vec<Overlap>,
    ) -> usize {
        let positions = self.raw.positions(&self.raw.triangles[triangle.0.index()]);
        let corners @ [a, b, c] = positions.map(widen);
        let across = cross(sub(b, a), sub(c, a));
        let (area, axes, margin) =
            (length(across), flat_axes(across), BVH_MARGIN * self.model.size / 2.0);
        if area == 0.0 || corners.iter().any(|&corner| largest(corner) > self.model.reach) {
            return 0;
        }
        let normal = scale(across, 1.0 / area);
        let own @ [a, b, c] = corners.map(|corner| axes.map(|axis| corner[axis]));
        let Bounds { min, max } =
            positions.map(Bounds::at).into_iter().fold(Bounds::at(positions[0]), Bounds::union);
        let origin = [0, 1, 2].map(|axis| min[axis].midpoint(max[axis]));
        let half = [0, 1, 2].map(|axis| max[axis] - origin[axis]);
        let probe = Probe {
            origin,
            motion: [0.0; 3],
            half,
            until: 0.0,
            margin: margin as f32,
            mask: u32::MAX,
        };
        let mut tests = 0;
        self.model.bvh.along_box(&probe, &mut |slot| {
            tests += 1;
            let face = &self.model.faces[slot];
            let quad =
                self.model.bvh.quad(slot).map(|corner| axes.map(|axis| f64::from(corner[axis])));
            let edges = [(a, b), (b, c), (c, a)];
            let is_beyond = |(from, to), quad: &[[f64; 2]]| {
                quad.iter().all(|&corner| left_of(from, to, corner, margin) <= 0.0)
            };
            if face.kind != FaceKind::Volume || edges.into_iter().any(|edge| is_beyond(edge, &quad))
            {
                return 0.0;
            }
            let plane = self.plane(slot, face);
            let size = length(plane.normal);
            let alignment = dot(plane.normal, normal) / size;
            let is_off = |&corner: &Vector| {
                (dot(plane.normal, corner) - plane.distance).abs() > tolerance * size
            };
            // Seen from the triangle's front, a face that looks the other way runs clockwise.
            let rim = [0, 1, 2, 3].map(|corner| (quad[corner], quad[(corner + 1) % 4]));
            let rim = rim.map(|(from, to)| if alignment > 0.0 { (from, to) } else { (to, from) });
            let [front, back] = self.sides(slot, face);
            let (here, there) = if alignment > 0.0 { (front, back) } else { (back, front) };
            if alignment.abs() <= FLUSH
                || (there - here).is_empty()
                || corners.iter().any(is_off)
                || rim.into_iter().any(|edge| edge.0 != edge.1 && is_beyond(edge, &own))
            {
                return 0.0;
            }
            let holds = |corner: &[f64; 2]| {
                edges.iter().all(|&(from, to)| left_of(from, to, *corner, -margin) >= 0.0)
            };
            let is_whole = there.contains(here) && quad.iter().all(holds);
            found.push(Overlap { slot: slot as u32, triangle, area: area as f32, is_whole });
            0.0
        });
        tests
    }
}

/// The polygon that holds a point of a face by more than `margin`, and looks the way of `normal`.
#[inline]
pub(super) fn polygon_at(
    raw: &RawLevel<'_>,
    model: &PreparedModel,
    face: &Face,
    [point, normal]: [Vector; 2],
    margin: f32,
) -> Option<PolygonId> {
    let (first, count) = match face.drawn.get() {
        Drawn::Whole(polygon) => return Some(polygon),
        Drawn::Among { first, count } => (first, count),
        Drawn::Unknown => return None,
    };
    let (axes, margin) = (flat_axes(normal), f64::from(margin));
    let point = axes.map(|axis| point[axis]);
    let holds = |&&(triangle, _): &&(TriangleId, PolygonId)| {
        let [a, b, c] = raw.triangles[triangle.index()].corners.map(|corner| {
            let position = &raw.vertices[corner as usize].position;
            axes.map(|axis| f64::from(position[axis]))
        });
        (left_of(a, b, point, margin) > 0.0)
            & (left_of(b, c, point, margin) > 0.0)
            & (left_of(c, a, point, margin) > 0.0)
    };
    model.candidates[first..][..count].iter().find(holds).map(|&(_, polygon)| polygon)
}
