//! The walls in and beside a cell, and what the source says of points among them.

use glam::DVec3;
use smallvec::SmallVec;

use super::label::Label;
use crate::compile::geometry::{Aabb, Cell, Plane, Scale};
use crate::compile::surface::{Fragment, Level, StandIn};

/// How many of the walls that a point hugs are looked behind. At the tip of a cone there are all.
const MOST_PROBED: usize = 8;

/// The walls that are in a cell, or within a skin's depth of it.
pub struct NearWalls<'a> {
    walls: Vec<NearWall<'a>>,
    level: &'a Level,
}

struct NearWall<'a> {
    wall: &'a Fragment,
    /// The longest side of the box round that part of it.
    extent: f64,
}

impl<'a> NearWall<'a> {
    fn of(wall: &'a Fragment, cell: &Cell, scale: Scale) -> Option<Self> {
        let grown = cell.planes().iter().rev().map(|plane| plane.shifted(scale.skin()));
        let extent = wall.winding.look_behind(grown, 0.0, |part| {
            Aabb::of_points(part.iter().copied()).size().max_element()
        })?;
        Some(Self { wall, extent })
    }
}

impl<'a> NearWalls<'a> {
    pub fn find(cell: &Cell, level: &'a Level) -> Self {
        let skin = level.scale.skin();
        let planes: SmallVec<[_; 24]> =
            cell.planes().iter().map(|plane| plane.shifted(skin)).collect();
        let mut walls = Vec::new();
        walls_within(&planes, &cell.bounds().grown(skin), level, |wall| {
            walls.extend(NearWall::of(wall, cell, level.scale))
        });
        Self { walls, level }
    }

    /// Those that are also near a piece of the cell.
    pub fn narrowed(&self, piece: &Cell) -> Self {
        let near = |near: &NearWall<'a>| NearWall::of(near.wall, piece, self.level.scale);
        Self { walls: self.walls.iter().filter_map(near).collect(), level: self.level }
    }

    pub fn any_enters(&self, cell: &Cell) -> bool {
        let inside = || cell.planes().iter().map(|plane| plane.shifted(-self.level.scale.noise));
        self.walls.iter().any(|near| near.wall.winding.look_behind(inside(), 0.0, |_| ()).is_some())
    }

    /// Of the walls whose planes pass through the cell, the one nearest its middle.
    pub fn best_divider(&self, cell: &Cell) -> Option<&'a StandIn> {
        let scale = self.level.scale;
        let mut best = (scale.skin(), None);
        for NearWall { wall, extent } in &self.walls {
            let divider = self.level.planes.stand_in(wall.plane);
            let overhang = cell.overhang(&divider.plane);
            // A wall that only grazes a wide cell, as each face of a cone does at its tip, parts nothing.
            let grazes = || {
                *extent < scale.tolerance / 2.0
                    && cell.section_bounds(&divider.plane).size().max_element()
                        > 4.0 * scale.tolerance
            };
            if overhang > best.0 && !grazes() {
                best = (overhang, Some(divider));
            }
        }
        best.1
    }

    /// Each wall's plane, and its point nearest to `point`.
    fn feet(&self, point: DVec3) -> impl Iterator<Item = (&'a Plane, DVec3)> {
        self.walls.iter().map(move |NearWall { wall, .. }| {
            let plane = self.level.planes.exact(wall.plane);
            (plane, wall.winding.nearest(plane.normal, point))
        })
    }

    /// The shortest way from a wall to `point`.
    pub fn offset(&self, point: DVec3) -> Option<DVec3> {
        let offsets = self.feet(point).map(|(_, foot)| point - foot);
        offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
    }

    pub fn clearance(&self, point: DVec3) -> f64 {
        self.offset(point).map_or(f64::INFINITY, DVec3::length)
    }

    /// The planes of the walls that are within two skins of `point`.
    pub fn hugged(&self, point: DVec3) -> impl Iterator<Item = &'a Plane> {
        let reach = 2.0 * self.level.scale.skin();
        let hugged = self.feet(point).filter(move |(_, foot)| foot.distance(point) <= reach);
        hugged.take(MOST_PROBED).map(|(plane, _)| plane)
    }

    /// The points to either side of `point`, across each wall that it hugs.
    fn flanks(&self, point: DVec3) -> impl Iterator<Item = [DVec3; 2]> {
        let steps = self.hugged(point).map(|plane| plane.normal * 2.0 * self.level.scale.skin());
        steps.map(move |step| [point + step, point - step])
    }

    /// Whether no wall that a point hugs is a surface there. A wall may be buried in glass, in
    /// clip, or in another part of a mesh.
    pub fn is_flanked_by(&self, label: Label, point: DVec3) -> bool {
        self.flanks(point).flatten().all(|flank| Label::at(flank, self.level) == label)
    }

    /// Whether there is empty space on both sides of any wall that a point hugs.
    pub fn is_thin_at(&self, point: DVec3) -> bool {
        let is_empty = |flank| Label::at(flank, self.level) == Label::Empty;
        self.flanks(point).any(|flanks| flanks.into_iter().all(is_empty))
    }
}

/// Visits the walls that may reach into `region` behind all of `planes`.
pub fn walls_within<'a>(
    planes: &[Plane],
    region: &Aabb,
    level: &'a Level,
    mut visit: impl FnMut(&'a Fragment),
) {
    // The region has done the work of the planes along an axis. The latest cut off the most.
    let oblique: SmallVec<[_; 24]> =
        planes.iter().rev().filter(|plane| plane.axis().is_none()).collect();
    let may_touch = |bounds: &Aabb| {
        bounds.overlaps(region) && oblique.iter().all(|plane| plane.span_of_box(bounds).0 <= 0.0)
    };
    level.wall_index.search(may_touch, |number| visit(&level.walls[number]));
}
