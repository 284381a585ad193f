use binrw::{BinRead, BinWrite};
use zerocopy::{ByteEq, ByteHash, FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::format::content_flags::ContentFlags;
use crate::format::index::Child;

/// A plane that divides space in two, in the tree of a model or in that of the clusters.
#[derive(BinRead, BinWrite, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, ByteEq, ByteHash)]
#[brw(little)]
#[repr(C)]
#[cfg_attr(spec, linked)]
pub struct Node {
    /// The plane. Most lie along an axis, and need no record.
    ///
    /// Range: the index of a plane; or -1, -2, -3 for the normal +x, +y, +z, and -4, -5, -6 for
    /// -x, -y, -z.
    pub plane: i32,
    /// For a plane along an axis, `normal . p` of its points `p`.
    ///
    /// Range: finite. If `plane` is an index, it is 0 in new records and means nothing.
    pub distance: f32,
    /// What lies in front of the plane, then what lies behind it.
    ///
    /// Range: `c >= 0` is node `c`, which comes after this one; `c < 0` is leaf `-(c + 1)`.
    pub children: [i32; 2],
    /// Every kind of contents below it, so that a trace can skip what its mask does not match.
    ///
    /// Range: exactly the union of the contents of its two children.
    pub contents: ContentFlags,
}

/// What fills a convex region. Any number of regions may share one record.
#[derive(BinRead, BinWrite, FromBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
#[cfg_attr(spec, linked)]
pub struct Leaf {
    /// What the region is made of.
    ///
    /// Range: anything.
    pub contents: ContentFlags,
    /// The cluster that the region belongs to. It counts only in the tree of the clusters.
    ///
    /// Range: the index of a cluster, or -1 for none.
    pub cluster: i32,
}

/// A plane that is not along an axis. A point `p` is in front when `normal . p - distance >= 0`.
#[derive(BinRead, BinWrite, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, ByteEq, ByteHash)]
#[brw(little)]
// Aligned to 4 like every other record, so that any lump can be borrowed. The fields of a packed
// struct must be copied out to be written.
#[repr(C, packed(4))]
#[bw(map = |plane: &Self| (plane.normal, plane.distance))]
pub struct Plane {
    /// Points to the front. It need not be a unit long.
    ///
    /// Range: the greatest absolute value of the three is 1e-100 to 1e100.
    pub normal: [f64; 3],
    /// `normal . p` of its points `p`.
    ///
    /// Range: -1e150 to 1e150.
    pub distance: f64,
}

impl Node {
    /// The child in front of the plane. Points on the plane belong to it.
    pub fn front(&self) -> Child {
        self.children[0].into()
    }

    /// The child behind the plane.
    pub fn back(&self) -> Child {
        self.children[1].into()
    }
}

impl Plane {
    /// The normals that a node's `plane` of -1 to -6 stands for.
    pub(crate) const AXES: [[f64; 3]; 6] = [
        [1.0, 0.0, 0.0],
        [0.0, 1.0, 0.0],
        [0.0, 0.0, 1.0],
        [-1.0, 0.0, 0.0],
        [0.0, -1.0, 0.0],
        [0.0, 0.0, -1.0],
    ];
}

impl Leaf {
    /// A leaf that is in no cluster.
    pub const fn of(contents: ContentFlags) -> Self {
        Self { contents, cluster: -1 }
    }
}
