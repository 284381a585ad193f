//! The ABSP format, field for field.
//!
//! The records of version 1 are here, with those that the versions share; [`v2`] has the rest.
//! Each record is declared once. Its parser and writer are derived from the declaration, and so
//! are the tables in the [specifications](crate::manual), the Kaitai and C descriptions, and
//! `absp dump`.
//!
//! A record holds whatever its bytes say. The range in a field's documentation is guaranteed only
//! for records reached through a [`Map`](crate::Map) or a [`Level`](crate::Level).
//! Records compare equal when their bytes do.

mod bounds;
mod content_flags;
mod directory;
mod index;
mod lump;
pub(crate) mod table;
pub(crate) mod v1;
pub mod v2;
mod vertex;

pub use bounds::Bounds;
#[cfg(any(feature = "query", feature = "compile"))]
pub(crate) use bounds::TOLERANCE;
pub use content_flags::{ContentFlags, UnknownContents};
pub use directory::DirEntry;
pub(crate) use directory::{MAGIC, MAGIC_REVERSED};
pub use index::{ClusterId, LeafId, MaterialId, ModelId, NodeId, PolygonId};
pub use lump::{Lump, Version};
pub use v1::{BadName, BadVertexCount, Header, Leaf, Material, Node, Polygon};
pub use {index::Child, vertex::Vertex};

impl Version {
    /// Its lumps, in the order of its directory.
    pub const fn lumps(self) -> &'static [Lump] {
        self.table().lumps
    }

    /// Bytes in one record of a lump; none if this version lacks that lump.
    pub const fn record_size(self, lump: Lump) -> Option<usize> {
        if (lump as usize) < self.lumps().len() {
            Some(self.table().record_size(lump))
        } else {
            None
        }
    }

    pub(crate) const fn table(self) -> &'static table::Table {
        match self {
            Self::V1 => &v1::TABLE,
            Self::V2 => &v2::TABLE,
        }
    }
}

impl Lump {
    /// Every lump of version 1, in directory order.
    pub const ALL: &[Self] = Version::V1.lumps();

    /// Bytes in one record, in the first version that has this lump.
    pub const fn record_size(self) -> usize {
        match Version::V1.record_size(self) {
            Some(size) => size,
            None => v2::TABLE.record_size(self),
        }
    }

    /// The name used in messages and JSON, such as `nodes`.
    pub const fn name(self) -> &'static str {
        v2::TABLE.names[self as usize]
    }
}

impl core::fmt::Display for Lump {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.pad(self.name())
    }
}
