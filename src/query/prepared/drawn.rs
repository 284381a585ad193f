//! Ties drawn polygons to the faces that they lie on, so that a hit needs no second search.
//!
//! A face's list need not be whole. A point that is plainly in none of its patches is looked up in
//! the model's stored hierarchy, as the tree would.

use core::array;
use core::cmp::Reverse;

use super::outline::Outline;
use super::shortcut::{Faces, FoundFace, stored_plane};
use crate::bvh::{Onward, Probe, Slot};
use crate::format::v2::{Polygon, RawLevel};
use crate::format::{Bounds, ContentFlags, PolygonId};
use crate::level::prepared::{Drawn, FaceKind, PackedDrawn, Patch, PreparedModel};
use crate::query::math::{higher, largest, length, lower, narrow, unit};
use crate::query::tolerance::{BVH_MARGIN, FLUSH, STRAIGHT};
use crate::vector::{Vector, add, cross, dot, fan_normal, sub, widen};

/// On average, for each drawn triangle: how many faces it may be tested against, and be listed on.
/// Triangles that are heaped in one place could otherwise take quadratic time.
const MAX_TESTS_PER_TRIANGLE: usize = 256;
const MAX_PATCHES_PER_TRIANGLE: usize = 16;

type Point = [f32; 2];

/// A part of a polygon that lies on a face.
struct Overlap {
    slot: Slot,
    patch: Patch,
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
    let drawn = polygons.iter().map(|&id| (id, &raw.polygons[id.index()]));
    let drawn = drawn.filter(|(_, polygon)| polygon.is_drawn());
    let count: usize = drawn.clone().map(|(_, polygon)| polygon.triangles.range().len()).sum();
    let faces = Faces { raw, model, mask: ContentFlags::ALL, frame: None };
    let (mut overlaps, mut outlines, mut tests) = (Vec::new(), Vec::new(), 0);
    for (id, polygon) in drawn {
        push_outlines(raw, polygon, [STRAIGHT * model.size, tolerance], &mut outlines);
        for outline in outlines.drain(..) {
            if tests < MAX_TESTS_PER_TRIANGLE * count
                && overlaps.len() < MAX_PATCHES_PER_TRIANGLE * count
            {
                tests += faces.find_overlaps(id, &outline, tolerance, &mut overlaps);
            }
        }
    }
    overlaps.sort_by_key(|overlap| (overlap.slot, Reverse(overlap.area.to_bits())));
    for run in overlaps.chunk_by(|a, b| a.slot == b.slot) {
        let polygon = run[0].patch.polygon;
        let drawn = if run.iter().all(|one| one.is_whole && one.patch.polygon == polygon) {
            Drawn::Whole(polygon)
        } else {
            let (first, count) = (model.patches.len(), run.len().min(PackedDrawn::MAX_COUNT));
            model.patches.extend(run[..count].iter().map(|overlap| overlap.patch));
            Drawn::Among { first, count }
        };
        model.bvh.item_mut(run[0].slot).drawn = PackedDrawn::new(drawn);
    }
    model.patches.shrink_to_fit();
}

/// The convex parts of a polygon. If it is bent, or rounding has turned a triangle of it, those are its triangles.
fn push_outlines(
    raw: &RawLevel<'_>,
    polygon: &Polygon,
    [slack, tolerance]: [f64; 2],
    outlines: &mut Vec<Outline>,
) {
    let triangles = raw.triangles[polygon.triangles.range()].iter().map(|one| raw.positions(one));
    let normal = unit(triangles.clone().map(fan_normal).fold([0.0; 3], add));
    let heights = triangles.clone().flatten().map(|corner| dot(normal, widen(corner)));
    let is_flat = heights.clone().fold(f64::MIN, higher) - heights.fold(f64::MAX, lower)
        <= tolerance
        && triangles.clone().all(|corners| dot(unit(fan_normal(corners)), normal) > FLUSH);
    for [a, b, c] in triangles {
        match Outline::new(&[widen(a), widen(b), widen(c)], slack) {
            outline if is_flat => outline.join_to(outlines, normal, slack),
            outline => outlines.push(outline),
        }
    }
}

/// Visits few quads that cover a polygon of a model with these bounds.
#[cfg(feature = "bake")]
pub(crate) fn visit_quads_of(
    raw: &RawLevel<'_>,
    polygon: &Polygon,
    bounds: Bounds,
    mut visit: impl FnMut(crate::bvh::Quad),
) {
    let (size, mut outlines) =
        (largest(widen(bounds.min)).max(largest(widen(bounds.max))), Vec::new());
    push_outlines(raw, polygon, [STRAIGHT * size, 4.0 * STRAIGHT * size], &mut outlines);
    outlines.iter().for_each(|outline| outline.visit_quads(|quad, _| visit(quad)));
}

/// The two axes that show most of a plane, in the order in which its front runs anticlockwise.
#[inline(always)]
fn flat_axes(normal: Vector) -> [usize; 2] {
    let [x, y, z] = [normal[0].abs(), normal[1].abs(), normal[2].abs()];
    let main = (usize::from((y > x) & (y >= z)) + 2 * usize::from((z > x) & (z > y))).min(2);
    let step = 2 - usize::from(normal[main] > 0.0);
    [(main + step) % 3, (main + 3 - step) % 3]
}

