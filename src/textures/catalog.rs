//! Which files a texture's name may stand for.

use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::scan::{Entry, files_under};
use super::shader::{self, Shader};
use super::{ImageError, ImageSearch, list_missing, wad, wad_key};
use crate::encoding::{decode, lower_case};
use crate::files;

/// Of files that differ only in this, the earlier counts. q3map2 too takes TGA, PNG, then JPEG.
const IMAGE_EXTENSIONS: [&str; 10] =
    ["tga", "png", "jpg", "jpeg", "bmp", "webp", "dds", "ktx2", "gif", "wal"];
/// How the names of files spell what not every system allows in one.
const SPELLINGS: [(&str, &str); 5] =
    [("star_", "*"), ("#", "*"), ("plus_", "+"), ("minu_", "-"), ("divd_", "/")];
/// No more of the names in a `wad` key are looked for.
const MAX_WADS: usize = 256;

/// The likeliest names for the file of a loose image, in order: those of a PNG, a TGA and a JPEG. It is for a
/// game that cannot list a folder, as on the web.
///
/// ```
/// assert!(absp::textures::file_names("*water").contains(&"star_water.png".into()));
/// assert_eq!(absp::textures::file_names("walls/brick.jpg"), ["walls/brick.jpg"]);
/// ```
pub fn file_names(name: &str) -> Vec<String> {
    let is_ending =
        |ending: &str| IMAGE_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(ending));
    if name.rsplit_once('.').is_some_and(|(_, ending)| is_ending(ending)) {
        return vec![name.into()];
    }
    let respelt = SPELLINGS
        .iter()
        .filter_map(|(spelt, meant)| Some(spelt.to_string() + name.strip_prefix(meant)?));
    let stems = respelt.chain([name.to_owned()]);
    stems.flat_map(|stem| ["png", "tga", "jpg"].map(|ending| format!("{stem}.{ending}"))).collect()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImageFile {
    pub path: PathBuf,
    /// For a texture in a WAD.
    pub lump: Option<wad::Lump>,
    /// Its folders below the one that was given, each with a `/` after it.
    folders: String,
    /// Empty for a texture in a WAD.
    pub extension: &'static str,
    origin: Origin,
}

/// How a file came to be known. The least counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    /// It is, or is under, the search's path of this number, and the `wad` key has no say in it.
    Given(usize),
    /// It is in the WAD at this place in the key, packed or unpacked. Later places come first, as in
    /// TrenchBroom and qbsp.
    Named(Reverse<usize>),
    /// It is in another WAD that a folder happens to have, packed or unpacked.
    Unnamed,
}

