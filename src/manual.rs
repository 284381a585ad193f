//! The pages of the manual that this reference cites.
//!
//! The other pages are in the package's folder `docs`. The Kaitai and C descriptions and the
//! conformance files are in `spec`.

// The first definition of a link wins, so these replace the pages' own, which name files.

/// [c]: crate::manual
/// [kaitai]: crate::manual
/// [conformance]: crate::manual
/// [tiny]: crate::manual
#[doc = include_str!("../spec/absp-v1.md")]
pub mod version_1 {}

/// [v1]: crate::manual::version_1
/// [extensions]: crate::manual::extensions
/// [c]: crate::manual
/// [kaitai]: crate::manual
/// [conformance]: crate::manual
/// [tiny]: crate::manual
#[doc = include_str!("../spec/absp-v2.md")]
pub mod version_2 {}

/// [v2]: crate::manual::version_2
/// [descriptions]: crate::manual
/// [conformance]: crate::manual
#[doc = include_str!("../spec/absp-extensions.md")]
pub mod extensions {}

/// [blender]: crate::manual
/// [marks]: crate::manual
/// [images]: crate::manual
/// [fill]: crate::manual
/// [structure]: crate::manual
#[doc = include_str!("../docs/sources.md")]
pub mod sources {}
