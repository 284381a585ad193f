//! The vector arithmetic that only the queries need.

use core::ops::Neg;

use crate::vector::{Vector, dot};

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

impl Facing {
    /// The first six by their numbers.
    #[inline]
    pub(super) fn along_axis(number: i32) -> Option<Self> {
        Some(match number {
            0 => Self::PlusX,
            1 => Self::PlusY,
            2 => Self::PlusZ,
            3 => Self::MinusX,
            4 => Self::MinusY,
            5 => Self::MinusZ,
            _ => return None,
        })
    }
}

/// How far a vector goes each way along the axes.
#[inline]
pub(super) fn each_way<T: Copy + Neg<Output = T>>([x, y, z]: [T; 3]) -> [T; 6] {
    [x, y, z, -x, -y, -z]
}

#[inline]
pub(super) fn scale(vector: Vector, factor: f64) -> Vector {
    [vector[0] * factor, vector[1] * factor, vector[2] * factor]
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
    higher(higher(vector[0].abs(), vector[1].abs()), vector[2].abs())
}

// These are one instruction each, where `min` and `max` look for a NaN too.
#[inline]
pub(super) fn lower(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline]
pub(super) fn higher(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// Adding zero turns -0 into 0, which reads better when printed.
#[inline]
pub(super) fn narrow(vector: Vector) -> [f32; 3] {
    [vector[0] as f32 + 0.0, vector[1] as f32 + 0.0, vector[2] as f32 + 0.0]
}

pub(super) fn all_finite(vectors: &[[f32; 3]]) -> bool {
    vectors.as_flattened().iter().all(|value| value.is_finite())
}
