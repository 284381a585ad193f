use binrw::{BinRead, BinWrite};
use zerocopy::{ByteEq, ByteHash, FromBytes, Immutable, IntoBytes, KnownLayout};

/// A corner of a polygon.
#[derive(BinRead, BinWrite, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, ByteEq, ByteHash)]
#[brw(little)]
#[repr(C)]
#[doc(alias = "TexNormVertex")]
pub struct Vertex {
    /// Where the corner is, in the axes and units of the source.
    ///
    /// Range: finite.
    #[cfg_attr(spec, not_in_article)]
    pub position: [f32; 3],
    /// The normal for shading. It may be smoothed, and has no part in the polygon's plane.
    ///
    /// Range: finite.
    #[cfg_attr(spec, not_in_article)]
    pub normal: [f32; 3],
    /// Texture coordinates `u` and `v` in repeats of the image, with `v` running down.
    ///
    /// Range: finite.
    #[cfg_attr(spec, not_in_article)]
    pub uv: [f32; 2],
}

impl Vertex {
    /// A vertex from its parts.
    pub const fn new(position: [f32; 3], normal: [f32; 3], uv: [f32; 2]) -> Self {
        Self { position, normal, uv }
    }

    /// A vertex with no normal and no texture coordinates.
    pub const fn at(position: [f32; 3]) -> Self {
        Self::new(position, [0.0; 3], [0.0; 2])
    }
}
