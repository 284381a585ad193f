//! The images of a level's materials.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::catalog::Catalog;
use super::decode::{self, Image, NeedsPalette};
use super::{ImageError, ImageSearch, list_missing};
use crate::Level;
use crate::encoding::{decode as text, lower_case};

/// The images that were found for a level. By default there are none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Images {
    by_name: BTreeMap<Vec<u8>, Arc<Image>>,
    warnings: Vec<String>,
    files: BTreeSet<PathBuf>,
}

impl Images {
    /// Finds the image of each material: PNG, JPEG, TGA, BMP, WebP, WAL, or in a WAD. One that is
    /// missing, broken or [too large](super::MAX_PIXELS) is a [warning](Self::warnings).
    ///
    /// # Errors
    /// When one of the search's own paths cannot be read.
    pub fn find(level: &Level<'_>, search: &ImageSearch) -> Result<Self, ImageError> {
        let catalog = Catalog::gather(search, |key| level.entity(0)?.value(key))?;
        let palette_path = search.palette.as_ref().or(catalog.palette.as_ref());
        let palette = palette_path.map(|path| decode::palette(path).map_err(ImageError::at(path)));
        let palette = palette.transpose()?.map(Arc::new);
        let mut images = Self { warnings: catalog.complaints.clone(), ..Self::default() };

        let (mut missing, mut without_palette, mut broken) = (Vec::new(), Vec::new(), Vec::new());
        // Many names may stand for one file.
        let mut opened = BTreeMap::new();
        let names: BTreeSet<_> = level.materials().map(|material| material.image).collect();
        for name in names.into_iter().filter(|name| !name.is_empty()) {
            let (lower, mut failure) = (lower_case(name), None);
            let found = catalog.images(&lower).find_map(|source| {
                let place = (&source.path, source.lump.map(|lump| lump.offset));
                let outcome = opened.entry(place).or_insert_with(|| {
                    Image::open(source, &lower, palette.clone()).map(Arc::new).map_err(Arc::new)
                });
                outcome.clone().map_err(|error| failure.get_or_insert(error).clone()).ok()
            });
            let needs_palette = |error: &ImageError| {
                error.source.get_ref().is_some_and(|cause| cause.is::<NeedsPalette>())
            };
            match failure {
                None if found.is_none() => missing.push(text(name).into()),
                Some(error) if !needs_palette(&error) => broken.push(error.to_string()),
                Some(_) if found.is_none() => without_palette.push(text(name).into()),
                _ => {}
            }
            images.by_name.extend(found.map(|image| (name.into(), image)));
        }
        let read = opened.into_keys().map(|place| place.0).chain(&catalog.read).chain(palette_path);
        images.files = read.cloned().collect();

        images.warnings.extend(catalog.missing_wads().filter(|_| !missing.is_empty()));
        // A level is often looked at with no images at all.
        missing.retain(|_| !search.paths.is_empty() || !catalog.is_empty());
        let lists = [
            (missing, "not found"),
            (without_palette, "left out for want of a palette (--palette)"),
            (broken, "unreadable"),
        ];
        let lists = lists.iter().filter(|list| !list.0.is_empty());
        images.warnings.extend(lists.map(|(names, what)| list_missing(names, "image", what)));
        Ok(images)
    }

    /// The image that a material's [`image`](crate::level::MaterialRef::image) stands for.
    pub fn get(&self, name: &[u8]) -> Option<&Image> {
        self.by_name.get(name).map(Arc::as_ref)
    }

    /// Whether none was found.
    pub fn is_empty(&self) -> bool {
        self.by_name.is_empty()
    }

    /// One line for all the images that are missing, and one for each other kind of trouble.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The files that were read: images, WADs, scripts and the palette.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path)
    }
}
