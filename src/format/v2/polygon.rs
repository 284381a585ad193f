use binrw::{BinRead, BinWrite};
use modular_bitfield::{bitfield, specifiers::B31};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::range::Span;
use crate::format::content_flags::ContentFlags;
use crate::format::index::MaterialId;

/// A flat face of a model. It is drawn, or is a sheet, or both.
#[derive(BinRead, BinWrite, FromBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct Polygon {
    /// Its triangles.
    ///
    /// Range: a span of the triangles.
    pub triangles: Span,
    /// What it is drawn with.
    ///
    /// Range: the index of a material, or -1 for none.
    pub material: i32,
    /// With any contents, it is a sheet: it stops a trace from both sides, and has no inside.
    ///
    /// Range: anything.
    pub sheet: ContentFlags,
    /// Whether it is drawn.
    ///
    /// Range: anything.
    pub flags: PolygonFlags,
}

/// The flags of a polygon.
#[bitfield(bits = 32)]
#[derive(BinRead, BinWrite, FromBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct PolygonFlags {
    /// Whether the polygon is drawn.
    ///
    /// Range: 0 or 1.
    #[skip(setters)]
    drawn: bool,
    /// Kept on reading, and never interpreted.
    ///
    /// Range: 0 in new records; anything on reading.
    #[skip]
    reserved: B31,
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

impl PolygonFlags {
    /// A polygon that only collides.
    pub const UNDRAWN: Self = Self::new();
    /// A polygon that is drawn.
    pub const DRAWN: Self = Self::from_bytes([1, 0, 0, 0]);
}

impl Polygon {
    /// Whether it is drawn.
    #[inline]
    pub fn is_drawn(&self) -> bool {
        self.flags.drawn()
    }

    /// The material, if there is one.
    pub fn material_id(&self) -> Option<MaterialId> {
        u32::try_from(self.material).ok().map(MaterialId)
    }
}
