//! The path of a leak, as level editors load it: three numbers on each line.

use encoding_rs_io::DecodeReaderBytes;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::console::{Failure, finite_number, note, tell};
use crate::files;
use crate::output::{Force, Kind, Output};

/// Editors allow no comment in a pointfile. So ours ends in a checksum, written as further decimals of
/// its last number, after these many, where they are too small to move the point.
const DECIMALS: usize = 20;
const CHECKSUM_DIGITS: usize = 10;
/// No path of ours is nearly as long.
const MAX_BYTES: u64 = 1 << 26;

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
pub fn write(
    level: &Output<'_>,
    points: &[[f32; 3]],
    source: &Path,
    force: Force,
) -> Option<PathBuf> {
    let (path, ([x, y, z], earlier)) = (beside(level)?, points.split_last()?);
    let text: String = earlier.iter().map(|[x, y, z]| format!("{x} {y} {z}\n")).collect();
    let text = text + &format!("{x} {y} {z:.DECIMALS$}");
    let outcome = Output::new(&path, Kind::Pointfile, source, force)
        .and_then(|output| output.write(|file| write!(file, "{text}{}", ending(text.as_bytes()))));
    match &outcome {
        Ok(()) => note(
            &path,
            "the path of the leak; load it in the editor, or give it to absp render --pointfile",
        ),
        Err(Failure::Usage(_)) => note(
            &path,
            "absp did not write this file, so the path of the leak is not put there; remove it, or give --force",
        ),
        Err(failure) => tell(&format!("note: {failure}; the path of the leak is not written")),
    }
    outcome.ok().map(|()| path)
}

/// Removes our own pointfile of a leak that has been mended.
pub fn remove(level: &Output<'_>) {
    let Some(path) = beside(level).filter(|path| Kind::Pointfile.is_own(path)) else { return };
    match fs::remove_file(&path) {
        Ok(()) => note(&path, "removed, as the level is sealed"),
        Err(error) => note(&path, format!("it is out of date, and cannot be removed: {error}")),
    }
}

/// Whether we wrote it, and nobody has changed it since.
pub fn is_signed(file: impl Read) -> bool {
    let mut bytes = Vec::new();
    let length = file.take(MAX_BYTES).read_to_end(&mut bytes).unwrap_or(0);
    let (text, found) = bytes.split_at(length.saturating_sub(CHECKSUM_DIGITS + 1));
    found == ending(text).as_bytes()
}

/// The checksum of `text`, and the end of the line.
fn ending(text: &[u8]) -> String {
    format!("{:0CHECKSUM_DIGITS$}\n", crc32fast::hash(text))
}
