//! Seeing a map or a level: its drawn polygons as `.glb` or `.obj`, and pictures.
//!
//! Models are written with Y up, as their readers expect. A map with Z up is turned:
//! `(x, y, z)` becomes `(x, z, -y)`. One with Y up keeps its coordinates.
//!
//! ```
//! use absp::export::{self, Picture, View};
//! use absp::{Map, UpAxis, query::Tree};
//!
//! # let bytes = include_bytes!("../../spec/conformance/valid/room.absp");
//! let map = Map::from_bytes(bytes)?;
//! let mut glb = Vec::new();
//! export::write_glb(&map, UpAxis::Z, &mut glb)?;
//! assert!(glb.starts_with(b"glTF"));
//!
//! let picture = Picture::render(&Tree::new(map), View::Overview, UpAxis::Z, [160, 120])?;
//! assert_eq!(picture.rgb().len(), 160 * 120 * 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod drawing;
mod flat_faces;
mod glb;
mod nodes;
mod obj;
mod picture;
mod png;
mod primitives;
mod signature;
mod stitch;
mod v1;
mod v2;

pub use crate::textures::{ImageError, ImageSearch, Images};
pub use picture::{Picture, RenderError, View};
pub use signature::FileKind;
pub use v1::{write_glb, write_glb_with_images, write_mtl, write_obj};
pub use v2::{Options, write_level_glb, write_level_mtl, write_level_obj};
