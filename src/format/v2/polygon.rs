use binrw::{BinRead, BinWrite};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::range::Span;
use crate::format::content_flags::ContentFlags;
use crate::format::index::MaterialId;

/// A few triangles of a model that belong together: a flat face, or neighbours on a curved mesh. It
/// may be drawn, a sheet, both or neither.
#[derive(BinRead, BinWrite, FromBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
#[cfg_attr(spec, linked)]
pub struct Polygon {
    /// Its triangles.
    ///
    /// Range: a span of the triangles.
    pub triangles: Span,
    /// Whether it is drawn, and with what.
    ///
    /// Range: the index of a material; -1 if it is drawn with none; -2 if it is not drawn.
    pub material: i32,
    /// With any contents, it is a sheet: it stops a trace from both sides, and has no inside.
    ///
    /// Range: anything.
    pub sheet: ContentFlags,
}

/// Three entries of the index buffer.
#[derive(BinRead, BinWrite, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct Triangle {
    /// Its vertices. Seen from the front, they run anticlockwise in right-handed axes.
    ///
    /// Range: each is the index of a vertex.
    pub corners: [u32; 3],
}

impl Polygon {
    /// The `material` of a polygon that only collides.
    pub const UNDRAWN: i32 = -2;

    /// Whether it is drawn.
    #[inline]
    pub fn is_drawn(&self) -> bool {
        self.material != Self::UNDRAWN
    }

    /// The material, if there is one.
    pub fn material_id(&self) -> Option<MaterialId> {
        u32::try_from(self.material).ok().map(MaterialId)
    }
}
