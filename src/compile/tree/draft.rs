//! The tree while it grows. A parent always comes before its children.

use glam::Vec3;

use super::label::Label;
use crate::compile::surface::Fragment;

pub enum Splitter {
    Drawn(Box<Fragment>),
    Undrawn([Vec3; 3]),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Branch {
    Node(u32),
    Leaf(Label),
}

/// Where a branch hangs.
#[derive(Clone, Copy)]
pub enum Slot {
    Root,
    Child { node: usize, side: usize },
}

pub struct DraftNode {
    pub splitter: Splitter,
    /// Front, then back.
    pub children: [Branch; 2],
}

pub struct Draft {
    pub root: Branch,
    pub nodes: Vec<DraftNode>,
}

impl Default for Draft {
    fn default() -> Self {
        Self { root: Branch::Leaf(Label::Either), nodes: Vec::new() }
    }
}

impl Draft {
    pub fn set(&mut self, slot: Slot, branch: Branch) {
        match slot {
            Slot::Root => self.root = branch,
            Slot::Child { node, side } => self.nodes[node].children[side] = branch,
        }
    }

    /// Returns the slots of the new node's children.
    pub fn add(&mut self, slot: Slot, splitter: Splitter) -> [Slot; 2] {
        let node = self.nodes.len();
        self.set(slot, Branch::Node(node as u32));
        self.nodes.push(DraftNode { splitter, children: [Branch::Leaf(Label::Either); 2] });
        [0, 1].map(|side| Slot::Child { node, side })
    }

    pub fn graft(&mut self, subtrees: Vec<(Slot, Self)>) {
        self.nodes.reserve(subtrees.iter().map(|(_, subtree)| subtree.nodes.len()).sum());
        for (slot, subtree) in subtrees {
            let base = self.nodes.len() as u32;
            let moved = |branch| match branch {
                Branch::Node(node) => Branch::Node(base + node),
                leaf @ Branch::Leaf(_) => leaf,
            };
            self.set(slot, moved(subtree.root));
            self.nodes.extend(
                subtree
                    .nodes
                    .into_iter()
                    .map(|node| DraftNode { children: node.children.map(moved), ..node }),
            );
        }
    }

    /// Unhooks each undrawn node that parts a leaf from a subtree with only leaves like it.
    pub fn prune(&mut self) {
        // For each node: what takes its place, and the label of all its leaves if they agree.
        let mut outcomes = vec![(Branch::Leaf(Label::Either), None); self.nodes.len()];
        let outcome_of = |outcomes: &[(Branch, Option<Label>)], branch| match branch {
            Branch::Node(node) => outcomes[node as usize],
            Branch::Leaf(label) => (branch, Some(label)),
        };
        for (number, node) in self.nodes.iter_mut().enumerate().rev() {
            let mut sides = node.children.map(|child| outcome_of(&outcomes, child));
            let mut replacement = None;
            for (this, other) in [(0, 1), (1, 0)] {
                if let Branch::Leaf(label) = sides[this].0
                    && (label == Label::Either || sides[other].1 == Some(label))
                {
                    replacement = Some(sides[other]);
                    // Should the node stay, an empty leaf is the safe guess: it stops no ray.
                    let label = sides[other]
                        .1
                        .filter(|&label| label != Label::Either)
                        .unwrap_or(Label::Empty);
                    sides[this] = (Branch::Leaf(label), Some(label));
                    if matches!(node.splitter, Splitter::Undrawn(_)) {
                        break;
                    }
                }
            }
            node.children = sides.map(|side| side.0);
            outcomes[number] = match (&node.splitter, replacement) {
                (Splitter::Undrawn(_), Some(replacement)) => replacement,
                _ => (Branch::Node(number as u32), sides[0].1.filter(|_| sides[0].1 == sides[1].1)),
            };
        }
        self.root = outcome_of(&outcomes, self.root).0;
    }
}
