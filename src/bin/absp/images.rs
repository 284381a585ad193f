//! The options that say where a level's images are.

use absp::format::images::Role;
use absp::level::Looks;
use absp::textures::{ImageSearch, Images};
use absp::{Fault, Level, Severity};
use std::path::{Path, PathBuf};

use crate::console::{Failure, note, tell_about};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A folder or a WAD with the images that the level does not hold [default: the WADs that the level names, where they exist]
    #[arg(long, value_name = "PATH")]
    textures: Vec<PathBuf>,
    /// The colours of a WAD2 or a WAL: palette.lmp or colormap.pcx [default: one under --textures, or the game's]
    #[arg(long, value_name = "FILE")]
    palette: Option<PathBuf>,
}

impl Args {
    pub fn is_given(&self) -> bool {
        !self.textures.is_empty() || self.palette.is_some()
    }

    /// `file` is that of the level.
    pub fn find(
        &self,
        level: &Level<'_>,
        file: &Path,
        skipped: &[Role],
    ) -> Result<Images, Failure> {
        let mut search = ImageSearch::beside(file);
        (search.paths, search.palette) = (self.textures.clone(), self.palette.clone());
        search.skipped_roles = skipped.into();
        let images =
            Images::find(level, &search).map_err(|error| Failure::Input(error.to_string()))?;
        images.warnings().iter().for_each(|warning| tell_about(Severity::Warning, file, warning));
        if !images.has_loose() && images.warnings().is_empty() {
            let reason = match self.textures.is_empty() {
                _ if !images.is_empty() => "the level holds its images",
                true => "there is no image; give --textures",
                false => "no material names an image",
            };
            self.note_idle(file, reason);
            let was_found = |looks: Looks<'_>| looks.images().any(|image| image.size != [0; 2]);
            if images.is_empty() && !self.is_given() && level.looks().is_ok_and(was_found) {
                note(
                    file,
                    "its images are loose files; give --textures, or compile with --images all",
                );
            }
        }
        Ok(images)
    }

    pub fn note_idle(&self, file: &Path, reason: &str) {
        let given =
            [("--textures", !self.textures.is_empty()), ("--palette", self.palette.is_some())];
        for (option, _) in given.into_iter().filter(|option| option.1) {
            note(file, format!("{option} has no effect, as {reason}"));
        }
    }
}

/// The commands go on without an extension that is broken, or of a later version.
pub fn warn_of_refused(file: &Path, faults: impl IntoIterator<Item = Option<Fault>>) {
    for fault in faults.into_iter().flatten() {
        tell_about(Severity::Warning, file, format!("an extension is left out: {fault}"));
    }
}
