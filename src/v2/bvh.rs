//! Builds a bounding volume hierarchy from the bottom up, by taking polygons four at a time. It is
//! only as good as their order: neighbours in the list should be neighbours in space.

use alloc::vec::Vec;

use crate::format::v2::{BvhChild, BvhNode, RawLevel};
use crate::format::{Bounds, PolygonId};

const WIDTH: usize = 4;

impl RawLevel<'_> {
    /// Appends the nodes, parents first, and returns the root as a model stores it.
    pub(crate) fn push_bvh(&mut self, polygons: &[(PolygonId, Bounds)]) -> i32 {
        if polygons.is_empty() {
            return -1;
        }
        let row_above = |&count: &usize| (count > 1).then(|| count.div_ceil(WIDTH));
        let total: usize =
            core::iter::successors(Some(polygons.len().div_ceil(WIDTH)), row_above).sum();
        let nodes = self.bvh.to_mut();
        let root = nodes.len();
        nodes.resize(root + total, BvhNode::default());

        let mut row: Vec<_> =
            polygons.iter().map(|&(id, bounds)| (BvhChild::Polygon(id), bounds)).collect();
        let mut row_start = nodes.len();
        while row_start > root {
            row_start -= row.len().div_ceil(WIDTH);
            let parents = row.chunks(WIDTH).zip(row_start..).map(|(children, index)| {
                nodes[index] = BvhNode::new(children.iter().copied());
                let bounds = children.iter().fold(children[0].1, |all, child| all.union(child.1));
                (BvhChild::Node(index as u32), bounds)
            });
            row = parents.collect();
        }
        root as i32
    }
}
