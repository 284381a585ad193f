//! Where a command writes, and what it must not write over.

use absp::Replacement;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use crate::console::Failure;
use crate::files::has_extension;

/// What levels are made from. An ABSP file is never meant to take the place of one.
const OF_SOURCES: [&str; 17] = [
    "map", "3ds", "obj", "gltf", "glb", "mtl", "bin", "wad", "wal", "shader", "png", "jpg", "jpeg",
    "tga", "bmp", "lmp", "json",
];

pub struct Output<'a>(&'a Path);

/// Written, and not yet in its place.
pub struct Staged<'a>(&'a Path, Option<Replacement>);

impl<'a> Output<'a> {
    /// Finds out before any work is done whether the path can be written.
    pub fn new(path: &'a Path, input: &Path) -> Result<Self, Failure> {
        let output = Self(path);
        output.spare([input], "the input")?;
        if output.is_standard_output() && io::stdout().is_terminal() {
            return Err(Failure::Usage(
                "the output is not text, and standard output is a terminal".into(),
            ));
        }
        if output.is_file() || (path.is_dir() && !output.is_standard_output()) {
            Replacement::begin(path).map_err(|error| failure(path, error))?;
        }
        Ok(output)
    }

    /// For an ABSP file.
    pub fn of_level(path: &'a Path, input: &Path) -> Result<Self, Failure> {
        let output = Self::new(path, input)?;
        let is_named_as_source =
            |path: &Path| OF_SOURCES.iter().any(|ending| has_extension(path, ending));
        let target = fs::canonicalize(path).ok().filter(|_| output.is_file());
        if target.is_some_and(|target| is_named_as_source(path) || is_named_as_source(&target)) {
            let mut magic = Vec::new();
            File::open(path)
                .and_then(|file| file.take(4).read_to_end(&mut magic))
                .map_err(|error| failure(path, error))?;
            if !matches!(&magic[..], b"" | b"ABSP" | b"PSBA") {
                return Err(Failure::Usage(format!(
                    "{}: the output would replace a source; give it a name that ends in .absp",
                    path.display()
                )));
            }
        }
        Ok(output)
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

    /// Refuses to write over a model that some other program made, which `is_foreign` knows by its text.
    pub fn spare_source(&self, is_foreign: fn(&str) -> bool) -> Result<(), Failure> {
        let old = self.path().and_then(|path| fs::read(path).ok()).unwrap_or_default();
        match is_foreign(&String::from_utf8_lossy(&old)) {
            true => Err(Failure::Usage(format!(
                "{}: the output would replace a file that absp did not write; remove it, or give another name",
                self.0.display()
            ))),
            false => Ok(()),
        }
    }

    /// Otherwise it is a stream, which has nothing beside it and may be our own standard output.
    pub fn is_file(&self) -> bool {
        !self.is_standard_output() && !matches!(Replacement::target(self.0), Ok(None))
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
            fill(&mut out).and_then(|()| out.flush())?;
            return Ok(Staged(self.0, None));
        }
        let filled = Replacement::begin(self.0).and_then(|mut new| fill(new.file()).map(|()| new));
        filled.map(|new| Staged(self.0, Some(new))).map_err(|error| failure(self.0, error))
    }
}

impl Staged<'_> {
    pub fn commit(self) -> Result<(), Failure> {
        self.1.map_or(Ok(()), Replacement::commit).map_err(|error| failure(self.0, error))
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
