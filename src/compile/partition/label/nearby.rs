//! The walls in and beside a cell.

use glam::DVec3;
use smallvec::SmallVec;

use crate::compile::geometry::{Aabb, Cell, Plane};
use crate::compile::partition::model::{Partitioner, Splitter};
use crate::compile::surface::Fragment;
use crate::format::ContentFlags;

/// How many of the walls that touch a point are looked at. At the tip of a cone, all of them touch.
const MAX_PROBED: usize = 8;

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

    /// A wall's plane, and its point nearest to `point`.
    fn nearest(&self, wall: &Fragment, point: DVec3) -> (&'a Plane, DVec3) {
        let plane = self.model.planes.get(wall.plane);
        (plane, wall.winding.nearest(plane.normal, point))
    }

    /// The same for the first few walls that are within `reach` of `point`.
    fn within(&self, reach: f64, point: DVec3) -> impl Iterator<Item = (&'a Plane, DVec3)> {
        let region = Aabb::at(point).grown(2.0 * reach);
        (self.walls.iter().filter(move |near| near.wall.bounds.overlaps(&region)))
            .map(move |near| self.nearest(near.wall, point))
            .filter(move |(_, nearest)| nearest.distance(point) <= reach)
            .take(MAX_PROBED)
    }

    /// The shortest way from each wall to `point`.
    fn offsets(&self, point: DVec3) -> impl Iterator<Item = DVec3> {
        self.walls.iter().map(move |near| point - self.nearest(near.wall, point).1)
    }

    /// The shortest way from a wall to `point`.
    pub fn offset(&self, point: DVec3) -> Option<DVec3> {
        shortest(self.offsets(point))
    }

    /// The shortest way to `point` from a wall beyond `reach`, if there is a surface within
    /// `reach` and some of `kinds` are not found beside it.
    pub fn offset_past_other_kinds(
        &self,
        point: DVec3,
        kinds: ContentFlags,
        reach: f64,
    ) -> Option<DVec3> {
        let (mut lacked, mut is_surface) = (kinds, false);
        for (plane, nearest) in self.within(reach, point) {
            let [front, back] = self.contents_across(plane, nearest);
            lacked = Some(lacked - front - back).filter(|kinds| !kinds.is_empty())?;
            is_surface |= front != back;
        }
        is_surface.then(|| shortest(self.offsets(point).filter(|way| way.length() > reach)))?
    }

    pub fn clearance(&self, point: DVec3) -> f64 {
        self.offset(point).map_or(f64::INFINITY, DVec3::length)
    }

    /// The same, if it is more than `least`. One wall is often enough to say that it is not.
    pub fn clearance_above(&self, least: f64, point: DVec3) -> Option<f64> {
        let mut distances = self.offsets(point).map(DVec3::length);
        distances.try_fold(f64::INFINITY, |so_far, next| (next > least).then(|| so_far.min(next)))
    }

    /// The planes of the walls that are within a probe's step of `point`.
    pub fn planes_touching(&self, point: DVec3) -> impl Iterator<Item = &'a Plane> {
        self.within(self.model.tolerances.probe, point).map(|(plane, _)| plane)
    }

    /// For each wall that touches `point`, the contents just in front of it and just behind it.
    /// They can be the same, as a wall may lie inside glass, clip or another part of a mesh.
    pub fn contents_beside(&self, point: DVec3) -> impl Iterator<Item = [ContentFlags; 2]> {
        self.planes_touching(point).map(move |plane| self.contents_across(plane, point))
    }

    fn contents_across(&self, wall: &Plane, point: DVec3) -> [ContentFlags; 2] {
        let step = wall.normal * self.model.tolerances.probe;
        [point + step, point - step].map(|side| self.model.contents_at(side))
    }
}

fn shortest(offsets: impl Iterator<Item = DVec3>) -> Option<DVec3> {
    offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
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
