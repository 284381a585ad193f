//! Gives materials their images: whole, or only by name.

mod encode;
mod maps;

pub use encode::size_of;
pub use maps::{Map, Maps};

use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{ImportError, Imported, Omission, StoredImages};
use crate::encoding::{decode, lower_case};
use crate::files;
use crate::scene::{Image, Place, Warning};
use crate::textures::catalog::{Catalog, ImageFile};
use crate::textures::image::Source;
use crate::textures::indexed::{Indexed, has_holes, needs_palette};
use crate::textures::palette::Palettes;
use crate::textures::pixels::Pixels;
use crate::textures::{ImageError, ImageSearch, list_missing, wad::OwnPalette};

/// Half of a file's 2 GiB. Each image counts before it is copied, as a source can name one many times.
const MAX_BYTES: usize = 1 << 30;

/// What a name stands for.
#[derive(Clone)]
pub struct Loaded {
    pub image: Arc<Image>,
    /// Its full-bright colours, on black.
    pub glow: Option<Arc<Image>>,
}

pub struct ImageLoader {
    pub catalog: Arc<Catalog>,
    stored: StoredImages,
    palettes: Palettes,
    /// Where the paths in a source of meshes start. None for a `.map`.
    folder: Option<PathBuf>,
    by_name: FxHashMap<Vec<u8>, Loaded>,
    combined: FxHashMap<maps::Combination, Option<Arc<Image>>>,
    /// Whether each bump map holds normals.
    bumps: FxHashMap<Vec<u8>, bool>,
    total_bytes: usize,
    read: Vec<PathBuf>,
    missing: BTreeSet<String>,
    without_palette: Vec<String>,
    warnings: Vec<Warning>,
    omissions: BTreeSet<Omission>,
}

impl ImageLoader {
    pub fn new(
        stored: StoredImages,
        search: &ImageSearch,
        catalog: Arc<Catalog>,
        folder: Option<PathBuf>,
    ) -> Result<Self, ImportError> {
        Ok(Self {
            palettes: Palettes::new(search, &catalog)?,
            read: catalog.read.clone(),
            catalog,
            stored,
            folder,
            by_name: FxHashMap::default(),
            combined: FxHashMap::default(),
            bumps: FxHashMap::default(),
            total_bytes: 0,
            missing: BTreeSet::new(),
            without_palette: Vec::new(),
            warnings: Vec::new(),
            omissions: BTreeSet::new(),
        })
    }

    /// An image that is inside the source, at `place`.
    pub fn embedded<B: AsRef<[u8]>>(
        &mut self,
        name: &[u8],
        place: Place,
        read: impl FnOnce() -> Result<B, String>,
    ) -> Arc<Image> {
        if self.stored == StoredImages::None {
            self.omissions.insert(Omission::EmbeddedImages);
            return Image::named(name).into();
        }
        let whole = read().and_then(|bytes| {
            self.whole(name, bytes.as_ref(), "").map_err(|error| error.to_string())
        });
        whole.unwrap_or_else(|cause| {
            self.warnings
                .push(Warning::new(place, printable(&format!("the image is not stored: {cause}"))));
            Image::named(name).into()
        })
    }

    /// A texture in a WAD, or a loose file.
    pub fn load(&mut self, name: &[u8]) -> Loaded {
        if let Some(known) = self.by_name.get(name) {
            return known.clone();
        }
        let found = (self.stored != StoredImages::None).then(|| self.find(name)).flatten();
        let loaded =
            found.unwrap_or_else(|| Loaded { image: Image::named(name).into(), glow: None });
        self.by_name.insert(name.into(), loaded.clone());
        loaded
    }

    /// The first of its files that can be read.
    fn find(&mut self, name: &[u8]) -> Option<Loaded> {
        let mut failure = None;
        let found = self.files_of(name).into_iter().find_map(|(file, path)| {
            self.read.push(file.path.clone());
            let outcome =
                self.read_file(&file, name, if file.lump.is_some() { name } else { &path });
            outcome.map_err(|error| failure.get_or_insert(ImageError::at(&file.path)(error))).ok()
        });
        match failure {
            None if found.is_none() => {
                self.missing.insert(decode(name).into());
            }
            Some(error) if !needs_palette(&error.source) => {
                self.pass_over(name, &error);
            }
            Some(_) if found.is_none() => self.without_palette.push(decode(name).into()),
            _ => {}
        }
        found
    }

    /// The likeliest first, each with its path from the folder that it was found in.
    fn files_of(&self, name: &[u8]) -> Vec<(ImageFile, Vec<u8>)> {
        let beside = self.folder.as_deref().and_then(|folder| {
            let path = files::find_side_file(Some(folder), name)
                .ok()
                .filter(|path| files::has_data(path))?;
            let relative = path_from(folder, &path).unwrap_or_else(|| name.into());
            Some((ImageFile::at(path), relative))
        });
        let name = lower_case(name);
        let in_catalog = self
            .catalog
            .images(&name)
            .map(|file| (file.clone(), with_slashes(&file.relative_path())));
        beside.into_iter().chain(in_catalog).collect()
    }

