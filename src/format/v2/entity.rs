use binrw::{BinRead, BinWrite};
use zerocopy::{FromBytes, Immutable, KnownLayout};

use super::range::{Blob, Span};

/// Something for the game to make: a start, a light, a door.
#[derive(BinRead, BinWrite, FromBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct Entity {
    /// Its keys and values, in the order of the source. A key may come more than once.
    ///
    /// Range: a span of the pairs.
    pub pairs: Span,
    /// Its model.
    ///
    /// Range: the index of a model that no other entity has, or -1 for none.
    pub model: i32,
}

/// A key of an entity, and its value.
#[derive(BinRead, BinWrite, FromBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct Pair {
    /// The key.
    ///
    /// Range: any bytes, in no stated encoding.
    pub key: Blob,
    /// The value.
    ///
    /// Range: any bytes, in no stated encoding.
    pub value: Blob,
}
