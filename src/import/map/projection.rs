//! Texture coordinates, as each dialect's editors lay them on.

use glam::{DVec3, DVec4};

use super::syntax::Mapping;

/// `[a, b, c, d]` for `u` and for `v`, as in [`Texturing`](crate::compile::Texturing).
type Projection = [[f64; 4]; 2];

const DEFAULT: Mapping = Mapping::Standard { shift: [0.0; 2], degrees: 0.0, scale: [1.0; 2] };

fn or_one(scale: f64) -> f64 {
    if scale == 0.0 { 1.0 } else { scale }
}

pub fn from_valve(axes: [[f64; 4]; 2], scale: [f64; 2]) -> Mapping {
    Mapping::Axes([0, 1].map(|row| {
        (DVec4::from(axes[row]).truncate() / or_one(scale[row])).extend(axes[row][3]).into()
    }))
}

/// QuArK puts the face's three points at texels (0, 0), (128, 0) and (0, -128).
pub fn from_quark(origin: DVec3, along_u: DVec3, along_v: DVec3) -> Mapping {
    let (u, v) = ((along_u - origin) / 128.0, (origin - along_v) / 128.0);
    let across = u.cross(v);
    let axes = [v.cross(across), across.cross(u)].map(|axis| axis / across.length_squared());
    Mapping::Axes(axes.map(|axis| axis.extend(-axis.dot(origin)).into()))
}

/// In repeats of an image of `size` texels, on a face with the unit `normal`.
///
/// # Errors
/// The default projection, when the face's own is not finite or does not span the face.
pub fn resolve(mapping: &Mapping, normal: DVec3, size: [f64; 2]) -> Result<Projection, Projection> {
    let [u, v] = in_repeats(mapping, normal, size);
    let spread =
        u.truncate().normalize_or_zero().cross(v.truncate().normalize_or_zero()).dot(normal);
    if u.is_finite() && v.is_finite() && spread.abs() > 1e-6 {
        return Ok([u.into(), v.into()]);
    }
    Err(in_repeats(&DEFAULT, normal, size).map(Into::into))
}

fn in_repeats(mapping: &Mapping, normal: DVec3, size: [f64; 2]) -> [DVec4; 2] {
    match *mapping {
        Mapping::Axes(axes) => [0, 1].map(|row| DVec4::from(axes[row]) / size[row]),
        Mapping::Standard { shift, degrees, scale } => {
            let [a, b] = nearest_axes(normal);
            let (sin, cos) = degrees.to_radians().sin_cos();
            let turned = [a * cos - b * sin, a * sin + b * cos];
            [0, 1].map(|row| (turned[row] / or_one(scale[row])).extend(shift[row]) / size[row])
        }
        Mapping::Matrix(matrix) => {
            let DVec3 { x, y, z } =
                DVec3::select(normal.abs().cmplt(DVec3::splat(1e-6)), DVec3::ZERO, normal);
            let ((sin_y, cos_y), (sin_z, cos_z)) =
                ((-z.atan2(x.hypot(y))).sin_cos(), y.atan2(x).sin_cos());
            let (s, t) = (
                DVec3::new(-sin_z, cos_z, 0.0),
                DVec3::new(-sin_y * cos_z, -sin_y * sin_z, -cos_y),
            );
            matrix.map(|[along_s, along_t, shift]| (s * along_s + t * along_t).extend(shift))
        }
    }
}

/// The texture axes for the world axis nearest the normal. Ties go to Z, then X.
fn nearest_axes(normal: DVec3) -> [DVec3; 2] {
    const TIE: f64 = 1e-9;
    let DVec3 { x, y, z } = normal.abs();
    if z + TIE >= x.max(y) {
        [DVec3::X, DVec3::NEG_Y]
    } else if x + TIE >= y {
        [DVec3::Y, DVec3::NEG_Z]
    } else {
        [DVec3::X, DVec3::NEG_Z]
    }
}
