use super::place::Place;
use crate::format::{ContentFlags, MaterialId, Vertex, colours::Colour};

/// Triangles that share vertices.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// The corners. One with a zero normal takes the normal of each triangle that uses it.
    pub vertices: Vec<Vertex>,
    /// The colour of each vertex, which version 2 stores. Those past the end of this are white.
    pub colours: Vec<Colour>,
    /// The faces.
    pub triangles: Vec<Triangle>,
    /// What is solid.
    pub body: Body,
    /// What is inside a closed part, and what the faces of an open one are sheets of. By default it
    /// is solid. In version 2, meshes with other contents never join in one part. In version 1, all
    /// that stops a player is solid, and the rest is empty.
    pub contents: Option<ContentFlags>,
    /// Whether its closed parts seal the level and block sight, in the world of version 2.
    pub role: MeshRole,
    /// Whether the faces are drawn.
    pub drawn: bool,
    /// Where it came from, for warnings.
    pub place: Place,
}

/// A face of a mesh. Seen from the front, its corners run anticlockwise in right-handed axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Triangle {
    /// Indices into the mesh's vertices.
    pub corners: [u32; 3],
    /// One of the scene's materials.
    pub material: Option<MaterialId>,
}

/// What is solid in a mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Body {
    /// All that is behind a closed part, and a thin backing behind the faces of an open one.
    #[default]
    Enclosed,
    /// A thin backing behind each face, even if the mesh is closed.
    Sheet,
    /// Nothing.
    Passable,
}

/// Whether a mesh is structure. Only a closed and opaque part can be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MeshRole {
    /// Its rooms and its large parts are, unless the level has brushes that are.
    #[default]
    Auto,
    /// It is, whatever its size.
    Structure,
    /// It is not.
    Detail,
}

impl Mesh {
    /// A drawn mesh with an [enclosed](Body::Enclosed) body.
    pub fn new(vertices: Vec<Vertex>, triangles: Vec<Triangle>) -> Self {
        Self {
            vertices,
            colours: Vec::new(),
            triangles,
            body: Body::Enclosed,
            contents: None,
            role: MeshRole::Auto,
            drawn: true,
            place: Place::Unknown,
        }
    }

    pub(crate) fn colour(&self, vertex: u32) -> Colour {
        self.colours.get(vertex as usize).copied().unwrap_or(Colour::WHITE)
    }
}

impl Triangle {
    /// A triangle from its parts.
    pub const fn new(corners: [u32; 3], material: Option<MaterialId>) -> Self {
        Self { corners, material }
    }
}
