//! Prepares one model.

use core::ops::Range;

use super::drawn::attach_polygons;
use super::outline::{Outline, error_unit};
use crate::bvh::{Bvh, InstructionSet, Quad};
use crate::format::v2::RawLevel;
use crate::format::{Bounds, ContentFlags, PolygonId};
use crate::level::prepared::{Drawn, Face, FaceKind, Grid, PackedDrawn, PreparedModel};
use crate::query::boundary::{Piece, visit_boundary};
use crate::query::math::largest;
use crate::query::plane::Plane;
use crate::query::tolerance::{CELL_SHRINK, PREPARED_EXTENTS, PREPARED_REACH, STRAIGHT};
use crate::query::view::{Link, View};
use crate::vector::{Vector, widen};

/// In a model that is mostly volumes, the tree's walk is as quick as the BVH's up to about this
/// fraction of its size.
const SHORT_SIGHT: f64 = 1.0 / 16.0;

/// Each with the contents that change across it.
type Quads = Vec<(Quad, u32, Face)>;

/// The pieces of a tree's boundary.
#[derive(Default)]
struct Boundary {
    corners: Vec<Vector>,
    pieces: Vec<(Surface, Link, Range<usize>)>,
}

/// What two pieces must share, to be one face.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Surface {
    /// A node's plane, and the bits of its distance.
    plane: (i32, u32),
    sides: [u32; 2],
    is_thin: bool,
}

/// `view` has every kind of contents, and `listed` are the polygons of its hierarchies of faces
/// and of sheets. None if the model must stay with its tree.
pub(in crate::query) fn build(
    view: &impl View,
    raw: &RawLevel<'_>,
    [drawn, sheets]: &[Vec<PolygonId>; 2],
    instructions: InstructionSet,
) -> Option<PreparedModel> {
    let extent = Some(view.extent()).filter(|extent| PREPARED_EXTENTS.contains(extent))?;
    let mut reach = PREPARED_REACH * extent;
    let mut boundary = Boundary::of(view, raw, reach)?;
    // A surface with no end would make the margin as coarse as its farthest corner.
    let has_end = boundary.size() < 2.0 * extent;
    if !has_end {
        reach = 2.0 * extent;
        boundary = Boundary::of(view, raw, reach)?;
    }
    let size = boundary.size().max(extent / 2.0);
    let mut quads = boundary.into_quads(view, size);
    let (volumes, of_volumes) = (bounds_of(&quads), quads.len());
    sheets.iter().try_for_each(|&polygon| push_sheet(&mut quads, raw, polygon))?;
    let Bounds { min, max } = bounds_of(&quads);
    // A file may have sheets outside its model's bounds.
    if largest(widen(min)).max(largest(widen(max))) > 1.5 * size || quads.len() >= 1 << 28 {
        return None;
    }
    let bvh = Bvh::build(&quads, instructions);
    let grid = if has_end {
        Grid::new(view, &bvh, volumes, quads.len() / 2)
    } else {
        Grid::of_root(view.root())
    };
    let least_sight = if 2 * of_volumes > quads.len() { SHORT_SIGHT * size } else { 0.0 };
    let mut model = PreparedModel { bvh, patches: Vec::new(), size, reach, least_sight, grid };
    attach_polygons(&mut model, raw, drawn, view.tolerance());
    Some(model)
}

impl Boundary {
    fn of(view: &impl View, raw: &RawLevel<'_>, reach: f64) -> Option<Self> {
        let mut all = Self::default();
        let push = |Piece { corners, node, sides, is_thin }: Piece<'_, u32>| {
            let (stored, first) = (&raw.nodes[node.0 as usize], all.corners.len());
            let plane = (stored.plane, stored.distance.to_bits());
            all.corners.extend_from_slice(corners);
            all.pieces.push((Surface { plane, sides, is_thin }, node, first..all.corners.len()));
        };
        visit_boundary(view, reach, ContentFlags::bits, push).ok()?;
        Some(all)
    }

    /// The largest coordinate.
    fn size(&self) -> f64 {
        self.corners.iter().fold(0.0, |size, &corner| largest(corner).max(size))
    }

    fn into_quads(mut self, view: &impl View, size: f64) -> Quads {
        // The sort is stable, so the two halves of what a node has split stay side by side.
        self.pieces.sort_by_key(|piece| piece.0);
        let (mut quads, mut outlines, slack) = (Quads::new(), Vec::new(), STRAIGHT * size);
        for run in self.pieces.chunk_by(|a, b| a.0 == b.0) {
            let (Surface { plane: (plane, _), sides: [front, back], is_thin }, node, _) = run[0];
            let normal = view.split(node).map_or([0.0; 3], |(plane, _)| plane.normal());
            // A point on a seam may be in a leaf behind the face. Rays stop right on a plane along
            // an axis, so there the seams stay, and send them to the tree.
            for (.., corners) in run {
                match Outline::new(&self.corners[corners.clone()], slack) {
                    outline if is_thin || plane < 0 => outlines.push(outline),
                    outline => outline.join_to(&mut outlines, normal, slack),
                }
            }
            let kind = if is_thin { FaceKind::Thin } else { FaceKind::Volume };
            let face = Face { plane, back: ContentFlags::from_bits(back), kind, ..Face::default() };
            for outline in outlines.drain(..) {
                outline.visit_quads(|quad, error| {
                    let is_exact = error <= CELL_SHRINK * size;
                    let error = if is_exact { 0 } else { (error / error_unit(size)).ceil() as u16 };
                    quads.push((quad, front ^ back, Face { error, ..face }));
                });
            }
        }
        quads
    }
}

/// None if a face cannot hold the polygon's number.
fn push_sheet(quads: &mut Quads, raw: &RawLevel<'_>, id: PolygonId) -> Option<()> {
    let polygon = &raw.polygons[id.index()];
    let drawn =
        PackedDrawn::new(if polygon.is_drawn() { Drawn::Whole(id) } else { Drawn::Unknown });
    let face = Face { drawn, kind: FaceKind::Sheet, ..Face::default() };
    if !polygon.sheet.is_empty() {
        quads.extend(raw.triangles[polygon.triangles.range()].iter().map(|triangle| {
            let [a, b, c] = raw.positions(triangle);
            ([a, b, c, c], polygon.sheet.bits(), face)
        }));
    }
    (polygon.is_drawn() == matches!(drawn.get(), Drawn::Whole(_))).then_some(())
}

fn bounds_of(quads: &Quads) -> Bounds {
    let corners = quads.iter().flat_map(|(quad, ..)| quad.map(Bounds::at));
    corners.reduce(Bounds::union).unwrap_or_default()
}
