//! Reading, validating and writing whole maps.

mod bounds;
mod directory;
mod fault;
mod hint;
mod location;
mod raw;
mod read;
mod rule;
mod slot;
#[cfg(feature = "std")]
mod stream;
mod validate;
mod write;

use alloc::{borrow::Cow, vec, vec::Vec};
use core::ops::ControlFlow;

pub use bounds::Bounds;
pub use fault::{Allowed, Fault, Found};
pub use hint::Hint;
pub use location::Location;
pub use raw::RawMap;
pub use rule::{Rule, Severity};
#[cfg(feature = "std")]
pub use stream::ReadError;
pub use validate::check;
#[cfg(feature = "text")]
pub(crate) use {
    directory::padded_header,
    read::{Record, decode_into},
};

use crate::format::{Child, Leaf, LeafId, Material, Node, NodeId, Polygon};
use directory::Placement;

/// A map that has passed validation.
///
/// Every index in its records is in range, its nodes form a tree, and every splitter has a plane.
/// It may borrow the bytes that it was read from; [`into_owned`](Self::into_owned) ends that.
///
/// ```
/// use absp::Map;
/// use absp::format::{Child, Leaf, LeafId, MaterialId, Material, Node, Polygon, PolygonId, Vertex};
///
/// // Endless ground: empty above z = 0, solid below.
/// let corners = [[0.0, 0.0, 0.0], [8.0, 0.0, 0.0], [0.0, 8.0, 0.0]].map(Vertex::at);
/// let map = Map::new(
///     vec![Node::new(PolygonId(0), Child::Leaf(LeafId(0)), Child::Leaf(LeafId(1)))],
///     vec![Leaf::EMPTY, Leaf::SOLID],
///     vec![Polygon::drawn(&corners, Some(MaterialId(0)))?],
///     vec![Material::new("grass.png")?],
/// )?;
/// let bytes = map.to_bytes();
/// assert_eq!(Map::from_bytes(&bytes)?, map);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map<'a> {
    raw: RawMap<'a>,
}

impl<'a> Map<'a> {
    /// Validates records that were built by hand.
    ///
    /// # Errors
    /// The first error in the records. [`RawMap::check`] lists them all.
    pub fn new(
        nodes: impl Into<Cow<'a, [Node]>>,
        leaves: impl Into<Cow<'a, [Leaf]>>,
        polygons: impl Into<Cow<'a, [Polygon]>>,
        materials: impl Into<Cow<'a, [Material]>>,
    ) -> Result<Self, Fault> {
        RawMap::new(nodes, leaves, polygons, materials).try_into()
    }

    fn validated(raw: RawMap<'a>, placement: &Placement) -> Result<Self, Fault> {
        first_fault(validate::errors(&raw, placement, &mut ControlFlow::Break))?;
        Ok(Self { raw })
    }

    /// Where every walk of the tree starts: node 0, or leaf 0 when there are no nodes.
    pub fn root(&self) -> Child {
        if self.nodes().is_empty() { Child::Leaf(LeafId(0)) } else { Child::Node(NodeId(0)) }
    }

    /// Lump 0.
    pub fn nodes(&self) -> &[Node] {
        &self.raw.nodes
    }

    /// Lump 1.
    pub fn leaves(&self) -> &[Leaf] {
        &self.raw.leaves
    }

    /// Lump 2.
    pub fn polygons(&self) -> &[Polygon] {
        &self.raw.polygons
    }

    /// Lump 3.
    pub fn materials(&self) -> &[Material] {
        &self.raw.materials
    }

    /// The box round all polygons, drawn or not, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::of(self.polygons())
    }

    /// The most nodes on any path from the root to a leaf.
    pub fn depth(&self) -> usize {
        let mut deepest = 0;
        let mut pending = vec![(self.root(), 0)];
        while let Some((child, depth)) = pending.pop() {
            deepest = deepest.max(depth);
            if let Child::Node(node) = child {
                let node = &self.nodes()[node.index()];
                pending.extend([(node.front(), depth + 1), (node.back(), depth + 1)]);
            }
        }
        deepest
    }

    /// The records, to read.
    pub fn as_raw(&self) -> &RawMap<'a> {
        &self.raw
    }

    /// The records, to change and validate again.
    pub fn into_raw(self) -> RawMap<'a> {
        self.raw
    }

    /// Copies whatever is borrowed.
    pub fn into_owned(self) -> Map<'static> {
        Map { raw: self.raw.into_owned() }
    }
}

/// The empty world: one leaf that is not solid.
impl Default for Map<'_> {
    fn default() -> Self {
        Self { raw: RawMap::new(Vec::new(), vec![Leaf::EMPTY], Vec::new(), Vec::new()) }
    }
}

impl<'a> TryFrom<RawMap<'a>> for Map<'a> {
    type Error = Fault;

    fn try_from(raw: RawMap<'a>) -> Result<Self, Fault> {
        let placement = raw.packed_placement();
        first_fault(raw.check_storable(&placement, &mut ControlFlow::Break))?;
        Self::validated(raw, &placement)
    }
}

fn first_fault(flow: ControlFlow<Fault>) -> Result<(), Fault> {
    flow.break_value().map_or(Ok(()), Err)
}
