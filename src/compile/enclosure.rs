//! What the compiler finds out about the outside of a level.

/// Whether a level's structure keeps the outside away from its point entities.
///
/// The structure is the brushes of the world that are opaque or a [barrier](super::Barrier), and are
/// not [detail](super::Brush::is_detail), and the closed parts of meshes that their
/// [role](super::MeshRole) makes so. Meshes may get visibility even if nothing is filled.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Enclosure {
    /// It does. The outside was made solid, unless [`no_fill`](super::Options::no_fill) was set.
    Sealed,
    /// It does not, and a warning says so. Nothing was filled.
    Leaks(Leak),
    /// It does not, and is not taken as meant to: [`no_fill`](super::Options::no_fill) is set, or it is
    /// of meshes.
    Open,
    /// There is no structure, as in a level of sheets.
    NoStructure,
    /// No point entity is in open space, so nothing tells the inside from the outside.
    NoEntity,
}

/// A way from an entity to the outside.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Leak {
    /// An entity that the outside reaches, by its number in the level. There the world comes first,
    /// so this is 1 for the first of the scene's.
    pub entity: usize,
    /// The last point of the path that has wall all round it. The hole is here, or earlier on the path.
    pub exit: [f32; 3],
    /// From the entity's origin to beyond the level. It touches no structure, and goes through
    /// other brushes only if they cover the hole.
    pub path: Vec<[f32; 3]>,
}
