use binrw::{BinRead, BinWrite};
use zerocopy::{ByteEq, ByteHash, FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::format::bounds::Bounds;
use crate::format::index::PolygonId;

/// A node of a bounding volume hierarchy over polygons: up to four children, each with its box.
#[derive(BinRead, BinWrite, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, ByteEq, ByteHash)]
#[brw(little)]
#[repr(C)]
#[cfg_attr(spec, linked)]
pub struct BvhNode {
    /// The lowest x of each child's box.
    ///
    /// Range: finite.
    pub min_x: [f32; 4],
    /// The lowest y of each child's box.
    ///
    /// Range: finite.
    pub min_y: [f32; 4],
    /// The lowest z of each child's box.
    ///
    /// Range: finite.
    pub min_z: [f32; 4],
    /// The highest x of each child's box.
    ///
    /// Range: finite.
    pub max_x: [f32; 4],
    /// The highest y of each child's box.
    ///
    /// Range: finite.
    pub max_y: [f32; 4],
    /// The highest z of each child's box.
    ///
    /// Range: finite.
    pub max_z: [f32; 4],
    /// What is in each box.
    ///
    /// Range: `c > 0` is BVH node `c`, which comes after this one; `c < 0` is polygon `-(c + 1)`;
    /// 0 is nothing.
    pub children: [i32; 4],
}

/// What is in one box of a [`BvhNode`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BvhChild {
    /// The node with this index.
    Node(u32),
    /// A polygon.
    Polygon(PolygonId),
}

impl BvhNode {
    /// A node with the first four of `children`.
    pub(crate) fn new(children: impl IntoIterator<Item = (BvhChild, Bounds)>) -> Self {
        let mut node = Self::default();
        for (slot, (child, Bounds { min, max })) in (0..4).zip(children) {
            [node.min_x[slot], node.min_y[slot], node.min_z[slot]] = min;
            [node.max_x[slot], node.max_y[slot], node.max_z[slot]] = max;
            node.children[slot] = match child {
                BvhChild::Node(index) => index.try_into().unwrap_or(i32::MAX),
                BvhChild::Polygon(polygon) => -polygon.stored() - 1,
            };
        }
        node
    }

    /// The lowest and the highest coordinates of the four boxes, along x, y or z.
    #[cfg(feature = "query")]
    #[inline]
    pub(crate) fn sides(&self, axis: usize) -> [&[f32; 4]; 2] {
        [[&self.min_x, &self.max_x], [&self.min_y, &self.max_y], [&self.min_z, &self.max_z]][axis]
    }

    /// The child in one of the four slots, with its box.
    #[inline]
    pub fn child(&self, slot: usize) -> Option<(BvhChild, Bounds)> {
        let child = match *self.children.get(slot)? {
            0 => return None,
            node @ 1.. => BvhChild::Node(node.cast_unsigned()),
            polygon => BvhChild::Polygon(PolygonId((-(polygon + 1)).cast_unsigned())),
        };
        let min = [self.min_x[slot], self.min_y[slot], self.min_z[slot]];
        Some((child, Bounds { min, max: [self.max_x[slot], self.max_y[slot], self.max_z[slot]] }))
    }
}
