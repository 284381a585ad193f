//! One step of growth: a job becomes a leaf, or a node and two smaller jobs.

use std::mem;

use super::choose::{Choice, choose};
use super::draft::Splitter;
use super::label::{Label, Verdict, examine, is_sunk};
use crate::compile::geometry::{Aabb, Cell, Plane, Position};
use crate::compile::surface::{Fragment, Fragments, Level, StandIn};

/// Decor may overstep a plane by this many times `on_plane` before it is cut. Nothing but the
/// drawing order depends on it.
const DECOR_SLACK: f64 = 4.0;
/// A sliver that rounding has turned further than this cosine is not drawn.
const LEAST_FACING: f64 = 0.5;

pub enum Job {
    /// Parts solid from empty within a cell.
    Carve { cell: Cell, fragments: Fragments, depth: usize },
    /// Puts decor in order within a region of one kind.
    Hang { decor: Vec<Fragment>, label: Label, depth: usize },
    /// Hangs faces that lie exactly in the plane of the node above, which is along an axis. The
    /// first repeats that plane, so no point is behind it, and the rest can go there.
    Stack { first: Box<Fragment>, rest: Vec<Fragment>, depth: usize, then: Box<Job> },
}

#[expect(clippy::large_enum_variant, reason = "a step is taken apart as soon as it is made")]
pub enum Step {
    Leaf(Label),
    Node(Splitter, [Job; 2]),
}

impl Job {
    pub fn root(cell: Cell, fragments: Fragments) -> Self {
        Self::Carve { cell, fragments, depth: 0 }
    }

    /// How many fragments wait in it.
    pub fn len(&self) -> usize {
        match self {
            Self::Carve { fragments, .. } => fragments.len(),
            Self::Hang { decor, .. } => decor.len(),
            Self::Stack { rest, then, .. } => 1 + rest.len() + then.len(),
        }
    }

    pub fn step(self, level: &Level) -> Step {
        match self {
            Self::Carve { cell, fragments, depth } => carve(&cell, fragments, depth, level),
            Self::Hang { decor, label, depth } => hang(decor, label, depth, level),
            Self::Stack { first, rest, depth, then } => Step::Node(
                Splitter::Drawn(first),
                [*then, Self::Hang { decor: rest, label: Label::Empty, depth }],
            ),
        }
    }
}

fn carve(cell: &Cell, mut fragments: Fragments, depth: usize, level: &Level) -> Step {
    if !fragments.walls.is_empty() && is_sunk(cell, level) {
        fragments.decor.extend(fragments.walls.into_iter().filter(|wall| wall.paint.is_some()));
        return hang(fragments.decor, Label::Solid, depth, level);
    }
    let slack = level.scale.on_plane;
    while !fragments.walls.is_empty() {
        let Fragments { walls, decor } = &mut fragments;
        let divides = |stand_in: &StandIn| cell.overhang(&stand_in.plane) > slack / 2.0;
        let index = match choose(walls, &cell.bounds(), depth, level) {
            Choice::Face(index) => index,
            Choice::Free(plane) => match level.planes.spanning(&plane) {
                stand_in if divides(&stand_in) => {
                    return split(cell, fragments, &stand_in, None, depth, level);
                }
                // Any wall will do instead.
                _ => 0,
            },
        };
        let chosen = walls.swap_remove(index);
        let stand_in = level.planes.stand_in(chosen.plane);
        if divides(stand_in) {
            return split(cell, fragments, stand_in, Some(chosen), depth, level);
        }
        // The plane only grazes the cell, so what lies in it is part of the cell's skin.
        let in_plane =
            walls.extract_if(.., |wall| wall.position(&stand_in.plane, slack) == Position::On);
        decor.extend(in_plane.chain([chosen]).filter(|wall| wall.paint.is_some()));
    }
    match examine(cell, level) {
        Verdict::Uniform(label) => hang(fragments.decor, label, depth, level),
        Verdict::Divide(stand_in) => split(cell, fragments, &stand_in, None, depth, level),
    }
}

/// Splits by the plane of `stand_in`, or by a face in it if one gives as good a plane.
fn split(
    cell: &Cell,
    fragments: Fragments,
    stand_in: &StandIn,
    chosen: Option<Fragment>,
    depth: usize,
    level: &Level,
) -> Step {
    let Fragments { mut walls, mut decor } = fragments;
    let slack = level.scale.on_plane;
    let mut plane = stand_in.plane;
    let mut splitter = Splitter::Undrawn(stand_in.corners);
    let mut in_plane = Vec::new();
    if let Some(face) = chosen {
        match faithful_plane(&face, &plane, &walls, cell, level).filter(|_| plane.axis().is_none())
        {
            Some(own) => (plane, splitter) = (own, Splitter::Drawn(Box::new(face))),
            None => in_plane.push(face),
        }
    }
    let behind = Fragments {
        walls: partition(&mut walls, &plane, slack, &mut in_plane),
        decor: partition(&mut decor, &plane, DECOR_SLACK * slack, &mut in_plane),
    };
    let mut sides = [Fragments { walls, decor }, behind];
    in_plane.retain(|face| face.paint.is_some());

    let mut stack = Vec::new();
    if let Some(axis) = plane.axis() {
        let lies_exactly = |face: &mut Fragment| {
            let level_of = |plane: &Plane| plane.distance * plane.normal[axis];
            stored_plane(face, level)
                .is_some_and(|own| own.axis() == Some(axis) && level_of(&own) == level_of(&plane))
        };
        stack.extend(in_plane.extract_if(.., lies_exactly));
    }
    let faces_front =
        |face: &Fragment| level.planes.exact(face.plane).normal.dot(plane.normal) > 0.0;
    for face in in_plane {
        sides[usize::from(!faces_front(&face))].decor.push(face);
    }
    let [front, back] = cell.split(&plane, level.scale.noise);
    let [in_front, behind] = sides;
    let depth = depth + 1;
    let mut jobs = [(front, in_front), (back, behind)].map(|(cell, fragments)| Job::Carve {
        cell,
        fragments,
        depth,
    });

    let mut is_flipped = false;
    if matches!(splitter, Splitter::Undrawn(_))
        && let Some(face) = take_largest(&mut stack)
    {
        is_flipped = !faces_front(&face);
        splitter = Splitter::Drawn(Box::new(face));
    }
    if let Some(first) = take_largest(&mut stack) {
        let job = &mut jobs[usize::from(!faces_front(&first))];
        let then = Box::new(mem::replace(
            job,
            Job::Hang { decor: Vec::new(), label: Label::Empty, depth },
        ));
        *job = Job::Stack { first: Box::new(first), rest: stack, depth, then };
    }
    if is_flipped {
        jobs.reverse();
    }
    Step::Node(splitter, jobs)
}

