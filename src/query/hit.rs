use super::math::narrow;
use crate::format::{MaterialId, PolygonId};
use crate::vector::Vector;

/// Where a ray or a moving box first met solid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// How much of the way was free: 0 at the start, 1 at the end.
    pub fraction: f32,
    /// The point reached by the ray, or by the centre of the box.
    pub point: [f32; 3],
    /// The unit normal at the contact, pointing out of solid; zero when the start is solid.
    pub normal: [f32; 3],
    /// Whether the start was in solid already. The fraction is then 0.
    pub start_solid: bool,
    /// The drawn polygon at the contact. An invisible wall has none.
    pub polygon: Option<PolygonId>,
    /// The material of that polygon.
    pub material: Option<MaterialId>,
}

impl Hit {
    pub(super) const fn stuck_at(start: [f32; 3]) -> Self {
        Self {
            fraction: 0.0,
            point: start,
            normal: [0.0; 3],
            start_solid: true,
            polygon: None,
            material: None,
        }
    }

    #[inline]
    pub(super) fn new(
        fraction: f64,
        point: Vector,
        normal: Vector,
        polygon: Option<PolygonId>,
        material: Option<MaterialId>,
    ) -> Self {
        let (point, normal) = (narrow(point), narrow(normal));
        Self {
            fraction: fraction as f32 + 0.0,
            point,
            normal,
            start_solid: false,
            polygon,
            material,
        }
    }
}
