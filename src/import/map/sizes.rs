//! The sizes of textures, which a `.map` needs for its coordinates but does not hold.

use binrw::{BinRead, io::Cursor};
use rustc_hash::FxHashMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::wad;
use crate::import::{ImportError, files};
use crate::scene::Place;

const IMAGE_EXTENSIONS: [&str; 10] =
    ["png", "tga", "jpg", "jpeg", "bmp", "dds", "ktx2", "webp", "gif", "wal"];

enum Source {
    Known([u32; 2]),
    /// An image, which is opened only if the map uses it.
    File(PathBuf),
}

/// The start of a Quake 2 texture.
#[derive(BinRead)]
#[br(little)]
struct Wal {
    #[br(pad_before = 32)]
    size: [u32; 2],
}

/// By lower-case name. The first source to have a name keeps it.
pub struct Sizes(FxHashMap<String, Source>);

impl Sizes {
    pub fn gather(paths: &[PathBuf]) -> Result<Self, ImportError> {
        let mut sizes = Self(FxHashMap::default());
        for path in paths {
            if path.is_dir() { sizes.add_folder(path) } else { sizes.add_wad(path) }?;
        }
        Ok(sizes)
    }

    fn add_wad(&mut self, path: &Path) -> Result<(), ImportError> {
        let bytes = files::read(path).map_err(|error| unreadable(path, error))?;
        let textures = wad::textures(&bytes).map_err(|offset| {
            unreadable(path, format!("byte {offset}: not a whole WAD2 or WAD3 file"))
        })?;
        for (name, size) in textures {
            self.0.entry(name).or_insert(Source::Known(size));
        }
        Ok(())
    }

    fn add_folder(&mut self, top: &Path) -> Result<(), ImportError> {
        let mut folders = vec![(top.to_owned(), String::new())];
        while let Some((folder, prefix)) = folders.pop() {
            let entries = fs::read_dir(&folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
            let mut entries = entries.map_err(|error| unreadable(&folder, error))?;
            entries.sort_by_key(fs::DirEntry::file_name);
            for entry in entries {
                let name = prefix.clone()
                    + &crate::import::names::lower_case(entry.file_name().as_encoded_bytes());
                match name.rsplit_once('.') {
                    // This follows no link, so it cannot go round in a circle.
                    _ if entry.file_type().is_ok_and(|kind| kind.is_dir()) => {
                        folders.push((entry.path(), name + "/"))
                    }
                    _ if !entry.path().is_file() => {}
                    Some((_, "wad")) => self.add_wad(&entry.path())?,
                    Some((stem, extension)) if IMAGE_EXTENSIONS.contains(&extension) => {
                        self.0.entry(stem.into()).or_insert(Source::File(entry.path()));
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// `name` is in lower case.
    pub fn get(&self, name: &str) -> Option<[f64; 2]> {
        let spellings = [
            name,
            &format!("textures/{name}"),
            name.strip_prefix("textures/").unwrap_or(name),
            // A file's name cannot hold a star on Windows.
            &name.replace('*', "#"),
            &name.replace('*', "star_"),
            name.rsplit('/').next().unwrap_or(name),
        ];
        let size = match spellings.iter().find_map(|spelling| self.0.get(*spelling))? {
            Source::Known(size) => *size,
            Source::File(path) if path.extension()?.eq_ignore_ascii_case("wal") => {
                Wal::read(&mut Cursor::new(files::read(path).ok()?)).ok()?.size
            }
            Source::File(path) => {
                imagesize::size(path).ok().map(|size| [size.width as u32, size.height as u32])?
            }
        };
        (!size.contains(&0)).then_some(size.map(f64::from))
    }
}

fn unreadable(path: &Path, cause: impl std::fmt::Display) -> ImportError {
    ImportError::new(
        Place::Unknown,
        format!("cannot read textures from {}: {cause}", path.display()),
    )
}
