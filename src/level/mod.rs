//! A [`Level`], and the handles that walk one.

mod draw_call;
mod entity;
mod extension;
#[cfg(feature = "query")]
mod facing;
mod file;
mod material;
#[cfg(feature = "prepare")]
pub(crate) mod prepared;

pub use crate::extension::{
    AmbientCube, ImageRef, Light, LookRef, Looks, MaterialKeys, PageRef, Rectangle, StyleValues,
    TextureRef, TriangleSide, VertexColours,
};
pub use draw_call::DrawCall;
pub use entity::EntityRef;
#[cfg(feature = "query")]
pub use facing::Facing;
pub use material::MaterialRef;

use alloc::vec;
use zerocopy::IntoBytes;

use crate::container::{self, Fault};
use crate::format::v2::{Model, Polygon, RawLevel, Triangle};
use crate::format::{Bounds, Child, ModelId, Vertex};
use crate::up_axis::UpAxis;
use crate::v1::Map;

/// A whole level that has passed validation: its geometry, models, entities and materials.
///
/// It opens a file of either version, and holds the records of version 2. Those of a version 2
/// file are used unchanged, and may be borrowed from its bytes. A version 1 file is
/// [upgraded](Self::upgrade) in memory.
///
/// Every index and range in its records is sound, so nothing reachable from it can panic or loop,
/// and no query meets a node or a polygon twice in one walk.
///
/// ```
/// # let bytes = include_bytes!("../../spec/conformance/v2/valid/pool.absp");
/// let level = absp::Level::from_bytes(bytes)?;
/// let start = level.entities_of_class("info_player_start").next().unwrap();
/// assert_eq!(start.vector("origin"), Some([32.0, 64.0, 24.0]));
/// assert_eq!(level.to_bytes(), bytes);
/// # Ok::<(), absp::Fault>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Level<'a> {
    raw: RawLevel<'a>,
    #[cfg(feature = "prepare")]
    pub(crate) prepared: prepared::Prepared,
}

impl<'a> Level<'a> {
    fn of_valid(raw: RawLevel<'a>) -> Self {
        Self {
            raw,
            #[cfg(feature = "prepare")]
            prepared: Default::default(),
        }
    }

    /// A map of version 1 as a level, with the same answers and the same drawn surface. Polygons
    /// and materials keep their numbers. Version 1 does not say which axis is up, so the caller does.
    ///
    /// # Errors
    /// When the result would pass the 2 GiB of a file.
    pub fn upgrade(map: &Map<'_>, up: UpAxis) -> Result<Level<'static>, Fault> {
        crate::v2::upgrade(map, up).try_into()
    }

    /// Which axis is up.
    pub fn up_axis(&self) -> UpAxis {
        self.raw.settings[0].up_axis()
    }

    /// Whether the world was found to be sealed, and its outside was made solid.
    pub fn is_sealed(&self) -> bool {
        self.raw.settings[0].is_sealed()
    }

    /// The world, which is always there, and then the models of entities.
    pub fn models(&self) -> &[Model] {
        &self.raw.models
    }

    /// The polygons of all models. Each model has a span of them.
    pub fn polygons(&self) -> &[Polygon] {
        &self.raw.polygons
    }

    /// The index buffer. Each polygon has a span of it.
    pub fn triangles(&self) -> &[Triangle] {
        &self.raw.triangles
    }

    /// The vertex buffer.
    pub fn vertices(&self) -> &[Vertex] {
        &self.raw.vertices
    }

    /// The vertices in the host's byte order, to upload. Each is 32 bytes: position at byte 0,
    /// normal at 12, texture coordinates at 24.
    pub fn vertex_bytes(&self) -> &[u8] {
        self.raw.vertices.as_bytes()
    }

    /// The indices, of 32 bits each, in the host's byte order, to upload.
    pub fn index_bytes(&self) -> &[u8] {
        self.raw.triangles.as_bytes()
    }

    /// The box round all models, unless none has any surface.
    pub fn bounds(&self) -> Option<Bounds> {
        let boxes = self.models().iter().map(|model| model.bounds);
        boxes.filter(|bounds| *bounds != Bounds::default()).reduce(Bounds::union)
    }

    /// The most nodes on any path from the root of a model's tree to a leaf. None if there is no
    /// such model.
    pub fn depth(&self, model: ModelId) -> Option<usize> {
        let mut deepest = 0;
        let mut pending = vec![(self.models().get(model.index())?.root, 0)];
        while let Some((child, depth)) = pending.pop() {
            deepest = deepest.max(depth);
            if let Child::Node(node) = child.into() {
                pending
                    .extend(self.raw.nodes[node.index()].children.map(|child| (child, depth + 1)));
            }
        }
        Some(deepest)
    }

    /// The records, to read.
    pub fn as_raw(&self) -> &RawLevel<'a> {
        &self.raw
    }

    /// The records, to change and validate again.
    pub fn into_raw(self) -> RawLevel<'a> {
        self.raw
    }

    /// Copies whatever is borrowed.
    pub fn into_owned(self) -> Level<'static> {
        Level {
            raw: self.raw.into_owned(),
            #[cfg(feature = "prepare")]
            prepared: self.prepared,
        }
    }
}

impl<'a> TryFrom<RawLevel<'a>> for Level<'a> {
    type Error = Fault;

    fn try_from(raw: RawLevel<'a>) -> Result<Self, Fault> {
        container::validate(&raw).map(|()| Self::of_valid(raw))
    }
}
