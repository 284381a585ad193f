//! Seeing a map or a level: its drawn polygons as `.glb` or `.obj`, and pictures.
//!
//! Models are written with Y up, as their readers expect. A map with Z up is turned:
//! `(x, y, z)` becomes `(x, z, -y)`. One with Y up keeps its coordinates.
//!
//! ```
//! use absp::export::{self, Options, Picture, View};
//!
//! # let bytes = include_bytes!("../../spec/conformance/valid/room.absp");
//! let map = absp::Map::from_bytes(bytes)?;
//! let mut glb = Vec::new();
//! export::write_glb(&map, &Options::default(), &mut glb)?;
//! assert!(glb.starts_with(b"glTF"));
//!
//! let picture = Picture::render(&map, &Options::default(), View::Overview, [160, 120])?;
//! assert_eq!(picture.rgb().len(), 160 * 120 * 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod drawing;
mod flat_faces;
mod glb;
mod image_paths;
mod lamps;
mod mtl;
mod nodes;
mod obj;
mod options;
mod picture;
mod png;
mod primitives;
mod render;
mod signature;
mod stitch;
mod v1;
mod v2;
mod write;

pub use image_paths::image_paths;
pub use options::{Input, Options, Shading};
pub use picture::{Picture, RenderError, View};
/// For the `absp` program alone, and no part of the API.
#[doc(hidden)]
pub use signature::FileKind;
pub use write::{write_glb, write_mtl, write_obj};
