//! Prepares one model.

use super::drawn::attach_polygons;
use super::quads::{error_unit, visit_quads};
use crate::bvh::{Bvh, InstructionSet, Quad};
use crate::format::v2::RawLevel;
use crate::format::{Bounds, ContentFlags, PolygonId};
use crate::level::prepared::{Drawn, Face, FaceKind, PackedDrawn, PreparedModel};
use crate::query::boundary::{Piece, visit_boundary};
use crate::query::math::largest;
use crate::query::point::leaf_at_wide;
use crate::query::tolerance::{CELL_SHRINK, PREPARED_EXTENTS, PREPARED_REACH};
use crate::query::view::View;
use crate::vector::widen;

#[derive(Default)]
struct Gathered {
    quads: Vec<(Quad, u32)>,
    /// Each with its error.
    faces: Vec<(Face, f64)>,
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
    let mut all = Gathered::of_volumes(view, raw, reach)?;
    // A surface with no end would make the margin as coarse as its farthest corner.
    let has_end = size_of_box(all.bounds()) < 2.0 * extent;
    if !has_end {
        reach = 2.0 * extent;
        all = Gathered::of_volumes(view, raw, reach)?;
    }
    let volumes = all.bounds();
    let outside = has_end.then(|| (volumes, view.contents(leaf_at_wide(view, [3.0 * extent; 3]))));
    for &polygon in sheets {
        all.push_sheet(raw, polygon)?;
    }
    let size =
        Some(size_of_box(all.bounds()).max(extent / 2.0)).filter(|&size| size <= 4.0 * extent)?;

    let (bvh, slots) = Bvh::build(&all.quads, instructions);
    let face_in = |slot: Option<u32>| {
        let (face, error) = slot.map(|index| all.faces[index as usize]).unwrap_or_default();
        Face { error: (error / error_unit(size)).ceil() as u16, ..face }
    };
    let faces = slots.into_iter().map(face_in).collect();
    let mut model = PreparedModel { bvh, faces, candidates: Vec::new(), size, reach, outside };
    attach_polygons(&mut model, raw, drawn, view.tolerance());
    Some(model)
}

fn size_of_box(Bounds { min, max }: Bounds) -> f64 {
    largest(widen(min)).max(largest(widen(max)))
}

impl Gathered {
    fn of_volumes(view: &impl View, raw: &RawLevel<'_>, reach: f64) -> Option<Self> {
        let (mut all, exact) = (Self::default(), CELL_SHRINK * view.extent());
        let push =
            |Piece { corners, node, sides: [front, back], is_thin }: Piece<'_, ContentFlags>| {
                let kind = if is_thin { FaceKind::Thin } else { FaceKind::Volume };
                let face =
                    Face { plane: raw.nodes[node.0 as usize].plane, back, kind, ..Face::default() };
                visit_quads(corners, exact, |quad, error| {
                    all.quads.push((quad, front.bits() ^ back.bits()));
                    all.faces.push((face, error));
                });
            };
        visit_boundary(view, reach, |contents| contents, push).ok()?;
        Some(all)
    }

    /// None if a face cannot hold the polygon's number.
    fn push_sheet(&mut self, raw: &RawLevel<'_>, id: PolygonId) -> Option<()> {
        let polygon = &raw.polygons[id.index()];
        let drawn =
            PackedDrawn::new(if polygon.is_drawn() { Drawn::Whole(id) } else { Drawn::Unknown });
        for triangle in
            raw.triangles[polygon.triangles.range()].iter().filter(|_| !polygon.sheet.is_empty())
        {
            let [a, b, c] = raw.positions(triangle);
            self.quads.push(([a, b, c, c], polygon.sheet.bits()));
            self.faces.push((Face { drawn, kind: FaceKind::Sheet, ..Face::default() }, 0.0));
        }
        (polygon.is_drawn() == matches!(drawn.get(), Drawn::Whole(_))).then_some(())
    }

    fn bounds(&self) -> Bounds {
        let corners = self.quads.iter().flat_map(|(quad, _)| quad.map(Bounds::at));
        corners.reduce(Bounds::union).unwrap_or_default()
    }
}
