//! Builds a bounding volume hierarchy (BVH) from the top down, with the surface area heuristic (SAH).
//!
//! A node's polygons are split in two, and each half in two again. Each of the first three parts
//! gets `3k + 1` polygons, which is how many a tree of full nodes holds, so that no slot is wasted.

use glam::Vec3;
use rayon::prelude::*;
use smallvec::SmallVec;

use crate::format::v2::{BvhChild, BvhNode};
use crate::format::{Bounds, PolygonId};

type Item = (PolygonId, Bounds);

/// A walk keeps up to three children waiting at each level, and has room for 64.
const MAX_LEVELS: u32 = 21;
const PARALLEL_SIZE: usize = 1024;

/// Appends the nodes, parents first, and returns the root as a model stores it.
pub fn push_hierarchy(nodes: &mut Vec<BvhNode>, mut items: Vec<Item>) -> i32 {
    if items.is_empty() {
        return -1;
    }
    let root = nodes.len();
    nodes.resize(root + node_count(&items).max(1), BvhNode::default());
    build(&mut nodes[root..], root, &mut items, MAX_LEVELS);
    root as i32
}

fn node_count(items: &[Item]) -> usize {
    (items.len() - 1).div_ceil(3)
}

/// `nodes` start at the index `first`, and may be so many `levels` deep.
fn build(nodes: &mut [BvhNode], first: usize, items: &mut [Item], levels: u32) -> Bounds {
    if items.len() <= 4 {
        nodes[0] = BvhNode::new(items.iter().map(|&(id, bounds)| (BvhChild::Polygon(id), bounds)));
        return items.iter().fold(items[0].1, |all, item| all.union(item.1));
    }
    let (is_large, most) = (items.len() > PARALLEL_SIZE, 4_usize.saturating_pow(levels - 1));
    let halves = split(items, 2, most.saturating_mul(2));
    let (node, mut below) = nodes.split_at_mut(1);
    let mut next = first + 1;
    let parts = halves.into_iter().flat_map(|half| split(half, 1, most)).map(|items| {
        let nodes = below.split_off_mut(..node_count(items)).expect("each part was counted");
        next += nodes.len();
        (next - nodes.len(), nodes, items)
    });
    let child = |(first, nodes, items): (usize, &mut [BvhNode], &mut [Item])| match items {
        [(id, bounds)] => (BvhChild::Polygon(*id), *bounds),
        _ => (BvhChild::Node(first as u32), build(nodes, first, items, levels - 1)),
    };
    let children: SmallVec<[_; 4]> = match is_large {
        true => Vec::from_iter(parts).into_par_iter().map(child).collect::<Vec<_>>().into(),
        false => parts.map(child).collect(),
    };
    node[0] = BvhNode::new(children.iter().copied());
    children.iter().fold(children[0].1, |all, child| all.union(child.1))
}

/// Each side gets from `least` to `most` items. The left count is `least + 3k`, so that its 4-wide
/// nodes are full.
fn split(items: &mut [Item], least: usize, most: usize) -> [&mut [Item]; 2] {
    let total = items.len();
    let stride = (total.isqrt() / 4).max(1);
    let mut sample: SmallVec<[(f32, Bounds); 64]> =
        items.iter().step_by(stride).map(|item| (0.0, item.1)).collect();
    // Rounding down takes up to 2, which must not leave the second side too many.
    let highest = most.min(total - least);
    let lowest = least.max(total.saturating_sub(most) + 2).min(highest);
    let allowed = |count: usize| {
        let count = count.clamp(lowest, highest);
        count - (count - least) % 3
    };
    let mut best = (f32::INFINITY, 0, total / 2);
    for order in 0..4 {
        sample.iter_mut().for_each(|(rank, bounds)| *rank = key(bounds, order));
        sample.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let boxes = sample.iter().map(|ranked| ranked.1);
        let (low, high) = (running_costs(boxes.clone()), running_costs(boxes.rev()));
        for count in (1..sample.len()).filter(|&count| stride > 1 || allowed(count) == count) {
            let cost = low[count - 1] + high[sample.len() - count - 1];
            if cost < best.0 {
                best = (cost, order, count * stride);
            }
        }
    }
    let (order, count) = (best.1, allowed(best.2));
    items.select_nth_unstable_by(count, |a, b| key(&a.1, order).total_cmp(&key(&b.1, order)));
    items.split_at_mut(count).into()
}

/// The orders are along each axis, and by size, which keeps a large polygon from swelling many boxes.
fn key(bounds: &Bounds, order: usize) -> f32 {
    if order < 3 { bounds.min[order] + bounds.max[order] } else { -area(bounds) }
}

fn area(bounds: &Bounds) -> f32 {
    let size = Vec3::from(bounds.max) - Vec3::from(bounds.min);
    size.x * size.y + size.y * size.z + size.z * size.x
}

/// What it costs to put the first box in one child, the first two, and so on.
fn running_costs(boxes: impl Iterator<Item = Bounds>) -> SmallVec<[f32; 64]> {
    let mut all = None::<Bounds>;
    let cost = |(bounds, count): (Bounds, u32)| {
        area(all.insert(all.map_or(bounds, |all| all.union(bounds)))) * count as f32
    };
    boxes.zip(1..).map(cost).collect()
}
