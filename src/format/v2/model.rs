use binrw::{BinRead, BinWrite};
use zerocopy::{ByteEq, ByteHash, FromBytes, Immutable, IntoBytes, KnownLayout};

use super::range::Span;
use crate::format::bounds::Bounds;

/// A rigid piece of the level, stored where the editor shows it. Model 0 is the world.
#[derive(BinRead, BinWrite, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, ByteEq, ByteHash)]
#[brw(little)]
#[repr(C)]
#[cfg_attr(spec, linked)]
pub struct Model {
    /// The root of the tree that gives its contents.
    ///
    /// Range: `c >= 0` is node `c`; `c < 0` is leaf `-(c + 1)`.
    pub root: i32,
    /// Its polygons.
    ///
    /// Range: a span of the polygons.
    pub polygons: Span,
    /// The root of a hierarchy over its drawn polygons that are not sheets.
    ///
    /// Range: the index of a BVH node, or -1 for none.
    pub faces: i32,
    /// The root of a hierarchy over its sheets.
    ///
    /// Range: the index of a BVH node, or -1 for none.
    pub sheets: i32,
    /// A box round its polygons, and round the surfaces at which its contents change, unless
    /// those have no end.
    ///
    /// Range: any box. It is all zero if there is nothing to go round.
    pub bounds: Bounds,
    /// The point that it turns about, and that the game takes as its position.
    ///
    /// Range: finite.
    pub origin: [f32; 3],
}
