//! Version 2: its rules, and what it takes to put its records together.

mod bvh;
mod raw;
mod upgrade;
mod validate;

pub(crate) use upgrade::upgrade;
pub(crate) use validate::{At, Cursor, Flow, Report, at};
