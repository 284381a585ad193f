//! The conformance files, as a reader of the format meets them.

mod conformance;
mod conformance2;
mod frozen;
mod manifest;
#[path = "../support/records.rs"]
mod records;
mod upgrade;
