//! Writing a file so that a failure leaves the old one whole.

use std::fs::{self, File};
use std::{io, path::Path};

/// Fills a temporary file beside `path`, then renames it into place.
///
/// # Errors
/// The system's error, or that of `fill`.
pub fn replace_file(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe is written to, not replaced.
        return fill(&mut File::create(path)?);
    }
    // A symbolic link stays a link.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().unwrap_or(&path);
    // `create_new` gives the permissions of any new file, where tempfile's own are private.
    let mut temporary = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    let file = temporary.as_file_mut();
    old.as_ref().map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
    fill(file)?;
    if old.is_some() {
        // The new bytes must be on disk before the old ones are given up.
        file.sync_all()?;
    }
    temporary.persist(&path).map(drop).map_err(|failure| failure.error)
}
