//! The little vector arithmetic that the codec and the queries need, without a maths crate.

pub(crate) type Vector = [f64; 3];

#[inline]
pub(crate) fn widen([x, y, z]: [f32; 3]) -> Vector {
    [x.into(), y.into(), z.into()]
}

/// The same as [`widen`], for the modules that use glam.
#[cfg(any(feature = "compile", feature = "export"))]
#[inline]
pub(crate) fn dvec3(point: [f32; 3]) -> glam::DVec3 {
    widen(point).into()
}

#[inline]
pub(crate) fn add(a: Vector, b: Vector) -> Vector {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

#[inline]
pub(crate) fn sub(a: Vector, b: Vector) -> Vector {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline]
pub(crate) fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline]
pub(crate) fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// The format's plane rule: the sum of the cross products of a fan from the first corner.
#[inline]
pub(crate) fn fan_normal(corners: impl IntoIterator<Item = [f32; 3]>) -> Vector {
    let mut corners = corners.into_iter().map(widen);
    let mut sum = [0.0; 3];
    if let (Some(first), Some(second)) = (corners.next(), corners.next()) {
        let mut previous = sub(second, first);
        for corner in corners {
            let spoke = sub(corner, first);
            sum = add(sum, cross(previous, spoke));
            previous = spoke;
        }
    }
    sum
}
