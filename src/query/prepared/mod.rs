//! The fast path: traces against a BVH of a model's faces, in place of a walk of its tree.
//!
//! The faces are the tree's own boundary, and each has the plane of its node. The BVH finds the few
//! that a trace may touch, and those are tested in `f64`. Where rounding could change the answer,
//! as on an edge, the fast path gives none and the tree is asked. So the two agree, and no ray
//! passes between two faces.

mod build;
mod drawn;
mod grid;
mod outline;
mod ray;
mod shortcut;
mod sweep;

pub(super) use build::build;
#[cfg(feature = "bake")]
pub(crate) use drawn::visit_quads_of;
pub(super) use shortcut::{Faces, Shortcut};
