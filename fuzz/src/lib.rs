//! What the fuzz targets share.

#[path = "../../tests/support/encode.rs"]
pub mod encode;
pub mod maps;
pub mod properties;
#[path = "../../tests/support/scenes.rs"]
pub mod scenes;
