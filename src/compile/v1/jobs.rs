//! One step of growth: a subtree becomes a leaf, or a node and two smaller subtrees.
//!
//! A *visual* is a drawn face that parts no contents, or that lies in a plane which has already
//! split. It needs a node all the same, and must get one whose plane decides nothing.

use std::mem;

use super::polygon::{self, NodePolygon, push_storable};
use super::stand_in::{StandIn, StandIns};
use crate::compile::geometry::{Aabb, Cell, Plane};
use crate::compile::partition::{
    Choice, Decision, Job, Label, Partitioner, Splitter, Step, choose, sort_by_side,
};
use crate::compile::surface::Fragment;
use crate::compile::tolerance::SAME_FACING;
use crate::format::{ContentFlags, Polygon};

const EMPTY: Label = Label::only(ContentFlags::NONE);

pub struct Context<'a> {
    pub model: Partitioner<'a>,
    pub stand_ins: &'a StandIns<'a>,
}

pub enum Subtree {
    /// Parts solid from empty within a cell.
    Carve { cell: Cell, walls: Vec<Fragment>, visuals: Vec<Fragment>, depth: usize },
    /// Puts visuals in drawing order, with leaves that are all alike.
    Hang { visuals: Vec<Fragment>, label: Label, depth: usize },
    /// Hangs faces that lie exactly in the plane of the node above, which is along an axis. The
    /// first repeats that plane, so no point is behind it, and the rest can go there.
    Stack { first: Box<Fragment>, rest: Vec<Fragment>, depth: usize, then: Box<Subtree> },
}

impl Job for Subtree {
    type Node = NodePolygon;
    type Context<'a> = Context<'a>;
    // Undrawn polygons are shared, but hardly by half of the nodes.
    const MAX_NODES: usize = 2 * (i32::MAX as usize / size_of::<Polygon>());

    fn len(&self) -> usize {
        match self {
            Self::Carve { walls, visuals, .. } => walls.len() + visuals.len(),
            Self::Hang { visuals, .. } => visuals.len(),
            Self::Stack { rest, then, .. } => 1 + rest.len() + then.len(),
        }
    }

    fn step(self, context: &Context<'_>) -> Step<Self> {
        match self {
            Self::Carve { cell, mut walls, mut visuals, depth } => {
                let keep_if_drawn =
                    |wall: Fragment| visuals.extend(wall.is_drawn().then_some(wall));
                match context.model.decide(&cell, &mut walls, depth, keep_if_drawn) {
                    Decision::Leaf(label) => context.hang(visuals, label, depth),
                    Decision::Split(splitter, wall) => context.split(
                        &cell,
                        [walls, visuals],
                        context.stand_ins.get(splitter),
                        wall,
                        depth + 1,
                    ),
                }
            }
            Self::Hang { visuals, label, depth } => context.hang(visuals, label, depth),
            Self::Stack { first, rest, depth, then } => Step::Node(
                NodePolygon::Drawn(first),
                [*then, Self::Hang { visuals: rest, label: EMPTY, depth }],
            ),
        }
    }
}

