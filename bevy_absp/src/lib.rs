#![doc = include_str!("../README.md")]

#[cfg(feature = "avian")]
mod avian;
mod character;
mod class;
#[cfg(feature = "compile")]
mod compile;
mod fgd;
mod key;
mod level;
mod loader;
mod placed;
mod query;
#[cfg(feature = "render")]
mod render;
mod space;
mod spawn;
mod styles;
mod trigger;

use bevy::prelude::*;
use bevy::world_serialization::WorldSerializationPlugin;

pub use absp;
pub use absp::ContentFlags;
pub use character::{Character, Walk};
pub use class::{BindClass, Classes, Help, Length};
pub use level::{LevelEntity, LevelModel, LevelRoot};
pub use loader::LoadError;
pub use placed::follow_models;
pub use query::{Hit, Levels, Shape};
#[cfg(feature = "render")]
pub use render::{IgnorePvs, PvsCulled};
pub use styles::LightStyles;
pub use trigger::{Toucher, TriggerEntered, TriggerLeft};

/// Loads levels, and keeps them lit, solid and culled. Add it after `DefaultPlugins`, or on a server
/// after `MinimalPlugins` and `AssetPlugin`.
#[derive(Clone, Debug)]
pub struct AbspPlugin {
    /// How many of a level's units make one of Bevy's. By default that is 32 for a level with Z up,
    /// and 1 for one with Y up.
    pub units_per_metre: Option<f32>,
    /// The folder among the assets that has the images which a level only names.
    pub textures: String,
    /// What baked light is multiplied by. At 1, a camera with Bevy's default exposure shows it as
    /// `absp render` does.
    pub brightness: f32,
    /// Whether lightmapped surfaces may be metal. Without an environment map to reflect, those are black.
    pub metal: bool,
    /// With the feature `compile`: whether to take the fast light and visibility, and not the full.
    pub compile_fast: bool,
}

impl Default for AbspPlugin {
    fn default() -> Self {
        Self {
            units_per_metre: None,
            textures: "textures".into(),
            brightness: 1.0,
            metal: false,
            compile_fast: false,
        }
    }
}

impl Plugin for AbspPlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<TransformPlugin>() {
            app.add_plugins(TransformPlugin);
        }
        if !app.is_plugin_added::<WorldSerializationPlugin>() {
            app.add_plugins(WorldSerializationPlugin);
        }
        let after_moves = (follow_models, styles::update, trigger::touch).chain();
        app.register_type::<LevelRoot>()
            .init_resource::<Classes>()
            .init_resource::<LightStyles>()
            .add_observer(spawn::populate)
            .add_observer(trigger::leave_all)
            .add_systems(FixedPostUpdate, follow_models)
            .add_systems(
                PostUpdate,
                after_moves.in_set(LevelSystems).after(TransformSystems::Propagate),
            );
        #[cfg(feature = "render")]
        if render::is_present(app) {
            render::build(app);
        }
        let loader = loader::LevelLoader::new(self, app);
        app.register_asset_loader(loader);
    }
}

/// In `PostUpdate`: follows the models that have moved, sets the light styles, and fires triggers.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LevelSystems;
