//! Writing a file so that a failure leaves the old one whole.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

/// A file on its way to a path. Until it is [committed](Self::commit), what is there is untouched.
#[derive(Debug)]
pub struct Replacement(Destination);

#[derive(Debug)]
enum Destination {
    /// Beside the path that it will be renamed to.
    Temporary(NamedTempFile, PathBuf),
    /// A device, a pipe or a file that is open already is written to, and not replaced.
    Stream(File),
}

impl Replacement {
    /// # Errors
    /// When the file is read-only, or its folder cannot be written in.
    pub fn begin(path: &Path) -> io::Result<Self> {
        let Some(target) = Self::target(path)? else {
            return File::options().append(true).open(path).map(Destination::Stream).map(Self);
        };
        let (old, folder) = (writable(&target)?, target.parent().unwrap_or(&target));
        let temporary =
            tempfile::Builder::new().make_in(folder, |name| create_like(old.as_ref(), name))?;
        Ok(Self(Destination::Temporary(temporary, target)))
    }

    /// Finds out whether [`begin`](Self::begin) would succeed for a file, and leaves no trace.
    ///
    /// # Errors
    /// As for that.
    #[cfg(feature = "cli")]
    pub fn probe(path: &Path) -> io::Result<()> {
        let Some(target) = Self::target(path)? else { return Ok(()) };
        writable(&target)?;
        tempfile::tempfile_in(target.parent().unwrap_or(&target).join(".")).map(drop)
    }

    /// The file that a path leads to, which need not exist yet; none if it is a stream. A symbolic
    /// link stays a link.
    ///
    /// # Errors
    /// When links go round in a circle.
    pub fn target(path: &Path) -> io::Result<Option<PathBuf>> {
        let mut path = path.to_owned();
        for _ in 0..MAX_LINKS {
            let folder = path.parent().unwrap_or(&path);
            let is_descriptor = fs::canonicalize(folder.join(".")).is_ok_and(|folder| {
                folder.ends_with("fd")
                    && (folder.starts_with("/proc") || folder.starts_with("/dev"))
            });
            match fs::read_link(&path) {
                _ if is_descriptor => return Ok(None),
                Ok(next) => path = folder.join(next),
                Err(_) => {
                    return Ok(fs::metadata(&path)
                        .ok()
                        .is_none_or(|old| old.is_file())
                        .then_some(path));
                }
            }
        }
        Err(io::Error::other("too many symbolic links"))
    }

    /// The file to remove, should the program be ended before this is committed or dropped.
    #[cfg(feature = "cli")]
    pub fn temporary_path(&self) -> Option<&Path> {
        match &self.0 {
            Destination::Temporary(temporary, _) => Some(temporary.path()),
            Destination::Stream(_) => None,
        }
    }

    /// What to write to.
    pub fn file(&mut self) -> &mut File {
        match &mut self.0 {
            Destination::Temporary(temporary, _) => temporary.as_file_mut(),
            Destination::Stream(file) => file,
        }
    }

    /// # Errors
    /// The system's error.
    pub fn commit(self) -> io::Result<()> {
        let Destination::Temporary(temporary, target) = self.0 else { return Ok(()) };
        if target.exists() {
            // The new bytes must be on disk before the old ones are given up.
            temporary.as_file().sync_all()?;
        }
        temporary.persist(&target).map(drop).map_err(|failure| failure.error)
    }
}

/// What is at the path now, if anything.
fn writable(target: &Path) -> io::Result<Option<Metadata>> {
    match fs::metadata(target) {
        Ok(old) if old.permissions().readonly() => {
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"))
        }
        old => Ok(old.ok()),
    }
}

/// At no moment may more people read it than may read the `old` one.
fn create_like(old: Option<&Metadata>, name: &Path) -> io::Result<File> {
    let Some(old) = old else { return File::create_new(name) };
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.write(true).create_new(true).open(name)?;
    // Only root can give a file away, and others only to a group of their own.
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(&file, Some(old.uid()), Some(old.gid()))
            .or_else(|_| fchown(&file, None, Some(old.gid())));
    }
    file.set_permissions(old.permissions()).map(|()| file)
}

pub(crate) fn replace_file(
    path: &Path,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let mut replacement = Replacement::begin(path)?;
    fill(replacement.file())?;
    replacement.commit()
}
