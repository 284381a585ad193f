//! Reads, validates and writes ABSP files: solid-leaf BSP trees that are built once from level
//! geometry, stored, and only interpreted by an engine.

#![cfg_attr(not(feature = "std"), no_std)]
#![forbid(unsafe_code)]

extern crate alloc;

#[cfg(feature = "compile")]
pub mod compile;
#[cfg(feature = "export")]
pub mod export;
pub mod format;
#[cfg(feature = "import")]
pub mod import;
mod map;
#[cfg(feature = "query")]
pub mod query;
#[cfg(feature = "std")]
mod replace_file;
#[cfg(feature = "text")]
pub mod text;
#[cfg(any(feature = "import", feature = "export"))]
mod up_axis;
mod vector;

#[cfg(feature = "std")]
pub use map::ReadError;
pub use map::{Allowed, Bounds, Fault, Found, Hint, Location, Map, RawMap, Rule, Severity, check};
#[cfg(any(feature = "import", feature = "export"))]
pub use up_axis::UpAxis;
