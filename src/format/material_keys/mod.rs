//! The records of the extension `absp.material_keys`: each material's own keys and values.
//!
//! The [specification](crate::manual::extensions) has its rules, and
//! [`MaterialKeys`](crate::level::MaterialKeys) is its checked view.

use binrw::{BinRead, BinWrite};
use zerocopy::{FromBytes, Immutable, KnownLayout};

use super::v2::{Pair, Span};

/// The start of the extension's data. Offsets in its directory count from here.
#[derive(BinRead, BinWrite, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct Header {
    /// Marks the data as this extension's.
    ///
    /// Range: the bytes `AKEY`.
    #[cfg_attr(spec, text)]
    pub magic: [u8; 4],
    /// The version of the extension.
    ///
    /// Range: 1.
    pub version: i32,
    /// Where each lump is, in the order of their numbers.
    ///
    /// Range: no lump overlaps another, or the header.
    pub directory: [DirEntry; 3],
}

/// The keys of the material that has the same number.
#[derive(BinRead, BinWrite, FromBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct Keys {
    /// Its keys and values, in the order of the source. A key may come more than once.
    ///
    /// Range: a span of the extension's pairs.
    pub pairs: Span,
}

super::table::lumps! {
    extension MaterialKeys, "absp.material_keys", magic "AKEY", version 1;

    /// The records of `absp.material_keys`, unchecked.
    pub struct RawMaterialKeys {
        Keys => keys: [Keys],
        Pairs => pairs: [Pair],
        Bytes => bytes: [u8],
    }
}
