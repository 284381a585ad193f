//! Finds the leaves at a point, along a ray, and in front of a face. A closed leaf is `None`.

use glam::DVec3;
use smallvec::{SmallVec, smallvec};

use super::{Link, Node, Space};
use crate::compile::geometry::{Position, Winding};

impl Link {
    fn open_leaf(self) -> Option<usize> {
        if let Self::Open(leaf) = self { Some(leaf) } else { None }
    }
}

impl Space {
    pub fn leaf_at(&self, point: DVec3) -> Option<usize> {
        let mut link = self.root;
        while let Link::Node(node) = link {
            let Node { plane, children } = &self.nodes[node];
            link = children[usize::from(plane.signed_distance(point) < 0.0)];
        }
        link.open_leaf()
    }

    /// The leaves that a point could be in, if the tree misjudges it.
    pub fn leaves_near(&self, point: DVec3) -> SmallVec<[Option<usize>; 4]> {
        let (mut found, mut pending) = (SmallVec::new(), vec![self.root]);
        while let Some(link) = pending.pop() {
            let Link::Node(node) = link else {
                found.push(link.open_leaf());
                continue;
            };
            let Node { plane, children: [front, back] } = self.nodes[node];
            let (distance, reach) = (plane.signed_distance(point), self.tolerances.lift);
            pending.extend((distance > -reach).then_some(front));
            pending.extend((distance < reach).then_some(back));
        }
        found
    }

    /// How far a ray goes before it is first in a leaf that is `wanted`. `direction` is a unit long.
    pub fn distance_to(
        &self,
        wanted: impl Fn(Option<usize>) -> bool,
        start: DVec3,
        direction: DVec3,
    ) -> Option<f64> {
        // No two points of the level are farther apart than this.
        let mut pending = vec![(self.root, 0.0, 4.0 * self.tolerances.size)];
        while let Some((link, from, to)) = pending.pop() {
            let Link::Node(node) = link else {
                if wanted(link.open_leaf()) {
                    return Some(from);
                }
                continue;
            };
            let Node { plane, children } = &self.nodes[node];
            let (height, climb) = (plane.signed_distance(start), plane.normal.dot(direction));
            let [near, far] = [from, to].map(|way| usize::from(height + climb * way < 0.0));
            if near == far {
                pending.push((children[near], from, to));
            } else {
                let crossing = (-height / climb).max(from).min(to);
                pending.extend([(children[far], crossing, to), (children[near], from, crossing)]);
            }
        }
        None
    }

    /// Cuts a face into pieces, and visits each with the leaf that is in front of it.
    pub fn pieces(&self, face: &Winding, normal: DVec3, visit: impl FnMut(Option<usize>, Winding)) {
        self.push_down(self.root, face.clone(), normal, self.tolerances.epsilon, visit);
    }

    /// The same, for the open leaves that a face can be seen from. Where it is sunk in a closed leaf, such
    /// as a brush that is not drawn, they are those that it would come out in.
    pub fn leaves_facing(
        &self,
        face: &Winding,
        normal: DVec3,
        mut visit: impl FnMut(usize, Winding),
    ) {
        self.pieces(face, normal, |leaf, piece| {
            if let Some(leaf) = leaf {
                return visit(leaf, piece);
            }
            let depth = match self.is_crack(&piece) {
                true => Some(0.0),
                false => self.distance_to(|leaf| leaf.is_some(), piece.centre(), normal),
            };
            if let Some(depth) = depth {
                let lifted = piece.moved(normal * (depth + self.tolerances.lift));
                self.pieces(&lifted, normal, |leaf, piece| {
                    if let Some(leaf) = leaf {
                        visit(leaf, piece);
                    }
                });
            }
        });
    }

    /// A piece that lies in a node's plane goes to the side that `normal` points to.
    pub(super) fn push_down(
        &self,
        from: Link,
        winding: Winding,
        normal: DVec3,
        slack: f64,
        mut visit: impl FnMut(Option<usize>, Winding),
    ) {
        let mut pending: SmallVec<[_; 8]> = smallvec![(from, winding)];
        while let Some((mut link, mut piece)) = pending.pop() {
            while let Link::Node(node) = link {
                let Node { plane, children: [front, back] } = &self.nodes[node];
                link = match piece.position(plane, slack) {
                    Position::Front => *front,
                    Position::On if plane.normal.dot(normal) > 0.0 => *front,
                    Position::Back | Position::On => *back,
                    Position::Across => {
                        let [ahead, behind] = piece.split(plane, slack);
                        pending.push((*back, behind));
                        piece = ahead;
                        *front
                    }
                };
            }
            visit(link.open_leaf(), piece);
        }
    }
}
