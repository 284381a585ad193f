//! Reads, validates and writes ABSP files: solid-leaf BSP trees that are built once from level
//! geometry, stored, and only interpreted by an engine.

#![cfg_attr(not(feature = "std"), no_std)]
#![forbid(unsafe_code)]

extern crate alloc;

#[cfg(feature = "compile")]
pub mod compile;
pub mod format;
mod map;
#[cfg(feature = "query")]
pub mod query;
#[cfg(feature = "std")]
mod replace_file;
mod vector;

#[cfg(feature = "std")]
pub use map::ReadError;
pub use map::{Allowed, Bounds, Fault, Found, Hint, Location, Map, RawMap, Rule, Severity, check};
