//! Reduces a file's tree to the nodes that decide between solid and empty.
//!
//! Most nodes are there only to give a drawn polygon its place. Each one that is dropped hands its
//! polygon to a *group*: that of the split above it, or of the empty region that it is in. A trace
//! knows which split and region it stopped at, and so has few polygons to look through.

use alloc::{vec, vec::Vec};

use super::faces::{Faces, Group, Member};
use super::plane::{Facing, largest};
use super::{Plane, Tree};
use crate::Map;
use crate::format::{Child, NodeId, PolygonId};
use crate::vector::dot;

/// A split, solid, or an empty region. A file holds under 2^28 nodes, which leaves bits to say which.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Link(u32);

impl Link {
    pub(super) const SOLID: Self = Self(u32::MAX);
    /// Set in an empty region, whose other bits are its group.
    const EMPTY_BIT: u32 = 1 << 31;
    /// Set in a split that is not along an axis.
    const OBLIQUE_BIT: u32 = 1 << 30;
    pub(super) const EMPTY: Self = Self::empty(Group::NONE);

    const fn empty(group: Group) -> Self {
        Self(Self::EMPTY_BIT | group.0)
    }

    /// An index into the splits. It is out of range for a leaf.
    #[inline]
    pub(super) const fn split(self) -> usize {
        (self.0 & !Self::OBLIQUE_BIT) as usize
    }

    /// An index into the briefs. It is out of range unless this is a split along an axis.
    #[inline]
    pub(super) const fn brief(self) -> usize {
        self.0 as usize
    }

    /// The polygons in an empty region.
    pub(super) const fn group(self) -> Group {
        Group(self.0 & !Self::EMPTY_BIT)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Split {
    pub(super) plane: Plane,
    /// Front, then back.
    pub(super) children: [Link; 2],
    /// The polygons in the plane.
    pub(super) group: Group,
}

/// All that a walk needs of a split along an axis, which most are. Four fit in a cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
pub(super) struct Brief {
    pub(super) children: [Link; 2],
    pub(super) facing: Facing,
    /// How far the plane is from the origin, the way that it faces.
    pub(super) level: f32,
}

/// Which sides of a node any point can reach, given the planes above it.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Both,
    Front,
    Back,
    Neither,
}

/// What a subtree amounts to.
#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Empty,
    Solid,
    /// Both kinds, which this node is the first to tell apart.
    Mixed(NodeId),
}

