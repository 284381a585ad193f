//! The helpers that need only the codec.
#![allow(dead_code, reason = "each test program uses some of them")]

pub mod broken;
pub mod encode;
pub mod fixtures;
pub mod outside;
pub mod seeded;
pub mod v2;
