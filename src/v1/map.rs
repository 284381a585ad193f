use alloc::{borrow::Cow, vec, vec::Vec};
#[cfg(feature = "std")]
use std::{fs::File, io, path::Path};

#[cfg(feature = "std")]
use crate::container::ReadError;
use crate::container::{self, Fault, Placement};
use crate::format::v1::RawMap;
use crate::format::{Bounds, Child, Leaf, LeafId, Material, Node, NodeId, Polygon};

/// A map of version 1 that has passed validation.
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

    /// Loads and validates a file that is in memory.
    ///
    /// On a little-endian host, a lump whose address suits its records (a multiple of 4 does) is
    /// borrowed and not copied. Any other is decoded; the result is the same.
    ///
    /// # Errors
    /// The first error in the file. [`check`](crate::check) lists them all.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Fault> {
        container::from_bytes(bytes).map(|raw| Self { raw })
    }

    /// The size of the file that this map is written as.
    pub fn encoded_len(&self) -> usize {
        Placement::packed(&self.raw).end() as usize
    }

    /// Encodes the map, with its lumps in order and no gaps.
    pub fn to_bytes(&self) -> Vec<u8> {
        container::to_bytes(&self.raw)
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
        self.polygons().iter().map(Polygon::bounds).reduce(Bounds::union)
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

#[cfg(feature = "std")]
impl Map<'static> {
    /// Loads and validates a map that starts at the reader's position.
    ///
    /// Reads are large, so the reader needs no buffer.
    ///
    /// # Errors
    /// The reader's error, or the first error in the map.
    pub fn from_reader(reader: impl io::Read + io::Seek) -> Result<Self, ReadError> {
        container::from_reader(reader).map(|raw| Self { raw })
    }

    /// Loads and validates the file at `path`.
    ///
    /// # Errors
    /// The system's error, or the first error in the map.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        Self::from_reader(File::open(path)?)
    }
}

#[cfg(feature = "std")]
impl Map<'_> {
    /// Writes the bytes of [`to_bytes`](Self::to_bytes), and flushes.
    ///
    /// Writes are large, so the writer needs no buffer.
    ///
    /// # Errors
    /// The writer's error.
    pub fn write_to(&self, writer: impl io::Write) -> io::Result<()> {
        container::write_to(&self.raw, writer)
    }

    /// Stores the map at `path` through a temporary file, so that a failure leaves the old file
    /// whole.
    ///
    /// # Errors
    /// The system's error.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        container::save(&self.raw, path.as_ref())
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
        container::validate(&raw).map(|()| Self { raw })
    }
}