impl Context<'_> {
    /// Splits by the plane of `stand_in`, or by a face in it if one gives as good a plane.
    /// `depth` is that of the children.
    fn split(
        &self,
        cell: &Cell,
        [mut walls, mut visuals]: [Vec<Fragment>; 2],
        stand_in: StandIn,
        chosen: Option<Fragment>,
        depth: usize,
    ) -> Step<Subtree> {
        let tolerances = &self.model.tolerances;
        let (mut plane, mut polygon) = (stand_in.plane, NodePolygon::Undrawn(stand_in.corners));
        let mut in_plane = Vec::new();
        if let Some(face) = chosen {
            match plane
                .axis()
                .is_none()
                .then(|| self.faithful_plane(&face, &plane, &walls, cell))
                .flatten()
            {
                Some(own) => (plane, polygon) = (own, NodePolygon::Drawn(Box::new(face))),
                None => in_plane.push(face),
            }
        }
        let walls_behind =
            sort_by_side(&mut walls, &plane, tolerances.epsilon, &mut in_plane, push_storable);
        let mut visuals_behind = sort_by_side(
            &mut visuals,
            &plane,
            tolerances.visual_slack,
            &mut in_plane,
            push_storable,
        );
        in_plane.retain(Fragment::is_drawn);

        // Only along an axis is the cell between two equal planes empty in every reader's arithmetic.
        let mut stack = Vec::new();
        if let Some(axis) = plane.axis() {
            let coordinate = |plane: &Plane| plane.distance * plane.normal[axis];
            let is_same =
                |own: Plane| own.axis() == Some(axis) && coordinate(&own) == coordinate(&plane);
            stack.extend(
                in_plane.extract_if(.., |face| self.derived_plane(face).is_some_and(is_same)),
            );
        }
        let faces_front =
            |face: &Fragment| self.model.planes.get(face.plane).normal.dot(plane.normal) > 0.0;
        for face in in_plane {
            if faces_front(&face) { &mut visuals } else { &mut visuals_behind }.push(face);
        }
        let [front, back] = cell.split(&plane, tolerances);
        let mut subtrees = [
            Subtree::Carve { cell: front, walls, visuals, depth },
            Subtree::Carve { cell: back, walls: walls_behind, visuals: visuals_behind, depth },
        ];

        let mut is_flipped = false;
        if matches!(polygon, NodePolygon::Undrawn(_))
            && let Some(face) = take_largest(&mut stack)
        {
            is_flipped = !faces_front(&face);
            polygon = NodePolygon::Drawn(Box::new(face));
        }
        if let Some(first) = take_largest(&mut stack) {
            let subtree = &mut subtrees[usize::from(!faces_front(&first))];
            let then =
                mem::replace(subtree, Subtree::Hang { visuals: Vec::new(), label: EMPTY, depth });
            *subtree =
                Subtree::Stack { first: Box::new(first), rest: stack, depth, then: Box::new(then) };
        }
        if is_flipped {
            subtrees.reverse();
        }
        Step::Node(polygon, subtrees)
    }

    /// The plane that a reader derives from a face, if all that touches `wanted` also touches that.
    fn faithful_plane(
        &self,
        face: &Fragment,
        wanted: &Plane,
        walls: &[Fragment],
        cell: &Cell,
    ) -> Option<Plane> {
        let tolerances = &self.model.tolerances;
        let own = self.derived_plane(face).filter(|own| cell.overhang(own) > tolerances.sliver)?;
        let is_kept = |point| {
            wanted.signed_distance(point).abs() > tolerances.sliver
                || own.signed_distance(point).abs() <= tolerances.epsilon
        };
        let keeps = |wall: &Fragment| wall.winding.points().all(is_kept);
        (keeps(face) && walls.iter().all(keeps)).then_some(own)
    }

    /// None when the face is not drawn, or is a sliver that rounding has turned too far.
    fn derived_plane(&self, face: &Fragment) -> Option<Plane> {
        face.attributes?;
        polygon::derived_plane(&polygon::rounded(face, &self.model.tolerances))
            .filter(|own| own.normal.dot(self.model.planes.get(face.plane).normal) > SAME_FACING)
    }

    fn hang(&self, mut visuals: Vec<Fragment>, label: Label, depth: usize) -> Step<Subtree> {
        let Partitioner { planes, tolerances, .. } = &self.model;
        let (polygon, plane) = loop {
            if visuals.is_empty() {
                return Step::Leaf(label);
            }
            // No ray comes here, so only balance matters, as at the greatest depth.
            let bounds = Aabb::of_boxes(visuals.iter().map(|face| face.bounds));
            match choose(&visuals, &bounds, usize::MAX, planes, tolerances) {
                Choice::Free(plane) => {
                    let stand_in = self.stand_ins.get(Splitter::Free(plane));
                    break (NodePolygon::Undrawn(stand_in.corners), stand_in.plane);
                }
                Choice::Face(index) => {
                    let face = visuals.swap_remove(index);
                    if let Some(plane) = self.derived_plane(&face) {
                        break (NodePolygon::Drawn(Box::new(face)), plane);
                    }
                }
            }
        };
        let mut in_plane = Vec::new();
        let mut behind = sort_by_side(
            &mut visuals,
            &plane,
            tolerances.visual_slack,
            &mut in_plane,
            push_storable,
        );
        // Faces in one plane cannot hide each other, so they may go wherever keeps the tree shallow.
        if visuals.is_empty() == behind.is_empty() && in_plane.len() > 1 {
            let axis = Aabb::of_points(in_plane.iter().map(|face| face.bounds.centre()))
                .size()
                .max_position();
            let half = in_plane.len() / 2;
            in_plane.select_nth_unstable_by(half, |a, b| {
                a.bounds.centre()[axis].total_cmp(&b.bounds.centre()[axis])
            });
            visuals.extend(in_plane.drain(half..));
        }
        if visuals.is_empty() { &mut visuals } else { &mut behind }.append(&mut in_plane);
        // All the leaves must agree, so the choice cannot be left to each.
        let label = Label::only(label.preferred());
        Step::Node(
            polygon,
            [visuals, behind].map(|visuals| Subtree::Hang { visuals, label, depth: depth + 1 }),
        )
    }
}

fn take_largest(faces: &mut Vec<Fragment>) -> Option<Fragment> {
    let largest = (0..faces.len()).max_by(|&a, &b| faces[a].area.total_cmp(&faces[b].area))?;
    Some(faces.swap_remove(largest))
}
