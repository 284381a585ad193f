//! Compiles a source as it is loaded.

use absp::compile::{self, Vis};
use absp::import::{self, Format, StoredImages};
use absp::textures::{ImageSearch, Images};
use absp::{Level, Version, bake};
use bevy::asset::io::{AssetSourceId, file::FileAssetReader};
use bevy::asset::{AssetPath, LoadContext};
use bevy::prelude::*;
use std::path::{Path, PathBuf};

use crate::{AbspPlugin, LoadError};

pub fn folder_of_assets(app: &App) -> PathBuf {
    let folder =
        app.get_added_plugins::<AssetPlugin>().first().map(|plugin| plugin.file_path.clone());
    FileAssetReader::get_base_path().join(folder.unwrap_or_default())
}

/// The compiler finds props and images by itself, so it needs the `assets` as a folder on a disk.
pub async fn level(
    bytes: &[u8],
    format: Format,
    assets: &Path,
    settings: &AbspPlugin,
    context: &mut LoadContext<'_>,
) -> Result<Level<'static>, LoadError> {
    let (path, mut options) = (context.path().clone(), import::Options::default());
    (options.version, options.images) = (Version::V2, StoredImages::All);
    if *path.source() == AssetSourceId::Default {
        options.folder = assets.join(path.path()).parent().map(Into::into);
        options
            .textures
            .extend(Some(assets.join(&settings.textures)).filter(|folder| folder.is_dir()));
    }
    let imported = import::from_bytes(bytes, format, &options)?;
    // Reading a file through Bevy makes a change to it reload the level.
    let among_assets = |file: &PathBuf| {
        Some(file.canonicalize().ok()?.strip_prefix(assets.canonicalize().ok()?).ok()?.to_owned())
    };
    let side_files: std::collections::BTreeSet<_> =
        imported.side_files.iter().filter_map(among_assets).collect();
    for file in side_files.into_iter().filter(|file| file != path.path()) {
        context.read_asset_bytes(AssetPath::from_path_buf(file)).await.ok();
    }

    let mut options = compile::Options::default();
    options.vis = if settings.compile_fast { Vis::Fast } else { Vis::Full };
    let mut compiled = compile::compile_level(&imported.scene, &options)?;
    let mut of_light = Vec::new();
    if imported.scene.has_light() {
        let (images, mut options) =
            (Images::find(&compiled.level, &ImageSearch::default()).ok(), bake::Options::default());
        options.images = images.as_ref();
        options.quality =
            if settings.compile_fast { bake::Quality::Fast } else { bake::Quality::Full };
        of_light = bake::bake(&imported.scene, &mut compiled, &options)?.warnings;
    }
    let warnings = [imported.warnings, compiled.warnings, imported.light.warnings].concat();
    warnings
        .iter()
        .map(ToString::to_string)
        .chain(of_light)
        .for_each(|warning| warn!("{path}: {warning}"));
    Ok(compiled.level)
}
