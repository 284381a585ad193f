//! The open leaves of a tree, and the portals between them.
//!
//! A node's plane, cut down to the node's cell, is its *section*. Pushing the section down the
//! subtrees on both sides cuts it into pieces with one leaf on each side. Those between two open
//! leaves are the portals.

mod search;

use glam::DVec3;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::tree::Tree;
use crate::compile::geometry::{Aabb, Cell, Plane, Winding};
use crate::compile::partition::Branch;
use crate::compile::tolerance::Tolerances;
use crate::format::ContentFlags;

/// Open leaves are numbered in the order of the tree, so that near ones have near numbers.
#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    Node(usize),
    Open(usize),
    Closed,
}

pub struct Node {
    pub plane: Plane,
    /// Front, then back.
    pub children: [Link; 2],
}

pub struct Leaf {
    pub contents: ContentFlags,
    pub bounds: Aabb,
    pub centre: DVec3,
    /// Whether it is no thicker than a crack.
    pub is_thin: bool,
    /// If it goes on without end: a point of it that is in the margin round the level.
    pub beyond: Option<DVec3>,
    pub exits: SmallVec<[HalfPortal; 6]>,
}

pub struct Portal {
    pub winding: Winding,
    /// The node that it lies in.
    pub node: usize,
    /// In front of that node, then behind it.
    leaves: [usize; 2],
}

/// A portal, passed one way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct HalfPortal(u32);

impl HalfPortal {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn portal(self) -> usize {
        self.index() / 2
    }

    pub fn reversed(self) -> Self {
        Self(self.0 ^ 1)
    }

    fn leads_to_back(self) -> bool {
        self.0 & 1 == 1
    }
}

pub struct Space {
    pub root: Link,
    pub nodes: Vec<Node>,
    pub leaves: Vec<Leaf>,
    pub portals: Vec<Portal>,
    pub tolerances: Tolerances,
}

impl Space {
    /// A leaf is closed if it has any contents of `mask`.
    pub fn new(tree: &Tree, mask: ContentFlags, tolerances: Tolerances) -> Self {
        let mut space = Self {
            root: Link::Closed,
            nodes: Vec::new(),
            leaves: Vec::new(),
            portals: Vec::new(),
            tolerances,
        };
        let sections = space.copy_tree(tree, mask);
        let cut = |(node, section)| space.cut_into_portals(node, section);
        space.portals = sections.into_par_iter().flat_map_iter(cut).collect();
        for half in space.half_portals() {
            let leaf = space.leaf_before(half);
            space.leaves[leaf].exits.push(half);
        }
        space
    }

    pub fn half_portals(&self) -> impl Iterator<Item = HalfPortal> + use<> {
        (0..2 * self.portals.len() as u32).map(HalfPortal)
    }

    /// The leaf that a half-portal leads to.
    pub fn leaf_after(&self, half: HalfPortal) -> usize {
        self.portals[half.portal()].leaves[usize::from(half.leads_to_back())]
    }

    /// The leaf that a half-portal leads from.
    pub fn leaf_before(&self, half: HalfPortal) -> usize {
        self.leaf_after(half.reversed())
    }

    pub fn winding(&self, half: HalfPortal) -> &Winding {
        &self.portals[half.portal()].winding
    }

    /// Its normal points the way that the half-portal leads.
    pub fn plane(&self, half: HalfPortal) -> Plane {
        let plane = self.nodes[self.portals[half.portal()].node].plane;
        if half.leads_to_back() { plane.flipped() } else { plane }
    }

    pub fn is_crack(&self, winding: &Winding) -> bool {
        winding.width() <= self.tolerances.crack
    }

    /// Returns the section of each node.
    fn copy_tree(&mut self, tree: &Tree, mask: ContentFlags) -> Vec<(usize, Winding)> {
        let Tolerances { noise, crack, .. } = self.tolerances;
        let inner = tree.cell.bounds().grown(-crack);
        let mut sections = Vec::new();
        let mut pending = vec![(tree.draft.root, tree.cell.clone(), None::<(usize, usize)>)];
        while let Some((branch, cell, parent)) = pending.pop() {
            let bounds = cell.bounds();
            let link = match branch {
                Branch::Leaf(label) if label.preferred().intersects(mask) => Link::Closed,
                Branch::Leaf(label) => {
                    self.leaves.push(Leaf {
                        contents: label.preferred(),
                        bounds,
                        centre: cell.centre(),
                        is_thin: cell.thickness() <= crack,
                        beyond: point_beyond(&cell, &inner),
                        exits: SmallVec::new(),
                    });
                    Link::Open(self.leaves.len() - 1)
                }
                Branch::Node(node) => {
                    let (node, number) = (&tree.draft.nodes[node as usize], self.nodes.len());
                    let plane = node.splitter;
                    let section = Winding::covering(&plane, &bounds.grown(crack))
                        .behind(cell.planes().iter().copied(), noise);
                    sections.extend(section.map(|section| (number, section)));
                    let [front, back] = cell.split(&plane, &self.tolerances);
                    pending.push((node.children[1], back, Some((number, 1))));
                    pending.push((node.children[0], front, Some((number, 0))));
                    self.nodes.push(Node { plane, children: [Link::Closed; 2] });
                    Link::Node(number)
                }
            };
            match parent {
                Some((node, side)) => self.nodes[node].children[side] = link,
                None => self.root = link,
            }
        }
        sections
    }

    fn cut_into_portals(&self, node: usize, section: Winding) -> Vec<Portal> {
        let (Node { plane, children: [front, back] }, noise) =
            (&self.nodes[node], self.tolerances.noise);
        let mut portals = Vec::new();
        if *back == Link::Closed {
            return portals;
        }
        self.push_down(*front, section, plane.normal, noise, |ahead, piece| {
            let Some(ahead) = ahead else { return };
            self.push_down(*back, piece, -plane.normal, noise, |behind, winding| {
                if let Some(behind) =
                    behind.filter(|_| winding.width() > self.tolerances.spent_plane)
                {
                    portals.push(Portal { winding, node, leaves: [ahead, behind] });
                }
            });
        });
        portals
    }
}

/// The mean of a cell's corners on one side of the root's cell, which `inner` just fits in.
fn point_beyond(cell: &Cell, inner: &Aabb) -> Option<DVec3> {
    let on_side = |axis: usize, is_high: bool| {
        let corners = cell.points().filter(move |corner| {
            if is_high { corner[axis] > inner.max[axis] } else { corner[axis] < inner.min[axis] }
        });
        let count = corners.clone().count();
        (count > 0).then(|| corners.sum::<DVec3>() / count as f64)
    };
    let centre = cell.centre();
    let sides = (0..6).filter_map(|side| on_side(side / 2, side % 2 == 1));
    sides.min_by(|a, b| a.distance_squared(centre).total_cmp(&b.distance_squared(centre)))
}
