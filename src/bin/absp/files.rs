//! Reading the files that commands name.

use absp::export::Input;
use absp::import::Format;
use absp::{Fault, Level, Map, UpAxis, Version};
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use crate::console::Failure;

/// No lump reaches past this, so a larger file has nothing more to say.
const MAX_BYTES: u64 = 1 << 31;

/// A file as it is stored. Opening version 1 as a `Level` would hide what its own records are.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "a run has only one")]
pub enum Stored<'a> {
    V1(Map<'a>),
    V2(Level<'a>),
}

impl Stored<'_> {
    pub fn write_to(&self, file: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::V1(map) => map.write_to(file),
            Self::V2(level) => level.write_to(file),
        }
    }
}

impl<'a> From<&'a Stored<'_>> for Input<'a> {
    fn from(stored: &'a Stored<'_>) -> Self {
        match stored {
            Stored::V1(map) => map.into(),
            Stored::V2(level) => level.into(),
        }
    }
}

pub fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    try_read(path).map_err(|error| Failure::in_file(path, error))
}

pub fn try_read(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let (size, mut bytes) = (file.metadata()?.len(), Vec::new());
    if size <= MAX_BYTES {
        bytes.try_reserve_exact(size as usize)?;
        file.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    }
    match size.max(bytes.len() as u64) > MAX_BYTES {
        true => Err(io::Error::other("the file is larger than the limit of 2 GiB")),
        false => Ok(bytes),
    }
}

pub fn load<'a>(path: &Path, bytes: &'a [u8]) -> Result<Stored<'a>, Failure> {
    let stored = Version::of(bytes).and_then(|version| match version {
        Version::V1 => Map::from_bytes(bytes).map(Stored::V1),
        _ => Level::from_bytes(bytes).map(Stored::V2),
    });
    stored.map_err(|fault| {
        Failure::in_file(path, advice(path, &fault).unwrap_or_else(|| fault.to_string()))
    })
}

/// For a file that is no ABSP at all, and that one could be made from.
pub fn advice(path: &Path, fault: &Fault) -> Option<String> {
    let (kind, command) = match Format::of_path(path) {
        _ if fault.location().offset != 0 || fault.hint().is_some() => return None,
        Some(_) => ("a source", "compile"),
        None if has_extension(path, "json") => ("JSON", "pack"),
        None => return None,
    };
    let (from, to) = (path.display(), path.with_extension("absp"));
    Some(format!(
        "this is {kind}, and not an ABSP file; {command} it first: absp {command} {from} -o {}",
        to.display()
    ))
}

pub fn upgrade(path: &Path, map: &Map<'_>, up: UpAxis) -> Result<Level<'static>, Failure> {
    Level::upgrade(map, up).map_err(|fault| Failure::in_file(path, fault))
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}
