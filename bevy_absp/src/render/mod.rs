//! How a level is drawn. All is worked out as it loads, and becomes assets when it is first spawned.

mod grid;
mod images;
mod lightmaps;
mod materials;
mod meshes;
mod pvs;
mod sky;

use absp::format::ModelId;
use absp::{Level, level::Light, level::StyleValues};
use bevy::asset::{AssetEventSystems, LoadContext, embedded_asset};
use bevy::camera::{Exposure, visibility::VisibilitySystems};
use bevy::light::NotShadowCaster;
use bevy::pbr::{Lightmap, PbrPlugin};
use bevy::prelude::*;
use std::collections::BTreeSet;
use std::sync::{Mutex, OnceLock, PoisonError};

pub use pvs::{IgnorePvs, PvsCulled};

use crate::{AbspPlugin, LevelSystems, LoadError, space::Space};
use grid::Grid;
use materials::{Look, Surface};
use meshes::Batch;

pub fn is_present(app: &App) -> bool {
    app.is_plugin_added::<PbrPlugin>()
}

pub fn build(app: &mut App) {
    embedded_asset!(app, "sky.wgsl");
    let mix = (lightmaps::mix, grid::refill).after(LevelSystems).before(AssetEventSystems);
    let cull = pvs::cull.after(LevelSystems).after(VisibilitySystems::CheckVisibility);
    app.add_plugins(MaterialPlugin::<sky::Sky>::default())
        .add_systems(PostUpdate, (mix, cull, keep_ambient_off));
}

/// The lightmaps have all of the light already. A game that sets its ambient light rarely thinks of this.
fn keep_ambient_off(mut ambient: ResMut<GlobalAmbientLight>) {
    if ambient.affects_lightmapped_meshes {
        ambient.affects_lightmapped_meshes = false;
    }
}

pub struct Drawing {
    batches: Vec<Batch>,
    /// The group of batches that each polygon is in.
    group_of: Vec<u32>,
    grid: Option<Grid>,
    /// Those that any page has.
    styles: Vec<u8>,
    /// What makes a light of 1 show an image as it is.
    intensity: f32,
    parts: Mutex<Parts>,
    handles: OnceLock<Handles>,
}

#[derive(Default)]
struct Parts {
    meshes: Vec<Mesh>,
    images: Vec<Image>,
    /// For no material, and then for each.
    looks: Vec<Look>,
    pages: Vec<Image>,
}

struct Handles {
    meshes: Vec<Handle<Mesh>>,
    surfaces: Vec<Surface>,
    pages: Vec<Handle<Image>>,

    /// The styles that the pages have.
    mixed: Mutex<StyleValues>,
}

impl Drawing {
    pub async fn load(
        level: &Level<'_>,
        light: Option<&Light<'_>>,
        space: &Space,
        settings: &AbspPlugin,
        context: &mut LoadContext<'_>,
    ) -> Result<Self, LoadError> {
        let intensity = settings.brightness / Exposure::default().exposure();
        let (looks, images) =
            materials::load(level, (light.is_some(), intensity), settings, context).await?;
        let (batches, meshes, group_of) = meshes::build(level, light, &looks, space)?;
        // Bevy has no irradiance volumes on the web.
        let grid = light
            .filter(|_| !cfg!(target_family = "wasm"))
            .and_then(|light| Grid::new(light, space));
        if light
            .iter()
            .flat_map(|light| light.pages())
            .flat_map(|page| page.size)
            .any(|side| side > images::MAX_SIDE)
        {
            return Err(LoadError::Limit("a lightmap passes the limit of 8192 texels a side"));
        }
        let pages = light.iter().flat_map(|light| light.pages()).map(lightmaps::image).collect();
        let styles =
            light.iter().flat_map(|light| light.as_raw().layers.iter().map(|layer| layer.style));
        let styles = Vec::from_iter(BTreeSet::from_iter(styles.map(|style| style as u8)));
        let parts = Mutex::new(Parts { meshes, images, looks, pages });
        Ok(Self { batches, group_of, grid, styles, intensity, parts, handles: OnceLock::new() })
    }

    fn add_assets(&self, world: &mut World) -> Handles {
        fn add<A: Asset>(world: &mut World, assets: impl IntoIterator<Item = A>) -> Vec<Handle<A>> {
            let mut all = world.resource_mut::<Assets<A>>();
            assets.into_iter().map(|asset| all.add(asset)).collect()
        }
        let parts = std::mem::take(&mut *self.parts.lock().unwrap_or_else(PoisonError::into_inner));
        let images = add(world, parts.images);
        Handles {
            meshes: add(world, parts.meshes),
            surfaces: parts.looks.into_iter().map(|look| look.add_to(world, &images)).collect(),
            pages: add(world, parts.pages),

            mixed: Mutex::new(StyleValues::only(0)),
        }
    }

    /// `owners` are the entities that have a model.
    pub fn spawn(&self, world: &mut World, root: Entity, owners: &[(ModelId, Entity)]) {
        let handles = self.handles.get_or_init(|| self.add_assets(world));
        let mut of_world = Vec::new();
        for &(model, owner) in owners {
            let first = self.batches.partition_point(|batch| batch.model.0 < model.0);
            let batches = self.batches.iter().zip(&handles.meshes).skip(first);
            for (batch, mesh) in batches.take_while(|(batch, _)| batch.model == model) {
                let mut entity = world.spawn((ChildOf(owner), Mesh3d(mesh.clone())));
                match &handles.surfaces[batch.look] {
                    Surface::Standard(material) => entity.insert(MeshMaterial3d(material.clone())),
                    Surface::Sky(material) => {
                        entity.insert((MeshMaterial3d(material.clone()), NotShadowCaster))
                    }
                };
                if let Some(page) = batch.page {
                    entity.insert(Lightmap { image: handles.pages[page].clone(), ..default() });
                }
                match model {
                    ModelId::WORLD => of_world.push(entity.id()),
                    _ => _ = entity.insert(PvsCulled),
                }
            }
        }
        world.entity_mut(root).insert(pvs::WorldMeshes(of_world));
        self.grid.iter().for_each(|grid| grid.spawn(world, root, self.intensity));
    }
}
