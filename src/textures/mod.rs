//! Decodes the images that a level holds, and finds those that it only names.
//!
//! The importers, the exporters and the example game all use this, so they agree on which file a
//! name stands for.
//!
//! ```
//! use absp::format::{MaterialId, images::Role};
//! use absp::textures::{ImageSearch, Images};
//!
//! let level = absp::Level::open("spec/conformance/valid/room.absp")?;
//! let mut search = ImageSearch::default();
//! search.paths.push("examples/textures".into());
//! let images = Images::find(&level, &search)?;
//!
//! let image = images.get(MaterialId(0), Role::Base).unwrap();
//! let [width, height] = image.size();
//! assert_eq!(image.decode()?.len(), (4 * width * height) as usize);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod catalog;
pub(crate) mod image;
mod images;
pub(crate) mod indexed;
pub(crate) mod palette;
pub(crate) mod pixels;
mod scan;
pub(crate) mod shader;
pub(crate) mod wad;
pub(crate) mod wad_key;
pub(crate) mod wal;

use std::io;
use std::path::{Path, PathBuf};

pub use self::image::Image;
pub use catalog::file_names;
pub use images::Images;
pub use pixels::{MAX_PIXELS, Pixels};

use crate::format::images::Role;

/// Where to look for images.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImageSearch {
    /// Folders, which are searched to any depth, and WADs. The first to have an image counts.
    pub paths: Vec<PathBuf>,
    /// The colours of a WAD2 or a WAL: a `palette.lmp` or a `colormap.pcx`. By default, the first of
    /// those in the folders, or else the game's own.
    pub palette: Option<PathBuf>,
    /// The level's folder, where the world's `wad` key and the paths of loose files start. Without
    /// it, neither is followed.
    pub folder: Option<PathBuf>,
    /// Whether the path of a loose file may be absolute, or lead out of `folder`. Set it for a level that
    /// you have just compiled, and not for a file that may come from anyone.
    pub trusts_paths: bool,
    /// The WAD to take if the key leads to none.
    pub(crate) default_wad: Option<PathBuf>,
    /// The roles whose images are not wanted, which saves decoding them.
    pub skipped_roles: Vec<Role>,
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
    /// Which it is. For an image that the level holds, this is `stored image` and its name.
    pub path: PathBuf,
    /// Why.
    pub source: io::Error,
}

impl ImageError {
    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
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
