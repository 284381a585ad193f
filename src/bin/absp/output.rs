//! Where a command writes, and what it must not write over.
//!
//! A file that exists is replaced only if it is empty, or is our own output of the same kind.
//! `--force` lifts that rule, but never for a file that the command reads.

use absp::export::FileKind;
use absp::{Replacement, Version};
use std::fs::{self, File};
use std::io::{self, BufReader, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use crate::console::Failure;
use crate::{interrupt, pointfile};

#[derive(clap::Args, Clone, Copy)]
#[group(skip)]
pub struct Force {
    /// Replace a file that absp did not write, unless this command reads it
    #[arg(long = "force")]
    pub is_given: bool,
}

/// What a command writes.
#[derive(Clone, Copy)]
pub enum Kind {
    Level,
    Pointfile,
    Exported(FileKind),
    /// One from a level, which has its own bytes and so no signature.
    Image,
}

impl Kind {
    /// Whether the file at `path` is our own output of this kind.
    pub fn is_own(self, path: &Path) -> bool {
        let file = path.is_file().then(|| File::open(path).ok()).flatten();
        file.map(BufReader::new).is_some_and(|mut file| match self {
            Self::Level => {
                let mut start = [0; 8];
                file.read_exact(&mut start).is_ok() && Version::of(&start).is_ok()
            }
            Self::Pointfile => pointfile::is_signed(file),
            Self::Exported(kind) => kind.is_own(file),
            Self::Image => false,
        })
    }

    fn name(self) -> &'static str {
        match self {
            Self::Level => "a level",
            Self::Pointfile => "a pointfile",
            Self::Exported(FileKind::Png) => "a picture",
            Self::Image => "an image",
            Self::Exported(_) => "such an export",
        }
    }
}

pub struct Output<'a>(&'a Path);

/// Written, and not yet in its place.
pub struct Staged<'a>(&'a Path, Option<Replacement>);

impl<'a> Output<'a> {
    /// Finds out before any work is done whether the path may be written, and can be.
    pub fn new(path: &'a Path, kind: Kind, input: &Path, force: Force) -> Result<Self, Failure> {
        let output = Self(path);
        output.spare([input], "the input")?;
        if output.is_standard_output() && io::stdout().is_terminal() {
            return Err(Failure::Usage(
                "the output is not text, and standard output is a terminal".into(),
            ));
        }
        if output.is_file() {
            Replacement::probe(path).map_err(|error| failure(path, error))?;
        } else if path.is_dir() && !output.is_standard_output() {
            return Err(Failure::in_file(path, "cannot write: it is a folder"));
        }
        if output.holds_data() && !force.is_given && !kind.is_own(path) {
            return Err(Failure::Usage(format!(
                "{}: the output would replace a file that absp did not write as {}; give another name, or --force",
                path.display(),
                kind.name()
            )));
        }
        Ok(output)
    }

    /// Whether it is a file that exists, and is not empty.
    pub fn holds_data(&self) -> bool {
        self.is_file() && fs::metadata(self.0).is_ok_and(|old| old.len() > 0)
    }

    /// Refuses to write over any of these files, which are `what`.
    pub fn spare(
        &self,
        files: impl IntoIterator<Item: AsRef<Path>>,
        what: &str,
    ) -> Result<(), Failure> {
        let Some(own) = fs::canonicalize(self.0).ok().filter(|_| self.is_file()) else {
            return Ok(());
        };
        match files.into_iter().any(|file| fs::canonicalize(file).is_ok_and(|file| file == own)) {
            true => Err(Failure::Usage(format!(
                "{}: the output would replace {what}",
                self.0.display()
            ))),
            false => Ok(()),
        }
    }

    /// Otherwise it is a stream, which has nothing beside it and may be our own standard output.
    pub fn is_file(&self) -> bool {
        !self.is_standard_output() && !matches!(Replacement::target(self.0), Ok(None))
    }

    pub fn is_file_at(path: &Path) -> bool {
        Output(path).is_file()
    }

    pub fn path(&self) -> Option<PathBuf> {
        self.is_file().then(|| self.0.into())
    }

    fn is_standard_output(&self) -> bool {
        ["-", "/dev/stdout", "/dev/fd/1"].into_iter().any(|name| self.0.as_os_str() == name)
    }

    /// Whole or not at all, if it is a file.
    pub fn write(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        self.stage(fill)?.commit()
    }

    pub fn stage(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Staged<'a>, Failure> {
        if self.is_standard_output() {
            let mut out = io::stdout().lock();
            fill_in(&mut out, fill)?;
            return Ok(Staged(self.0, None));
        }
        let filled =
            interrupt::begin(self.0).and_then(|mut new| fill_in(new.file(), fill).map(|()| new));
        filled.map(|new| Staged(self.0, Some(new))).map_err(|error| failure(self.0, error))
    }
}

impl Staged<'_> {
    pub fn commit(self) -> Result<(), Failure> {
        self.1.map_or(Ok(()), Replacement::commit).map_err(|error| failure(self.0, error))
    }
}

/// Encoders wrap the error of a writer in their own, which would hide that it is a closed pipe.
fn fill_in(
    out: &mut dyn Write,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut watched = Watched { out, is_closed: false };
    let outcome = fill(&mut watched).and_then(|()| watched.flush());
    if watched.is_closed { Err(io::ErrorKind::BrokenPipe.into()) } else { outcome }
}

struct Watched<'a> {
    out: &'a mut dyn Write,
    is_closed: bool,
}

impl Watched<'_> {
    fn watch<T>(&mut self, outcome: io::Result<T>) -> io::Result<T> {
        outcome.inspect_err(|error| self.is_closed |= error.kind() == io::ErrorKind::BrokenPipe)
    }
}

impl Write for Watched<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let outcome = self.out.write(bytes);
        self.watch(outcome)
    }

    fn flush(&mut self) -> io::Result<()> {
        let outcome = self.out.flush();
        self.watch(outcome)
    }
}

fn failure(path: &Path, error: io::Error) -> Failure {
    match (error.kind(), path.parent()) {
        (io::ErrorKind::BrokenPipe, _) => Failure::Output(error),
        (io::ErrorKind::NotFound, Some(folder)) if !folder.join(".").exists() => {
            Failure::in_file(path, format!("cannot write: there is no folder {}", folder.display()))
        }
        _ => Failure::in_file(path, format!("cannot write: {error}")),
    }
}
