use crate::format::Polygon;
use crate::vector::Vector;

/// A polygon's plane as the format defines it. The normal is not made a unit long, because that
/// would round it and move points that lie exactly in the plane to either side.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
pub(crate) struct PolygonPlane {
    pub(crate) normal: Vector,
    pub(crate) origin: [f32; 3],
}

impl PolygonPlane {
    pub(crate) fn of(polygon: &Polygon) -> Self {
        let mut plane =
            Self { normal: polygon.plane_normal(), origin: polygon.vertices[0].position };
        if plane.axis().is_some() {
            // Here scaling changes no sign, and it makes distances exact.
            plane.normal = { plane.normal }.map(|n| if n == 0.0 { 0.0 } else { n.signum() });
        }
        plane
    }

    /// The axis that the normal lies exactly along, if any.
    #[inline]
    pub(crate) fn axis(&self) -> Option<usize> {
        match { self.normal }.map(|n| n != 0.0) {
            [true, false, false] => Some(0),
            [false, true, false] => Some(1),
            [false, false, true] => Some(2),
            _ => None,
        }
    }
}
