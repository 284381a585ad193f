//! Planes, convex polygons, boxes and convex cells, in binary64.

mod aabb;
mod bvh;
mod cell;
mod plane;
mod winding;

pub(super) use aabb::Aabb;
pub(super) use bvh::Bvh;
pub(super) use cell::Cell;
pub(super) use plane::Plane;
pub(super) use winding::{Position, Winding};

/// The distances that matter in a level. All are shares of its size, since that sets how far an
/// `f32` rounds.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    /// The level's longest side or largest coordinate, whichever is greater.
    pub size: f64,
    /// What the compiler promises: nothing farther than this from a surface is misjudged.
    pub tolerance: f64,
    /// A point this near a plane counts as on it. It is a few roundings of an `f32`.
    pub on_plane: f64,
    /// What rounding in binary64 can add up to.
    pub noise: f64,
}

impl Scale {
    pub fn of(bounds: &Aabb) -> Self {
        let size = bounds.size().max(bounds.max).max(-bounds.min).max_element();
        Self { size, tolerance: 1e-5 * size, on_plane: 4e-7 * size, noise: 1e-11 * size }
    }

    /// How deep into a cell a wall can reach without having been cut by its planes.
    pub fn skin(&self) -> f64 {
        2.0 * self.on_plane
    }
}