/// How far a point is to the left of an edge (to the right, if `side` is -1), less `margin`, times
/// about the edge's length.
#[inline(always)]
fn inside_by([from, to]: [Point; 2], point: Point, side: f32, margin: f32) -> f32 {
    let edge = [to[0] - from[0], to[1] - from[1]];
    side * (edge[0] * (point[1] - from[1]) - edge[1] * (point[0] - from[0]))
        - margin * (edge[0].abs() + edge[1].abs())
}

/// Whether an edge of a quad has all of the points outside it, or within `margin`.
fn parts(quad: &[Point; 4], side: f32, points: &[Point; 4], margin: f32) -> bool {
    (0..4).map(|from| [quad[from], quad[(from + 1) % 4]]).any(|edge| {
        edge[0] != edge[1] && points.iter().all(|&at| inside_by(edge, at, side, margin) <= 0.0)
    })
}

impl Faces<'_> {
    /// Returns how many faces it tested.
    fn find_overlaps(
        &self,
        polygon: PolygonId,
        outline: &Outline,
        tolerance: f64,
        overlaps: &mut Vec<Overlap>,
    ) -> usize {
        let corners = || outline.corners.iter().map(|&corner| narrow(corner));
        let Some(Bounds { min, max }) = corners().map(Bounds::at).reduce(Bounds::union) else {
            return 0;
        };
        if largest(widen(min)).max(largest(widen(max))) > self.model.reach {
            return 0;
        }
        let (normal, margin) = (unit(fan_normal(corners())), (BVH_MARGIN * self.model.size) as f32);
        let origin = array::from_fn(|axis| min[axis].midpoint(max[axis]));
        let half = array::from_fn(|axis| max[axis] - origin[axis]);
        let (motion, mask, mut tests) = ([0.0; 3], u32::MAX, 0);
        let probe = Probe { origin, motion, half, radius: 0.0, until: 0.0, margin, mask };
        self.model.bvh.in_box(&probe, &mut |found| {
            tests += 1;
            if found.item().kind != FaceKind::Volume {
                return Onward::Continue(0.0);
            }
            let plane = stored_plane(self.raw, found);
            let (size, axes) = (length(plane.normal), flat_axes(plane.normal));
            let alignment = dot(plane.normal, normal) / size;
            let is_off =
                |&at: &Vector| (dot(plane.normal, at) - plane.distance).abs() > tolerance * size;
            let [front, back] = self.sides(found);
            let (here, there) = if alignment > 0.0 { (front, back) } else { (back, front) };
            if alignment.abs() <= FLUSH
                || (there - here).is_empty()
                || outline.corners.iter().any(is_off)
            {
                return Onward::Continue(0.0);
            }
            let (flat, side) =
                (|at: [f32; 3]| [at[axes[0]], at[axes[1]]], alignment.signum() as f32);
            let face: [Point; 4] = array::from_fn(|corner| flat(found.corner(corner)));
            let holds = |&at: &Point| {
                let mut rim = corners().zip(corners().cycle().skip(1));
                rim.all(|(from, to)| {
                    inside_by([flat(from), flat(to)], at, side, -margin / 2.0) >= 0.0
                })
            };
            let is_whole = there.contains(here) && face.iter().all(holds);
            outline.visit_quads(|quad, _| {
                let corners = quad.map(flat);
                if !parts(&corners, side, &face, margin / 2.0)
                    && !parts(&face, 1.0, &corners, margin / 2.0)
                {
                    let [a, b, c, d] = quad.map(widen);
                    let area = length(cross(sub(c, a), sub(d, b))) as f32;
                    let patch = Patch { corners, polygon };
                    overlaps.push(Overlap { slot: found.slot, patch, area, is_whole });
                }
            });
            Onward::Continue(0.0)
        });
        tests
    }

    /// The polygon on one side of a volume's face that holds a point by more than `margin`, which
    /// may be negative.
    #[inline(always)]
    pub(super) fn polygon_at(
        &self,
        found: FoundFace<'_>,
        point: Vector,
        is_front: bool,
        margin: f32,
    ) -> Option<PolygonId> {
        let (first, count) = match found.item().drawn.get() {
            Drawn::Whole(polygon) => return Some(polygon),
            Drawn::Among { first, count } => (first, count),
            Drawn::Unknown => return None,
        };
        let point = if let Some(frame) = self.frame { frame.stored_point(point) } else { point };
        let [u, v] = flat_axes(stored_plane(self.raw, found).normal);
        let (point, side) = ([point[u] as f32, point[v] as f32], if is_front { 1.0 } else { -1.0 });
        for &Patch { corners: [a, b, c, d], polygon } in &self.model.patches[first..][..count] {
            let is_inside = |edge| inside_by(edge, point, side, margin) >= 0.0;
            // Edges that are moved out meet far beyond a sharp corner.
            let is_near = |axis: usize| {
                let along = [a, b, c, d].map(|corner| corner[axis] - point[axis]);
                along.iter().any(|&at| at >= margin) && along.iter().any(|&at| at <= -margin)
            };
            if is_inside([a, b]) & is_inside([b, c]) & is_inside([c, d]) & is_inside([d, a])
                && (margin > 0.0 || is_near(0) && is_near(1))
            {
                return Some(polygon);
            }
        }
        None
    }
}
