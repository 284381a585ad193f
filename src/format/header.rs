use binrw::{BinRead, BinWrite};
use core::fmt;

use super::{Leaf, Material, Node, Polygon};

/// The start of every file.
#[derive(BinRead, BinWrite, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct Header {
    /// Marks the file as ABSP.
    ///
    /// Range: the bytes `ABSP`, or `PSBA`.
    #[doc(alias = "id")]
    pub magic: [u8; 4],
    /// The version of the format.
    ///
    /// Range: 1.
    #[doc(alias = "ver")]
    pub version: i32,
    /// Where the lumps are: nodes, leaves, polygons and materials, in that order.
    ///
    /// Range: no lump overlaps another, or the header.
    #[doc(alias = "dir")]
    pub directory: [DirEntry; 4],
}

/// The place of one lump in the file.
#[derive(BinRead, BinWrite, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
#[doc(alias = "DirEntries")]
pub struct DirEntry {
    /// Bytes from the start of the file to the lump.
    ///
    /// Range: 40 or more; anything when the lump is empty.
    pub offset: i32,
    /// Bytes in the whole lump.
    ///
    /// Range: a multiple of the record size, and so of 4, that ends the lump inside the file.
    pub length: i32,
}

impl Header {
    /// The magic of new files.
    pub const MAGIC: [u8; 4] = *b"ABSP";
    /// What a C program writes when it stores the constant `'ABSP'` little-endian.
    pub const MAGIC_REVERSED: [u8; 4] = *b"PSBA";
    /// The version that these records describe.
    pub const VERSION: i32 = 1;
}

/// One of the file's arrays of records. Its number is its place in the directory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Lump {
    /// The [`Node`]s.
    Nodes = 0,
    /// The [`Leaf`] records.
    Leaves = 1,
    /// The [`Polygon`]s.
    Polygons = 2,
    /// The [`Material`]s.
    Materials = 3,
}

impl Lump {
    /// Every lump, in directory order.
    pub const ALL: &[Self] = &[Self::Nodes, Self::Leaves, Self::Polygons, Self::Materials];

    /// Bytes in one record.
    pub const fn record_size(self) -> usize {
        match self {
            Self::Nodes => size_of::<Node>(),
            Self::Leaves => size_of::<Leaf>(),
            Self::Polygons => size_of::<Polygon>(),
            Self::Materials => size_of::<Material>(),
        }
    }

    /// The name used in messages and JSON, such as `nodes`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Nodes => "nodes",
            Self::Leaves => "leaves",
            Self::Polygons => "polygons",
            Self::Materials => "materials",
        }
    }
}

impl fmt::Display for Lump {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
