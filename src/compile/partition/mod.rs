//! The second stage: from the walls of the surface to a solid-leaf BSP tree.
//!
//! This is the usual top-down construction. A cell that has walls in it is split by the plane that
//! the surface area heuristic picks ([`choose`]), and its walls are cut and shared between the two
//! halves. A cell that has none is a leaf. Unlike the usual construction, a leaf does not take its
//! contents from the side of the last wall, but from the source itself ([`label`]).
//!
//! An emitter drives the stage: [`Partitioner::decide`] says what becomes of one cell, and
//! [`grow`] runs the emitter's steps in parallel.

mod choose;
mod draft;
mod grow;
mod label;
mod leaf;
mod model;
mod sides;

pub(super) use choose::{Choice, choose};
pub(super) use draft::{Branch, Draft, DraftNode};
pub(super) use grow::{Job, Step, grow};
pub(super) use leaf::Label;
pub(super) use model::{Partitioner, Splitter, StoredPlanes, Void};
pub(super) use sides::sort_by_side;

use super::geometry::{Cell, Position};
use super::surface::Fragment;
use leaf::Verdict;

/// What becomes of a cell.
#[expect(clippy::large_enum_variant, reason = "it is taken apart as soon as it is made")]
pub(super) enum Decision {
    Leaf(Label),
    /// With the wall that gave the plane, if one did. It has been taken out of the cell's walls.
    Split(Splitter, Option<Fragment>),
}

impl Partitioner<'_> {
    /// Walls that turn out to part nothing in this cell are taken out, and handed to `discard`.
    pub(super) fn decide(
        &self,
        cell: &Cell,
        walls: &mut Vec<Fragment>,
        depth: usize,
        mut discard: impl FnMut(Fragment),
    ) -> Decision {
        if !walls.is_empty()
            && let Some(contents) = self.throughout(cell)
        {
            walls.drain(..).for_each(discard);
            return Decision::Leaf(Label::only(contents));
        }
        while !walls.is_empty() {
            let index = match choose(walls, &cell.bounds(), depth, self.planes, &self.tolerances) {
                Choice::Face(index) => index,
                Choice::Free(plane) if self.divides(Splitter::Free(plane), cell) => {
                    return Decision::Split(Splitter::Free(plane), None);
                }
                // Rounding has moved the plane out of the cell. Any wall will do instead.
                Choice::Free(_) => 0,
            };
            let wall = walls.swap_remove(index);
            let splitter = Splitter::Face(wall.plane);
            if self.divides(splitter, cell) {
                return Decision::Split(splitter, Some(wall));
            }
            // The plane only grazes the cell, so all that lies in it is in the cell's fringe.
            let (plane, epsilon) = (self.stored.plane(splitter), self.tolerances.epsilon);
            let in_plane =
                walls.extract_if(.., |other| other.position(&plane, epsilon) == Position::On);
            in_plane.chain([wall]).for_each(&mut discard);
        }
        match label::examine(cell, self) {
            Verdict::Uniform(label) => Decision::Leaf(label),
            Verdict::Divide(splitter) => Decision::Split(splitter, None),
        }
    }
}
