//! Reduces a file's tree to the nodes that decide between solid and empty.
//!
//! Most nodes are there only to give a drawn polygon its place. Each one that is dropped hands its
//! polygon to a *group*: that of the split above it, or of the empty region that it is in. A trace
//! knows which split and region it stopped at, and so has few polygons to look through.

use alloc::{vec, vec::Vec};

use super::faces::{Faces, Member};
use super::link::{self, Group};
use super::plane::PolygonPlane;
use crate::Map;
use crate::format::{Child, MaterialId, NodeId, PolygonId};
use crate::query::math::largest;
use crate::query::view::{AxialSplit, Link, Plane};
use crate::vector::dot;

#[derive(Clone, Debug)]
pub(super) struct Prepared {
    /// The nodes that decide between solid and empty. Collision looks at no others.
    pub(super) splits: Vec<Split>,
    /// A compact copy of each. That of an oblique split is never read.
    pub(super) axial_splits: Vec<AxialSplit>,
    pub(super) root: Link,
    pub(super) faces: Faces,
    /// The material of each polygon.
    pub(super) materials: Vec<Option<MaterialId>>,
    /// Roughly the largest coordinate in the level.
    pub(super) extent: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Split {
    pub(super) plane: PolygonPlane,
    /// Front, then back.
    pub(super) children: [Link; 2],
    /// The polygons in the plane.
    pub(super) group: Group,
}

/// Which sides of a node any point can reach, given the planes above it.
#[derive(Clone, Copy, PartialEq)]
enum Sides {
    Both,
    Front,
    Back,
    Neither,
}

/// What the reachable leaves of a subtree are.
#[derive(Clone, Copy, PartialEq)]
enum Leaves {
    Empty,
    Solid,
    /// Both kinds, which this node is the first to tell apart.
    Mixed(NodeId),
}

pub(super) fn prepare(map: &Map<'_>) -> Prepared {
    // Polygons are large, so all that is wanted of them is taken in one pass.
    let count = map.polygons().len();
    let (mut planes, mut materials, mut drawn) =
        (Vec::with_capacity(count), Vec::with_capacity(count), Vec::with_capacity(count));
    for (polygon, number) in map.polygons().iter().zip(0..) {
        let plane = PolygonPlane::of(polygon);
        planes.push(plane);
        materials.push(polygon.material_id());
        if polygon.is_drawn() {
            drawn.push(Member::new(PolygonId(number), polygon, &plane));
        }
    }
    let nodes = map.nodes();
    let order = walk(map, &planes);

    let mut kinds = vec![Leaves::Empty; nodes.len()];
    let kind_of = |kinds: &[Leaves], child| match child {
        Child::Node(node) => kinds[node.index()],
        Child::Leaf(leaf) if map.leaves()[leaf.index()].is_solid() => Leaves::Solid,
        Child::Leaf(_) => Leaves::Empty,
    };
    let mut split_count = 0;
    for &(id, reachable) in order.iter().rev() {
        let node = &nodes[id.index()];
        let [front, back] = [node.front(), node.back()].map(|child| kind_of(&kinds, child));
        kinds[id.index()] = match reachable {
            Sides::Both if front != back => {
                split_count += 1;
                Leaves::Mixed(id)
            }
            Sides::Back => back,
            Sides::Both | Sides::Front | Sides::Neither => front,
        };
    }

    // A group is named after the node at its top.
    let mut groups = vec![Group(0); nodes.len()];
    let mut links = vec![link::SOLID; nodes.len()];
    let mut splits = Vec::with_capacity(split_count);
    for &(id, _) in &order {
        let node = &nodes[id.index()];
        let is_split = kinds[id.index()] == Leaves::Mixed(id);
        if is_split {
            groups[id.index()] = Group(id.0);
            let plane = planes[node.polygon().index()];
            links[id.index()] = link::split(splits.len(), plane.axis().is_none());
            splits.push(Split { plane, children: [link::SOLID; 2], group: Group(id.0) });
        }
        for child in [node.front(), node.back()] {
            if let Child::Node(child) = child {
                let starts_region = is_split && kinds[child.index()] == Leaves::Empty;
                groups[child.index()] =
                    if starts_region { Group(child.0) } else { groups[id.index()] };
            }
        }
    }
    let link_to = |child| match (kind_of(&kinds, child), child) {
        (Leaves::Solid, _) => link::SOLID,
        (Leaves::Mixed(node), _) => links[node.index()],
        (Leaves::Empty, Child::Node(node)) => link::empty(groups[node.index()]),
        (Leaves::Empty, Child::Leaf(_)) => link::EMPTY,
    };
    let complete = |split: &mut Split| {
        let node = &nodes[split.group.0 as usize];
        split.children = [node.front(), node.back()].map(link_to);
        let distance = dot(split.plane.normal(), split.plane.origin()) as f32;
        AxialSplit { children: split.children, facing: split.plane.facing(), distance }
    };
    let axial_splits = splits.iter_mut().map(complete).collect();
    let root = link_to(map.root());
    let faces = Faces::new(map, planes, &drawn, order.iter().map(|&(node, _)| node), &groups);
    let extent = 2.0 * splits.iter().map(|split| largest(split.plane.origin())).fold(0.0, f64::max);
    Prepared { splits, axial_splits, root, faces, materials, extent }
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
            Some(axis) => (axis, plane.origin()[axis], plane.normal()[axis] > 0.0),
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
