//! All that the partition knows of the model that it builds a tree for.

use glam::DVec3;

use crate::compile::geometry::{Aabb, Cell, Plane, PolygonIndex};
use crate::compile::surface::{Fragment, OPAQUE, Occupancy, PlaneId, Planes, Surface};
use crate::compile::tolerance::Tolerances;
use crate::format::ContentFlags;

/// The empty margin round the model, as a fraction of its size. A leaf that reaches past it also
/// reaches into it, and so gets the label of the outside.
const MARGIN: f64 = 0.01;

/// A plane to split by.
#[derive(Clone, Copy)]
pub enum Splitter {
    /// That of some faces.
    Face(PlaneId),
    /// One that no face lies in.
    Free(Plane),
}

/// How a version of the format rounds a plane. Cells are cut by the rounded plane, so that the
/// compiler and a reader have the same cells.
pub trait StoredPlanes: Sync {
    fn plane(&self, splitter: Splitter) -> Plane;
}

/// The outside of a sealed level.
pub trait Void: Sync {
    /// Asked only about points that are in nothing opaque.
    fn holds(&self, point: DVec3) -> bool;
}

pub struct Partitioner<'a> {
    pub tolerances: Tolerances,
    pub planes: &'a Planes,
    pub(super) stored: &'a dyn StoredPlanes,
    occupancy: Occupancy,
    void: Option<&'a dyn Void>,
    /// The walls as they were before the tree cut them, and an index to them.
    pub(super) walls: Vec<Fragment>,
    pub(super) wall_index: PolygonIndex,
    /// Whether faces may have been buried, which can leave gaps of a few roundings between the walls.
    pub(super) has_gaps: bool,
    bounds: Aabb,
}

impl<'a> Partitioner<'a> {
    pub fn new(
        surface: &'a Surface<'_>,
        occupancy: impl FnOnce() -> Occupancy + Send,
        walls: &[Fragment],
        stored: &'a dyn StoredPlanes,
    ) -> Self {
        let boxes = || walls.iter().map(|wall| wall.bounds);
        let (wall_index, occupancy) =
            rayon::join(|| PolygonIndex::new(walls.len(), |wall| &walls[wall].winding), occupancy);
        Self {
            tolerances: surface.tolerances,
            planes: &surface.planes,
            stored,
            occupancy,
            void: None,
            walls: walls.to_vec(),
            wall_index,
            has_gaps: surface.has_gaps,
            bounds: Aabb::of_boxes(boxes()).union(surface.bounds),
        }
    }

    /// The same, with solid added to all that is in `void`.
    pub fn filling(self, void: Option<&'a dyn Void>) -> Self {
        Self { void, ..self }
    }

    /// The cell of the root.
    pub fn whole_cell(&self) -> Cell {
        Cell::from_box(&self.bounds.grown(MARGIN * self.tolerances.size))
    }

    /// Whether a plane, as it is stored, leaves more than a sliver of the cell on each side.
    pub(super) fn divides(&self, splitter: Splitter, cell: &Cell) -> bool {
        cell.overhang(&self.stored.plane(splitter)) > self.tolerances.sliver
    }

    pub(super) fn contents_at(&self, point: DVec3) -> ContentFlags {
        let contents = self.occupancy.contents_at(point);
        match self.void {
            Some(void) if !contents.intersects(OPAQUE) && void.holds(point) => {
                contents | ContentFlags::SOLID
            }
            _ => contents,
        }
    }

    /// The contents of a whole cell, if the volumes that hold it settle them.
    pub(super) fn throughout(&self, cell: &Cell) -> Option<ContentFlags> {
        let contents = self.occupancy.throughout(cell.points());
        contents.filter(|contents| self.void.is_none() || contents.intersects(OPAQUE))
    }
}
