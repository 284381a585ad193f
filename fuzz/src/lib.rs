//! What the fuzz targets share.

#[path = "../../tests/support/encode.rs"]
pub mod encode;
pub mod levels;
pub mod maps;
pub mod properties;
#[path = "../../tests/support/scenes.rs"]
pub mod scenes;
#[path = "../../tests/support/v2/mod.rs"]
pub mod v2;