pub(super) fn prepare(map: Map<'_>) -> Tree<'_> {
    // Polygons are large, so all that is wanted of them is taken in one pass.
    let count = map.polygons().len();
    let (mut planes, mut materials, mut drawn) =
        (Vec::with_capacity(count), Vec::with_capacity(count), Vec::with_capacity(count));
    for (polygon, number) in map.polygons().iter().zip(0..) {
        let plane = Plane::of(polygon);
        planes.push(plane);
        materials.push(polygon.material_id());
        if polygon.is_drawn() {
            drawn.push(Member::new(PolygonId(number), polygon, &plane));
        }
    }
    let nodes = map.nodes();
    let order = walk(&map, &planes);

    let mut verdicts = vec![Verdict::Empty; nodes.len()];
    let verdict_of = |verdicts: &[Verdict], child| match child {
        Child::Node(node) => verdicts[node.index()],
        Child::Leaf(leaf) if map.leaves()[leaf.index()].is_solid() => Verdict::Solid,
        Child::Leaf(_) => Verdict::Empty,
    };
    let mut split_count = 0;
    for &(id, reach) in order.iter().rev() {
        let node = &nodes[id.index()];
        let [front, back] = [node.front(), node.back()].map(|child| verdict_of(&verdicts, child));
        verdicts[id.index()] = match reach {
            Reach::Both if front != back => {
                split_count += 1;
                Verdict::Mixed(id)
            }
            Reach::Back => back,
            Reach::Both | Reach::Front | Reach::Neither => front,
        };
    }

    // A group is named after the node at its top.
    let mut groups = vec![Group(0); nodes.len()];
    let mut links = vec![Link::SOLID; nodes.len()];
    let mut splits = Vec::with_capacity(split_count);
    for &(id, _) in &order {
        let node = &nodes[id.index()];
        let is_split = verdicts[id.index()] == Verdict::Mixed(id);
        if is_split {
            groups[id.index()] = Group(id.0);
            let plane = planes[node.polygon().index()];
            links[id.index()] = Link(
                splits.len() as u32 | if plane.axis().is_none() { Link::OBLIQUE_BIT } else { 0 },
            );
            splits.push(Split { plane, children: [Link::SOLID; 2], group: Group(id.0) });
        }
        for child in [node.front(), node.back()] {
            if let Child::Node(child) = child {
                let starts_region = is_split && verdicts[child.index()] == Verdict::Empty;
                groups[child.index()] =
                    if starts_region { Group(child.0) } else { groups[id.index()] };
            }
        }
    }
    let link_to = |child| match (verdict_of(&verdicts, child), child) {
        (Verdict::Solid, _) => Link::SOLID,
        (Verdict::Mixed(node), _) => links[node.index()],
        (Verdict::Empty, Child::Node(node)) => Link::empty(groups[node.index()]),
        (Verdict::Empty, Child::Leaf(_)) => Link::EMPTY,
    };
    let complete = |split: &mut Split| {
        let node = &nodes[split.group.0 as usize];
        split.children = [node.front(), node.back()].map(link_to);
        let level = dot(split.plane.normal(), split.plane.origin()) as f32;
        Brief { children: split.children, facing: split.plane.facing(), level }
    };
    let briefs = splits.iter_mut().map(complete).collect();
    let root = link_to(map.root());
    let faces = Faces::new(&map, &drawn, order.iter().map(|&(node, _)| node), &groups);
    let reach = 2.0 * splits.iter().map(|split| largest(split.plane.origin())).fold(0.0, f64::max);
    Tree { map, planes, materials, splits, briefs, root, faces, reach }
}

/// Lists the nodes, parents first, with the sides of each that can be reached.
///
/// It tracks the closed range that the path allows for each coordinate, and for the height above
/// each other polygon. That settles, exactly, every plane that is along an axis or used twice.
fn walk(map: &Map<'_>, planes: &[Plane]) -> Vec<(NodeId, Reach)> {
    struct Step {
        slot: usize,
        range: [f64; 2],
        /// The node to enter once the slot holds the range, and whether any point gets there.
        enter: Option<(NodeId, bool)>,
    }
    const ANYWHERE: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

    let mut ranges = vec![ANYWHERE; 3 + planes.len()];
    let mut order = Vec::with_capacity(map.nodes().len());
    let root = (!map.nodes().is_empty()).then_some((NodeId(0), true));
    let mut steps = vec![Step { slot: 0, range: ANYWHERE, enter: root }];
    while let Some(Step { slot, range, enter }) = steps.pop() {
        ranges[slot] = range;
        let Some((id, is_reached)) = enter else { continue };
        let node = &map.nodes()[id.index()];
        let plane = &planes[node.polygon().index()];
        let (slot, level, faces_up) = match plane.axis() {
            Some(axis) => (axis, plane.origin()[axis], plane.normal()[axis] > 0.0),
            None => (3 + node.polygon().index(), 0.0, true),
        };
        let [low, high] = ranges[slot];
        let sides = match faces_up {
            true => [[low.max(level), high], [low, high.min(level.next_down())]],
            false => [[low, high.min(level)], [low.max(level.next_up()), high]],
        };
        let reached = sides.map(|[low, high]| is_reached && low <= high);
        let reach = match reached {
            [true, true] => Reach::Both,
            [true, false] => Reach::Front,
            [false, true] => Reach::Back,
            [false, false] => Reach::Neither,
        };
        order.push((id, reach));
        if node.children.iter().any(|&child| child >= 0) {
            steps.push(Step { slot, range: [low, high], enter: None });
        }
        for (side, child) in [(1, node.back()), (0, node.front())] {
            if let Child::Node(child) = child {
                steps.push(Step { slot, range: sides[side], enter: Some((child, reached[side])) });
            }
        }
    }
    order
}
