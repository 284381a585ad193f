use core::ops::Range;

use super::Level;
use crate::format::v2::Polygon;
use crate::format::{MaterialId, ModelId};

/// A run of the index buffer that has one material.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawCall {
    /// What it is drawn with.
    pub material: Option<MaterialId>,
    /// Its indices, three to a triangle. There is at least one triangle.
    pub indices: Range<u32>,
}

impl Level<'_> {
    /// The draw calls that draw all of a model; none if there is no such model. The compiler sorts
    /// each model's polygons by material, so that there is one call for each.
    pub fn draw_calls(&self, model: ModelId) -> impl Iterator<Item = DrawCall> {
        let polygons =
            self.models().get(model.index()).map_or(0..0, |model| model.polygons.range());
        DrawCall::covering(self.polygons()[polygons].iter())
    }
}

impl DrawCall {
    /// The fewest calls that draw those of `polygons` that are drawn, in their order.
    pub(crate) fn covering<'l>(
        polygons: impl Iterator<Item = &'l Polygon>,
    ) -> impl Iterator<Item = Self> {
        // A file of 2 GiB holds under 2^28 triangles.
        let call = |polygon: &Polygon| Self {
            material: polygon.material_id(),
            indices: 3 * polygon.triangles.start
                ..3 * (polygon.triangles.start + polygon.triangles.count),
        };
        let drawn = polygons.filter(|polygon| polygon.is_drawn() && polygon.triangles.count > 0);
        let mut calls = drawn.map(call).peekable();
        core::iter::from_fn(move || {
            let mut run = calls.next()?;
            while let Some(next) = calls.next_if(|next| {
                next.material == run.material && next.indices.start == run.indices.end
            }) {
                run.indices.end = next.indices.end;
            }
            Some(run)
        })
    }
}
