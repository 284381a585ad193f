use binrw::{BinRead, BinWrite};
use zerocopy::{ByteEq, ByteHash, FromBytes, Immutable, IntoBytes, KnownLayout};

use super::range::{Blob, Span};
use crate::format::bounds::Bounds;

/// A region of the world, all of whose points share one potentially visible set.
#[derive(BinRead, BinWrite, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, ByteEq, ByteHash)]
#[brw(little)]
#[repr(C)]
pub struct Cluster {
    /// A box round the region.
    ///
    /// Range: any box.
    pub bounds: Bounds,
    /// The polygons of the world that lie in it, or on its boundary and face into it.
    ///
    /// Range: a span of the cluster polygons.
    pub polygons: Span,
    /// The clusters that may be seen from it, as a compressed row of bits.
    ///
    /// Range: it expands to one bit for each cluster.
    pub visible: Blob,
}
