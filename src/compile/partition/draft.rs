//! The tree while it grows. A parent always comes before its children.

use super::leaf::Label;
use crate::format::ContentFlags;

/// Stands where a subtree is yet to be put.
const PENDING: Branch = Branch::Leaf(Label::only(ContentFlags::NONE));

#[derive(Clone, Copy, PartialEq)]
pub enum Branch {
    Node(u32),
    Leaf(Label),
}

/// Where a branch hangs.
#[derive(Clone, Copy)]
pub enum Parent {
    None,
    Node { node: usize, side: usize },
}

pub struct DraftNode<T> {
    pub splitter: T,
    /// Front, then back.
    pub children: [Branch; 2],
}

pub struct Draft<T> {
    pub root: Branch,
    pub nodes: Vec<DraftNode<T>>,
}

impl<T> Default for Draft<T> {
    fn default() -> Self {
        Self { root: PENDING, nodes: Vec::new() }
    }
}

impl<T> Draft<T> {
    pub fn set(&mut self, parent: Parent, branch: Branch) {
        match parent {
            Parent::None => self.root = branch,
            Parent::Node { node, side } => self.nodes[node].children[side] = branch,
        }
    }

    /// Returns where the new node's children go.
    pub fn add(&mut self, parent: Parent, splitter: T) -> [Parent; 2] {
        let node = self.nodes.len();
        self.set(parent, Branch::Node(node as u32));
        self.nodes.push(DraftNode { splitter, children: [PENDING; 2] });
        [0, 1].map(|side| Parent::Node { node, side })
    }

    pub fn graft(&mut self, subtrees: Vec<(Parent, Self)>) {
        self.nodes.reserve(subtrees.iter().map(|(_, subtree)| subtree.nodes.len()).sum());
        for (parent, subtree) in subtrees {
            let base = self.nodes.len() as u32;
            let moved = |branch| match branch {
                Branch::Node(node) => Branch::Node(base + node),
                leaf @ Branch::Leaf(_) => leaf,
            };
            self.set(parent, moved(subtree.root));
            self.nodes.extend(
                subtree
                    .nodes
                    .into_iter()
                    .map(|node| DraftNode { children: node.children.map(moved), ..node }),
            );
        }
    }
}
