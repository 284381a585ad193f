//! What the compiler has to say about a scene.

use super::surface::MAX_PIECES;
use crate::container::{Fault, Rule};
use crate::scene::{MAX_TRIANGLES, Place, Warning};

/// What a scene held. In version 2, the counts cover every model.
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
    /// The connected parts that do not. They were given a solid backing, or in version 2 are sheets.
    pub open_parts: usize,
    /// The edges of those parts that have no face running the other way along them.
    pub open_edges: usize,
    /// The depth of that backing, where it is deepest; 0 in version 2.
    pub thickness: f64,
    /// How far from a surface the map may misjudge a point.
    pub tolerance: f64,
}

impl Summary {
    pub(super) fn add(&mut self, other: &Self) {
        self.brushes += other.brushes;
        self.triangles += other.triangles;
        self.closed_parts += other.closed_parts;
        self.rooms += other.rooms;
        self.open_parts += other.open_parts;
        self.open_edges += other.open_edges;
        self.tolerance = self.tolerance.max(other.tolerance);
    }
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
    /// The origin of this entity's model is not finite. Entities count from 0, as in the scene.
    #[error("entity {0}: the origin of its model is not finite")]
    Origin(usize),
    /// The meshes need more memory than the compiler allows itself.
    #[error(
        "{open} open and {closed} other triangles would need over 4.5 GB of memory in version {version}"
    )]
    #[non_exhaustive]
    TooComplex {
        /// The version that was asked for. Version 2 needs far less, and less again with
        /// [`all_sheets`](super::Options::all_sheets).
        version: crate::Version,
        /// The triangles of open parts.
        open: usize,
        /// The rest.
        closed: usize,
    },
    /// The faces pass through each other so often that their pieces would not fit in memory.
    #[error("the faces cut each other into more than {MAX_PIECES} pieces")]
    TooManyPieces,
}

impl CompileError {
    /// For records that did not pass validation.
    pub(crate) fn of_fault(fault: Fault) -> Self {
        if fault.rule() == Rule::LumpBounds { Self::TooLarge } else { Self::Invalid(fault) }
    }
}
