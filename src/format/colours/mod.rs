//! The records of the extension `absp.colours`: a colour for each vertex.
//!
//! The [specification](crate::manual::extensions) has its rules, and
//! [`VertexColours`](crate::level::VertexColours) is its checked view.

use binrw::{BinRead, BinWrite};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

/// The start of the extension's data. Offsets in its directory count from here.
#[derive(BinRead, BinWrite, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct Header {
    /// Marks the data as this extension's.
    ///
    /// Range: the bytes `ACOL`.
    #[cfg_attr(spec, text)]
    pub magic: [u8; 4],
    /// The version of the extension.
    ///
    /// Range: 1.
    pub version: i32,
    /// Where each lump is, in the order of their numbers.
    ///
    /// Range: no lump overlaps another, or the header.
    pub directory: [DirEntry; 1],
}

/// The colour of the vertex that has the same number. It multiplies the material's colour and alpha.
#[derive(BinRead, BinWrite, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct Colour {
    /// Red, green, blue and alpha, all linear. 65535 stands for 1.
    ///
    /// Range: anything.
    pub rgba: [u16; 4],
}

super::table::lumps! {
    extension Colours, "absp.colours", magic "ACOL", version 1;

    /// The records of `absp.colours`, unchecked.
    pub struct RawColours {
        Colours => colours: [Colour],
    }
}

impl Colour {
    /// What changes nothing.
    pub const WHITE: Self = Self { rgba: [u16::MAX; 4] };

    /// The nearest to these channels, from 0 to 1. One that is NaN counts as 1.
    pub fn from_linear(rgba: [f32; 4]) -> Self {
        Self { rgba: rgba.map(|channel| (channel.min(1.0) * 65535.0 + 0.5) as u16) }
    }

    /// Its channels, from 0 to 1.
    pub fn to_linear(self) -> [f32; 4] {
        self.rgba.map(|channel| f32::from(channel) / 65535.0)
    }
}
