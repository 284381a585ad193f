//! The colours of a WAD2 or a WAL, which are in another file.

use rustc_hash::FxHashMap;
use std::io;
use std::path::{Path, PathBuf};

use super::catalog::{Catalog, ImageFile};
use super::{ImageError, ImageSearch, wad_key};
use crate::files;

pub type Palette = [[u8; 3]; 256];

/// Finds the palette for each file.
pub struct Palettes {
    /// The one that was given, or else the first in the folders that were.
    for_all: Option<Palette>,
    level_folder: Option<PathBuf>,
    /// By the folder of a WAD or a WAL, and the palette's path in that game.
    nearby: FxHashMap<(PathBuf, &'static str), Option<Palette>>,
    pub read: Vec<PathBuf>,
}

impl Palettes {
    /// Fails only for a palette that the search names.
    pub fn new(search: &ImageSearch, catalog: &Catalog) -> Result<Self, ImageError> {
        let path = search.palette.as_ref().or(catalog.palette.as_ref());
        let for_all = match path.map(|path| read(path).map_err(ImageError::at(path))) {
            Some(Err(error)) if search.palette.is_some() => return Err(error),
            outcome => outcome.and_then(Result::ok),
        };
        let (level_folder, read) = (search.folder.clone(), path.into_iter().cloned().collect());
        Ok(Self { for_all, level_folder, nearby: FxHashMap::default(), read })
    }

    /// Failing one for all, that of the game whose folder the file or the level is in.
    pub fn of(&mut self, file: &ImageFile) -> Option<Palette> {
        if self.for_all.is_some() || !(file.is_indexed() || file.is_marked_full_bright()) {
            return self.for_all;
        }
        let name = if file.is_wal() { "pics/colormap.pcx" } else { "gfx/palette.lmp" };
        let folder = file.path.parent()?;
        *self.nearby.entry((folder.into(), name)).or_insert_with(|| {
            let mut folders = [folder].into_iter().chain(self.level_folder.as_deref());
            let path = folders.find_map(|folder| wad_key::locate(folder, name))?;
            let palette = read(&path).ok();
            self.read.push(path);
            palette
        })
    }
}

/// None if there are too few bytes.
pub fn from_bytes(bytes: &[u8]) -> Option<Palette> {
    bytes.as_chunks().0.first_chunk().copied()
}

/// Quake's `palette.lmp` is the colours alone, and Quake 2's `colormap.pcx` ends with them.
fn read(path: &Path) -> io::Result<Palette> {
    const SIZE: usize = size_of::<Palette>();
    let bytes = files::read(path)?;
    let colours = bytes
        .last_chunk::<SIZE>()
        .filter(|_| bytes.len() == SIZE || bytes.starts_with(&[0x0A, 5, 1, 8]));
    colours
        .and_then(|colours| from_bytes(colours))
        .ok_or_else(|| io::Error::other("a palette is 768 bytes, or a PCX image of 256 colours"))
}
