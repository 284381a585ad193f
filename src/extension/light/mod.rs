//! `absp.light`.

mod grid;
mod mix;
mod rules;
mod styles;
mod view;

pub use grid::AmbientCube;
pub use mix::Rectangle;
pub use styles::StyleValues;
pub use view::{Light, PageRef, TriangleSide};
