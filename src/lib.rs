//! Reads, validates and writes ABSP files: solid-leaf BSP trees that are compiled once from level
//! geometry and stored, so that an engine only reads them.
//!
//! ```
//! # let bytes = include_bytes!("../spec/conformance/valid/room.absp");
//! let map = absp::Map::from_bytes(bytes)?;
//! for polygon in map.polygons() {
//!     // A `Map` has been validated, so every index in it is in range.
//!     let texture = polygon.material_id().map(|id| map.materials()[id.index()].name());
//!     assert!(texture.is_some_and(|name| name.ends_with(b".png")));
//! }
//! assert_eq!(map.to_bytes(), bytes);
//! # Ok::<(), absp::Fault>(())
//! ```
//!
//! That is version 1, whose leaves are only solid or empty. Version 2 holds a whole level, with entities,
//! models, content flags and a PVS. A [`Level`] opens either:
//!
//! ```
//! # let bytes = include_bytes!("../spec/conformance/v2/valid/pool.absp");
//! let level = absp::Level::from_bytes(bytes)?;
//! let door = level.entities_of_class("func_door").next().unwrap();
//! let model = &level.models()[door.model().unwrap().index()];
//! assert_eq!(model.bounds.min, [160.0, 32.0, 0.0]);
//! # Ok::<(), absp::Fault>(())
//! ```
//!
//! Each version has these layers:
//!
//! | Layer | Version 1 | Version 2 |
//! |---|---|---|
//! | The specification | [`manual::version_1`] | [`manual::version_2`] |
//! | The records, field for field | [`format`](mod@format) | [`format::v2`] |
//! | A file's records, unchecked | [`RawMap`] | [`RawLevel`] |
//! | The same, validated | [`Map`] | [`Level`] |
//!
//! A level's images, light, vertex colours and material keys are [declared extensions](manual::extensions),
//! with the same four layers. [`Level::looks`], [`Level::light`], [`Level::vertex_colours`] and [`Level::material_keys`]
//! each validate one extension, and return a view of it.
//!
//! [`Level::check`] lists each [`Fault`] of a file, and the function [`check`] does the same for version 1 only. The
//! rest is built on [`Map`] and [`Level`], and each part is behind a Cargo feature:
//!
//! | Feature | Adds |
//! |---|---|
//! | `std` (default) | Streams and paths. Without it the crate is `no_std` + `alloc` |
//! | `query` (default) | Module `query`: points, rays, boxes, spheres, capsules and visibility; for version 1, drawing order and vertex buffers |
//! | `prepare` | `Level::prepare`, which makes rays and sweeps faster |
//! | `compile` | Module `compile`: compiles a scene of brushes, meshes and entities into a `Map` or a `Level` |
//! | `bake` | Module `bake`: bakes lightmaps and a light grid for a compiled level |
//! | `textures` | Module `textures`: finds and decodes the image files of a level's materials |
//! | `import` | Module `import`: reads `.map`, 3DS, OBJ and glTF into a scene |
//! | `export` | Module `export`: writes a map or a level as `.glb` or `.obj`, or renders it |
//! | `text` | Module `text`: an annotated dump, and JSON |
//! | `cli` | The `absp` program, and all of the above |
//!
//! The crate has no `unsafe` code. No file makes loading or a query panic, and no input controls its
//! recursion depth. The records implement the traits of `binrw` 0.15 and `zerocopy` 0.8.

#![cfg_attr(not(feature = "std"), no_std)]
#![forbid(unsafe_code)]

extern crate alloc;

#[cfg(feature = "bake")]
pub mod bake;
#[cfg(feature = "prepare")]
mod bvh;
#[cfg(feature = "compile")]
pub mod compile;
mod container;
mod encoding;
#[cfg(feature = "export")]
pub mod export;
mod extension;
#[cfg(feature = "textures")]
mod files;
pub mod format;
#[cfg(feature = "import")]
pub mod import;
mod keys;
pub mod level;
#[cfg(all(doc, not(doctest)))]
pub mod manual;
#[cfg(feature = "query")]
pub mod query;
#[cfg(feature = "std")]
mod replace_file;
#[cfg(feature = "compile")]
mod scene;
#[cfg(any(feature = "bake", feature = "import", feature = "export"))]
mod srgb;
#[cfg(feature = "text")]
pub mod text;
#[cfg(feature = "textures")]
pub mod textures;
mod up_axis;
mod v1;
mod v2;
mod vector;

#[cfg(feature = "std")]
pub use container::ReadError;
pub use container::{Allowed, Fault, Found, Hint, Location, Rule, Severity};
pub use format::{Bounds, ContentFlags, Version, v1::RawMap, v2::RawLevel};
pub use level::Level;
/// For the `absp` program alone, and no part of the API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use replace_file::Replacement;
pub use up_axis::UpAxis;
pub use v1::{Map, check};

/// For an editor such as TrenchBroom: the entity classes and keys that the compiler reads, with their help.
pub const FGD: &str = include_str!("absp.fgd");

/// Runs the code in the manual and the specification.
#[cfg(all(doctest, feature = "cli"))]
mod documents {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/engine.md")]
    struct Engine;
    #[doc = include_str!("../spec/absp-v1.md")]
    struct Version1;
    #[doc = include_str!("../spec/absp-v2.md")]
    struct Version2;
    #[doc = include_str!("../spec/absp-extensions.md")]
    struct Extensions;
}
