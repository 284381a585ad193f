use smallvec::SmallVec;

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
    pub fn search(&self, accepts: impl Fn(&Aabb) -> bool, mut visit: impl FnMut(usize)) {
        let mut pending = SmallVec::<[_; 32]>::new();
        pending.push((&self.nodes[..], &self.items[..]));
        while let Some((nodes, items)) = pending.pop() {
            if items.is_empty() || !accepts(&nodes[0]) {
                continue;
            }
            if nodes.len() == 1 {
                items
                    .iter()
                    .filter(|(bounds, _)| accepts(bounds))
                    .for_each(|item| visit(item.1 as usize));
            } else {
                let (nodes, items) =
                    (nodes[1..].split_at(nodes.len() / 2), items.split_at(items.len() / 2));
                pending.push((nodes.1, items.1));
                pending.push((nodes.0, items.0));
            }
        }
    }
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
