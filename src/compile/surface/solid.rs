use glam::DVec3;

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

    /// Whether a point is in one of the convex solids, and how many it all but touches.
    fn among_convex(&self, point: DVec3) -> (bool, usize) {
        let (mut is_inside, mut touched) = (false, 0);
        self.index.overlapping(&Aabb::at(point).grown(self.scale.on_plane), |number| {
            let planes = self.convex[number].planes.iter();
            let height = planes.map(|plane| plane.height(point)).fold(f64::NEG_INFINITY, f64::max);
            is_inside |= height <= 0.0;
            touched += usize::from(height <= self.scale.on_plane);
        });
        (is_inside, touched)
    }

    fn is_enclosed(&self, point: DVec3) -> bool {
        self.shells.is_solid(self.shells.enclosure(point, |_, _| true))
    }
}
