//! The compiler's input. Importers fill it in, and so can a program that makes levels.

mod brush;
mod entity;
pub mod lighting;
mod look;
mod material;
mod mesh;
mod place;

#[cfg(feature = "import")]
pub(crate) use brush::Label;
pub use brush::{Barrier, Brush, Side, Substance, Texturing};
pub use entity::{Entity, Model, Pair};
pub use look::{Image, Look, Texture};
pub use material::Material;
pub use mesh::{Body, Mesh, MeshRole, Triangle};
pub(crate) use place::quote;
pub use place::{Place, Warning};

use crate::format::MaterialId;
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
    /// The keys and values of the world's own entity. A `classname` is added if there is none.
    pub world_pairs: Vec<Pair>,
    /// The other entities.
    pub entities: Vec<Entity>,
    /// Its lamps, and how their light is worked out.
    pub lighting: lighting::Lighting,
    /// Which axis is up.
    pub up: UpAxis,
    /// The source's own compiler takes an opening up to this wide as closed.
    pub(crate) negligible_gap: f64,
    /// What an importer found wrong with the entities, their models and the looks. Only a version
    /// that stores them reports it.
    pub(crate) v2_warnings: Vec<Warning>,
}

impl Scene {
    /// Adds a material, and returns what faces call it.
    pub fn add_material(&mut self, material: impl Into<Material>) -> MaterialId {
        self.materials.push(material.into());
        MaterialId(self.materials.len() as u32 - 1)
    }

    /// The world's meshes, and those of every model.
    #[cfg(feature = "import")]
    pub(crate) fn all_meshes(&self) -> impl Iterator<Item = &Mesh> {
        let models = self.entities.iter().flat_map(|entity| &entity.model);
        self.meshes.iter().chain(models.flat_map(|model| &model.meshes))
    }

    /// Every place that names a material.
    #[cfg(feature = "import")]
    pub(crate) fn material_ids_mut(&mut self) -> impl Iterator<Item = &mut MaterialId> {
        let models = self.entities.iter_mut().flat_map(|entity| &mut entity.model);
        let parts = models
            .map(|model| (&mut model.brushes, &mut model.meshes))
            .chain([(&mut self.brushes, &mut self.meshes)]);
        let of_faces = parts.flat_map(|(brushes, meshes)| {
            let texturings = brushes
                .iter_mut()
                .flat_map(|brush| &mut brush.sides)
                .flat_map(|side| &mut side.texturing);
            let triangles = meshes.iter_mut().flat_map(|mesh| &mut mesh.triangles);
            texturings.map(|one| &mut one.material).chain(triangles.map(|one| &mut one.material))
        });
        of_faces.chain(self.materials.iter_mut().map(|material| &mut material.variant_of)).flatten()
    }

    /// Each takes the place of any that the world has with its key.
    #[cfg(feature = "import")]
    pub(crate) fn set_world_pairs(&mut self, pairs: &[Pair]) {
        for pair in pairs {
            self.world_pairs.retain(|own| !own.0.eq_ignore_ascii_case(&pair.0));
            self.world_pairs.push(pair.clone());
        }
    }

    /// Whether it has anything that gives light.
    pub fn has_light(&self) -> bool {
        self.lighting.has_lamps()
            || self.materials.iter().any(|material| {
                let emits = self.lighting.emission_is_light && !material.look.is_full_bright;
                !material.lighting.glows.is_empty()
                    || emits && material.look.factors.emission != [0.0; 3]
            })
    }

    /// Each entity at which a player appears, with its number and its origin.
    pub(crate) fn player_starts(&self) -> impl Iterator<Item = (usize, [f32; 3])> {
        let starts = self.entities.iter().enumerate().filter(|entity| entity.1.is_player_start());
        starts.filter_map(|(number, entity)| Some((number, entity.origin()?)))
    }
}
