use binrw::{BinRead, BinWrite};
use zerocopy::{ByteEq, ByteHash, FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::format::v2::{Blob, Span};

/// A vertex of the level, with its place in a lightmap.
#[derive(BinRead, BinWrite, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, ByteEq, ByteHash)]
#[brw(little)]
#[repr(C)]
pub struct LightVertex {
    /// The vertex whose position, normal, first texture coordinates and colour it has.
    ///
    /// Range: the index of a vertex of the level.
    pub vertex: u32,
    /// The chart that it is in, or -1 if it has no lightmap.
    ///
    /// Range: the index of a chart, or -1.
    pub chart: i32,
    /// Its second texture coordinates: from the left and from the top of its chart's page, as fractions of the page.
    ///
    /// Range: 0 to 1.
    pub uv: [f32; 2],
}

/// The light vertices for the back of a two-sided triangle, where that has light of its own.
#[derive(BinRead, BinWrite, FromBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct Back {
    /// The triangle.
    ///
    /// Range: the index of a triangle, and more than that of the back before.
    pub triangle: u32,
    /// Its corners, in the order of the front's.
    ///
    /// Range: each is the index of a light vertex.
    pub corners: [u32; 3],
}

/// A rectangle of a page, which lights one piece of surface.
#[derive(BinRead, BinWrite, FromBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct Chart {
    /// The page that it is on.
    ///
    /// Range: the index of a page.
    pub page: u32,
    /// The column and the row of its first texel.
    ///
    /// Range: see `size`.
    pub corner: [u16; 2],
    /// Its width and its height, in texels.
    ///
    /// Range: each is at least 1, and the rectangle lies inside the page.
    pub size: [u16; 2],
    /// What each light style adds to it.
    ///
    /// Range: a span of the layers.
    pub layers: Span,
}

/// An image of the light of style 0, which is steady.
#[derive(BinRead, BinWrite, FromBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct Page {
    /// Its width and its height, in texels.
    ///
    /// Range: each is 1 to 16384.
    pub size: [u16; 2],
    /// An RGB9E5 for each texel, row by row from the top, with no gap between rows.
    ///
    /// Range: 4 bytes for each texel.
    #[cfg_attr(spec, bulk)]
    pub texels: Blob,
}

/// The light that one style adds to a rectangle of a chart, at the value 1.
#[derive(BinRead, BinWrite, FromBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct Layer {
    /// The style's number.
    ///
    /// Range: 1 to 255.
    pub style: u32,
    /// The column and the row of its first texel, in the page.
    ///
    /// Range: see `size`.
    pub corner: [u16; 2],
    /// Its width and its height, in texels.
    ///
    /// Range: each is at least 1, and the rectangle lies inside that of the chart whose span holds the layer.
    pub size: [u16; 2],
    /// Its texels, laid out as those of a page.
    ///
    /// Range: 4 bytes for each texel.
    #[cfg_attr(spec, bulk)]
    pub texels: Blob,
}

/// How a light style changes, until the game says otherwise.
#[derive(BinRead, BinWrite, FromBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct Style {
    /// The style's number.
    ///
    /// Range: 1 to 255, and more than that of the style before.
    pub number: u32,
    /// Its value in each tenth of a second, over and over, as in Quake: `a` is 0, `m` is 1, and each letter is 1/12 more than the last.
    ///
    /// Range: one or more of the letters `a` to `z`.
    pub pattern: Blob,
}

impl Page {
    /// The most texels along a side.
    pub const MAX_SIDE: u16 = 16384;
}
