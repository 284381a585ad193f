//! What may be seen from where, by the clusters and their rows.

use smallvec::SmallVec;

use super::masked::plane_of;
use super::row::Row;
use crate::Level;
use crate::format::{Bounds, Child, ClusterId, ContentFlags};
use crate::query::math::all_finite;
use crate::vector::{dot, widen};

/// A compiled level has its clusters in the order of their tree, so one pass over a row serves a
/// whole box. Another file could need a pass for each cluster. After this many, the box may be seen.
const MAX_PASSES: usize = 64;

impl Level<'_> {
    /// The cluster that holds a point. There is none in solid or sky, outside a level that was not
    /// filled, or in a level with no visibility.
    pub fn cluster_at(&self, point: [f32; 3]) -> Option<ClusterId> {
        if self.world().contents(point).intersects(ContentFlags::SOLID | ContentFlags::SKY) {
            return None;
        }
        self.clusters_in(Bounds::at(point)).next()
    }

    /// Whether `to` may be seen from `from`. If not, no line between them is clear of the level's
    /// structure. A point with no [cluster](Self::cluster_at) may see, and be seen from, anywhere.
    pub fn may_see(&self, from: [f32; 3], to: [f32; 3]) -> bool {
        let clusters = self.cluster_at(from).zip(self.cluster_at(to));
        clusters.is_none_or(|(from, to)| self.row(from).seek(to))
    }

    /// Whether any of a box, such as that of a monster or a door, may be seen from `eye`. The parts
    /// of it that are in walls do not count, unless there are no others.
    pub fn may_see_box(&self, eye: [f32; 3], bounds: Bounds) -> bool {
        let Some(own) = self.cluster_at(eye).filter(|_| all_finite(&[bounds.min, bounds.max]))
        else {
            return true;
        };
        let (mut row, mut passes, mut previous) = (self.row(own), 1, None);
        for cluster in self.clusters_in(Bounds::at(bounds.min).union(Bounds::at(bounds.max))) {
            if previous.replace(cluster).is_some_and(|previous| previous > cluster) {
                (row, passes) = (self.row(own), passes + 1);
            }
            if passes > MAX_PASSES || row.seek(cluster) {
                return true;
            }
        }
        previous.is_none()
    }

    /// The clusters that may be seen from one.
    #[cfg(feature = "bake")]
    pub(crate) fn seen_from(&self, cluster: ClusterId) -> impl Iterator<Item = ClusterId> {
        self.row(cluster).clusters()
    }

    pub(super) fn row(&self, cluster: ClusterId) -> Row<'_> {
        let raw = self.as_raw();
        Row::new(raw.blob(raw.clusters[cluster.index()].visible))
    }

    /// The clusters that a box reaches into, in the order of their tree.
    fn clusters_in(&self, Bounds { min, max }: Bounds) -> impl Iterator<Item = ClusterId> {
        let raw = self.as_raw();
        let mut pending = SmallVec::<[i32; 128]>::from_iter([raw.settings[0].cluster_root]);
        core::iter::from_fn(move || {
            loop {
                match pending.pop()?.into() {
                    Child::Leaf(leaf) => {
                        if let Ok(cluster) = raw.leaves[leaf.index()].cluster.try_into() {
                            return Some(ClusterId(cluster));
                        }
                    }
                    Child::Node(node) => {
                        let node = &raw.nodes[node.index()];
                        let (plane, [front, back]) = (plane_of(node, raw), node.children);
                        let normal = plane.normal;
                        let [low, high] = [[min, max], [max, min]].map(|[rising, falling]| {
                            let corner = [0, 1, 2].map(|axis| {
                                if normal[axis] > 0.0 { rising[axis] } else { falling[axis] }
                            });
                            dot(normal, widen(corner)) - plane.distance
                        });
                        pending.extend((low < 0.0).then_some(back));
                        pending.extend((high >= 0.0).then_some(front));
                    }
                }
            }
        })
    }
}
