//! The level's file, which may be compiled again while it is played.

use absp::Level;
use absp::textures::{ImageSearch, Images};
use std::time::SystemTime;
use std::{error::Error, fs, path::PathBuf};

pub type Loaded = (Level<'static>, Images);

pub struct LevelFile {
    path: PathBuf,
    search: ImageSearch,
    /// When the file that was last read had been written.
    written: Option<SystemTime>,
}

impl LevelFile {
    pub fn new(path: PathBuf, search: ImageSearch) -> Self {
        Self { path, search, written: None }
    }

    pub fn load(&mut self) -> Result<Loaded, Box<dyn Error>> {
        self.written = self.written_now();
        let level =
            Level::open(&self.path).map_err(|error| format!("{}: {error}", self.path.display()))?;
        level.prepare();
        let images = Images::find(&level, &self.search)?;
        images.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
        if images.is_empty() && self.search.paths.is_empty() {
            eprintln!("note: the level holds no images; give their folder after it");
        }
        Ok((level, images))
    }

    /// None unless the file has changed, and loads.
    pub fn reload(&mut self) -> Option<Loaded> {
        self.written_now().filter(|&now| Some(now) != self.written)?;
        self.load().inspect_err(|error| eprintln!("warning: the old level stays: {error}")).ok()
    }

    fn written_now(&self) -> Option<SystemTime> {
        fs::metadata(&self.path).and_then(|data| data.modified()).ok()
    }
}
