use glam::DVec3;
use std::cell::Cell;

use super::shells::Shells;
use crate::compile::geometry::{Aabb, Bvh, Plane, Scale};

/// Three directions square to each other, and in no plane that editors favour. One crosses any crack.
const ACROSS: [DVec3; 3] = [
    DVec3::new(2.0 / 7.0, 3.0 / 7.0, 6.0 / 7.0),
    DVec3::new(3.0 / 7.0, -6.0 / 7.0, 2.0 / 7.0),
    DVec3::new(6.0 / 7.0, 2.0 / 7.0, -3.0 / 7.0),
];

/// The space behind some planes.
pub struct Convex {
    pub planes: Vec<Plane>,
    pub bounds: Aabb,
}

/// Says whether a point is solid in the source itself, so that no lost sliver of a face can flip
/// a leaf.
pub struct Solid {
    convex: Vec<Convex>,
    index: Bvh,
    shells: Shells,
    scale: Scale,
}

impl Solid {
    pub fn new(convex: Vec<Convex>, shells: Shells, scale: Scale) -> Self {
        Self { index: Bvh::new(convex.iter().map(|solid| solid.bounds)), convex, shells, scale }
    }

    /// A hairline crack between two solids has had its walls removed, and counts as filled.
    pub fn contains(&self, point: DVec3) -> bool {
        let (is_inside, touched) = self.among_convex(point);
        if is_inside || self.is_enclosed(point) {
            return true;
        }
        let is_solid = |point| self.among_convex(point).0 || self.is_enclosed(point);
        let is_between = |across: DVec3| {
            let step = across * 4.0 * self.scale.on_plane;
            is_solid(point + step) && is_solid(point - step)
        };
        let can_crack = self.convex.len() + self.shells.len() > 1;
        can_crack
            && (touched > 1 || self.shells.touches(point, 2.0 * self.scale.on_plane))
            && ACROSS.into_iter().any(is_between)
    }

    /// Whether one convex solid holds all of some points, and so all that is between them.
    pub fn holds_all(&self, points: impl Iterator<Item = DVec3> + Clone) -> bool {
        let (is_held, region) = (Cell::new(false), Aabb::of_points(points.clone()));
        let may_matter = |bounds: &Aabb| !is_held.get() && bounds.contains(&region);
        self.index.search(may_matter, |number| {
            let mut planes = self.convex[number].planes.iter();
            is_held.set(planes.all(|plane| points.clone().all(|point| plane.height(point) <= 0.0)));
        });
        is_held.get()
    }

    /// Whether a point is in one of the convex solids, and how many it all but touches.
    fn among_convex(&self, point: DVec3) -> (bool, usize) {
        let (is_inside, mut touched) = (Cell::new(false), 0);
        let region = Aabb::at(point).grown(self.scale.on_plane);
        let may_matter = |bounds: &Aabb| !is_inside.get() && bounds.overlaps(&region);
        self.index.search(may_matter, |number| {
            let planes = &self.convex[number].planes;
            let is_within = |reach: f64| planes.iter().all(|plane| plane.height(point) <= reach);
            if is_within(self.scale.on_plane) {
                touched += 1;
                is_inside.set(is_within(0.0));
            }
        });
        (is_inside.get(), touched)
    }

    fn is_enclosed(&self, point: DVec3) -> bool {
        self.shells.is_solid(self.shells.enclosure(point, |_, _| true))
    }
}
