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
        let end = |polygon: &Polygon| polygon.triangles.start + polygon.triangles.count;
        let runs = self.polygons()[polygons].chunk_by(move |this, next| {
            this.is_drawn()
                && next.is_drawn()
                && this.material == next.material
                && end(this) == next.triangles.start
        });
        // A file of 2 GiB holds under 2^28 triangles.
        let calls = runs.filter(|run| run[0].is_drawn()).map(move |run| DrawCall {
            material: run[0].material_id(),
            indices: 3 * run[0].triangles.start..3 * end(&run[run.len() - 1]),
        });
        calls.filter(|call| !call.indices.is_empty())
    }
}
