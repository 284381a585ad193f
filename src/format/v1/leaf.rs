use binrw::{BinRead, BinWrite};
use modular_bitfield::{bitfield, specifiers::B31};
use zerocopy::{FromBytes, Immutable, KnownLayout};

/// A convex region that is all solid or all empty.
#[bitfield(bits = 32)]
#[derive(BinRead, BinWrite, FromBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
#[doc(alias = "NodoHojaBsp")]
#[cfg_attr(spec, linked)]
pub struct Leaf {
    /// Whether the region is solid.
    ///
    /// Range: 0 is empty, 1 is solid.
    #[skip(setters)]
    solid: bool,
    /// Kept on reading, and never interpreted.
    ///
    /// Range: 0 in new records; anything on reading.
    #[skip(setters)]
    #[cfg_attr(spec, not_in_article)]
    reserved: B31,
}

impl Leaf {
    /// An empty region.
    pub const EMPTY: Self = Self::new();
    /// A solid region.
    pub const SOLID: Self = Self::from_bytes([1, 0, 0, 0]);

    /// Whether the region is solid.
    #[doc(alias = "solid")]
    pub fn is_solid(self) -> bool {
        self.solid()
    }

    /// Bits 1 to 31, shifted down. They are kept on reading, and mean nothing.
    pub fn reserved_bits(self) -> u32 {
        self.reserved()
    }
}