/// The plane that a drawn face gives when stored, if all that touches `wanted` also touches that.
fn faithful_plane(
    face: &Fragment,
    wanted: &Plane,
    walls: &[Fragment],
    cell: &Cell,
    level: &Level,
) -> Option<Plane> {
    let slack = level.scale.on_plane;
    let own = stored_plane(face, level).filter(|own| cell.overhang(own) > slack / 2.0)?;
    let is_kept =
        |point| wanted.height(point).abs() > slack / 2.0 || own.height(point).abs() <= slack;
    let keeps = |wall: &Fragment| wall.winding.points().all(is_kept);
    (keeps(face) && walls.iter().all(keeps)).then_some(own)
}

/// None when the face is not drawn, or does not survive rounding.
fn stored_plane(face: &Fragment, level: &Level) -> Option<Plane> {
    face.paint?;
    Plane::as_stored(&face.rounded(level.scale))
        .filter(|own| own.normal.dot(level.planes.exact(face.plane).normal) > LEAST_FACING)
}

fn take_largest(faces: &mut Vec<Fragment>) -> Option<Fragment> {
    let largest = (0..faces.len()).max_by(|&a, &b| faces[a].area.total_cmp(&faces[b].area))?;
    Some(faces.swap_remove(largest))
}

fn hang(mut decor: Vec<Fragment>, label: Label, depth: usize, level: &Level) -> Step {
    // All the leaves must agree, so the choice cannot be left to each.
    let settled = if label == Label::Either { Label::Empty } else { label };
    let (splitter, plane) = loop {
        if decor.is_empty() {
            return Step::Leaf(label);
        }
        match choose(
            &decor,
            &Aabb::of_boxes(decor.iter().map(|face| face.bounds)),
            usize::MAX,
            level,
        ) {
            Choice::Free(plane) => {
                let stand_in = level.planes.spanning(&plane);
                break (Splitter::Undrawn(stand_in.corners), stand_in.plane);
            }
            Choice::Face(index) => {
                let face = decor.swap_remove(index);
                if let Some(plane) = stored_plane(&face, level) {
                    break (Splitter::Drawn(Box::new(face)), plane);
                }
            }
        }
    };
    let mut in_plane = Vec::new();
    let mut behind =
        partition(&mut decor, &plane, DECOR_SLACK * level.scale.on_plane, &mut in_plane);
    // Faces in one plane cannot hide each other, so they may go wherever keeps the tree shallow.
    if decor.is_empty() == behind.is_empty() && in_plane.len() > 1 {
        let axis =
            Aabb::of_points(in_plane.iter().map(|face| face.bounds.centre())).size().max_position();
        let half = in_plane.len() / 2;
        in_plane.select_nth_unstable_by(half, |a, b| {
            a.bounds.centre()[axis].total_cmp(&b.bounds.centre()[axis])
        });
        decor.extend(in_plane.drain(half..));
    }
    if decor.is_empty() { &mut decor } else { &mut behind }.append(&mut in_plane);
    Step::Node(
        splitter,
        [decor, behind].map(|decor| Job::Hang { decor, label: settled, depth: depth + 1 }),
    )
}

/// Leaves what is in front of `plane` in `fragments`, and returns what is behind it.
fn partition(
    fragments: &mut Vec<Fragment>,
    plane: &Plane,
    slack: f64,
    in_plane: &mut Vec<Fragment>,
) -> Vec<Fragment> {
    let positions: Vec<_> =
        fragments.iter().map(|fragment| fragment.position(plane, slack)).collect();
    let mut behind = Vec::with_capacity(
        positions.iter().filter(|&&at| at == Position::Back || at == Position::Across).count(),
    );
    // Backwards, so that whatever fills a gap has been dealt with.
    for (index, position) in positions.into_iter().enumerate().rev() {
        match position {
            Position::Front => {}
            Position::Back => behind.push(fragments.swap_remove(index)),
            Position::On => in_plane.push(fragments.swap_remove(index)),
            Position::Across => {
                let whole = fragments.swap_remove(index);
                let [front, back] = whole.winding.split(plane, slack);
                whole.piece(front).push_storable(fragments);
                whole.piece(back).push_storable(&mut behind);
            }
        }
    }
    if fragments.capacity() > 1024 {
        fragments.shrink_to_fit();
    }
    behind
}
