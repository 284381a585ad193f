//! What the compiler has to say about a scene.

use std::fmt;

use super::MAX_TRIANGLES;
use crate::Fault;

/// Where in its source something is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// No particular place.
    #[default]
    Unknown,
    /// A line of a text file, counted from 1.
    Line(usize),
    /// An offset into a binary file.
    Byte(u64),
    /// A place in words, such as `meshes[2].primitives[0]`.
    Named(String),
}

impl Place {
    /// What goes before a message, such as `line 3: `. It is empty when the place is unknown.
    pub(crate) fn prefix(&self) -> String {
        match self {
            Self::Unknown => String::new(),
            Self::Line(line) => format!("line {line}: "),
            Self::Byte(offset) => format!("byte {offset}: "),
            Self::Named(name) => format!("{name}: "),
        }
    }

    pub(super) fn or_numbered(&self, kind: &str, number: usize) -> Self {
        match self {
            Self::Unknown => Self::Named(format!("{kind} {number}")),
            known => known.clone(),
        }
    }
}

/// Something in a source that was left out or altered.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// Where it is.
    pub place: Place,
    /// What is wrong, and what was done. The wording may change between releases.
    pub message: String,
}

impl Warning {
    pub(crate) fn new(place: Place, message: impl Into<String>) -> Self {
        Self { place, message: message.into() }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.place.prefix(), self.message)
    }
}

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
