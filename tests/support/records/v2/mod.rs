//! Levels of version 2, made and read without the crate's compiler or queries.

pub mod broken;
pub mod builder;
pub mod corner_cases;
pub mod encode;
pub mod fixtures;
pub mod random;
pub mod reader;
