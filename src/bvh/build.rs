//! Builds from the top down, by the surface area heuristic (SAH) over bins.
//!
//! A node takes its quads as one part, and splits its largest part until it has eight.

use core::array;
use smallvec::SmallVec;

use super::{Block, Bvh, IS_BLOCK, InstructionSet, MAX_DEPTH, Node, Quad, WIDTH};

const BINS: usize = 16;
/// A split is chosen from no more quads than this.
const MAX_SAMPLES: usize = 2048;

/// A fourth lane lets each operation be one instruction.
#[derive(Clone, Copy)]
struct Aabb {
    min: [f32; 4],
    max: [f32; 4],
}

#[derive(Clone, Copy)]
struct Item {
    bounds: Aabb,
    index: u32,
}

struct Part<'a> {
    items: &'a mut [Item],
    bounds: Aabb,
}

impl<T: Copy + Default> Bvh<T> {
    /// From quads, each with its mask and its item. There are fewer than 2²⁸.
    pub(crate) fn build(quads: &[(Quad, u32, T)], instructions: InstructionSet) -> Self {
        let item = |(quad, index): (&(Quad, u32, T), u32)| {
            let corners = quad.0.map(|[x, y, z]| Aabb { min: [x, y, z, 0.0], max: [x, y, z, 0.0] });
            Item { bounds: corners.into_iter().fold(Aabb::EMPTY, Aabb::union), index }
        };
        let mut items: Vec<_> = quads.iter().zip(0..).map(item).collect();
        let mut nodes = vec![Node::default()];
        let mut leaves = Vec::with_capacity(quads.len() / WIDTH);
        let mut pending = vec![(0, 0, Part::new(&mut items))];
        while let Some((index, depth, whole)) = pending.pop() {
            // Halving takes over where it could only just end in time. So no quads make a deep tree.
            let uses_sah = depth + (whole.items.len().max(1).ilog(WIDTH) as usize) + 1 < MAX_DEPTH;
            for (lane, part) in whole.into_children(uses_sah).into_iter().enumerate() {
                for (axis, sides) in nodes[index].sides.iter_mut().enumerate() {
                    (sides[0][lane], sides[1][lane]) =
                        (part.bounds.min[axis], part.bounds.max[axis]);
                }
                if part.items.len() <= WIDTH {
                    nodes[index].children[lane] = IS_BLOCK | leaves.len() as u32;
                    leaves.push(&*part.items);
                } else {
                    nodes[index].children[lane] = nodes.len() as u32;
                    pending.push((nodes.len(), depth + 1, part));
                    nodes.push(Node::default());
                }
            }
        }
        let blocks: Vec<_> = leaves
            .iter()
            .map(|items| Block::of(items.iter().map(|item| quads[item.index as usize])))
            .collect();
        // Children come after their parents.
        for index in (0..nodes.len()).rev() {
            nodes[index].masks = nodes[index].children.map(|child| {
                let masks = match child {
                    0 => return 0,
                    IS_BLOCK.. => &blocks[(child - IS_BLOCK) as usize].masks,
                    _ => &nodes[child as usize].masks,
                };
                masks.iter().fold(0, |all, mask| all | mask)
            });
        }
        nodes.shrink_to_fit();
        Self { nodes, blocks, instructions }
    }
}

impl<T: Copy + Default> Block<T> {
    fn of(quads: impl Iterator<Item = (Quad, u32, T)>) -> Self {
        let mut block = Self::default();
        for (lane, (quad, mask, item)) in quads.enumerate() {
            for (axis, corners) in block.corners.iter_mut().enumerate() {
                (0..4).for_each(|corner| corners[corner][lane] = quad[corner][axis]);
            }
            (block.masks[lane], block.items[lane]) = (mask, item);
        }
        block
    }
}

impl<'a> Part<'a> {
    fn new(items: &'a mut [Item]) -> Self {
        let bounds = items.iter().fold(Aabb::EMPTY, |all, item| all.union(item.bounds));
        Self { items, bounds }
    }

    fn into_children(self, uses_sah: bool) -> SmallVec<[Self; WIDTH]> {
        let mut parts: SmallVec<[Self; WIDTH]> =
            Some(self).filter(|part| !part.items.is_empty()).into_iter().collect();
        let weight =
            |part: &Self| if uses_sah { part.bounds.area() } else { part.items.len() as f32 };
        while parts.len() < WIDTH {
            let large =
                parts.iter().enumerate().filter(|(_, part): &(_, &Self)| part.items.len() > WIDTH);
            let Some((index, _)) = large.max_by(|a, b| weight(a.1).total_cmp(&weight(b.1))) else {
                break;
            };
            let halves = parts.swap_remove(index).split(uses_sah);
            parts.extend(halves);
        }
        parts
    }

