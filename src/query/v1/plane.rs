use crate::format::Polygon;
use crate::query::{math::Facing, view::Plane};
use crate::vector::{Vector, dot, sub, widen};

/// A polygon's plane as the format defines it. The normal is not made a unit long, because that
/// would round it and move points that lie exactly in the plane to either side.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
pub(in crate::query) struct PolygonPlane {
    normal: Vector,
    origin: [f32; 3],
}

impl PolygonPlane {
    pub(super) fn of(polygon: &Polygon) -> Self {
        let mut plane =
            Self { normal: polygon.plane_normal(), origin: polygon.vertices[0].position };
        if plane.axis().is_some() {
            // Here scaling changes no sign, and it makes distances exact.
            plane.normal = plane.normal().map(|n| if n == 0.0 { 0.0 } else { n.signum() });
        }
        plane
    }

    #[inline]
    pub(super) fn origin(&self) -> Vector {
        widen(self.origin)
    }

    /// The axis that the normal lies exactly along, if any.
    #[inline]
    pub(super) fn axis(&self) -> Option<usize> {
        match self.normal().map(|n| n != 0.0) {
            [true, false, false] => Some(0),
            [false, true, false] => Some(1),
            [false, false, true] => Some(2),
            _ => None,
        }
    }

    pub(super) fn facing(&self) -> Facing {
        use Facing::{MinusX, MinusY, MinusZ, PlusX, PlusY, PlusZ};
        let way = |axis: usize| {
            [[PlusX, MinusX], [PlusY, MinusY], [PlusZ, MinusZ]][axis]
                [usize::from(self.normal()[axis] < 0.0)]
        };
        self.axis().map_or(Facing::Oblique, way)
    }
}

impl Plane for PolygonPlane {
    #[inline]
    fn normal(&self) -> Vector {
        self.normal
    }

    #[inline]
    fn signed_distance(&self, point: Vector) -> f64 {
        dot(self.normal, sub(point, self.origin()))
    }
}
