//! Reading and writing the files that commands name.

use absp::{Map, replace_file};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::console::Failure;

/// No lump reaches past this, so a larger file has nothing more to say.
const MAX_BYTES: u64 = 1 << 31;

pub fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    let read = || {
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
    };
    read().map_err(|error| Failure::in_file(path, error))
}

pub fn load<'a>(path: &Path, bytes: &'a [u8]) -> Result<Map<'a>, Failure> {
    Map::from_bytes(bytes).map_err(|fault| Failure::in_file(path, fault))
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
