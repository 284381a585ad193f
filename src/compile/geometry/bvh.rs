use glam::DVec3;
use smallvec::SmallVec;
use std::collections::VecDeque;

use super::aabb::Aabb;

const LEAF_SIZE: usize = 4;
const PARALLEL_SIZE: usize = 2048;

/// Finds which of many boxes are near something.
///
/// Every node halves its items, so the shape follows from their number and the depth is at most 32.
pub struct Bvh {
    /// Parents first, so a search needs no stack: it goes on to the next node, or past a subtree.
    nodes: Vec<Node>,
    items: Vec<(Aabb, u32)>,
}

#[derive(Clone, Copy)]
struct Node {
    bounds: Aabb,
    /// How many nodes its subtree has, with itself.
    size: u32,
    first_item: u32,
}

impl Bvh {
    pub fn new(boxes: impl IntoIterator<Item = Aabb>) -> Self {
        let mut items: Vec<_> = boxes.into_iter().zip(0..).collect();
        let leaves = items.len().div_ceil(LEAF_SIZE).next_power_of_two();
        let mut nodes = vec![Node { bounds: Aabb::EMPTY, size: 1, first_item: 0 }; 2 * leaves - 1];
        arrange(&mut nodes, &mut items, 0);
        Self { nodes, items }
    }

    /// Visits the number of each box that overlaps `region`.
    pub fn overlapping(&self, region: &Aabb, visit: impl FnMut(usize)) {
        self.search(|bounds| bounds.overlaps(region), visit);
    }

    /// Visits each box that `accepts`, which must also accept every box round an accepted one.
    pub fn search(&self, accepts: impl Fn(&Aabb) -> bool, visit: impl FnMut(usize)) {
        self.search_nodes(accepts, |_| true, visit);
    }

    /// The same, within the nodes whose numbers it `enters`.
    pub fn search_nodes(
        &self,
        accepts: impl Fn(&Aabb) -> bool,
        enters: impl Fn(usize) -> bool,
        mut visit: impl FnMut(usize),
    ) {
        let mut number = 0;
        while let Some(node) = self.nodes.get(number) {
            if !accepts(&node.bounds) || !enters(number) {
                number += node.size as usize;
                continue;
            }
            number += 1;
            if node.size == 1 {
                let next = self.nodes.get(number);
                let end = next.map_or(self.items.len(), |next| next.first_item as usize);
                let items = self.items[node.first_item as usize..end].iter();
                items.filter(|item| accepts(&item.0)).for_each(|item| visit(item.1 as usize));
            }
        }
    }

    /// The mean of the centres of the topmost 16 nodes that overlap `region`; none if fewer do.
    pub fn middle_of_crowd(&self, region: &Aabb) -> Option<DVec3> {
        let mut row = VecDeque::from([(0, self.nodes.len())]);
        while row.len() < 16 {
            let (node, count) = row.pop_front().filter(|&(_, count)| count > 1)?;
            let children = [node + 1, node + 1 + count / 2].map(|child| (child, count / 2));
            row.extend(
                children.into_iter().filter(|child| self.nodes[child.0].bounds.overlaps(region)),
            );
        }
        Some(
            row.iter().map(|&(node, _)| self.nodes[node].bounds.centre()).sum::<DVec3>()
                / row.len() as f64,
        )
    }

    /// A value for each node, from the numbers of its items or from the values of its children.
    pub fn summarise<T: Default>(
        &self,
        of_items: impl Fn(&[usize]) -> T,
        of_children: impl Fn(&T, &T) -> T,
    ) -> Vec<T> {
        let mut values: Vec<_> = self.nodes.iter().map(|_| T::default()).collect();
        summarise(&mut values, &self.items, &of_items, &of_children);
        values
    }
}

fn summarise<T>(
    values: &mut [T],
    items: &[(Aabb, u32)],
    of_items: &impl Fn(&[usize]) -> T,
    of_children: &impl Fn(&T, &T) -> T,
) {
    let (top, below) = values.split_at_mut(1);
    top[0] = if below.is_empty() {
        of_items(&items.iter().map(|item| item.1 as usize).collect::<SmallVec<[_; LEAF_SIZE]>>())
    } else {
        let (values, items) =
            (below.split_at_mut(below.len() / 2), items.split_at(items.len() / 2));
        summarise(values.0, items.0, of_items, of_children);
        summarise(values.1, items.1, of_items, of_children);
        of_children(&values.0[0], &values.1[0])
    };
}

fn arrange(nodes: &mut [Node], items: &mut [(Aabb, u32)], first_item: u32) -> Aabb {
    let (top, below) = nodes.split_at_mut(1);
    let size = 1 + below.len() as u32;
    let bounds = if below.is_empty() {
        Aabb::of_boxes(items.iter().map(|item| item.0))
    } else {
        let count = items.len();
        let sample = items.iter().step_by(count.div_ceil(64));
        let axis = Aabb::of_points(sample.map(|item| item.0.centre())).size().max_position();
        let key = |item: &(Aabb, u32)| item.0.min[axis] + item.0.max[axis];
        items.select_nth_unstable_by(count / 2, |a, b| key(a).total_cmp(&key(b)));
        let (nodes, items) = (below.split_at_mut(below.len() / 2), items.split_at_mut(count / 2));
        let mut low = || arrange(nodes.0, items.0, first_item);
        let mut high = || arrange(nodes.1, items.1, first_item + (count / 2) as u32);
        let (low, high) =
            if count > PARALLEL_SIZE { rayon::join(low, high) } else { (low(), high()) };
        low.union(high)
    };
    top[0] = Node { bounds, size, first_item };
    bounds
}
