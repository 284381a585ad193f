//! An 8-wide bounding volume hierarchy (BVH) over flat convex quads, built in memory and walked
//! with vector instructions. It knows nothing of levels.
//!
//! It only narrows a search. Its tests are in `f32` and err, by a margin that the caller sets,
//! towards finding a quad. They use no fused operation and meet no NaN, so every instruction set
//! finds the same quads in the same order.

mod build;
mod instruction_set;
mod lanes;
#[cfg(feature = "bake")]
mod packet;
mod walk;

pub use instruction_set::InstructionSet;
#[cfg(feature = "bake")]
pub(crate) use packet::{Facet, Packet, RAYS, Reach};
pub(crate) use walk::{Onward, Probe};

const WIDTH: usize = 8;
/// No more nodes than this are above a block.
const MAX_DEPTH: usize = 16;
/// Set in a child that is a block.
const IS_BLOCK: u32 = 1 << 31;

type Lanes = [f32; WIDTH];

/// Corners in order round the rim. A triangle has its last corner twice.
pub(crate) type Quad = [[f32; 3]; 4];

/// Each quad has a mask and an item of the caller's. A walk finds only quads whose mask shares a bit
/// with its own.
pub(crate) struct Bvh<T> {
    /// The root is first.
    nodes: Vec<Node>,
    blocks: Vec<Block<T>>,
    instructions: InstructionSet,
}

#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Node {
    /// For each axis, the low and the high sides of the children's boxes.
    sides: [[Lanes; 2]; 3],
    children: [u32; WIDTH],
    /// The union of the masks below each child. An empty place has none.
    masks: [u32; WIDTH],
}

/// By axis, and then by corner.
type Corners = [[Lanes; 4]; 3];

/// The quads of one leaf.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
struct Block<T> {
    corners: Corners,
    masks: [u32; WIDTH],
    items: [T; WIDTH],
}

/// A quad that a walk has found.
#[derive(Clone, Copy)]
pub(crate) struct Found<'b, T> {
    block: &'b Block<T>,
    pub(crate) slot: Slot,
}

/// Where a quad is kept: its block's index times 8, plus its lane.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slot(u32);

impl Slot {
    #[inline(always)]
    fn lane(self) -> usize {
        self.0 as usize % WIDTH
    }
}

impl<'b, T> Found<'b, T> {
    #[inline(always)]
    pub(crate) fn corner(&self, corner: usize) -> [f32; 3] {
        let ([x, y, z], lane) = (&self.block.corners, self.slot.lane());
        [x[corner][lane], y[corner][lane], z[corner][lane]]
    }

    /// Of its first corner.
    #[inline(always)]
    pub(crate) fn coordinate(&self, axis: usize) -> f32 {
        self.block.corners[axis][0][self.slot.lane()]
    }

    #[inline(always)]
    pub(crate) fn mask(&self) -> u32 {
        self.block.masks[self.slot.lane()]
    }

    #[inline(always)]
    pub(crate) fn item(&self) -> &'b T {
        &self.block.items[self.slot.lane()]
    }
}

impl<T> Bvh<T> {
    pub(crate) fn item_mut(&mut self, slot: Slot) -> &mut T {
        &mut self.blocks[slot.0 as usize / WIDTH].items[slot.lane()]
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.blocks[..])
    }
}
