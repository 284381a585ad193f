use binrw::{BinRead, BinWrite};
use zerocopy::{FromBytes, Immutable, KnownLayout};

use crate::format::index::{Child, PolygonId};

/// A plane that divides space in two. Node 0 is the root of the tree.
#[derive(BinRead, BinWrite, FromBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
#[doc(alias = "NodoBsp")]
#[cfg_attr(spec, linked)]
pub struct Node {
    /// The polygon whose plane divides space here.
    ///
    /// Range: the index of a polygon that has a plane.
    pub splitter: i32,
    /// What lies in front of the plane, then what lies behind it.
    ///
    /// Range: `c >= 0` is node `c`, and `c < 0` is leaf `-(c + 1)`; that record exists.
    pub children: [i32; 2],
}

impl Node {
    /// A node that splits by the plane of `splitter`.
    pub fn new(splitter: PolygonId, front: Child, back: Child) -> Self {
        Self { splitter: splitter.stored(), children: [front.into(), back.into()] }
    }

    /// The polygon that splits. A negative index becomes a number that no map holds.
    pub const fn polygon(&self) -> PolygonId {
        PolygonId(self.splitter.cast_unsigned())
    }

    /// The child in front of the plane. Points on the plane belong to it.
    pub fn front(&self) -> Child {
        self.children[0].into()
    }

    /// The child behind the plane.
    pub fn back(&self) -> Child {
        self.children[1].into()
    }
}
