//! What the fuzz targets share.

pub mod levels;
pub mod maps;
pub mod properties;

pub use absp_test_support::records::{encode, extensions, v2};
pub use absp_test_support::scenes;
