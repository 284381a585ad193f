//! The compiler's input. Importers fill it in, and so can a program that makes levels.

mod appearance;
mod brush;
mod entity;
mod mesh;
mod place;

pub use appearance::Appearance;
#[cfg(feature = "import")]
pub(crate) use brush::Label;
pub use brush::{Brush, Side, Substance, Texturing};
pub use entity::{Entity, Model, Pair};
pub use mesh::{Body, Mesh, Triangle};
pub use place::{Place, Warning};

use std::collections::BTreeMap;

use crate::format::{Material, MaterialId};
use crate::up_axis::UpAxis;

/// The most sides that a brush may have.
pub(crate) const MAX_SIDES: usize = 4096;
/// The most triangles in a scene. Much more would not fit in a file of 2 GiB.
pub(crate) const MAX_TRIANGLES: usize = 5_000_000;
/// The largest coordinate. Products of a few stay far inside the range of an `f64`.
pub(crate) const MAX_COORDINATE: f64 = 1e18;

/// A level, in any axes and units. Its own brushes and meshes are the world.
///
/// Version 1 stores only the world and the materials.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// Convex solids. Where faces of two coincide, the later one is drawn.
    pub brushes: Vec<Brush>,
    /// Triangle meshes. Parts that share edges are one part, even across meshes.
    pub meshes: Vec<Mesh>,
    /// What faces refer to. Those that no drawn polygon uses are left out of the map, so the
    /// ids in a compiled file are not those of the scene.
    pub materials: Vec<Material>,
    /// More about some of the materials. One that is not here is named after its texture, and is
    /// blended if its diffuse alpha is below 255.
    pub appearances: BTreeMap<MaterialId, Appearance>,
    /// The keys and values of the world's own entity. A `classname` is added if there is none.
    pub world_pairs: Vec<Pair>,
    /// The other entities.
    pub entities: Vec<Entity>,
    /// Which axis is up.
    pub up: UpAxis,
    /// An importer has left out what version 1 cannot hold.
    pub(crate) is_read_for_version_1: bool,
}

impl Scene {
    /// Adds a material, and returns what faces call it.
    pub fn add_material(&mut self, material: Material) -> MaterialId {
        self.materials.push(material);
        MaterialId(self.materials.len() as u32 - 1)
    }
}
