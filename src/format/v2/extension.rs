use binrw::{BinRead, BinWrite};
use zerocopy::{FromBytes, Immutable, KnownLayout};

use super::range::Blob;

/// A named lump that this format does not define. A reader skips those that it does not know.
#[derive(BinRead, BinWrite, FromBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct Extension {
    /// What it is. Of several with one name, the first counts.
    ///
    /// Range: any bytes.
    pub name: Blob,
    /// Its contents.
    ///
    /// Range: any bytes.
    #[cfg_attr(spec, bulk)]
    pub data: Blob,
}