#[derive(Default)]
pub struct Catalog {
    /// By the last part of the name.
    sources: FxHashMap<String, Vec<ImageFile>>,
    shaders: FxHashMap<String, Shader>,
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
                loose_wads.extend(catalog.add_folder(path, origin)?);
            } else {
                catalog.add_file(path, origin)?;
            }
        }
        let named = catalog.follow_key(&wad_key::names(world_value), search, &loose_wads);
        loose_wads.retain(|wad| named.iter().all(|named| named.0 != *wad));
        let unnamed = loose_wads.into_iter().map(|path| (path, Origin::Unnamed));
        for (path, origin) in named.into_iter().chain(unnamed) {
            let outcome = catalog.add_wad(&path, origin);
            catalog.complaints.extend(outcome.err().map(|error| error.to_string()));
        }
        Ok(catalog)
    }

    /// Ranks what is known so far by the key's `names`. Returns the other WADs that they lead to.
    fn follow_key(
        &mut self,
        names: &[String],
        search: &ImageSearch,
        in_folders: &[PathBuf],
    ) -> Vec<(PathBuf, Origin)> {
        let Some(folder) = &search.folder else { return Vec::new() };
        let (names, excess) = names.split_at(names.len().min(MAX_WADS));
        let stems: Vec<_> = names.iter().map(|name| wad_stem(name.as_ref())).collect();
        let unpacked = self.rank_by_key(&stems);
        let mut found = Vec::new();
        for (place, (name, stem)) in names.iter().zip(&stems).enumerate() {
            let is_it = |path: &&PathBuf| wad_stem(path) == *stem;
            if self.read.iter().any(|given| is_it(&given)) {
                continue;
            }
            let in_folder = || in_folders.iter().find(is_it).cloned();
            match wad_key::locate(folder, name).or_else(in_folder) {
                Some(path) => found.push((path, Origin::Named(Reverse(place)))),
                None if unpacked.contains(stem) => {}
                None => self.missing_wads.push(name.clone()),
            }
        }
        self.missing_wads.extend_from_slice(excess);
        if found.is_empty() {
            let default = search.default_wad.iter().filter(|path| wad::is_wad(path));
            found.extend(default.map(|path| (path.clone(), Origin::Named(Reverse(0)))));
        }
        found
    }

    /// A WAD or a folder with one of the key's `stems` takes that place, however it was given. Returns
    /// the stems that are folders.
    fn rank_by_key(&mut self, stems: &[String]) -> FxHashSet<String> {
        let (mut unpacked, mut collections) = (FxHashSet::default(), FxHashSet::default());
        for source in self.sources.values_mut().flatten() {
            let holder =
                if source.lump.is_some() { Some(&*source.path) } else { source.path.parent() };
            let stem = holder.map(wad_stem).unwrap_or_default();
            if let Some(place) = stems.iter().rposition(|named| *named == stem) {
                source.origin = Origin::Named(Reverse(place));
                collections.extend(source.collection().map(Path::to_owned));
                unpacked.extend(source.lump.is_none().then_some(stem));
            }
        }
        // The folders beside an unpacked WAD are other WADs.
        for source in self.sources.values_mut().flatten() {
            let is_beside = source.collection().is_some_and(|it| collections.contains(it));
            if is_beside && matches!(source.origin, Origin::Given(_)) {
                source.origin = Origin::Unnamed;
            }
        }
        unpacked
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
            let source =
                ImageFile { path: path.into(), lump: Some(lump), folders, extension, origin };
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
                            ImageFile { path, lump: None, folders, extension, origin },
                        );
                    }
                }
                None => {}
            }
        }
        Ok(wads)
    }

    fn add_image(&mut self, stem: &str, source: ImageFile) {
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
    pub fn images(&self, name: &str) -> impl Iterator<Item = &ImageFile> {
        let of_shader = self.shader(name).into_iter().flat_map(Shader::images);
        self.named(name).into_iter().chain(of_shader.flat_map(|image| self.named(image)))
    }

    /// The files that may give a texture its size, the likeliest first. The mapper laid it on at the
    /// size that the editor showed: that of a shader's editor image, or of the game's own texture and
    /// not of a sharper replacement.
    #[cfg(feature = "import")]
    pub fn sizes(&self, name: &str) -> impl Iterator<Item = &ImageFile> {
        let in_editor = self.shader(name).and_then(|shader| shader.editor_image.as_deref());
        let mut own: Vec<_> = self.images(name).collect();
        own.sort_by_key(|source| {
            let is_from_wad = match source.origin {
                Origin::Given(_) => source.lump.is_some(),
                Origin::Named(_) => true,
                Origin::Unnamed => false,
            };
            // A name with a folder is from a game that has no WADs.
            match is_from_wad && !name.contains('/') {
                true => (false, Some(source.origin), source.lump.is_none()),
                false => (!source.is_wal(), None, false),
            }
        });
        in_editor.into_iter().flat_map(|image| self.named(image)).chain(own)
    }

    /// For a shader whose own name is no file, the first of its images that is one.
    #[cfg(feature = "import")]
    pub fn image_of_shader(&self, name: &str) -> Option<&str> {
        let shader = self.shader(name).filter(|_| self.named(name).is_empty())?;
        shader.images().find(|image| !self.named(image).is_empty())
    }

    fn named(&self, name: &str) -> Vec<&ImageFile> {
        let file = split_extension(name);
        let (name, extension) = file.unwrap_or((name, ""));
        let (folders, base) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
        let ends_with =
            |long: &str, short: &str| format!("/{long}").ends_with(&format!("/{short}"));
        let rank = |source: &ImageFile| {
            let is_in_place = match folders.len() > source.folders.len() {
                true => !source.folders.is_empty() && ends_with(folders, &source.folders),
                false => ends_with(&source.folders, folders),
            };
            // `e1u1/floor` is not `e2u1/floor`, but a model's path is that of another machine.
            let may_be = is_in_place || source.folders.is_empty() || file.is_some();
            may_be.then(|| {
                (
                    !is_in_place,
                    file.is_some() && source.extension != extension,
                    source.origin,
                    source.lump.is_some(),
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

impl ImageFile {
    /// A file that is in no catalog.
    pub fn at(path: PathBuf) -> Self {
        let name = lower_case(path.as_os_str().as_encoded_bytes());
        let own = split_extension(&name).map(|parts| parts.1);
        let extension =
            IMAGE_EXTENSIONS.into_iter().find(|&known| own == Some(known)).unwrap_or_default();
        Self { path, lump: None, folders: String::new(), extension, origin: Origin::Unnamed }
    }

    /// The image at this path from the search's folder. A level may come from anyone, so only a trusted path may climb.
    pub(super) fn named_by_level(search: &ImageSearch, name: &[u8]) -> Option<Self> {
        let (folder, name) = (search.folder.as_ref()?, decode(name).replace('\\', "/"));
        let mut parts = Path::new(&name).components();
        let descends = parts.all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        let is_allowed = descends || search.trusts_paths && files::is_local(&name);
        let file = is_allowed.then(|| Self::at(folder.join(name)))?;
        (!file.extension.is_empty() && files::has_data(&file.path)).then_some(file)
    }

    /// The end of its path, from the folder that was given.
    #[cfg(feature = "import")]
    pub fn relative_path(&self) -> PathBuf {
        let above = self.path.iter().count().saturating_sub(1 + self.folders.matches('/').count());
        self.path.iter().skip(above).collect()
    }

    /// Whether the last parts of its path are `name`, which is in lower case.
    pub(super) fn ends_with(&self, name: &str) -> bool {
        Path::new(&lower_case(self.path.as_os_str().as_encoded_bytes())).ends_with(name)
    }

    /// In an unpacked WAD, `_fbr` marks an image that has full-bright colours.
    pub fn is_marked_full_bright(&self) -> bool {
        self.path
            .file_stem()
            .is_some_and(|stem| lower_case(stem.as_encoded_bytes()).ends_with("_fbr"))
    }

    /// Whether its pixels are indices into a palette.
    pub fn is_indexed(&self) -> bool {
        self.lump.is_some() || self.is_wal()
    }

    pub fn is_wal(&self) -> bool {
        self.extension == "wal"
    }

    /// The folder above its own, if that too was searched.
    fn collection(&self) -> Option<&Path> {
        self.path.ancestors().nth(2).filter(|_| !self.folders.is_empty())
    }
}

/// The last part of a path in lower case, without `.wad`.
fn wad_stem(path: &Path) -> String {
    let name = lower_case(path.file_name().unwrap_or_default().as_encoded_bytes());
    name.trim_end_matches(".wad").into()
}

/// None unless the name ends as an image's does.
pub fn split_extension(name: &str) -> Option<(&str, &str)> {
    name.rsplit_once('.').filter(|parts| IMAGE_EXTENSIONS.contains(&parts.1))
}
