//! The ABSP format, field for field.
//!
//! The records of version 1 are here, with those that the versions share; [`v2`] has the rest.
//! [`images`], [`colours`] and [`material_keys`] are the extension lumps that are declared.
//! Each record is declared once. Its parser and writer are derived from the declaration, and so
//! are the tables in the [specifications](crate::manual), the Kaitai and C descriptions, and
//! `absp dump`.
//!
//! A record holds whatever its bytes say. The range in a field's documentation is guaranteed only
//! for records reached through a [`Map`](crate::Map) or a [`Level`](crate::Level).
//! Records compare equal when their bytes do.

mod bounds;
pub mod colours;
mod content_flags;
mod directory;
pub mod images;
mod index;
pub mod light;
mod lump;
pub mod material_keys;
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
pub use index::{ClusterId, ImageId, LeafId, MaterialId, ModelId, NodeId, PolygonId, TriangleId};
pub use lump::{ExtensionKind, Lump, Version};
pub use v1::{BadName, BadVertexCount, Header, Leaf, Material, Node, Polygon};
pub use {index::Child, vertex::Vertex};

impl Version {
    /// Its lumps, in the order of its directory.
    pub const fn lumps(self) -> &'static [Lump] {
        self.table().lumps
    }

    /// Bytes in one record of a lump; none if this version lacks that lump.
    pub const fn record_size(self, lump: Lump) -> Option<usize> {
        match self.table().find(lump) {
            Some(slot) => Some(self.table().record_sizes[slot]),
            None => None,
        }
    }

    pub(crate) const fn table(self) -> &'static table::Table {
        match self {
            Self::V1 => &v1::TABLE,
            Self::V2 => &v2::TABLE,
        }
    }
}

impl ExtensionKind {
    /// Every one that this release knows.
    pub const ALL: &[Self] = &[Self::Images, Self::Colours, Self::MaterialKeys, Self::Light];

    /// Its name among a level's extension lumps, such as `absp.images`.
    pub const fn name(self) -> &'static str {
        self.table().name
    }

    /// Its lumps, in the order of its directory.
    pub const fn lumps(self) -> &'static [Lump] {
        self.table().lumps
    }

    pub(crate) const fn table(self) -> &'static table::Table {
        match self {
            Self::Images => &images::TABLE,
            Self::Colours => &colours::TABLE,
            Self::MaterialKeys => &material_keys::TABLE,
            Self::Light => &light::TABLE,
        }
    }
}

impl Lump {
    /// Every lump of version 1, in directory order.
    pub const ALL: &[Self] = Version::V1.lumps();

    /// Bytes in one record, in the first version or extension that has this lump.
    pub const fn record_size(self) -> usize {
        self.first_table().record_size(self)
    }

    /// The name used in messages and JSON, such as `nodes`.
    pub const fn name(self) -> &'static str {
        let table = self.first_table();
        table.lump_names[table.slot(self)]
    }

    const fn first_table(self) -> &'static table::Table {
        let mut table = if v1::TABLE.find(self).is_some() { &v1::TABLE } else { &v2::TABLE };
        let mut next = 0;
        while table.find(self).is_none() {
            table = ExtensionKind::ALL[next].table();
            next += 1;
        }
        table
    }
}

impl core::fmt::Display for ExtensionKind {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.pad(self.name())
    }
}

impl core::fmt::Display for Lump {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.pad(self.name())
    }
}
