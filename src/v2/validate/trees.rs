//! The shape of the BSP trees and of the hierarchies. A child comes after its parent, so there is
//! no cycle; and it has one parent, so a walk meets it once.

use alloc::{vec, vec::Vec};
use core::mem;

use super::report::{At, Flow, Report, at, failing};
use crate::container::{Allowed, Found, Placement, Rule};
use crate::format::Lump;
use crate::format::v2::{BvhNode, Model, Node, RawLevel, Settings};

pub(super) fn check(raw: &RawLevel<'_>, report: &mut Report<'_>) -> Flow {
    check_trees(raw, report)?;
    check_hierarchies(raw, report)
}

fn check_trees(raw: &RawLevel<'_>, report: &mut Report<'_>) -> Flow {
    let mut forest = Forest::new(Lump::Nodes, raw.nodes.len(), raw.leaves.len());
    for (number, model) in raw.models.iter().enumerate() {
        forest.adopt(None, model.root, at!(Models[number], Model.root), report)?;
    }
    for (number, settings) in raw.settings.iter().enumerate() {
        forest.adopt(
            None,
            settings.cluster_root,
            at!(Settings[number], Settings.cluster_root),
            report,
        )?;
    }
    let of_leaves = raw.leaves.iter().rev().map(|leaf| leaf.contents);
    let contents: Vec<_> = of_leaves.chain(raw.nodes.iter().map(|node| node.contents)).collect();
    for (number, node) in raw.nodes.iter().enumerate() {
        for (side, &child) in node.children.iter().enumerate() {
            let at = |placement: &Placement| {
                at!(Nodes[number], Node.children)(placement).element::<i32>(side)
            };
            forest.adopt(Some(number), child, at, report)?;
        }
        if let [Some(front), Some(back)] =
            node.children.map(|child| contents.get(forest.place(child)).copied())
            && node.contents != front | back
        {
            let union = (front | back).bits().into();
            let at = at!(Nodes[number], Node.contents);
            report.integer(
                Rule::NodeContents,
                at,
                node.contents.bits().into(),
                Allowed::range(union, union),
            )?;
        }
    }
    forest.check_none_is_left(report)
}

fn check_hierarchies(raw: &RawLevel<'_>, report: &mut Report<'_>) -> Flow {
    let mut forest = Forest::new(Lump::Bvh, raw.bvh.len(), raw.polygons.len());
    for (number, model) in raw.models.iter().enumerate() {
        let roots: [(_, &dyn At); 2] = [
            (model.faces, &at!(Models[number], Model.faces)),
            (model.sheets, &at!(Models[number], Model.sheets)),
        ];
        for (root, at) in roots {
            match usize::try_from(root).is_ok_and(|root| root < raw.bvh.len()) {
                true => forest.adopt(None, root, at, report),
                false => report.index(Rule::ChildIndex, at, root, -1, raw.bvh.len()),
            }?;
        }
    }
    for (number, node) in raw.bvh.iter().enumerate() {
        for (slot, &child) in node.children.iter().enumerate().filter(|(_, child)| **child != 0) {
            let at = |placement: &Placement| {
                at!(Bvh[number], BvhNode.children)(placement).element::<i32>(slot)
            };
            forest.adopt(Some(number), child, at, report)?;
        }
    }
    forest.check_none_is_left(report)
}

/// Nodes, and the tips that negative children refer to: leaves, which may have any number of
/// parents, or the polygons of a hierarchy.
struct Forest {
    lump: Lump,
    tips: usize,
    /// By [`place`](Self::place).
    has_parent: Vec<bool>,
}

impl Forest {
    fn new(lump: Lump, nodes: usize, tips: usize) -> Self {
        Self { lump, tips, has_parent: vec![false; tips + nodes] }
    }

    /// Numbers the tips and then the nodes. No processor can foresee which of the two a child is,
    /// so they are treated alike.
    #[inline]
    fn place(&self, child: i32) -> usize {
        self.tips.wrapping_add_signed(child as isize)
    }

    /// A root has no `parent`.
    #[inline]
    fn adopt(
        &mut self,
        parent: Option<usize>,
        child: i32,
        at: impl At,
        report: &mut Report<'_>,
    ) -> Flow {
        let (place, nodes) = (self.place(child), self.has_parent.len() - self.tips);
        let Some(has_parent) = self.has_parent.get_mut(place) else {
            return report.index(Rule::ChildIndex, at, child, -(self.tips as i64), nodes);
        };
        if parent.is_some_and(|parent| child as usize <= parent) {
            let allowed = Allowed::Condition("a node only if it comes after its parent");
            return report.integer(Rule::ChildOrder, at, child.into(), allowed);
        }
        if mem::replace(has_parent, (child >= 0) | (self.lump == Lump::Bvh)) {
            let allowed = Allowed::Condition("one that is not a root or a child already");
            return report.integer(Rule::SingleParent, at, child.into(), allowed);
        }
        Flow::Continue(())
    }

    fn check_none_is_left(&self, report: &mut Report<'_>) -> Flow {
        for (number, _) in failing(&self.has_parent[self.tips..], |&has_parent| has_parent) {
            let allowed = Allowed::Condition("only nodes that are a root or a child");
            report.fault(
                Rule::Reachable,
                report.record(self.lump, number),
                Found::Unreachable,
                allowed,
            )?;
        }
        Flow::Continue(())
    }
}
