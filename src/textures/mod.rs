//! Finds and decodes the image files that a level's materials name.
//!
//! The importers, the exporters and the example game all use this, so they agree on which file a
//! name stands for.
//!
//! ```
//! use absp::textures::{ImageSearch, Images};
//!
//! let level = absp::Level::open("spec/conformance/valid/room.absp")?;
//! let mut search = ImageSearch::default();
//! search.paths.push("examples/textures".into());
//! let images = Images::find(&level, &search)?;
//!
//! let planks = images.get(b"planks.png").unwrap();
//! let [width, height] = planks.size();
//! assert_eq!(planks.decode()?.len(), (4 * width * height) as usize);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod catalog;
mod decode;
mod images;
mod scan;
pub(crate) mod shader;
mod wad;
mod wad_key;
pub(crate) mod wal;

use std::io;
use std::path::{Path, PathBuf};

pub use decode::{Image, MAX_PIXELS};
pub use images::Images;

/// Where to look for images.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImageSearch {
    /// Folders, which are searched to any depth, and WADs. The first to have an image counts.
    pub paths: Vec<PathBuf>,
    /// The colours of a WAD2 or a WAL: a `palette.lmp` or a `colormap.pcx`. By default, the first of
    /// those in the folders.
    pub palette: Option<PathBuf>,
    /// The folder that the world's `wad` key starts from. Without it, the key is not followed.
    pub folder: Option<PathBuf>,
    /// The WAD to take if the key leads to none.
    pub default_wad: Option<PathBuf>,
}

impl ImageSearch {
    /// For the level or the source at `path`. Its default WAD has its name, as in qbsp.
    pub fn beside(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        Self {
            folder: path.parent().map(Path::to_owned),
            default_wad: Some(path.with_extension("wad")),
            ..Self::default()
        }
    }
}

/// An image, a folder, a WAD or a palette cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("{}: {source}", path.display())]
#[non_exhaustive]
pub struct ImageError {
    /// Which it is.
    pub path: PathBuf,
    /// Why.
    pub source: io::Error,
}

impl ImageError {
    fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self { path: path.into(), source }
    }
}

/// Such as `3 images not found: "a", "b", "c"`, with no more than a few of the names.
pub(crate) fn list_missing(names: &[String], noun: &str, what: &str) -> String {
    const MAX_LISTED: usize = 5;
    let listed: Vec<_> = names.iter().take(MAX_LISTED).map(|name| format!("{name:?}")).collect();
    let more = match names.len().saturating_sub(MAX_LISTED) {
        0 => String::new(),
        rest => format!(", and {rest} more"),
    };
    let plural = if names.len() == 1 { "" } else { "s" };
    format!("{} {noun}{plural} {what}: {}{more}", names.len(), listed.join(", "))
}
