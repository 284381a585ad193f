//! Version 2 as the queries see it. All that they need is in the file, so nothing is prepared.

mod bvh;
mod collider;
mod collider_queries;
mod masked;
mod placed;
mod placement;
mod row;
mod sight;
mod visible_set;

pub use collider::Collider;
pub use placement::Placement;
pub use visible_set::VisibleSet;
