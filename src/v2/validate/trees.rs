//! The shape of the BSP trees and of the hierarchies. A child comes after its parent, so there is
//! no cycle; and it has one parent, so a walk meets it once.

use alloc::{vec, vec::Vec};
use core::mem;

use super::report::{At, Flow, Report, at};
use crate::container::{Allowed, Found, Placement, Rule};
use crate::format::Lump;
use crate::format::v2::{BvhNode, Model, Node, RawLevel, Settings};

pub(super) fn check(raw: &RawLevel<'_>, report: &mut Report<'_>) -> Flow {
    check_trees(raw, report)?;
    check_hierarchies(raw, report)
}

fn check_trees(raw: &RawLevel<'_>, report: &mut Report<'_>) -> Flow {
    let mut forest = Forest::new(Lump::Nodes, raw.nodes.len(), Tips::Shared(raw.leaves.len()));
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
    for (number, node) in raw.nodes.iter().enumerate() {
        for (side, &child) in node.children.iter().enumerate() {
            let at = |placement: &Placement| {
                at!(Nodes[number], Node.children)(placement).element::<i32>(side)
            };
            forest.adopt(Some(number), child, at, report)?;
        }
        if let [Some(front), Some(back)] = node.children.map(|child| raw.contents_of(child.into()))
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
    let mut forest =
        Forest::new(Lump::Bvh, raw.bvh.len(), Tips::Owned(vec![false; raw.polygons.len()]));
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

/// What negative children refer to.
enum Tips {
    /// So many leaves, each of which may have any number of parents.
    Shared(usize),
    /// Whether each polygon has a parent yet.
    Owned(Vec<bool>),
}

struct Forest {
    lump: Lump,
    has_parent: Vec<bool>,
    tips: Tips,
}

impl Forest {
    fn new(lump: Lump, nodes: usize, tips: Tips) -> Self {
        Self { lump, has_parent: vec![false; nodes], tips }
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
        let (nodes, tip) = (self.has_parent.len(), !child as usize);
        let tips = match &self.tips {
            Tips::Shared(count) => *count,
            Tips::Owned(has_parent) => has_parent.len(),
        };
        let has_parent = match (usize::try_from(child), &mut self.tips) {
            (Ok(node), _) if node < nodes && parent.is_some_and(|parent| node <= parent) => {
                let allowed = Allowed::Condition("a node only if it comes after its parent");
                return report.integer(Rule::ChildOrder, at, child.into(), allowed);
            }
            (Ok(node), _) if node < nodes => &mut self.has_parent[node],
            (Err(_), Tips::Owned(has_parent)) if tip < tips => &mut has_parent[tip],
            _ => return report.index(Rule::ChildIndex, at, child, -(tips as i64), nodes),
        };
        if mem::replace(has_parent, true) {
            let allowed = Allowed::Condition("one that is not a root or a child already");
            return report.integer(Rule::SingleParent, at, child.into(), allowed);
        }
        Flow::Continue(())
    }

    fn check_none_is_left(&self, report: &mut Report<'_>) -> Flow {
        for number in (0..self.has_parent.len()).filter(|&number| !self.has_parent[number]) {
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
