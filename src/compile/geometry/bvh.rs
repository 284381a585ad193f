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
    /// The box round each node's items, parents first.
    nodes: Vec<Aabb>,
    items: Vec<(Aabb, u32)>,
}

impl Bvh {
    pub fn new(boxes: impl IntoIterator<Item = Aabb>) -> Self {
        let mut items: Vec<_> = boxes.into_iter().zip(0..).collect();
        let leaves = items.len().div_ceil(LEAF_SIZE).next_power_of_two();
        let mut nodes = vec![Aabb::EMPTY; 2 * leaves - 1];
        arrange(&mut nodes, &mut items);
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
        let mut pending = SmallVec::<[_; 32]>::new();
        pending.push((0, self.nodes.len(), &self.items[..]));
        while let Some((node, count, items)) = pending.pop() {
            if items.is_empty() || !accepts(&self.nodes[node]) || !enters(node) {
                continue;
            }
            if count == 1 {
                items
                    .iter()
                    .filter(|(bounds, _)| accepts(bounds))
                    .for_each(|item| visit(item.1 as usize));
            } else {
                let (half, (low, high)) = (count / 2, items.split_at(items.len() / 2));
                pending.push((node + 1 + half, half, high));
                pending.push((node + 1, half, low));
            }
        }
    }

    /// The mean of the centres of the topmost 16 nodes that overlap `region`; none if fewer do.
    pub fn middle_of_crowd(&self, region: &Aabb) -> Option<DVec3> {
        let mut row = VecDeque::from([(0, self.nodes.len())]);
        while row.len() < 16 {
            let (node, count) = row.pop_front().filter(|&(_, count)| count > 1)?;
            let children = [node + 1, node + 1 + count / 2].map(|child| (child, count / 2));
            row.extend(children.into_iter().filter(|child| self.nodes[child.0].overlaps(region)));
        }
        Some(
            row.iter().map(|&(node, _)| self.nodes[node].centre()).sum::<DVec3>()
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

fn arrange(nodes: &mut [Aabb], items: &mut [(Aabb, u32)]) -> Aabb {
    let (top, below) = nodes.split_at_mut(1);
    top[0] = if below.is_empty() {
        Aabb::of_boxes(items.iter().map(|item| item.0))
    } else {
        let count = items.len();
        let sample = items.iter().step_by(count.div_ceil(64));
        let axis = Aabb::of_points(sample.map(|item| item.0.centre())).size().max_position();
        let key = |item: &(Aabb, u32)| item.0.min[axis] + item.0.max[axis];
        items.select_nth_unstable_by(count / 2, |a, b| key(a).total_cmp(&key(b)));
        let (nodes, items) = (below.split_at_mut(below.len() / 2), items.split_at_mut(count / 2));
        let (low, high) = match count > PARALLEL_SIZE {
            true => rayon::join(|| arrange(nodes.0, items.0), || arrange(nodes.1, items.1)),
            false => (arrange(nodes.0, items.0), arrange(nodes.1, items.1)),
        };
        low.union(high)
    };
    top[0]
}
