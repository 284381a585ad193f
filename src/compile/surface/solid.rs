use glam::DVec3;

use super::shells::Shells;
use crate::compile::geometry::{Aabb, Bvh, Plane, Scale};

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

    pub fn contains(&self, point: DVec3) -> bool {
        let (mut inside, mut touched) = (false, 0);
        self.index.overlapping(&Aabb::at(point).grown(self.scale.on_plane), |number| {
            let planes = self.convex[number].planes.iter();
            let height = planes.map(|plane| plane.height(point)).fold(f64::NEG_INFINITY, f64::max);
            inside |= height <= 0.0;
            touched += usize::from(height <= self.scale.on_plane);
        });
        // A hairline crack between two brushes has had its walls removed, and counts as filled.
        inside || touched >= 2 || self.shells.is_solid(self.shells.enclosure(point, |_, _| true))
    }
}