    fn read_file(&mut self, file: &ImageFile, texture: &[u8], name: &[u8]) -> io::Result<Loaded> {
        if file.lump.is_none() && self.stored != StoredImages::All {
            let size = encode::size_of(file).unwrap_or_default();
            return Ok(Loaded { image: Image { size, ..Image::named(name) }.into(), glow: None });
        }
        let (texture, palette) = (lower_case(texture), self.palettes.of(file));
        let (image, glow) = if file.is_indexed() {
            let indexed = Indexed::read(file, palette.as_ref())?;
            let pixels = indexed.pixels(has_holes(file, &texture));
            let is_quake =
                file.lump.is_some_and(|lump| lump.own_palette != Some(OwnPalette::AfterPixels));
            (
                self.made(name, &pixels)?,
                is_quake.then(|| encode::glow_of_indices(pixels, &indexed.indices)),
            )
        } else {
            let glow = palette.filter(|_| file.is_marked_full_bright()).map(|palette| {
                encode::glow_of_colours(Source::file(file, "", None).decode().ok()?.0, &palette)
            });
            (self.whole(name, &files::read(&file.path)?, file.extension)?, glow)
        };
        // Nothing lights or shades the sky.
        let glow = glow.flatten().filter(|_| !texture.starts_with("sky"));
        let glow =
            glow.map(|glow| self.made(format!("{texture}_glow").as_bytes(), &glow)).transpose()?;
        Ok(Loaded { image, glow })
    }

    fn pass_over(&mut self, name: &[u8], error: &ImageError) {
        let message = format!("{} is passed over: {error}", super::text::quote(name));
        self.warnings.push(Warning::new(Place::Unknown, printable(&message)));
    }

    /// The pixels of the first of its files that decodes.
    fn pixels(&mut self, name: &[u8]) -> Option<Pixels> {
        let files = (self.stored != StoredImages::None).then(|| self.files_of(name))?;
        self.missing.extend((files.is_empty() && !name.is_empty()).then(|| decode(name).into()));
        files.into_iter().find_map(|(file, _)| {
            let decoded = Source::file(&file, "", self.palettes.of(&file)).decode();
            self.read.push(file.path);
            if let (Err(error), StoredImages::All) = (&decoded, self.stored) {
                self.pass_over(name, error);
            }
            Some(decoded.ok()?.0)
        })
    }

    /// A file's own bytes.
    fn whole(&mut self, name: &[u8], bytes: &[u8], ending: &str) -> io::Result<Arc<Image>> {
        let (format, size) = encode::identify(bytes, ending)?;
        self.spend(bytes.len())?;
        Ok(Image::new(name, bytes.into(), format, size).into())
    }

    /// An image that no file has, as a PNG.
    fn made(&mut self, name: &[u8], pixels: &Pixels) -> io::Result<Arc<Image>> {
        // Past the limit, the encoding would be in vain.
        self.spend(0)?;
        self.whole(name, &encode::png(pixels)?, "png")
    }

    fn spend(&mut self, bytes: usize) -> io::Result<()> {
        self.total_bytes = self.total_bytes.saturating_add(bytes);
        if self.total_bytes > MAX_BYTES { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(()) }
    }

    /// Whether an animated texture is stored without all its frames. Those of `+0a` are `+1a` to `+9a`, and `+aa` to `+ja`.
    fn lacks_frames(&self) -> bool {
        let stored = self.by_name.iter().filter(|(_, loaded)| !loaded.image.bytes.is_empty());
        let stored: BTreeSet<_> = stored.map(|(name, _)| lower_case(name)).collect();
        stored.iter().filter_map(|name| name.strip_prefix('+')?.get(1..)).any(|stem| {
            let mut frames = ('0'..='9').chain('a'..='j').map(|frame| format!("+{frame}{stem}"));
            frames.any(|it| !stored.contains(&it) && self.catalog.images(&it).next().is_some())
        })
    }

    /// Hands over what was found on the way. The missing images among `reported` have a warning already.
    pub fn finish(
        mut self,
        reported: &[String],
        imported: &mut Imported,
    ) -> Result<(), ImportError> {
        if self.total_bytes > MAX_BYTES {
            let message =
                "the images pass the limit of 1 GiB; with --images none they are only named";
            return Err(ImportError::new(Place::Unknown, message));
        }
        imported.omissions.extend(self.lacks_frames().then_some(Omission::TextureFrames));
        if self.stored == StoredImages::All {
            let reported: BTreeSet<_> = reported.iter().collect();
            let missing: Vec<_> =
                self.missing.into_iter().filter(|name| !reported.contains(name)).collect();
            let lists = [
                (&missing, "not found, and not stored"),
                (&self.without_palette, "not stored, for want of a palette (--palette)"),
            ];
            let lists = lists.into_iter().filter(|list| !list.0.is_empty());
            self.warnings.extend(lists.map(|(names, what)| {
                Warning::new(Place::Unknown, list_missing(names, "image", what))
            }));
        }
        imported.scene.v2_warnings.extend(self.warnings);
        imported.omissions.extend(self.omissions);
        imported.side_files.extend(self.read.into_iter().chain(self.palettes.read));
        imported.images_without_palette = self.without_palette;
        Ok(())
    }
}

/// None for an absolute path that is outside the folder.
fn path_from(folder: &Path, path: &Path) -> Option<Vec<u8>> {
    if let Some(rest) = path.strip_prefix(folder).ok().filter(|rest| rest.is_relative()) {
        return Some(with_slashes(rest));
    }
    let [top, own] = [&folder.join("."), path.parent()?].map(|it| it.canonicalize().ok());
    Some(with_slashes(&own?.strip_prefix(top?).ok()?.join(path.file_name()?)))
}

/// The same on every system.
fn with_slashes(path: &Path) -> Vec<u8> {
    let parts = path.iter().filter(|&part| part != ".");
    parts.map(|part| part.as_encoded_bytes()).collect::<Vec<_>>().join(&b'/')
}

/// A path, and a decoder's message, may hold anything.
fn printable(message: &str) -> String {
    message.replace(char::is_control, " ")
}
