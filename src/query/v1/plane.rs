use crate::query::{math::Facing, plane::Plane};
use crate::v1::PolygonPlane;
use crate::vector::{Vector, dot, sub, widen};

pub(super) fn facing(plane: &PolygonPlane) -> Facing {
    let way = |axis: usize| axis as i32 + if plane.normal()[axis] < 0.0 { 3 } else { 0 };
    plane.axis().map(way).and_then(Facing::along_axis).unwrap_or(Facing::Oblique)
}

impl Plane for PolygonPlane {
    #[inline]
    fn normal(&self) -> Vector {
        self.normal
    }

    #[inline]
    fn signed_distance(&self, point: Vector) -> f64 {
        dot(self.normal, sub(point, widen(self.origin)))
    }
}
