//! The images of a level's materials.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::catalog::{Catalog, ImageFile};
use super::image::{Image, Source};
use super::indexed::needs_palette;
use super::palette::Palettes;
use super::{ImageError, ImageSearch, list_missing};
use crate::Level;
use crate::encoding::{decode as text, lower_case};
use crate::format::images::{Factors, Role};
use crate::format::{ImageId, MaterialId};
use crate::level::{ImageRef, LookRef};

/// The images that a level holds, and those that were found for it. By default there are none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Images {
    by_use: BTreeMap<(MaterialId, Role), Arc<Image>>,
    warnings: Vec<String>,
    files: BTreeSet<PathBuf>,
}

type Outcome = Result<Arc<Image>, Arc<ImageError>>;

/// Opens each image once, and notes what is wrong.
struct Finder<'a> {
    search: &'a ImageSearch,
    catalog: Catalog,
    palettes: Palettes,
    stored: BTreeMap<Option<ImageId>, Option<Arc<Image>>>,
    /// Many names may stand for one file, or one lump of a WAD.
    opened: BTreeMap<(PathBuf, Option<u32>), Outcome>,
    /// Each with whether it was there when the level was compiled.
    missing: BTreeMap<String, bool>,
    without_palette: BTreeSet<String>,
    broken: BTreeSet<String>,
}

impl Images {
    /// Takes the images that the level holds, and finds those that it only names: PNG, JPEG, TGA,
    /// BMP, WebP, WAL, or in a WAD. One that is missing, broken or [too large](super::MAX_PIXELS) is
    /// a [warning](Self::warnings), as is an `absp.images` that is refused.
    ///
    /// # Errors
    /// When one of the search's own paths cannot be read.
    pub fn find(level: &Level<'_>, search: &ImageSearch) -> Result<Self, ImageError> {
        let catalog = Catalog::gather(search, |key| level.entity(0)?.value(key))?;
        let mut images = Self { warnings: catalog.complaints.clone(), ..Self::default() };
        let looks = level.looks().unwrap_or_else(|fault| {
            images.warnings.push(format!("the stored images are left out: {fault}"));
            level.plain_looks()
        });
        let mut finder = Finder {
            search,
            palettes: Palettes::new(search, &catalog)?,
            catalog,
            stored: BTreeMap::new(),
            opened: BTreeMap::new(),
            missing: BTreeMap::new(),
            without_palette: BTreeSet::new(),
            broken: BTreeSet::new(),
        };
        for ((look, material), id) in looks.iter().zip(level.materials()).zip(0..) {
            for &role in Role::ALL.iter().filter(|role| !search.skipped_roles.contains(role)) {
                let Some(texture) = look.texture(role) else { continue };
                let found = match texture.image.bytes {
                    Some(bytes) => finder.stored(&texture.image, bytes),
                    None => finder.loose(
                        &texture.image,
                        if role == Role::Base { material.image } else { b"" },
                    ),
                };
                images.by_use.extend(found.map(|image| ((MaterialId(id), role), image)));
            }
        }
        finder.finish(&mut images);
        Ok(images)
    }

    /// The image that a material has for a role.
    pub fn get(&self, material: MaterialId, role: Role) -> Option<&Image> {
        self.by_use.get(&(material, role)).map(Arc::as_ref)
    }

    /// The [factors](LookRef::factors_with) to draw a material with, given its `look` and these images.
    pub fn factors(&self, material: MaterialId, look: &LookRef<'_>) -> Factors {
        look.factors_with(|role| self.get(material, role).is_some())
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.by_use.is_empty()
    }

    /// Whether any was found outside the level.
    #[doc(hidden)]
    pub fn has_loose(&self) -> bool {
        self.by_use.values().any(|image| image.path().is_some())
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

impl Finder<'_> {
    fn stored(&mut self, image: &ImageRef<'_>, bytes: &[u8]) -> Option<Arc<Image>> {
        let open = || {
            let opened = Image::open(Source::stored(image, bytes));
            opened.map_err(|error| self.broken.insert(error.to_string())).ok().map(Arc::new)
        };
        self.stored.entry(image.id).or_insert_with(open).clone()
    }

    /// `in_source` is the source's name for it, which serves if the file has moved since.
    fn loose(&mut self, image: &ImageRef<'_>, in_source: &[u8]) -> Option<Arc<Image>> {
        let shown = text(if in_source.is_empty() { image.name } else { in_source });
        let names = [image.name, in_source].map(lower_case);
        let beside = ImageFile::named_by_level(self.search, image.name);
        let in_catalog =
            names.iter().filter(|name| !name.is_empty()).flat_map(|name| self.catalog.images(name));
        // A file at the very path comes before one that only has the name.
        let (at_path, alike): (Vec<_>, Vec<_>) =
            in_catalog.partition(|file| file.ends_with(&names[0]));
        let mut failure = None;
        let found = at_path.into_iter().chain(&beside).chain(alike).find_map(|file| {
            let place = (file.path.clone(), file.lump.map(|lump| lump.offset));
            let outcome = self.opened.entry(place).or_insert_with(|| {
                Image::open(Source::file(file, &shown, self.palettes.of(file)))
                    .map(Arc::new)
                    .map_err(Arc::new)
            });
            outcome.clone().map_err(|error| failure.get_or_insert(error).clone()).ok()
        });
        match failure {
            None if found.is_none() && !shown.is_empty() => {
                self.missing.insert(shown.into(), image.size != [0; 2]);
            }
            Some(error) if !needs_palette(&error.source) => {
                self.broken.insert(error.to_string());
            }
            Some(_) if found.is_none() => {
                self.without_palette.insert(shown.into());
            }
            _ => {}
        }
        found
    }

    fn finish(mut self, images: &mut Images) {
        // A level is often looked at with no images at all.
        let is_searching = !self.search.paths.is_empty() || !self.catalog.is_empty();
        let holds_others = !self.stored.is_empty();
        let lacks_wads = !self.missing.is_empty() && (is_searching || !holds_others);
        images.warnings.extend(self.catalog.missing_wads().filter(|_| lacks_wads));
        let has_others = holds_others || !images.is_empty();
        self.missing.retain(|_, was_there| is_searching || (has_others && *was_there));
        let lists = [
            (Vec::from_iter(self.missing.into_keys()), "not found"),
            (Vec::from_iter(self.without_palette), "left out for want of a palette (--palette)"),
            (Vec::from_iter(self.broken), "unreadable"),
        ];
        let lists = lists.iter().filter(|list| !list.0.is_empty());
        images.warnings.extend(lists.map(|(names, what)| list_missing(names, "image", what)));
        let opened = self.opened.into_keys().map(|place| place.0);
        images.files = opened.chain(self.catalog.read).chain(self.palettes.read).collect();
    }
}
