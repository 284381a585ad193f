//! Finding the files that a texture's name stands for. Importers want their sizes and flags, and
//! exporters their pixels.

pub mod shader;
pub mod wad;
pub mod wal;

use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::encoding::lower_case;
use crate::files;
use shader::Shader;

const IMAGE_EXTENSIONS: [&str; 10] =
    ["png", "tga", "jpg", "jpeg", "bmp", "dds", "ktx2", "webp", "gif", "wal"];
/// How the names of files spell what not every system allows in one.
const SPELLINGS: [(&str, &str); 5] =
    [("star_", "*"), ("#", "*"), ("plus_", "+"), ("minu_", "-"), ("divd_", "/")];

pub struct Source {
    pub path: PathBuf,
    /// For a texture in a WAD.
    pub lump: Option<wad::Lump>,
    /// Its folders below the one that was given, each with a `/` after it.
    folders: String,
    extension: String,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot read textures from {}: {cause}", path.display())]
pub struct Unreadable {
    pub path: PathBuf,
    pub cause: io::Error,
}

#[derive(Default)]
pub struct Catalog {
    /// By the last part of the name, in the order in which they were found.
    sources: FxHashMap<String, Vec<Source>>,
    shaders: FxHashMap<String, Shader>,
    /// The first `palette.lmp` or `colormap.pcx`.
    pub palette: Option<PathBuf>,
    /// The WADs and scripts that have been read.
    pub read: Vec<PathBuf>,
    /// What is wrong with the scripts that could be read only in part.
    pub complaints: Vec<String>,
}

impl Catalog {
    /// From folders and WADs. Nothing else is opened until it is needed.
    pub fn gather(paths: &[PathBuf]) -> Result<Self, Unreadable> {
        let mut catalog = Self::default();
        for path in paths {
            if path.is_dir() { catalog.add_folder(path) } else { catalog.add_file(path) }?;
        }
        Ok(catalog)
    }

    /// Adds those of the WADs in a world's `wad` key that exist, and returns any that are broken.
    pub fn follow_wad_key(&mut self, key: &[u8], folder: Option<&Path>) -> Vec<Unreadable> {
        let names = key.split(|&byte| byte == b';').map(<[u8]>::trim_ascii);
        let mut broken = Vec::new();
        for path in names.filter_map(|name| files::find_side_file(folder, name).ok()) {
            if !self.read.contains(&path) {
                broken.extend(self.add_wad(&path).err());
            }
        }
        broken
    }

    fn add_file(&mut self, path: &Path) -> Result<(), Unreadable> {
        let is = |ending| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
        if is("pk3") || is("pak") || is("zip") {
            return Err(unreadable(path)(io::Error::other("unpack it, and give the folder")));
        }
        if !is("shader") {
            return self.add_wad(path);
        }
        self.read.push(path.into());
        let script = files::read(path).map_err(unreadable(path))?;
        self.complaints.extend(shader::parse(&script, &mut self.shaders).map(|name| {
            format!("{}: {name} lacks a }}; it and all after it are left out", path.display())
        }));
        Ok(())
    }

    fn add_wad(&mut self, path: &Path) -> Result<(), Unreadable> {
        self.read.push(path.into());
        for (name, lump) in wad::textures(path).map_err(unreadable(path))? {
            let (folders, extension) = Default::default();
            let source = Source { path: path.into(), lump: Some(lump), folders, extension };
            self.sources.entry(name).or_default().push(source);
        }
        Ok(())
    }

    fn add_folder(&mut self, top: &Path) -> Result<(), Unreadable> {
        let mut pending = std::collections::VecDeque::from([(top.to_owned(), String::new())]);
        while let Some((folder, folders)) = pending.pop_front() {
            let entries = fs::read_dir(&folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
            let mut entries = entries.map_err(unreadable(&folder))?;
            entries.sort_by_key(fs::DirEntry::file_name);
            for entry in entries {
                let (path, name) = (entry.path(), lower_case(entry.file_name().as_encoded_bytes()));
                match name.rsplit_once('.') {
                    // This follows no link, so it cannot go round in a circle.
                    _ if entry.file_type().is_ok_and(|kind| kind.is_dir()) => {
                        pending.push_back((path, format!("{folders}{name}/")));
                    }
                    // macOS keeps a file's attributes in another, whose name starts so.
                    _ if !path.is_file() || name.starts_with("._") => {}
                    Some((_, "wad" | "shader")) => self.add_file(&path)?,
                    Some(("palette", "lmp") | ("colormap", "pcx")) => {
                        self.palette.get_or_insert(path);
                    }
                    Some((stem, extension)) if IMAGE_EXTENSIONS.contains(&extension) => {
                        self.add_image(path, &folders, stem, extension);
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn add_image(&mut self, path: PathBuf, folders: &str, stem: &str, extension: &str) {
        // `_fbr` marks an image that has full-bright colours.
        let plain = stem.strip_suffix("_fbr").unwrap_or(stem);
        let respelt = SPELLINGS
            .iter()
            .find_map(|(spelt, meant)| Some(meant.to_string() + plain.strip_prefix(spelt)?));
        let other = Some(respelt.unwrap_or_else(|| plain.into())).filter(|other| other != stem);
        for name in [stem.to_owned()].into_iter().chain(other) {
            let (path, folders, extension) = (path.clone(), folders.into(), extension.into());
            self.sources.entry(name).or_default().push(Source {
                path,
                lump: None,
                folders,
                extension,
            });
        }
    }

    /// `name` is in lower case.
    pub fn shader(&self, name: &str) -> Option<&Shader> {
        self.shaders.get(name.strip_prefix("textures/").unwrap_or(name))
    }

    /// The images that a name in lower case may stand for, the likeliest first. A shader's own come last.
    pub fn images(&self, name: &str) -> impl Iterator<Item = &Source> {
        let of_shader = self.shader(name).and_then(|shader| shader.image.as_deref());
        self.named(name)
            .into_iter()
            .chain(of_shader.into_iter().flat_map(|image| self.named(image)))
    }

    fn named(&self, name: &str) -> Vec<&Source> {
        let file = name.rsplit_once('.').filter(|parts| IMAGE_EXTENSIONS.contains(&parts.1));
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
            may_be.then_some((!is_in_place, file.is_some() && source.extension != extension))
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

fn unreadable(path: &Path) -> impl FnOnce(io::Error) -> Unreadable {
    move |cause| Unreadable { path: path.into(), cause }
}

/// Such as `3 images were not found: "a", "b", "c"`, with no more than a few of the names.
pub fn list_missing(names: &[String], what: &str) -> String {
    const MOST: usize = 5;
    let listed: Vec<_> = names.iter().take(MOST).map(|name| format!("{name:?}")).collect();
    let more = if names.len() > MOST {
        format!(", and {} more", names.len() - MOST)
    } else {
        String::new()
    };
    let images = if names.len() == 1 { "image" } else { "images" };
    format!("{} {images} {what}: {}{more}", names.len(), listed.join(", "))
}
