use super::polygon::NodePolygon;
use crate::compile::partition::{Branch, Draft, Label};
use crate::format::ContentFlags;

const EITHER: Label = Label::either(ContentFlags::NONE, ContentFlags::SOLID);

/// Removes each undrawn node that parts a leaf from a subtree with only leaves like it. A drawn
/// node must stay, as it holds its polygon.
pub fn prune(draft: &mut Draft<NodePolygon>) {
    // For each node: what takes its place, and the label of all its leaves if they agree.
    let mut outcomes = vec![(Branch::Leaf(EITHER), None); draft.nodes.len()];
    let outcome_of = |outcomes: &[(Branch, Option<Label>)], branch| match branch {
        Branch::Node(node) => outcomes[node as usize],
        Branch::Leaf(label) => (branch, Some(label)),
    };
    for (number, node) in draft.nodes.iter_mut().enumerate().rev() {
        let mut sides = node.children.map(|child| outcome_of(&outcomes, child));
        let mut replacement = None;
        for (this, other) in [(0, 1), (1, 0)] {
            if let Branch::Leaf(label) = sides[this].0
                && (label == EITHER || sides[other].1 == Some(label))
            {
                replacement = Some(sides[other]);
                // Should the node stay, an empty leaf is the safe guess: it stops no ray.
                let label = sides[other]
                    .1
                    .filter(|&label| label != EITHER)
                    .unwrap_or(Label::only(EITHER.preferred()));
                sides[this] = (Branch::Leaf(label), Some(label));
                if matches!(node.splitter, NodePolygon::Undrawn(_)) {
                    break;
                }
            }
        }
        node.children = sides.map(|side| side.0);
        outcomes[number] = match (&node.splitter, replacement) {
            (NodePolygon::Undrawn(_), Some(replacement)) => replacement,
            _ => (Branch::Node(number as u32), sides[0].1.filter(|_| sides[0].1 == sides[1].1)),
        };
    }
    draft.root = outcome_of(&outcomes, draft.root).0;
}
