//! The surfaces at which a tree's contents change, as convex polygons.
//!
//! Each node's plane is cut down to the node's cell, and that polygon is split down both of its
//! subtrees. A piece whose two leaves differ is part of the boundary.

use alloc::vec::Vec;
use core::ops::Range;

use super::math::{advance, largest, scale};
use super::plane::Plane;
use super::tolerance::ON_PLANE;
use super::view::{Link, View};
use crate::format::ContentFlags;
use crate::vector::{Vector, dot, sub};

/// For each node of the tree: how often a corner may be tested against a plane, and how many corners
/// may be kept. A tree that is not compiled can have a boundary that is quadratic in its size.
const MAX_TESTS_PER_NODE: usize = 8192;
const MAX_CORNERS_PER_NODE: usize = 64;

/// A model's tree takes too long to turn into triangles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a model's surface passes the limit of {MAX_CORNERS_PER_NODE} corners and {MAX_TESTS_PER_NODE} plane tests for each node of its tree"
)]
#[non_exhaustive]
pub struct TooIntricate;

pub(super) struct Piece<'a, L> {
    /// Anticlockwise from the front of the node's plane.
    pub(super) corners: &'a [Vector],
    #[cfg_attr(not(feature = "prepare"), expect(dead_code))]
    pub(super) node: Link,
    /// The labels in front and behind.
    pub(super) sides: [L; 2],
    /// Whether it borders a leaf with no volume. Only a point that is exactly on it can be in that.
    pub(super) is_thin: bool,
}

