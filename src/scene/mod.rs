//! The compiler's input. Importers fill it in, and so can a program that makes levels.

mod brush;
mod mesh;
mod place;

pub use brush::{Brush, Side, Substance, Texturing};
pub use mesh::{Body, Mesh, Triangle};
pub use place::{Place, Warning};

use crate::format::{Material, MaterialId};

/// The most sides that a brush may have.
pub(crate) const MAX_SIDES: usize = 4096;
/// The most triangles in a scene. Much more would not fit in a file of 2 GiB.
pub(crate) const MAX_TRIANGLES: usize = 5_000_000;
/// The largest coordinate. Products of a few stay far inside the range of an `f64`.
pub(crate) const MAX_COORDINATE: f64 = 1e18;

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
