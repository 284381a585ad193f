//! Reading and writing the files that commands name.

use absp::{Fault, Level, Map, UpAxis, Version, replace_file};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::console::Failure;

/// No lump reaches past this, so a larger file has nothing more to say.
const MAX_BYTES: u64 = 1 << 31;

/// A file as it is stored. Opening version 1 as a `Level` would hide what its own records are.
#[expect(clippy::large_enum_variant, reason = "a run has only one")]
pub enum Stored<'a> {
    V1(Map<'a>),
    V2(Level<'a>),
}

impl Stored<'_> {
    pub fn write_to(&self, file: &mut File) -> io::Result<()> {
        match self {
            Self::V1(map) => map.write_to(file),
            Self::V2(level) => level.write_to(file),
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
    stored.map_err(|fault: Fault| Failure::in_file(path, fault))
}

pub fn upgrade(path: &Path, map: &Map<'_>, up: UpAxis) -> Result<Level<'static>, Failure> {
    Level::upgrade(map, up).map_err(|fault| Failure::in_file(path, fault))
}

/// Writes `output` whole or not at all, and never over `input`.
pub fn write(
    output: &Path,
    input: &Path,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> Result<(), Failure> {
    if output.is_file()
        && fs::canonicalize(output)
            .is_ok_and(|output| fs::canonicalize(input).is_ok_and(|input| input == output))
    {
        return Err(Failure::Usage(format!(
            "{}: the output would replace the input",
            output.display()
        )));
    }
    replace_file(output, fill).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::Output(error),
        _ => Failure::in_file(output, format!("cannot write: {error}")),
    })
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}
