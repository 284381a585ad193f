//! The path of a leak, as level editors load it: three numbers on each line.

use encoding_rs_io::DecodeReaderBytes;
use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use crate::console::{Failure, finite_number};
use crate::files;

pub fn read(path: &Path) -> Result<Vec<[f32; 3]>, Failure> {
    let mut text = String::new();
    let bytes = files::read(path)?;
    DecodeReaderBytes::new(&bytes[..])
        .read_to_string(&mut text)
        .map_err(|error| Failure::in_file(path, error))?;
    let point = |(line, number): (&str, usize)| {
        let numbers = line.split_whitespace().map(finite_number).collect::<Result<Vec<_>, _>>();
        let point = numbers.and_then(|numbers| {
            numbers
                .try_into()
                .map_err(|numbers: Vec<_>| format!("expected 3 numbers, found {}", numbers.len()))
        });
        point.map_err(|cause| Failure::in_file(path, format!("line {number}: {cause}")))
    };
    let points: Vec<_> = text
        .lines()
        .zip(1..)
        .filter(|(line, _)| !line.trim().is_empty())
        .map(point)
        .collect::<Result<_, _>>()?;
    if points.is_empty() {
        Err(Failure::in_file(path, "the pointfile has no points"))
    } else {
        Ok(points)
    }
}

/// Where the pointfile of a level goes. None if the level goes to a pipe or a device.
pub fn beside(output: &Path) -> Option<PathBuf> {
    let is_file = fs::metadata(output).ok().is_none_or(|found| found.is_file());
    let path = output.with_extension("pts");
    is_file.then(|| if path == output { output.with_extension("pts.pts") } else { path })
}

pub fn write(path: &Path, source: &Path, points: &[[f32; 3]]) -> Result<(), Failure> {
    let text: String = points.iter().map(|[x, y, z]| format!("{x} {y} {z}\n")).collect();
    files::write(path, source, |file| file.write_all(text.as_bytes()))
}

/// Removes the pointfile of a leak that has been mended, and returns whether there was one. Any
/// other kind of file of that name stays.
pub fn remove(path: &Path) -> Result<bool, Failure> {
    if !path.is_file() || read(path).is_err() {
        return Ok(false);
    }
    fs::remove_file(path)
        .map(|()| true)
        .map_err(|error| Failure::in_file(path, format!("cannot remove: {error}")))
}
