//! Planes, convex polygons, boxes and convex cells, in binary64.

mod aabb;
mod bvh;
mod cell;
mod half_spaces;
mod plane;
mod polygon_index;
mod taper;
mod winding;

pub(super) use aabb::Aabb;
pub(super) use bvh::Bvh;
pub(super) use cell::Cell;
pub(super) use half_spaces::HalfSpaces;
pub(super) use plane::Plane;
pub(super) use polygon_index::PolygonIndex;
pub(super) use winding::{Position, Winding};