    fn split(self, uses_sah: bool) -> [Self; 2] {
        let plane = uses_sah.then(|| self.cheapest_plane()).flatten();
        let mut below = plane.map_or(0, |(axis, plane)| {
            partition(self.items, |item| item.bounds.twice_centre()[axis] < plane)
        });
        if below == 0 || below == self.items.len() {
            let axis = self.bounds.longest_axis();
            let key = |item: &Item| item.bounds.twice_centre()[axis];
            below = self.items.len() / 2;
            self.items.select_nth_unstable_by(below, |a, b| key(a).total_cmp(&key(b)));
        }
        <[_; 2]>::from(self.items.split_at_mut(below)).map(Self::new)
    }

    /// An axis, and twice the coordinate of the plane that divides the centres best.
    fn cheapest_plane(&self) -> Option<(usize, f32)> {
        let stride = self.items.len().div_ceil(MAX_SAMPLES);
        let samples = || self.items.iter().step_by(stride).map(|item| item.bounds);
        let centres = samples().fold(Aabb::EMPTY, |all, bounds| {
            all.union(Aabb { min: bounds.twice_centre(), max: bounds.twice_centre() })
        });
        let per_bin: [f32; 4] =
            array::from_fn(|axis| BINS as f32 / (centres.max[axis] - centres.min[axis]));
        let mut bins = [[(Aabb::EMPTY, 0); BINS]; 3];
        for bounds in samples() {
            let centre = bounds.twice_centre();
            for (axis, bins) in bins.iter_mut().enumerate() {
                let bin = &mut bins[(((centre[axis] - centres.min[axis]) * per_bin[axis]) as u32
                    as usize)
                    .min(BINS - 1)];
                *bin = (bin.0.union(bounds), bin.1 + stride);
            }
        }
        let (mut best, mut least) = (None, f32::INFINITY);
        for (axis, bins) in bins.iter().enumerate() {
            let running = |all: &mut (Aabb, usize), bin: &(Aabb, usize)| {
                *all = (all.0.union(bin.0), all.1 + bin.1);
                all.0.area() * all.1.div_ceil(WIDTH) as f32
            };
            let (mut low, mut high, mut above) = ((Aabb::EMPTY, 0), (Aabb::EMPTY, 0), [0.0; BINS]);
            (1..BINS).rev().for_each(|bin| above[bin] = running(&mut high, &bins[bin]));
            for bin in 1..BINS {
                // An empty side has an infinite box, and so a cost that is not a number.
                let cost = running(&mut low, &bins[bin - 1]) + above[bin];
                if cost < least {
                    (best, least) =
                        (Some((axis, centres.min[axis] + bin as f32 / per_bin[axis])), cost);
                }
            }
        }
        best
    }
}

/// Puts those that are `below` first, with no branch, and counts them.
fn partition(items: &mut [Item], is_below: impl Fn(&Item) -> bool) -> usize {
    (0..items.len()).fold(0, |count, index| {
        let is_below = is_below(&items[index]);
        items.swap(count, index);
        count + usize::from(is_below)
    })
}

impl Aabb {
    const EMPTY: Self = Self { min: [f32::INFINITY; 4], max: [f32::NEG_INFINITY; 4] };

    #[inline]
    fn union(self, other: Self) -> Self {
        Self {
            min: array::from_fn(|i| {
                if self.min[i] < other.min[i] { self.min[i] } else { other.min[i] }
            }),
            max: array::from_fn(|i| {
                if self.max[i] > other.max[i] { self.max[i] } else { other.max[i] }
            }),
        }
    }

    #[inline]
    fn twice_centre(&self) -> [f32; 4] {
        array::from_fn(|axis| self.min[axis] + self.max[axis])
    }

    #[inline]
    fn size(&self) -> [f32; 4] {
        array::from_fn(|axis| self.max[axis] - self.min[axis])
    }

    #[inline]
    fn area(&self) -> f32 {
        let [x, y, z, _] = self.size();
        x * y + y * z + z * x
    }

    fn longest_axis(&self) -> usize {
        let size = self.size();
        (1..3).fold(0, |longest, axis| if size[axis] > size[longest] { axis } else { longest })
    }
}
