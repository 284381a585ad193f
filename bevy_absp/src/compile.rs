//! Compiles a source as it is loaded.

use absp::compile::{self, Vis};
use absp::format::ExtensionKind;
use absp::import::{self, Format, Imported, StoredImages};
use absp::textures::{ImageSearch, Images};
use absp::{Level, Version, bake};
use bevy::asset::io::{AssetSourceId, file::FileAssetReader};
use bevy::asset::{AssetPath, LoadContext};
use bevy::prelude::*;
use bevy::tasks::AsyncComputeTaskPool;
use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::{AbspPlugin, LoadError};

pub struct Compiler {
    /// absp finds props and images by itself, so it needs these as folders on a disk.
    assets: PathBuf,
    textures: PathBuf,
    is_fast: bool,
    /// Loads take turns, so that an older save cannot end after a newer one. Each uses every core anyway.
    pub turn: async_lock::Mutex<()>,
}

impl Compiler {
    pub fn new(settings: &AbspPlugin, app: &App) -> Self {
        let folder =
            app.get_added_plugins::<AssetPlugin>().first().map(|plugin| plugin.file_path.clone());
        let assets = FileAssetReader::get_base_path().join(folder.unwrap_or_default());
        Self {
            textures: assets.join(&settings.textures),
            assets,
            is_fast: settings.compile_fast,
            turn: default(),
        }
    }

    pub async fn level(
        &self,
        bytes: Vec<u8>,
        format: Format,
        context: &mut LoadContext<'_>,
    ) -> Result<Level<'static>, LoadError> {
        let (path, mut options) = (context.path().clone(), import::Options::default());
        (options.version, options.images) = (Version::V2, StoredImages::All);
        if *path.source() == AssetSourceId::Default {
            options.folder = self.assets.join(path.path()).parent().map(Into::into);
            options.textures.extend(Some(self.textures.clone()).filter(|folder| folder.is_dir()));
        }
        // A loader's own thread is needed by every other asset.
        let pool = AsyncComputeTaskPool::get();
        let imported =
            pool.spawn(async move { import::from_bytes(&bytes, format, &options) }).await?;

        // Reading a file through Bevy makes a change to it reload the level.
        let among_assets = |file: &PathBuf| {
            Some(
                file.canonicalize()
                    .ok()?
                    .strip_prefix(self.assets.canonicalize().ok()?)
                    .ok()?
                    .to_owned(),
            )
        };
        let side_files: BTreeSet<_> = imported.side_files.iter().filter_map(among_assets).collect();
        for file in side_files.into_iter().filter(|file| file != path.path()) {
            context.read_asset_bytes(AssetPath::from_path_buf(file)).await.ok();
        }
        let is_fast = self.is_fast;
        pool.spawn(async move { build(imported, is_fast, &path) }).await
    }
}

fn build(
    imported: Imported,
    is_fast: bool,
    path: &AssetPath<'_>,
) -> Result<Level<'static>, LoadError> {
    let mut options = compile::Options::default();
    options.vis = if is_fast { Vis::Fast } else { Vis::Full };
    let mut compiled = compile::compile_level(&imported.scene, &options)?;
    let mut of_light = Vec::new();
    if imported.scene.has_light() {
        let (images, mut options) =
            (Images::find(&compiled.level, &ImageSearch::default()).ok(), bake::Options::default());
        options.images = images.as_ref();
        options.quality = if is_fast { bake::Quality::Fast } else { bake::Quality::Full };
        let baked = bake::bake(&imported.scene, &mut compiled, &options)?;
        of_light = baked.warnings;
        if baked.is_dark {
            compiled.level.remove_extension(ExtensionKind::Light.name());
            of_light.push("it is left unlit, as its own light would leave it black".into());
        }
    }
    let warnings = [imported.warnings, compiled.warnings, imported.light.warnings].concat();
    warnings
        .iter()
        .map(ToString::to_string)
        .chain(of_light)
        .for_each(|warning| warn!("{path}: {warning}"));
    Ok(compiled.level)
}
