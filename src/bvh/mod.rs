//! An 8-wide bounding volume hierarchy (BVH) over flat convex quads, built in memory and walked
//! with vector instructions. It knows nothing of levels.
//!
//! It only narrows a search. Its tests are in `f32` and err, by a margin that the caller sets,
//! towards finding a quad. They use no fused operation and meet no NaN, so every instruction set
//! finds the same quads in the same order.

mod build;
mod instruction_set;
mod lanes;
mod walk;

pub use instruction_set::InstructionSet;
pub(crate) use walk::Probe;

const WIDTH: usize = 8;
/// Set in a child that is a block.
const IS_BLOCK: u32 = 1 << 31;

type Lanes = [f32; WIDTH];

/// Corners in order round the rim. A triangle has its last corner twice.
pub(crate) type Quad = [[f32; 3]; 4];

pub(crate) struct Bvh {
    /// The root is first.
    nodes: Vec<Node>,
    blocks: Vec<Block>,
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

/// The quads of one leaf. A quad's *slot* is its block's index times 8, plus its lane.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
struct Block {
    /// By axis, and then by corner.
    corners: [[Lanes; 4]; 3],
    masks: [u32; WIDTH],
}

impl Bvh {
    #[inline]
    pub(crate) fn quad(&self, slot: usize) -> Quad {
        let [x, y, z] = &self.blocks[slot / WIDTH].corners;
        core::array::from_fn(|corner| [x, y, z].map(|axis| axis[corner][slot % WIDTH]))
    }

    /// Of a quad's first corner.
    #[inline]
    pub(crate) fn coordinate(&self, slot: usize, axis: usize) -> f32 {
        self.blocks[slot / WIDTH].corners[axis][0][slot % WIDTH]
    }

    #[inline]
    pub(crate) fn mask(&self, slot: usize) -> u32 {
        self.blocks[slot / WIDTH].masks[slot % WIDTH]
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.blocks[..])
    }
}
