//! The path of a leak, as level editors load it: three numbers on each line.

use absp::Replacement;
use encoding_rs_io::DecodeReaderBytes;
use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::console::{Failure, finite_number, note};
use crate::files;
use crate::output::Output;

pub fn read(path: &Path) -> Result<Vec<[f32; 3]>, Failure> {
    let mut text = String::new();
    let bytes = files::read(path)?;
    DecodeReaderBytes::new(&bytes[..])
        .read_to_string(&mut text)
        .map_err(|error| Failure::in_file(path, error))?;
    let text = text.replace("\r\n", "\n");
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
        .split_terminator(['\n', '\r'])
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
fn beside(output: &Output<'_>) -> Option<PathBuf> {
    let output = output.path()?;
    let path = output.with_extension("pts");
    Some(if path == output { output.with_extension("pts.pts") } else { path })
}

/// Writes the path of a leak beside a level, and returns where. A failure is only noted, as the
/// level matters more.
pub fn write(output: &Output<'_>, points: &[[f32; 3]]) -> Option<PathBuf> {
    let path = beside(output)?;
    let text: String = points.iter().map(|[x, y, z]| format!("{x} {y} {z}\n")).collect();
    let outcome = match path.exists() && !is_pointfile(&path) {
        true => Err(io::Error::other("something else has that name")),
        false => Replacement::begin(&path)
            .and_then(|mut new| new.file().write_all(text.as_bytes()).and_then(|()| new.commit())),
    };
    match &outcome {
        Ok(()) => note(
            &path,
            "the path of the leak; load it in the editor, or give it to absp render --pointfile",
        ),
        Err(error) => note(&path, format!("the path of the leak is not written: {error}")),
    }
    outcome.ok().map(|()| path)
}

/// Removes the pointfile of a leak that has been mended.
pub fn remove(output: &Output<'_>) {
    let Some(path) = beside(output).filter(|path| is_pointfile(path)) else { return };
    match fs::remove_file(&path) {
        Ok(()) => note(&path, "removed, as the level is sealed"),
        Err(error) => note(&path, format!("it is out of date, and cannot be removed: {error}")),
    }
}

fn is_pointfile(path: &Path) -> bool {
    path.is_file() && read(path).is_ok()
}
