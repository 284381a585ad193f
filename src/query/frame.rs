use core::array;

use super::math::largest;
use super::path::Path;
use super::tolerance::TURN_MARGIN;
use crate::format::v2;
use crate::vector::{Vector, add, dot, sub};

/// Takes a model from where it is stored to where it is placed.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// What the three axes become.
    pub(super) axes: [Vector; 3],
    pub(super) translation: Vector,
}

impl Frame {
    #[inline]
    pub(super) fn direction(&self, [x, y, z]: Vector) -> Vector {
        array::from_fn(|axis| {
            self.axes[0][axis] * x + self.axes[1][axis] * y + self.axes[2][axis] * z
        })
    }

    #[inline]
    pub(super) fn point(&self, stored: Vector) -> Vector {
        add(self.direction(stored), self.translation)
    }

    #[inline]
    pub(super) fn stored_direction(&self, placed: Vector) -> Vector {
        self.axes.map(|axis| dot(axis, placed))
    }

    #[inline]
    pub(super) fn stored_point(&self, placed: Vector) -> Vector {
        self.stored_direction(sub(placed, self.translation))
    }

    /// A path along the stored axes whose shape holds that of a path along the level's.
    pub(super) fn stored_path(&self, path: &Path) -> Path {
        let origin = self.stored_point(path.origin);
        let margin = TURN_MARGIN * (largest(path.origin) + largest(origin));
        let half = self.axes.map(|axis| dot(axis.map(f64::abs), path.half) + margin);
        Path { origin, motion: self.stored_direction(path.motion), half, ..*path }
    }

    #[inline]
    pub(super) fn plane(&self, stored: v2::Plane) -> v2::Plane {
        let normal = self.direction(stored.normal);
        v2::Plane { normal, distance: stored.distance + dot(normal, self.translation) }
    }
}
