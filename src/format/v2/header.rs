use binrw::{BinRead, BinWrite};

use crate::format::directory::DirEntry;

/// The start of every file.
#[derive(BinRead, BinWrite, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct Header {
    /// Marks the file as ABSP.
    ///
    /// Range: the bytes `ABSP`, or `PSBA`.
    #[cfg_attr(spec, text)]
    pub magic: [u8; 4],
    /// The version of the format.
    ///
    /// Range: 2.
    pub version: i32,
    /// Where each lump is, in the order of their numbers.
    ///
    /// Range: no lump overlaps another, or the header.
    pub directory: [DirEntry; 16],
}
