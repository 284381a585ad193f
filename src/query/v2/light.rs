//! The baked light at a hit, and at a point.

use super::collider::Collider;
use crate::Level;
use crate::format::ContentFlags;
use crate::level::{AmbientCube, Light, StyleValues};
use crate::query::hit::Hit;
use crate::query::math::all_finite;
use crate::query::shape::index_of;

impl Light<'_> {
    /// The light on the drawn surface at one of a collider's hits. None if it has no lightmap there.
    pub fn at_hit(
        &self,
        collider: Collider<'_>,
        hit: &Hit,
        values: &StyleValues,
    ) -> Option<[f32; 3]> {
        let surface = collider.surface_at(hit)?;
        self.on_triangle(surface.triangle, surface.side, surface.weights, values)
    }

    /// The light for a thing at a point of the `level`, from the probes round it that no wall hides.
    /// Where a space is too tight to have any, it is that of the floor below. In solid there is none.
    pub fn at_point(
        &self,
        level: &Level<'_>,
        point: [f32; 3],
        values: &StyleValues,
    ) -> Option<AmbientCube> {
        let world = level.world().with_mask(ContentFlags::SOLID | ContentFlags::SKY);
        self.in_grid(point, values, |probe| world.line_of_sight(point, probe)).or_else(|| {
            let (mut below, up) = (point, index_of(level.up_axis()));
            below[up] =
                level.models()[0].bounds.min[up] - level.models()[0].bounds.tolerance() as f32;
            let floor = world.cast_ray(point, below).filter(|_| all_finite(&[point]))?;
            Some(AmbientCube([self.at_hit(world, &floor, values)?; 6]))
        })
    }
}
