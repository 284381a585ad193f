//! What the compiler has to say about a scene.

use crate::Fault;
use crate::scene::{MAX_TRIANGLES, Place, Warning};

/// What a scene held.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// The brushes that were compiled.
    pub brushes: usize,
    /// The triangles that were compiled.
    pub triangles: usize,
    /// The connected parts of meshes that enclose a volume.
    pub closed_parts: usize,
    /// Those of them that face inward, and make the outside solid.
    pub rooms: usize,
    /// The connected parts that do not, and were given a solid backing.
    pub open_parts: usize,
    /// The edges of those parts that have no face running the other way along them.
    pub open_edges: usize,
    /// The depth of that backing.
    pub thickness: f64,
    /// How far from a surface the map may misjudge a point.
    pub tolerance: f64,
}

/// Why a scene could not be compiled.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CompileError {
    /// The scene has no usable brush or triangle. The warnings are about those that it has.
    #[error("no geometry: there is no usable brush or face")]
    NoGeometry(Vec<Warning>),
    /// The scene has this many triangles, which is more than the limit.
    #[error("{0} triangles, and the limit is {MAX_TRIANGLES}")]
    TooManyTriangles(usize),
    /// The map would be larger than the format's 2 GiB.
    #[error("the map would be larger than the format's 2 GiB")]
    TooLarge,
    /// A brush or a mesh refers to a material that the scene does not have.
    #[error("{}a material is not in the scene", .0.prefix())]
    UnknownMaterial(Place),
    /// The thickness is not a positive number of a usable size.
    #[error("the thickness must be above 0 and at most 1e18, not {0}")]
    Thickness(f64),
    /// The threads could not be started, for the reason given.
    #[error("cannot start threads: {0}")]
    Threads(String),
    /// The map that was built is not valid. This is a bug in the compiler.
    #[error("the compiler built an invalid map, which is a bug: {0}")]
    Invalid(Fault),
}
