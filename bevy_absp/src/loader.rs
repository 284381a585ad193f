//! From a file to a scene. That has only the [`LevelRoot`], and [`spawn`](crate::spawn) adds the rest.

use absp::Level;
use bevy::asset::{AssetLoader, LoadContext, io::Reader};
use bevy::prelude::*;
use std::{io, sync::Arc};

use crate::level::{File, Loaded};
use crate::{AbspPlugin, Classes, LevelRoot, space::Space, styles::NamedStyle};

/// Why a level did not load.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It breaks a rule of the format.
    #[error(transparent)]
    Invalid(#[from] absp::Fault),
    /// A key does not suit the field that it is bound to.
    #[error("{entity}: {key:?} is {value:?}; expected {expected}")]
    Key {
        /// The entity's number, class, name and origin.
        entity: String,
        /// The field's name.
        key: &'static str,
        /// What the entity has.
        value: String,
        /// What the field takes.
        expected: String,
    },
    /// It passes a limit of the plugin, which the text names.
    #[error("{0}")]
    Limit(&'static str),
    /// A source could not be read.
    #[cfg(feature = "compile")]
    #[error(transparent)]
    Import(#[from] absp::import::ImportError),
    /// A source could not be compiled.
    #[cfg(feature = "compile")]
    #[error(transparent)]
    Compile(#[from] absp::compile::CompileError),
}

#[derive(TypePath)]
pub struct LevelLoader {
    settings: AbspPlugin,
    classes: Classes,
    #[cfg(feature = "render")]
    draws: bool,
    #[cfg(feature = "compile")]
    compiler: crate::compile::Compiler,
}

impl LevelLoader {
    pub fn new(settings: &AbspPlugin, app: &App) -> Self {
        Self {
            settings: settings.clone(),
            classes: app.world().resource::<Classes>().clone(),
            #[cfg(feature = "render")]
            draws: crate::render::is_present(app),
            #[cfg(feature = "compile")]
            compiler: crate::compile::Compiler::new(settings, app),
        }
    }

    #[cfg_attr(not(feature = "compile"), expect(unused_variables))]
    async fn level_of(
        &self,
        bytes: Vec<u8>,
        context: &mut LoadContext<'_>,
    ) -> Result<Level<'static>, LoadError> {
        #[cfg(feature = "compile")]
        if let Some(format) = absp::import::Format::of_path(context.path().path()) {
            return self.compiler.level(bytes, format, context).await;
        }
        Ok(Level::from_bytes(&bytes)?.into_owned())
    }
}

impl AssetLoader for LevelLoader {
    type Asset = WorldAsset;
    type Settings = ();
    type Error = LoadError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<WorldAsset, LoadError> {
        #[cfg(feature = "compile")]
        let _turn = match absp::import::Format::of_path(context.path().path()) {
            Some(_) => Some(self.compiler.turn.lock().await),
            None => None,
        };
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let level = self.level_of(bytes, context).await?;
        let space = Space::of(&level, self.settings.units_per_metre);
        for entity in level.entities() {
            self.classes.components_for(entity, &space)?;
        }
        level.prepare();
        let file = File::try_new(level, |level| level.light())?;
        let (level, light) = (file.borrow_owner(), file.borrow_dependent().as_ref());

        let loaded = Loaded {
            #[cfg(feature = "render")]
            drawing: match self.draws {
                true => Some(
                    crate::render::Drawing::load(level, light, &space, &self.settings, context)
                        .await?,
                ),
                false => None,
            },
            #[cfg(feature = "avian")]
            bodies: crate::avian::bodies(level, &space)?,
            named_styles: light.map(|light| NamedStyle::all_of(level, light)).unwrap_or_default(),
            file,
            space,
        };
        let root = LevelRoot(Arc::new(loaded));
        let scene = || {
            let mut world = World::new();
            world.spawn(root.clone());
            WorldAsset::new(world)
        };
        // Other loaders of levels have taught people to ask for this.
        context.add_labeled_asset("Scene", scene());
        Ok(scene())
    }

    /// To claim `glb` would take every other model from Bevy's own loader.
    fn extensions(&self) -> &[&str] {
        match cfg!(feature = "compile") {
            true => &["absp", "map", "level.glb", "level.gltf", "level.obj", "level.3ds"],
            false => &["absp"],
        }
    }
}
