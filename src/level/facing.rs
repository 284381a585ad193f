//! Which way an entity faces, from the keys that editors write.

use super::EntityRef;
use crate::vector::{Vector, add, cross, dot};
use crate::{UpAxis, keys};

/// How an entity is turned: three unit vectors at right angles, in the level's axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Facing {
    /// The way that it looks.
    pub forward: [f32; 3],
    /// To its right.
    pub right: [f32; 3],
    /// Out of the top of its head.
    pub up: [f32; 3],
}

impl EntityRef<'_> {
    /// Which way it faces, as TrenchBroom shows it. None if no key says.
    ///
    /// The first of these keys that it has counts. Angles are in degrees. Yaw runs anticlockwise
    /// from +X, seen from above.
    ///
    /// | Key | Holds |
    /// |---|---|
    /// | `mangle` of a class that starts with `light` | Yaw, pitch upward, roll |
    /// | `angles`, `mangle` | Pitch downward, yaw, roll |
    /// | `angle` | Yaw. Except on a light, -1 is up and -2 is down |
    /// | `rotation` | A glTF node's quaternion, which faces its own -Z; or Doom 3's matrix |
    ///
    /// A light with a `target` shines at that, and its `angle` is the width of its cone. So only
    /// `mangle` and `rotation` turn it.
    ///
    /// ```
    /// let level = absp::Level::open("spec/conformance/v2/valid/pool.absp")?;
    /// let start = level.entities_of_class("info_player_start").next().unwrap();
    /// assert_eq!(start.number("angle"), Some(90.0));
    /// assert_eq!(start.facing().unwrap().forward, [0.0, 1.0, 0.0]);
    /// # Ok::<(), absp::ReadError>(())
    /// ```
    pub fn facing(self) -> Option<Facing> {
        Facing::of(self, self.up_axis())
    }
}

impl Facing {
    /// As [`EntityRef::facing`], with another axis as up than the level's own.
    #[doc(hidden)]
    pub fn of(entity: EntityRef<'_>, up: UpAxis) -> Option<Self> {
        let class = entity.value("classname").unwrap_or_default();
        let is_light = class.get(..5).is_some_and(|start| start.eq_ignore_ascii_case(b"light"));
        let angles = match entity.vector("mangle") {
            Some([yaw, pitch, roll]) if is_light => Some([-pitch, yaw, roll]),
            _ if is_light && entity.value("target").is_some() => None,
            mangle => entity.vector("angles").or(mangle).or_else(|| {
                Some(match entity.number("angle")? {
                    -1.0 if !is_light => [-90.0, 0.0, 0.0],
                    -2.0 if !is_light => [90.0, 0.0, 0.0],
                    yaw => [0.0, yaw, 0.0],
                })
            }),
        };
        match angles {
            Some(angles) => Self::of_angles(angles, up),
            None => Self::of_rotation(entity.value("rotation")?),
        }
    }

    fn of_angles(angles: [f32; 3], up: UpAxis) -> Option<Self> {
        let [(sin_pitch, cos_pitch), (sin_yaw, cos_yaw), (sin_roll, cos_roll)] =
            angles.map(sin_cos);
        let forward = [cos_pitch * cos_yaw, cos_pitch * sin_yaw, -sin_pitch];
        let unrolled = [sin_pitch * cos_yaw, sin_pitch * sin_yaw, cos_pitch];
        let top = add(scaled(unrolled, cos_roll), scaled([sin_yaw, -cos_yaw, 0.0], sin_roll));
        let in_level = |[east, north, high]: Vector| match up {
            UpAxis::Y => [east, high, -north],
            UpAxis::Z => [east, north, high],
        };
        Self::new(in_level(forward), in_level(top))
    }

    fn of_rotation(value: &[u8]) -> Option<Self> {
        if let Some([x, y, z, w]) = keys::numbers::<f32, 4>(value).map(|q| q.map(f64::from)) {
            // Columns of the quaternion's matrix, each as long as the square of its length.
            let y_axis =
                [2.0 * (x * y - w * z), w * w - x * x + y * y - z * z, 2.0 * (y * z + w * x)];
            let z_axis =
                [2.0 * (x * z + w * y), 2.0 * (y * z - w * x), w * w - x * x - y * y + z * z];
            return Self::new(scaled(z_axis, -1.0), y_axis);
        }
        let [a, b, c, _, _, _, d, e, f] = keys::numbers::<f32, 9>(value)?.map(f64::from);
        Self::new([a, b, c], [d, e, f])
    }

    /// None if the two span no plane.
    fn new(forward: Vector, top: Vector) -> Option<Self> {
        let forward = unit(forward)?;
        let right = unit(cross(forward, top))?;
        let [forward, right, up] = [forward, right, cross(right, forward)]
            .map(|axis| axis.map(|value| value as f32 + 0.0));
        Some(Self { forward, right, up })
    }
}

/// Exact at each quarter turn.
fn sin_cos(degrees: f32) -> (f64, f64) {
    let (sin, cos) = libm::sincos(f64::from(degrees % 360.0).to_radians());
    if degrees % 90.0 == 0.0 { (libm::round(sin), libm::round(cos)) } else { (sin, cos) }
}

fn scaled(vector: Vector, factor: f64) -> Vector {
    vector.map(|value| value * factor)
}

fn unit(vector: Vector) -> Option<Vector> {
    let length = libm::sqrt(dot(vector, vector));
    length.is_normal().then(|| vector.map(|value| value / length))
}
