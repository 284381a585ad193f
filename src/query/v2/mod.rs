//! Version 2 as the queries see it. All that they need is in the file.

mod bvh;
mod collider;
mod collider_queries;
mod light;
mod masked;
mod model;
mod past_hits;
mod placed;
mod placement;
#[cfg(feature = "prepare")]
mod prepare;
mod row;
mod sight;
mod triangles;
mod visible_set;

pub use collider::Collider;
pub use placement::Placement;
#[cfg(feature = "prepare")]
pub use prepare::Preparation;
pub use triangles::{DrawnTriangle, SurfacePoint};
pub use visible_set::{OwnedVisibleSet, VisibleSet};
