//! Finds the files that entities name: beside the map, and in the game's folder.

use rustc_hash::FxHashMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::textures::{ImageSearch, wad_key::locate};
use crate::{encoding::decode, files};

pub struct NamedFiles<'a> {
    search: &'a ImageSearch,
    /// By the name, and the folder of the file that has it. A search lists many folders.
    found: FxHashMap<(String, Option<PathBuf>), Option<PathBuf>>,
    pub read: Vec<PathBuf>,
    /// Those that could not be used, and where those that were not found would be.
    pub unused: Vec<PathBuf>,
}

impl<'a> NamedFiles<'a> {
    pub fn new(search: &'a ImageSearch) -> Self {
        Self { search, found: FxHashMap::default(), read: Vec::new(), unused: Vec::new() }
    }

    /// The one path of a file, however it is spelt. It is looked for in `nearest` first.
    pub fn find(&mut self, name: &[u8], nearest: Option<&Path>) -> Result<PathBuf, String> {
        let name = decode(name).replace('\\', "/");
        let folders = self.search.folder.iter().chain(&self.search.paths).map(PathBuf::as_path);
        let found =
            self.found.entry((name, nearest.map(Into::into))).or_insert_with_key(|(name, _)| {
                let folders = nearest.into_iter().chain(folders);
                let path = folders.clone().find_map(|folder| locate(folder, name));
                if path.is_none() && files::is_local(name) {
                    self.unused.extend(
                        folders
                            .flat_map(|folder| [folder.join(name), folder.join("..").join(name)]),
                    );
                }
                fs::canonicalize(path?).ok()
            });
        found.clone().ok_or_else(|| "it is not found beside the map or in the game's folder".into())
    }

    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>, String> {
        self.read.push(path.into());
        match files::has_data(path) {
            true => files::read(path).map_err(|error| error.to_string()),
            false => Err("it is empty".into()),
        }
    }
}
