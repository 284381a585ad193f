//! The walls in and beside a cell.

use glam::DVec3;
use smallvec::SmallVec;

use crate::compile::geometry::{Aabb, Cell, Plane};
use crate::compile::partition::model::{Partitioner, Splitter};
use crate::compile::surface::Fragment;
use crate::format::ContentFlags;

/// How many of the walls that touch a point are looked at. At the tip of a cone, all of them touch.
const MOST_PROBED: usize = 8;

/// The walls that are in a cell, or no farther outside it than its fringe is deep.
pub struct NearbyWalls<'a> {
    walls: Vec<NearbyWall<'a>>,
    model: &'a Partitioner<'a>,
}

struct NearbyWall<'a> {
    wall: &'a Fragment,
    /// The longest side of the box round the part of it that is so near.
    extent: f64,
}

impl<'a> NearbyWall<'a> {
    fn of(wall: &'a Fragment, cell: &Cell, fringe: f64) -> Option<Self> {
        let grown = cell.planes().iter().rev().map(|plane| plane.shifted(fringe));
        let extent = wall.winding.with_part_behind(grown, 0.0, |part| {
            Aabb::of_points(part.iter().copied()).size().max_element()
        })?;
        Some(Self { wall, extent })
    }
}

impl<'a> NearbyWalls<'a> {
    /// None if there are more than `most`.
    pub fn find(cell: &Cell, most: usize, model: &'a Partitioner<'a>) -> Option<Self> {
        let fringe = model.tolerances.fringe;
        let planes: SmallVec<[_; 24]> =
            cell.planes().iter().map(|plane| plane.shifted(fringe)).collect();
        let mut walls = Vec::new();
        let is_whole = walls_within(&planes, &cell.bounds().grown(fringe), model, |wall| {
            walls.extend(NearbyWall::of(wall, cell, fringe));
            walls.len() <= most
        });
        is_whole.then_some(Self { walls, model })
    }

    /// Those that are also near a piece of the cell.
    pub fn narrowed(&self, piece: &Cell) -> Self {
        let near =
            |near: &NearbyWall<'a>| NearbyWall::of(near.wall, piece, self.model.tolerances.fringe);
        Self { walls: self.walls.iter().filter_map(near).collect(), model: self.model }
    }

    pub fn any_enters(&self, cell: &Cell) -> bool {
        let inside =
            || cell.planes().iter().map(|plane| plane.shifted(-self.model.tolerances.noise));
        self.walls
            .iter()
            .any(|near| near.wall.winding.with_part_behind(inside(), 0.0, |_| ()).is_some())
    }

    /// Of the walls whose planes pass through the cell, the one nearest its middle.
    pub fn best_splitter(&self, cell: &Cell) -> Option<Splitter> {
        let tolerances = &self.model.tolerances;
        let mut best = (tolerances.fringe, None);
        for NearbyWall { wall, extent } in &self.walls {
            let splitter = Splitter::Face(wall.plane);
            let plane = self.model.stored.plane(splitter);
            let overhang = cell.overhang(&plane);
            // A wall that only grazes a wide cell, as each face of a cone does at its tip, parts nothing.
            let grazes = || {
                *extent < tolerances.grazing_wall
                    && cell.section_bounds(&plane).size().max_element() > tolerances.wide_section
            };
            if overhang > best.0 && !grazes() {
                best = (overhang, Some(splitter));
            }
        }
        best.1
    }

    /// Each wall's plane, and its point nearest to `point`.
    fn nearest_points(&self, point: DVec3) -> impl Iterator<Item = (&'a Plane, DVec3)> {
        self.walls.iter().map(move |NearbyWall { wall, .. }| {
            let plane = self.model.planes.get(wall.plane);
            (plane, wall.winding.nearest(plane.normal, point))
        })
    }

    /// The shortest way from a wall to `point`.
    pub fn offset(&self, point: DVec3) -> Option<DVec3> {
        let offsets = self.nearest_points(point).map(|(_, nearest)| point - nearest);
        offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
    }

    pub fn clearance(&self, point: DVec3) -> f64 {
        self.offset(point).map_or(f64::INFINITY, DVec3::length)
    }

    /// The planes of the walls that are within a probe's step of `point`.
    pub fn planes_touching(&self, point: DVec3) -> impl Iterator<Item = &'a Plane> {
        let reach = self.model.tolerances.probe;
        let touching =
            self.nearest_points(point).filter(move |(_, nearest)| nearest.distance(point) <= reach);
        touching.take(MOST_PROBED).map(|(plane, _)| plane)
    }

    /// For each wall that touches `point`, the contents just in front of it and just behind it.
    /// They can be the same, as a wall may lie inside glass, clip or another part of a mesh.
    pub fn contents_beside(&self, point: DVec3) -> impl Iterator<Item = [ContentFlags; 2]> {
        let steps =
            self.planes_touching(point).map(|plane| plane.normal * self.model.tolerances.probe);
        steps.map(move |step| [point + step, point - step].map(|side| self.model.contents_at(side)))
    }
}

/// Visits the walls that may reach into `region` behind all of `planes`, until `visit` is false.
/// Returns whether it never was.
pub fn walls_within<'a>(
    planes: &[Plane],
    region: &Aabb,
    model: &'a Partitioner<'_>,
    mut visit: impl FnMut(&'a Fragment) -> bool,
) -> bool {
    // Testing against `region` covers the planes along an axis. Of the others, those from deepest
    // in the tree reject the most, so they go first.
    let oblique: SmallVec<[_; 24]> =
        planes.iter().rev().filter(|plane| plane.axis().is_none()).copied().collect();
    model.wall_index.search(region, &oblique, |number| visit(&model.walls[number]))
}
