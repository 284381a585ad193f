//! Which files a texture's name may stand for.

use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::io;
use std::path::{Path, PathBuf};

use super::scan::{Entry, files_under};
use super::shader::{self, Shader};
use super::{ImageError, ImageSearch, list_missing, wad, wad_key};
use crate::encoding::lower_case;
use crate::files;

/// Of files that differ only in this, the earlier counts. q3map2 too takes TGA, PNG, then JPEG.
const IMAGE_EXTENSIONS: [&str; 10] =
    ["tga", "png", "jpg", "jpeg", "bmp", "webp", "dds", "ktx2", "gif", "wal"];
/// How the names of files spell what not every system allows in one.
const SPELLINGS: [(&str, &str); 5] =
    [("star_", "*"), ("#", "*"), ("plus_", "+"), ("minu_", "-"), ("divd_", "/")];
/// No more of the names in a `wad` key are looked for.
const MAX_WADS: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub path: PathBuf,
    /// For a texture in a WAD.
    pub lump: Option<wad::Lump>,
    /// Its folders below the one that was given, each with a `/` after it.
    folders: String,
    /// Empty for a texture in a WAD.
    extension: &'static str,
    origin: Origin,
}

/// How a file came to be known. The least counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    /// It is, or is under, the search's path of this number.
    Given(usize),
    /// The `wad` key names it. Later names come first, as in TrenchBroom and qbsp.
    Named(Reverse<usize>),
    /// A WAD in a folder, when the key says that the level uses others.
    Unnamed,
}

#[derive(Default)]
pub struct Catalog {
    /// By the last part of the name.
    sources: FxHashMap<String, Vec<Source>>,
    shaders: FxHashMap<String, Shader>,
    /// For each WAD in the key, the folder that would hold it unpacked, such as `/base/`.
    unpacked: Vec<String>,
    /// The names in the key that lead to no WAD.
    missing_wads: Vec<String>,
    /// The first `palette.lmp` or `colormap.pcx`.
    pub palette: Option<PathBuf>,
    /// The WADs and scripts that have been read.
    pub read: Vec<PathBuf>,
    /// What is wrong with the files that were passed over, or read only in part.
    pub complaints: Vec<String>,
}

