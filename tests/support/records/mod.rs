//! The helpers that need only the codec.

pub mod broken;
pub mod encode;
pub mod extensions;
pub mod fixtures;
pub mod outside;
pub mod v2;
