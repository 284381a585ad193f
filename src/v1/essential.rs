//! Finds the nodes that decide between solid and empty. Most nodes of version 1 do not: they are
//! there only to give a drawn polygon its place.

use alloc::{vec, vec::Vec};

use super::map::Map;
use super::plane::PolygonPlane;
use crate::format::{Child, NodeId};

/// What the reachable leaves of a subtree are.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Outcome {
    Empty,
    Solid,
    /// Both kinds, which this node is the first to tell apart.
    Split(NodeId),
}

/// Which sides of a node any point can reach, given the planes above it.
#[derive(Clone, Copy, PartialEq)]
enum Sides {
    Both,
    Front,
    Back,
    Neither,
}

pub(crate) struct EssentialTree {
    #[cfg(feature = "query")]
    order: Vec<(NodeId, Sides)>,
    outcomes: Vec<Outcome>,
}

impl EssentialTree {
    /// `planes` are those of the map's polygons.
    pub(crate) fn of(map: &Map<'_>, planes: &[PolygonPlane]) -> Self {
        let order = walk(map, planes);
        let mut outcomes = vec![Outcome::Empty; order.len()];
        for &(id, reachable) in order.iter().rev() {
            let node = &map.nodes()[id.index()];
            let [front, back] =
                [node.front(), node.back()].map(|child| outcome(&outcomes, map, child));
            outcomes[id.index()] = match reachable {
                Sides::Both if front != back => Outcome::Split(id),
                Sides::Back => back,
                Sides::Both | Sides::Front | Sides::Neither => front,
            };
        }
        Self {
            #[cfg(feature = "query")]
            order,
            outcomes,
        }
    }

    pub(crate) fn outcome(&self, map: &Map<'_>, child: Child) -> Outcome {
        outcome(&self.outcomes, map, child)
    }

    /// Every node, essential or not.
    #[cfg(feature = "query")]
    pub(crate) fn parents_first(&self) -> impl DoubleEndedIterator<Item = NodeId> + Clone {
        self.order.iter().map(|&(node, _)| node)
    }
}

fn outcome(of_nodes: &[Outcome], map: &Map<'_>, child: Child) -> Outcome {
    match child {
        Child::Node(node) => of_nodes[node.index()],
        Child::Leaf(leaf) if map.leaves()[leaf.index()].is_solid() => Outcome::Solid,
        Child::Leaf(_) => Outcome::Empty,
    }
}

/// Lists the nodes, parents first, with the sides of each that can be reached.
///
/// It tracks the closed range that the path allows for each coordinate, and for the signed distance from
/// each other polygon. That settles, exactly, every plane that is along an axis or used twice.
fn walk(map: &Map<'_>, planes: &[PolygonPlane]) -> Vec<(NodeId, Sides)> {
    struct Pending {
        coordinate: usize,
        range: [f64; 2],
        /// The node to enter once that coordinate has the range, and whether any point gets there.
        enter: Option<(NodeId, bool)>,
    }
    const ANYWHERE: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

    let mut ranges = vec![ANYWHERE; 3 + planes.len()];
    let mut order = Vec::with_capacity(map.nodes().len());
    let root = (!map.nodes().is_empty()).then_some((NodeId(0), true));
    let mut pending = vec![Pending { coordinate: 0, range: ANYWHERE, enter: root }];
    while let Some(Pending { coordinate, range, enter }) = pending.pop() {
        ranges[coordinate] = range;
        let Some((id, is_reached)) = enter else { continue };
        let node = &map.nodes()[id.index()];
        let plane = &planes[node.polygon().index()];
        let (coordinate, distance, faces_up) = match plane.axis() {
            Some(axis) => (axis, f64::from({ plane.origin }[axis]), { plane.normal }[axis] > 0.0),
            None => (3 + node.polygon().index(), 0.0, true),
        };
        let [low, high] = ranges[coordinate];
        let sides = match faces_up {
            true => [[low.max(distance), high], [low, high.min(distance.next_down())]],
            false => [[low, high.min(distance)], [low.max(distance.next_up()), high]],
        };
        let reached = sides.map(|[low, high]| is_reached && low <= high);
        let reachable = match reached {
            [true, true] => Sides::Both,
            [true, false] => Sides::Front,
            [false, true] => Sides::Back,
            [false, false] => Sides::Neither,
        };
        order.push((id, reachable));
        if node.children.iter().any(|&child| child >= 0) {
            pending.push(Pending { coordinate, range: [low, high], enter: None });
        }
        for (side, child) in [(1, node.back()), (0, node.front())] {
            if let Child::Node(child) = child {
                pending.push(Pending {
                    coordinate,
                    range: sides[side],
                    enter: Some((child, reached[side])),
                });
            }
        }
    }
    order
}
