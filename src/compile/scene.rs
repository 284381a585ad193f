//! The compiler's input. Importers fill it in, and so can a program that makes levels.

use super::Place;
use crate::format::{Material, MaterialId, Vertex};

/// Level geometry, in any axes and units.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// Convex solids. Where faces of two coincide, the later one is drawn.
    pub brushes: Vec<Brush>,
    /// Triangle meshes. Parts that share edges are one part, even across meshes.
    pub meshes: Vec<Mesh>,
    /// What faces refer to. Those that no drawn polygon uses are left out of the map.
    pub materials: Vec<Material>,
}

impl Scene {
    /// Adds a material, and returns what faces call it.
    pub fn add_material(&mut self, material: Material) -> MaterialId {
        self.materials.push(material);
        MaterialId(self.materials.len() as u32 - 1)
    }
}

/// A convex solid: the space behind all of its sides.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Brush {
    /// From 4 to 4096 planes. One that does not cut the brush is ignored.
    pub sides: Vec<Side>,
    /// What it is made of.
    pub substance: Substance,
    /// Where it came from, for warnings.
    pub place: Place,
}

/// What a brush does to what is in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Substance {
    /// Solid. If any side is drawn, the faces buried in it are removed.
    #[default]
    Opaque,
    /// Solid, and hides nothing: glass, or a fence.
    SeeThrough,
    /// Not solid, and hides nothing: water, or an illusion.
    Passable,
}

/// One plane of a brush. The brush is where `normal . p <= distance`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Side {
    /// Points out of the brush. It need not be a unit long.
    pub normal: [f64; 3],
    /// `normal . p` for the points `p` of the plane.
    pub distance: f64,
    /// How the face is drawn; none for an invisible one.
    pub texturing: Option<Texturing>,
}

/// The material of a brush's face, and how it is laid on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Texturing {
    /// One of the scene's materials.
    pub material: Option<MaterialId>,
    /// `[a, b, c, d]` for `u`, then for `v`: the coordinate is `ax + by + cz + d`, in repeats.
    pub projection: [[f64; 4]; 2],
}

impl Brush {
    /// An opaque brush.
    pub fn new(sides: Vec<Side>) -> Self {
        Self { sides, substance: Substance::Opaque, place: Place::Unknown }
    }

    /// An opaque box, drawn on all sides, with a texture that repeats every 64 units.
    pub fn cuboid(min: [f64; 3], max: [f64; 3], material: Option<MaterialId>) -> Self {
        let side = |axis: usize, sign: f64, level: f64| {
            let normal = std::array::from_fn(|other| if other == axis { sign } else { 0.0 });
            let mut projection = [[0.0; 4]; 2];
            projection[0][usize::from(axis == 0)] = 1.0 / 64.0;
            projection[1][if axis == 2 { 1 } else { 2 }] = -1.0 / 64.0;
            Side::new(normal, sign * level, Some(Texturing::new(material, projection)))
        };
        Self::new(
            (0..3)
                .flat_map(|axis| [side(axis, -1.0, min[axis]), side(axis, 1.0, max[axis])])
                .collect(),
        )
    }
}

impl Side {
    /// A side from its parts.
    pub const fn new(normal: [f64; 3], distance: f64, texturing: Option<Texturing>) -> Self {
        Self { normal, distance, texturing }
    }
}

impl Texturing {
    /// A texturing from its parts.
    pub const fn new(material: Option<MaterialId>, projection: [[f64; 4]; 2]) -> Self {
        Self { material, projection }
    }
}

/// Triangles that share vertices.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// The corners. One with a zero normal takes the normal of each triangle that uses it.
    pub vertices: Vec<Vertex>,
    /// The faces.
    pub triangles: Vec<Triangle>,
    /// What is solid.
    pub body: Body,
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

impl Mesh {
    /// A drawn mesh with an [enclosed](Body::Enclosed) body.
    pub fn new(vertices: Vec<Vertex>, triangles: Vec<Triangle>) -> Self {
        Self { vertices, triangles, body: Body::Enclosed, drawn: true, place: Place::Unknown }
    }
}

impl Triangle {
    /// A triangle from its parts.
    pub const fn new(corners: [u32; 3], material: Option<MaterialId>) -> Self {
        Self { corners, material }
    }
}
