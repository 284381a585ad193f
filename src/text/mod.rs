//! Looking inside a file: an annotated dump, and a JSON form to diff and edit.
//!
//! ```
//! use absp::{Map, text};
//!
//! let bytes = Map::default().to_bytes();
//! let mut json = Vec::new();
//! text::write_json(&bytes, &mut json)?;
//! assert_eq!(text::from_json(&json), Ok(bytes));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod dump;
mod from_json;
#[rustfmt::skip]
mod generated;
mod json_style;
mod json_value;
mod layout;
mod to_json;

pub use dump::{Selection, write_dump};
pub use from_json::from_json;
pub use json_value::JsonError;
pub use to_json::write_json;
