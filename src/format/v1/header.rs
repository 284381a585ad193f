use binrw::{BinRead, BinWrite};

use crate::format::directory::{DirEntry, MAGIC, MAGIC_REVERSED};

/// The start of every file.
#[derive(BinRead, BinWrite, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct Header {
    /// Marks the file as ABSP.
    ///
    /// Range: the bytes `ABSP`, or `PSBA`.
    #[doc(alias = "id")]
    #[cfg_attr(spec, text)]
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

impl Header {
    /// The magic of new files.
    pub const MAGIC: [u8; 4] = MAGIC;
    /// What a C program writes when it stores the constant `'ABSP'` little-endian.
    pub const MAGIC_REVERSED: [u8; 4] = MAGIC_REVERSED;
    /// The version that these records describe.
    pub const VERSION: i32 = 1;
}
