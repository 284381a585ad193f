//! The files that a source names.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};

use crate::files;

/// Reads them, and remembers which it has read.
pub struct SideFiles<'a> {
    folder: Option<&'a Path>,
    read: RefCell<Vec<PathBuf>>,
}

impl<'a> SideFiles<'a> {
    pub fn new(folder: Option<&'a Path>) -> Self {
        Self { folder, read: RefCell::default() }
    }

    pub fn read(&self, name: &[u8]) -> io::Result<Vec<u8>> {
        let path = files::find_side_file(self.folder, name)?;
        let bytes = if files::has_data(&path) { files::read(&path) } else { Ok(Vec::new()) };
        self.read.borrow_mut().push(path);
        bytes
    }

    pub fn into_paths(self) -> Vec<PathBuf> {
        self.read.into_inner()
    }
}
