use alloc::{borrow::Cow, vec::Vec};

use super::directory::Placement;
use crate::format::{Header, Leaf, Material, Node, Polygon};

/// The records of a map, unchecked: for building one by hand, and for tools that inspect or
/// repair a broken file. [`Map::try_from`](crate::Map::try_from) validates them.
///
/// ```
/// use absp::{Map, RawMap, format::Leaf};
///
/// let mut raw = RawMap::default();
/// assert!(Map::try_from(raw.clone()).is_err(), "there is no root");
/// raw.leaves.to_mut().push(Leaf::EMPTY);
/// assert_eq!(Map::try_from(raw)?.to_bytes().len(), 44);
/// # Ok::<(), absp::Fault>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RawMap<'a> {
    /// The file's first four bytes, kept so that it is written back as it came.
    pub magic: [u8; 4],
    /// Lump 0.
    pub nodes: Cow<'a, [Node]>,
    /// Lump 1.
    pub leaves: Cow<'a, [Leaf]>,
    /// Lump 2.
    pub polygons: Cow<'a, [Polygon]>,
    /// Lump 3.
    pub materials: Cow<'a, [Material]>,
}

impl Default for RawMap<'_> {
    fn default() -> Self {
        Self::new(Vec::new(), Vec::new(), Vec::new(), Vec::new())
    }
}

impl<'a> RawMap<'a> {
    /// Gathers records, owned or borrowed.
    pub fn new(
        nodes: impl Into<Cow<'a, [Node]>>,
        leaves: impl Into<Cow<'a, [Leaf]>>,
        polygons: impl Into<Cow<'a, [Polygon]>>,
        materials: impl Into<Cow<'a, [Material]>>,
    ) -> Self {
        Self {
            magic: Header::MAGIC,
            nodes: nodes.into(),
            leaves: leaves.into(),
            polygons: polygons.into(),
            materials: materials.into(),
        }
    }

    /// Copies whatever is borrowed.
    pub fn into_owned(self) -> RawMap<'static> {
        RawMap {
            magic: self.magic,
            nodes: self.nodes.into_owned().into(),
            leaves: self.leaves.into_owned().into(),
            polygons: self.polygons.into_owned().into(),
            materials: self.materials.into_owned().into(),
        }
    }

    pub(super) fn packed_placement(&self) -> Placement {
        Placement::packed([
            self.nodes.len(),
            self.leaves.len(),
            self.polygons.len(),
            self.materials.len(),
        ])
    }

    /// The header that these records are written with. They must fit in a file.
    pub(super) fn header(&self) -> Header {
        let directory = self.packed_placement().directory();
        Header { magic: self.magic, version: Header::VERSION, directory }
    }
}
