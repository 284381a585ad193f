//! Version 1: its rules, and the validated [`Map`].

mod essential;
mod map;
mod plane;
mod raw;
mod validate;

pub(crate) use essential::{EssentialTree, Outcome};
pub use map::Map;
pub(crate) use plane::PolygonPlane;
pub use raw::check;
