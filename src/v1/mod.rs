//! Version 1: its rules, and the validated [`Map`].

mod map;
mod raw;
mod validate;

pub use map::Map;
pub use raw::check;
