use core::ops::Neg;

use crate::format::Polygon;
use crate::vector::{Vector, dot, sub, widen};

/// A polygon's plane as the format defines it. The normal is not made a unit long, because that
/// would round it and move points that lie exactly in the plane to either side.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
pub(super) struct Plane {
    normal: Vector,
    origin: [f32; 3],
}

/// Which way a normal points. The first six index what [`each_way`] returns.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u32)]
pub(super) enum Facing {
    PlusX,
    PlusY,
    PlusZ,
    MinusX,
    MinusY,
    MinusZ,
    Oblique,
}

/// How far a vector goes each way along the axes.
#[inline]
pub(super) fn each_way<T: Copy + Neg<Output = T>>([x, y, z]: [T; 3]) -> [T; 6] {
    [x, y, z, -x, -y, -z]
}

impl Plane {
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
    pub(super) fn normal(&self) -> Vector {
        self.normal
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

    /// The distance of `point` in front of the plane, in lengths of the normal.
    #[inline]
    pub(super) fn height(&self, point: Vector) -> f64 {
        dot(self.normal(), sub(point, self.origin()))
    }
}

#[inline]
pub(super) fn scale(vector: Vector, factor: f64) -> Vector {
    vector.map(|value| value * factor)
}

/// `start + motion * fraction`.
#[inline]
pub(super) fn advance(start: Vector, motion: Vector, fraction: f64) -> Vector {
    crate::vector::add(start, scale(motion, fraction))
}

#[inline]
pub(super) fn length(vector: Vector) -> f64 {
    libm::sqrt(dot(vector, vector))
}

/// The zero vector stays zero.
#[inline]
pub(super) fn unit(vector: Vector) -> Vector {
    let length = length(vector);
    if length > 0.0 { scale(vector, 1.0 / length) } else { [0.0; 3] }
}

#[inline]
pub(super) fn largest(vector: Vector) -> f64 {
    vector[0].abs().max(vector[1].abs()).max(vector[2].abs())
}

/// Adding zero turns -0 into 0, which reads better when printed.
#[inline]
pub(super) fn narrow(vector: Vector) -> [f32; 3] {
    vector.map(|value| value as f32 + 0.0)
}
