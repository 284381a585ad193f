//! Writing a file so that a failure leaves the old one whole. Shared with the `absp` program.

use std::fs::{self, File};
use std::sync::atomic::{AtomicU32, Ordering};
use std::{io, path::Path, path::PathBuf, process};

/// Fills a temporary file beside `path`, then renames it into place.
pub(crate) fn replace_file(
    path: &Path,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe is written to, not replaced.
        return fill(&mut File::create(path)?);
    }
    // A symbolic link stays a link.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let (temporary, mut file) = create_beside(&path)?;
    let written = fill(&mut file).and_then(|()| match old {
        // The new bytes must be on disk before the old ones are given up.
        Some(old) => file.set_permissions(old.permissions()).and_then(|()| file.sync_all()),
        None => Ok(()),
    });
    drop(file);
    written.and_then(|()| fs::rename(&temporary, &path)).inspect_err(|_| {
        // The first error is the one worth reporting.
        let _ = fs::remove_file(&temporary);
    })
}

fn create_beside(path: &Path) -> io::Result<(PathBuf, File)> {
    static SERIAL: AtomicU32 = AtomicU32::new(0);
    loop {
        let serial = SERIAL.fetch_add(1, Ordering::Relaxed);
        let temporary = path.with_file_name(format!(".absp-{}-{serial}.tmp", process::id()));
        match File::create_new(&temporary) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            result => return result.map(|file| (temporary, file)),
        }
    }
}
