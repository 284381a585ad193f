//! Errors in what the nodes refer to, and in the shape that they form.

use alloc::{vec, vec::Vec};
use core::{cell::LazyCell, mem, ops::ControlFlow};

use crate::container::{Allowed, Fault, Found, Hint, Placement, Rule, Sink, field};
use crate::format::v1::RawMap;
use crate::format::{Child, Leaf, Lump, Node, PolygonId};

pub(super) fn check(
    raw: &RawMap<'_>,
    placement: &Placement,
    planeless: &[PolygonId],
    sink: Sink<'_>,
) -> ControlFlow<Fault> {
    let RawMap { nodes, leaves, polygons, .. } = raw;
    if nodes.is_empty() && leaves.is_empty() {
        let allowed =
            Allowed::Condition("at least one leaf, to be the root when there are no nodes");
        return sink(Fault::new(
            Rule::Root,
            placement.length_of(Lump::Leaves),
            Found::Integer(0),
            allowed,
        ));
    }
    let byte_leaves = LazyCell::new(|| hint_of_byte_leaves(nodes, leaves));
    let mut has_parent = vec![false; nodes.len()];
    // If parents come before their children there is no cycle, and no need to walk the tree.
    let mut parents_come_first = true;
    for (number, node) in nodes.iter().enumerate() {
        let here = || placement.record(Lump::Nodes, number);
        let mut bad_splitter = |rule, allowed| {
            sink(Fault::new(rule, field!(here(), Node, splitter), node.splitter.into(), allowed))
        };
        if node.polygon().index() >= polygons.len() {
            bad_splitter(Rule::SplitterIndex, Allowed::index(0, polygons.len()))?;
        } else if planeless.binary_search(&node.polygon()).is_ok() {
            let allowed = Allowed::Condition("a polygon with a plane, and this one has no area");
            bad_splitter(Rule::SplitterPlane, allowed)?;
        }
        for (side, &stored) in node.children.iter().enumerate() {
            let bad_child = |rule, allowed| {
                let location = field!(here(), Node, children).element::<i32>(side);
                Fault::new(rule, location, stored.into(), allowed)
            };
            match Child::from(stored) {
                Child::Leaf(leaf) if leaf.index() < leaves.len() => {}
                Child::Node(child) if child.index() < nodes.len() => {
                    parents_come_first &= child.index() > number;
                    if child.index() == 0 || mem::replace(&mut has_parent[child.index()], true) {
                        let allowed =
                            "a leaf, or a node that is not the root and has no other parent";
                        sink(bad_child(Rule::SingleParent, Allowed::Condition(allowed)))?;
                    }
                }
                _ => {
                    let allowed = Allowed::index(-(leaves.len() as i64), nodes.len());
                    sink(bad_child(Rule::ChildIndex, allowed).with_hint(*byte_leaves))?;
                }
            }
        }
    }
    if parents_come_first && has_parent.iter().skip(1).all(|&has_parent| has_parent) {
        return ControlFlow::Continue(());
    }
    check_reachable(nodes, &has_parent, placement, sink)
}

/// Reports one node of each detached piece: its top, or any node when it is a cycle.
fn check_reachable(
    nodes: &[Node],
    has_parent: &[bool],
    placement: &Placement,
    sink: Sink<'_>,
) -> ControlFlow<Fault> {
    let mut visited = vec![false; nodes.len()];
    let mut pending = Vec::new();
    let tops = (0..nodes.len()).filter(|&number| !has_parent[number]);
    for top in tops.chain(0..nodes.len()) {
        if top != 0 && !visited[top] {
            let location = placement.record(Lump::Nodes, top);
            let allowed = Allowed::Condition("only nodes that descend from node 0");
            sink(Fault::new(Rule::Reachable, location, Found::Unreachable, allowed))?;
        }
        pending.push(top);
        while let Some(number) = pending.pop() {
            if visited.get_mut(number).is_some_and(|visited| !mem::replace(visited, true)) {
                let children = nodes[number].children.into_iter();
                pending.extend(children.filter_map(|child| usize::try_from(child).ok()));
            }
        }
    }
    ControlFlow::Continue(())
}

/// One-byte leaves can fill a multiple of four bytes, by chance or by padding. Then the nodes
/// count the lump's bytes, and each byte is a `bool`.
fn hint_of_byte_leaves(nodes: &[Node], leaves: &[Leaf]) -> Option<Hint> {
    let children = nodes.iter().flat_map(|node| [node.front(), node.back()]);
    let last_leaf = children
        .filter_map(|child| match child {
            Child::Leaf(leaf) => Some(leaf.index()),
            Child::Node(_) => None,
        })
        .max()?;
    let in_last_word = last_leaf / size_of::<Leaf>() + 1 == leaves.len();
    let all_bools = leaves.iter().flat_map(|leaf| leaf.into_bytes()).all(|byte| byte <= 1);
    let high_bytes_used = leaves.iter().any(|leaf| leaf.reserved_bits() != 0);
    (in_last_word && all_bools && high_bytes_used).then_some(Hint::ByteLeaves)
}