/// Visits the pieces between leaves whose contents have different labels, as far as `reach` from the
/// origin along each axis.
pub(super) fn visit_boundary<L: Copy + PartialEq>(
    view: &impl View,
    reach: f64,
    label: impl Fn(ContentFlags) -> L,
    mut visit: impl FnMut(Piece<'_, L>),
) -> Result<(), TooIntricate> {
    let nodes = count_nodes(view);
    let mut clipper = Clipper {
        corners: Vec::new(),
        epsilon: ON_PLANE * view.extent(),
        tests_left: nodes.saturating_mul(MAX_TESTS_PER_NODE),
        room: (nodes + 8).saturating_mul(MAX_CORNERS_PER_NODE),
    };
    let (mut tasks, mut parts) = (Vec::new(), Vec::new());
    // The oblique planes of the current cell, each facing in. Those along an axis make its box.
    let mut walls = Vec::new();
    let mut pending = Vec::from([(view.root(), [[-reach; 3], [reach; 3]], 0, None)]);
    while let Some((node, bounds, depth, wall)) = pending.pop() {
        let Some((plane, children)) = split_at(view, node) else { continue };
        walls.truncate(depth);
        walls.extend(wall);
        if let Some(polygon) = clipper.cross_section(plane, bounds, &walls)? {
            tasks.push(Task::Split { polygon, link: children[0], front: None });
            clipper.split_down(view, children[1], &label, &mut tasks, &mut parts)?;
            for (polygon, sides) in
                parts.drain(..).filter_map(|(polygon, sides)| Some((polygon, sides?)))
            {
                clipper.room =
                    clipper.room.checked_sub(polygon.corners.len()).ok_or(TooIntricate)?;
                visit(Piece {
                    corners: &clipper.corners[polygon.corners],
                    node,
                    sides,
                    is_thin: polygon.is_thin,
                });
            }
        }
        for (child, wall) in children.into_iter().zip([plane, plane.flipped()]) {
            let mut bounds = bounds;
            if let Some((axis, at)) = wall.along_axis() {
                let [low, high] = &mut bounds;
                match wall.normal[axis] > 0.0 {
                    true => low[axis] = low[axis].max(at),
                    false => high[axis] = high[axis].min(at),
                }
                pending.extend((low[axis] <= high[axis]).then_some((
                    child,
                    bounds,
                    walls.len(),
                    None,
                )));
            } else {
                pending.push((child, bounds, walls.len(), Some(wall)));
            }
        }
    }
    Ok(())
}

fn count_nodes(view: &impl View) -> usize {
    let (mut pending, mut count) = (Vec::from([view.root()]), 0);
    while let Some(link) = pending.pop() {
        if let Some((_, children)) = view.split(link) {
            count += 1;
            pending.extend(children);
        }
    }
    count
}

/// The largest component of its normal is 1 or -1.
#[derive(Clone, Copy)]
struct Cutter {
    normal: Vector,
    distance: f64,
}

#[inline]
fn split_at(view: &impl View, link: Link) -> Option<(Cutter, [Link; 2])> {
    let (plane, children) = view.split(link)?;
    let (normal, distance) = (plane.normal(), -plane.signed_distance([0.0; 3]));
    let size = largest(normal);
    Some((Cutter { normal: normal.map(|part| part / size), distance: distance / size }, children))
}

impl Cutter {
    fn flipped(self) -> Self {
        Self { normal: scale(self.normal, -1.0), distance: -self.distance }
    }

    /// The axis that it is at right angles to, and its coordinate on that.
    #[inline]
    fn along_axis(&self) -> Option<(usize, f64)> {
        let axis = match self.normal {
            [_, 0.0, 0.0] => 0,
            [0.0, _, 0.0] => 1,
            [0.0, 0.0, _] => 2,
            _ => return None,
        };
        Some((axis, self.distance * self.normal[axis]))
    }
}

#[derive(Clone)]
struct Polygon {
    corners: Range<usize>,
    is_thin: bool,
}

enum Task<L> {
    /// `front` is none until the polygon has reached a leaf of the front subtree.
    Split { polygon: Polygon, link: Link, front: Option<L> },
    /// Takes a polygon whole, if each of its halves has come back whole and they agree.
    Rejoin { polygon: Polygon, first_part: usize },
}

/// The labels on its two sides, if they differ.
type Part<L> = (Polygon, Option<[L; 2]>);

struct Clipper {
    /// Those of all the polygons of one node.
    corners: Vec<Vector>,
    epsilon: f64,
    tests_left: usize,
    /// How many more corners may be kept.
    room: usize,
}

impl Clipper {
    /// The part of a plane that is in a cell, or that touches it.
    fn cross_section(
        &mut self,
        Cutter { normal, distance }: Cutter,
        [low, high]: [Vector; 2],
        walls: &[Cutter],
    ) -> Result<Option<Polygon>, TooIntricate> {
        let main = if normal[0].abs() == 1.0 {
            0
        } else if normal[1].abs() == 1.0 {
            1
        } else {
            2
        };
        let turn = if normal[main] > 0.0 { [1, 2] } else { [2, 1] };
        let [u, v] = turn.map(|step| (main + step) % 3);
        self.corners.clear();
        for [along_u, along_v] in [[low, low], [high, low], [high, high], [low, high]] {
            let mut corner = [0.0; 3];
            (corner[u], corner[v]) = (along_u[u], along_v[v]);
            corner[main] = (distance - dot(normal, corner)) * normal[main];
            self.corners.push(corner);
        }
        let is_thin = (high[u] - low[u]).min(high[v] - low[v]) <= self.epsilon;
        let mut polygon = Polygon { corners: 0..4, is_thin };
        let mut up = [0.0; 3];
        up[main] = 1.0;
        let ends = [
            Cutter { normal: up, distance: low[main] },
            Cutter { normal: up, distance: high[main] }.flipped(),
        ];
        // The nearest walls are the likeliest to cut, and leave the others little to do.
        for &wall in ends.iter().chain(walls.iter().rev()) {
            let [least, most] = self.measure(&polygon, wall)?;
            if most < -self.epsilon {
                return Ok(None);
            }
            polygon.is_thin |= most <= self.epsilon;
            if least < -self.epsilon {
                let kept = self.cut(&polygon, wall, 1.0).corners;
                polygon.corners = 0..kept.len();
                self.corners.drain(..kept.start);
            }
        }
        Ok(Some(polygon))
    }

    /// Does the `tasks`. A polygon goes down the subtree `back` after the front one.
    fn split_down<L: Copy + PartialEq>(
        &mut self,
        view: &impl View,
        back: Link,
        label: impl Fn(ContentFlags) -> L,
        tasks: &mut Vec<Task<L>>,
        parts: &mut Vec<Part<L>>,
    ) -> Result<(), TooIntricate> {
        while let Some(task) = tasks.pop() {
            let (mut polygon, mut link, mut front) = match task {
                Task::Split { polygon, link, front } => (polygon, link, front),
                Task::Rejoin { polygon, first_part } => {
                    if let [(a, one), (b, other)] = &parts[first_part..]
                        && one == other
                    {
                        let whole = (Polygon { is_thin: a.is_thin || b.is_thin, ..polygon }, *one);
                        parts.truncate(first_part);
                        parts.push(whole);
                    }
                    continue;
                }
            };
            loop {
                let Some((plane, children)) = split_at(view, link) else {
                    let here = label(view.contents(link));
                    let Some(front) = front.replace(here) else {
                        link = back;
                        continue;
                    };
                    parts.push((polygon, (front != here).then_some([front, here])));
                    break;
                };
                let [least, most] = self.measure(&polygon, plane)?;
                let (is_in_front, is_behind) = (most > self.epsilon, least < -self.epsilon);
                link = children[usize::from(is_behind && !is_in_front)];
                if is_in_front != is_behind {
                    continue;
                }
                tasks.push(Task::Rejoin { polygon: polygon.clone(), first_part: parts.len() });
                // One that lies in the plane goes both ways.
                polygon.is_thin |= !is_in_front;
                let halves = [1.0, -1.0].map(|side| {
                    if is_in_front { self.cut(&polygon, plane, side) } else { polygon.clone() }
                });
                let [ahead, behind] = halves;
                tasks.push(Task::Split { polygon: behind, link: children[1], front });
                polygon = ahead;
                if self.corners.len() + parts.len() > self.room {
                    return Err(TooIntricate);
                }
            }
        }
        Ok(())
    }

    /// The least and the most that the corners are in front of a plane.
    #[inline]
    fn measure(&mut self, polygon: &Polygon, plane: Cutter) -> Result<[f64; 2], TooIntricate> {
        let corners = &self.corners[polygon.corners.clone()];
        self.tests_left = self.tests_left.checked_sub(corners.len().max(1)).ok_or(TooIntricate)?;
        let mut range = [f64::INFINITY, f64::NEG_INFINITY];
        for &corner in corners {
            let distance = dot(plane.normal, corner) - plane.distance;
            range[0] = if distance < range[0] { distance } else { range[0] };
            range[1] = if distance > range[1] { distance } else { range[1] };
        }
        Ok(range)
    }

    /// The part of a polygon on one `side` of a plane: 1 for the front, and -1 for the back.
    fn cut(&mut self, polygon: &Polygon, plane: Cutter, side: f64) -> Polygon {
        let (first, axial) = (self.corners.len(), plane.along_axis());
        let height = |corner: Vector| side * (dot(plane.normal, corner) - plane.distance);
        let mut from = self.corners[polygon.corners.end - 1];
        let mut before = height(from);
        for index in polygon.corners.clone() {
            let to = self.corners[index];
            let after = height(to);
            if before.min(after) < -self.epsilon && before.max(after) > self.epsilon {
                // From the nearer end, as the other may be thousands of times as far.
                let mut point = match before.abs() < after.abs() {
                    true => advance(from, sub(to, from), before / (before - after)),
                    false => advance(to, sub(from, to), after / (after - before)),
                };
                axial.into_iter().for_each(|(axis, at)| point[axis] = at);
                self.corners.push(point);
            }
            if after >= -self.epsilon {
                self.corners.push(to);
            }
            (from, before) = (to, after);
        }
        Polygon { corners: first..self.corners.len(), is_thin: polygon.is_thin }
    }
}