impl Catalog {
    /// Reads the lists of WADs, and shader scripts. No image is opened until it is needed.
    /// `world_value` gives the value of a key of `worldspawn`.
    pub fn gather<'a>(
        search: &ImageSearch,
        world_value: impl Fn(&str) -> Option<&'a [u8]>,
    ) -> Result<Self, ImageError> {
        let (mut catalog, mut loose_wads) = (Self::default(), Vec::new());
        for (number, path) in search.paths.iter().enumerate() {
            let origin = Origin::Given(number);
            if path.is_dir() {
                let wads = catalog.add_folder(path, origin)?;
                loose_wads.extend(wads.into_iter().map(|wad| (wad, origin)));
            } else {
                catalog.add_file(path, origin)?;
            }
        }
        let in_folders: Vec<_> = loose_wads.iter().map(|wad| wad.0.as_path()).collect();
        let named = catalog.find_named_wads(&wad_key::names(world_value), search, &in_folders);
        loose_wads.retain(|wad| !named.contains(&wad.0));
        let unnamed = loose_wads
            .into_iter()
            .map(|(path, origin)| (path, if named.is_empty() { origin } else { Origin::Unnamed }));
        let by_key = named.iter().cloned().zip((0..).map(|place| Origin::Named(Reverse(place))));
        for (path, origin) in by_key.chain(unnamed) {
            let outcome = catalog.add_wad(&path, origin);
            catalog.complaints.extend(outcome.err().map(|error| error.to_string()));
        }
        Ok(catalog)
    }

    /// The WADs that the key's `names` lead to, in order, less those that were given as files.
    fn find_named_wads(
        &mut self,
        names: &[String],
        search: &ImageSearch,
        in_folders: &[&Path],
    ) -> Vec<PathBuf> {
        let Some(folder) = &search.folder else { return Vec::new() };
        let sources = self.sources.values().flatten();
        let folders: FxHashSet<_> = sources.map(|source| format!("/{}", source.folders)).collect();
        let (names, excess) = names.split_at(names.len().min(MAX_WADS));
        let mut found = Vec::new();
        for name in names {
            let file = lower_case(name.rsplit('/').next().unwrap_or_default().as_bytes());
            let is_it = |path: &&Path| {
                path.file_name().is_some_and(|own| lower_case(own.as_encoded_bytes()) == file)
            };
            let unpacked = format!("/{}/", file.trim_end_matches(".wad"));
            if !self.read.iter().any(|given| is_it(&given.as_path())) {
                let in_folder = || in_folders.iter().copied().find(is_it).map(Path::to_owned);
                match wad_key::locate(folder, name).or_else(in_folder) {
                    Some(path) => found.push(path),
                    None if folders.iter().any(|folder| folder.ends_with(&unpacked)) => {}
                    None => self.missing_wads.push(name.clone()),
                }
            }
            self.unpacked.push(unpacked);
        }
        self.missing_wads.extend_from_slice(excess);
        if found.is_empty() {
            let default = search.default_wad.iter().filter(|path| wad::is_wad(path));
            found.extend(default.cloned());
        }
        found
    }

    /// The warning for the WADs that the key names in vain.
    pub fn missing_wads(&self) -> Option<String> {
        (!self.missing_wads.is_empty())
            .then(|| list_missing(&self.missing_wads, "WAD", "not found"))
    }

    /// Whether there is no image at all.
    pub fn is_empty(&self) -> bool {
        self.sources.is_empty()
    }

    fn add_file(&mut self, path: &Path, origin: Origin) -> Result<(), ImageError> {
        let is = |ending| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
        if is("pk3") || is("pak") || is("zip") {
            return Err(ImageError::at(path)(io::Error::other("unpack it, and give the folder")));
        }
        if is("shader") { self.add_script(path) } else { self.add_wad(path, origin) }
    }

    fn add_script(&mut self, path: &Path) -> Result<(), ImageError> {
        self.read.push(path.into());
        let script = files::read(path).map_err(ImageError::at(path))?;
        self.complaints.extend(shader::parse(&script, &mut self.shaders).map(|name| {
            format!("{}: {name} lacks a }}; it and all after it are left out", path.display())
        }));
        Ok(())
    }

    fn add_wad(&mut self, path: &Path, origin: Origin) -> Result<(), ImageError> {
        self.read.push(path.into());
        // Of two textures with one name, qbsp takes the later.
        for (name, lump) in wad::textures(path).map_err(ImageError::at(path))?.into_iter().rev() {
            let (folders, extension) = Default::default();
            let source = Source { path: path.into(), lump: Some(lump), folders, extension, origin };
            self.sources.entry(name).or_default().push(source);
        }
        Ok(())
    }

    /// Returns its WADs, whose rank depends on the key. Those of other games are passed over.
    fn add_folder(&mut self, top: &Path, origin: Origin) -> Result<Vec<PathBuf>, ImageError> {
        let mut wads = Vec::new();
        for Entry { path, folders, name } in files_under(top, &mut self.complaints)? {
            match name.rsplit_once('.') {
                Some((_, "wad")) => wads.extend(wad::is_wad(&path).then_some(path)),
                Some((_, "shader")) => {
                    let outcome = self.add_script(&path);
                    self.complaints.extend(outcome.err().map(|error| error.to_string()));
                }
                Some(("palette", "lmp") | ("colormap", "pcx")) => {
                    self.palette.get_or_insert(path);
                }
                Some((stem, ending)) => {
                    if let Some(extension) = IMAGE_EXTENSIONS.into_iter().find(|&it| it == ending) {
                        self.add_image(
                            stem,
                            Source { path, lump: None, folders, extension, origin },
                        );
                    }
                }
                None => {}
            }
        }
        Ok(wads)
    }

    fn add_image(&mut self, stem: &str, source: Source) {
        // `_fbr` marks an image that has full-bright colours.
        let plain = stem.strip_suffix("_fbr").unwrap_or(stem);
        let respelt = SPELLINGS
            .iter()
            .find_map(|(spelt, meant)| Some(meant.to_string() + plain.strip_prefix(spelt)?));
        let other = Some(respelt.unwrap_or_else(|| plain.into())).filter(|other| other != stem);
        for name in [stem.to_owned()].into_iter().chain(other) {
            self.sources.entry(name).or_default().push(source.clone());
        }
    }

    /// `name` is in lower case, here and below.
    pub fn shader(&self, name: &str) -> Option<&Shader> {
        self.shaders.get(name.strip_prefix("textures/").unwrap_or(name))
    }

    /// The files whose pixels a name may stand for, the likeliest first. A shader's come last.
    pub fn images(&self, name: &str) -> impl Iterator<Item = &Source> {
        let of_shader = self.shader(name).into_iter().flat_map(Shader::images);
        self.named(name).into_iter().chain(of_shader.flat_map(|image| self.named(image)))
    }

    /// The files that may give a texture its size, the likeliest first. The mapper laid it on at the
    /// size that the editor showed: that of a shader's editor image, or of the game's own texture and
    /// not of a sharper replacement.
    #[cfg(feature = "import")]
    pub fn sizes(&self, name: &str) -> impl Iterator<Item = &Source> {
        let in_editor = self.shader(name).and_then(|shader| shader.editor_image.as_deref());
        let mut own: Vec<_> = self.images(name).collect();
        own.sort_by_key(|source| source.lump.is_none() && !source.is_wal());
        in_editor.into_iter().flat_map(|image| self.named(image)).chain(own)
    }

    /// For a shader whose own name is no file, the first of its images that is one.
    #[cfg(feature = "import")]
    pub fn image_of_shader(&self, name: &str) -> Option<&str> {
        let shader = self.shader(name).filter(|_| self.named(name).is_empty())?;
        shader.images().find(|image| !self.named(image).is_empty())
    }

    fn named(&self, name: &str) -> Vec<&Source> {
        let file = split_extension(name);
        let (name, extension) = file.unwrap_or((name, ""));
        let (folders, base) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
        let ends_with =
            |long: &str, short: &str| format!("/{long}").ends_with(&format!("/{short}"));
        let rank = |source: &Source| {
            let is_in_place = match folders.len() > source.folders.len() {
                true => !source.folders.is_empty() && ends_with(folders, &source.folders),
                false => ends_with(&source.folders, folders),
            };
            // `e1u1/floor` is not `e2u1/floor`, but a model's path is that of another machine.
            let may_be = is_in_place || source.folders.is_empty() || file.is_some();
            let place_in_key =
                self.unpacked.iter().rposition(|wad| ends_with(&source.folders, &wad[1..]));
            may_be.then(|| {
                (
                    !is_in_place,
                    file.is_some() && source.extension != extension,
                    source.origin,
                    source.lump.is_some(),
                    Reverse(place_in_key),
                    source.folders.matches('/').count(),
                    IMAGE_EXTENSIONS.iter().position(|&known| known == source.extension),
                )
            })
        };
        let sources = self.sources.get(base).into_iter().flatten();
        let mut ranked: Vec<_> =
            sources.filter_map(|source| Some((rank(source)?, source))).collect();
        ranked.sort_by_key(|ranked| ranked.0);
        ranked.into_iter().map(|ranked| ranked.1).collect()
    }
}

impl Source {
    pub fn is_wal(&self) -> bool {
        self.extension == "wal"
    }
}

/// None unless the name ends as an image's does.
pub fn split_extension(name: &str) -> Option<(&str, &str)> {
    name.rsplit_once('.').filter(|parts| IMAGE_EXTENSIONS.contains(&parts.1))
}
