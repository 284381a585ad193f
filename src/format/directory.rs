use binrw::{BinRead, BinWrite};

pub(crate) const MAGIC: [u8; 4] = *b"ABSP";
pub(crate) const MAGIC_REVERSED: [u8; 4] = *b"PSBA";

/// The place of one lump in the file.
#[derive(BinRead, BinWrite, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
#[doc(alias = "DirEntries")]
pub struct DirEntry {
    /// Bytes from the start of the file to the lump.
    ///
    /// Range: the size of the header, or more; anything when the lump is empty.
    pub offset: i32,
    /// Bytes in the whole lump.
    ///
    /// Range: a multiple of the record size, and of 4, that ends the lump inside the file.
    pub length: i32,
}
