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
