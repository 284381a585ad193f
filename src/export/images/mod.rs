//! The images of a level's materials.

mod decode;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use crate::Level;
use crate::encoding::{decode as text, lower_case};
use crate::textures::{Catalog, Unreadable, list_missing};
use decode::Failure;

/// Where to look for images.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImageSearch {
    /// Folders, which are searched to any depth, and WADs. The first to have an image counts.
    pub paths: Vec<PathBuf>,
    /// The colours of a WAD2 or a WAL: a `palette.lmp` or a `colormap.pcx`. By default, the first of
    /// those in the folders.
    pub palette: Option<PathBuf>,
    /// The folder that the world's `wad` key starts from. Without it, the key is not followed.
    pub folder: Option<PathBuf>,
}

/// The images that were found for a level. By default there are none.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Images {
    by_name: BTreeMap<Vec<u8>, Arc<Image>>,
    warnings: Vec<String>,
    files: BTreeSet<PathBuf>,
}

#[derive(PartialEq, Eq)]
pub(super) struct Image {
    pub size: [u32; 2],
    pub rgba: Vec<u8>,
    /// The file itself, if it is a JPEG. A PNG of it would be many times as large.
    pub jpeg: Option<Vec<u8>>,
}

/// A folder, a WAD or a palette that was given cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("{}: {source}", path.display())]
#[non_exhaustive]
pub struct ImageError {
    /// Which it is.
    pub path: PathBuf,
    /// Why.
    pub source: io::Error,
}

impl Images {
    /// Finds and decodes the image of each material: PNG, JPEG, TGA, BMP, WebP, WAL, or in a WAD.
    /// One that is missing or broken is a [warning](Self::warnings).
    ///
    /// # Errors
    /// When one of the search's own paths cannot be read.
    pub fn find(level: &Level<'_>, search: &ImageSearch) -> Result<Self, ImageError> {
        let mut catalog = Catalog::gather(&search.paths)
            .map_err(|Unreadable { path, cause }| ImageError { path, source: cause })?;
        let mut images = Self { warnings: catalog.complaints.clone(), ..Self::default() };
        if let Some(key) = level.entity(0).and_then(|world| world.value("wad")) {
            let broken = catalog.follow_wad_key(key, search.folder.as_deref());
            images.warnings.extend(broken.iter().map(ToString::to_string));
        }
        let palette = search.palette.as_ref().or(catalog.palette.as_ref()).map(|path| {
            decode::palette(path).map_err(|source| ImageError { path: path.clone(), source })
        });
        let palette = palette.transpose()?;

        let (mut missing, mut without_palette, mut broken) = (Vec::new(), Vec::new(), Vec::new());
        // Many names may stand for one file.
        let mut decoded = BTreeMap::new();
        let names: BTreeSet<_> = level.materials().map(|material| material.image).collect();
        for name in names.into_iter().filter(|name| !name.is_empty()) {
            let (lower, mut failure) = (lower_case(name), None);
            let found = catalog.images(&lower).find_map(|source| {
                let place = (&source.path, source.lump.map(|lump| lump.offset));
                if let Some(image) = decoded.get(&place) {
                    return Some(Arc::clone(image));
                }
                let image = decode::image(source, &lower, palette.as_ref());
                let image = image.map_err(|cause| failure = Some((cause, source))).ok()?;
                Some(Arc::clone(decoded.entry(place).or_insert(Arc::new(image))))
            });
            match (found, failure) {
                (Some(image), _) => drop(images.by_name.insert(name.into(), image)),
                (None, None) => missing.push(text(name).into()),
                (None, Some((Failure::NeedsPalette, _))) => without_palette.push(text(name).into()),
                (None, Some((Failure::Unreadable(cause), source))) => {
                    broken.push(format!("{}: {cause}", source.path.display()));
                }
            }
        }
        images.files.extend(decoded.into_keys().map(|place| place.0.clone()));
        // The WADs of the key are seldom all there, and nobody has said that they are.
        missing.retain(|_| !search.paths.is_empty());
        let lists = [
            (missing, "not found"),
            (without_palette, "left out for want of a palette (--palette)"),
            (broken, "unreadable"),
        ];
        let lists = lists.iter().filter(|list| !list.0.is_empty());
        images.warnings.extend(lists.map(|(names, what)| list_missing(names, what)));
        Ok(images)
    }

    /// Whether none was found.
    pub fn is_empty(&self) -> bool {
        self.by_name.is_empty()
    }

    /// One line for all the images that are missing, and one for each other kind of trouble.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The files that they were read from.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path)
    }

    pub(super) fn get(&self, name: &[u8]) -> Option<&Arc<Image>> {
        self.by_name.get(name)
    }
}

impl fmt::Debug for Images {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map()
            .entries(self.by_name.iter().map(|(name, image)| (text(name), image.size)))
            .finish()
    }
}

/// `pixels` have the channels of `colour`, row by row.
pub(super) fn write_png(
    pixels: &[u8],
    [width, height]: [u32; 2],
    colour: png::ColorType,
    out: impl io::Write,
) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(colour);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    Ok(writer.finish()?)
}
