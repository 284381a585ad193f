//! Where a level's images go when they are written out as files.

use rustc_hash::FxHashSet;

use crate::format::images::ImageFormat;
use crate::level::{ImageRef, Looks};
use crate::textures::catalog::split_extension;

/// Of a deeper or a longer name, only the end is kept. Any system allows a path this long.
const MAX_FOLDERS: usize = 4;
const MAX_PART: usize = 48;
/// On Windows these are devices, in any folder and with any ending. The last two take a digit.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];

/// For each of the [images](Looks::images), a path for its file; none if it is only named.
///
/// A path is as near to the image's name as is safe. It is relative, has `/` between its folders, and
/// never climbs. It has no space, ends as its format does, and differs from the others in more than case.
pub fn image_paths(looks: &Looks<'_>) -> Vec<Option<String>> {
    let mut taken = FxHashSet::default();
    let path = |(number, image): (usize, ImageRef<'_>)| {
        image.bytes?;
        let mut stem = stem(&image.name_text()).unwrap_or_else(|| format!("image_{number}"));
        let ending = image.format.map_or("bin", ImageFormat::ending);
        while !taken.insert(format!("{stem}.{ending}").to_lowercase()) {
            stem = format!("{stem}_{number}");
        }
        Some(format!("{stem}.{ending}"))
    };
    looks.images().enumerate().map(path).collect()
}

/// None if nothing is left of the name.
fn stem(name: &str) -> Option<String> {
    let ending = split_extension(&name.to_ascii_lowercase()).map_or(0, |parts| 1 + parts.1.len());
    let parts = name[..name.len() - ending]
        .split(['/', '\\'])
        .filter(|part| !matches!(*part, "" | "." | ".."));
    let parts: Vec<_> = parts.collect();
    let (file, folders) = parts.split_last()?;
    // With no dot in it, a folder cannot have the name of a file.
    let folders = folders[folders.len().saturating_sub(MAX_FOLDERS)..]
        .iter()
        .map(|folder| plain(&folder.replace('.', "_")));
    Some(folders.chain([plain(file)]).collect::<Vec<_>>().join("/"))
}

/// Quake's marks are spelt as the finder reads them.
fn plain(part: &str) -> String {
    let (mark, rest) = match part.split_at_checked(1) {
        Some(("*", rest)) => ("star_", rest),
        Some(("-", rest)) => ("minu_", rest),
        Some((".", rest)) => ("_", rest),
        _ => ("", part),
    };
    let safe = |letter: char| {
        if letter.is_alphanumeric() || "._-+{}()!~@".contains(letter) { letter } else { '_' }
    };
    let kept: String = rest.chars().take(MAX_PART).map(safe).collect();
    let word = kept
        .split('.')
        .next()
        .unwrap_or_default()
        .trim_end_matches(char::is_numeric)
        .to_lowercase();
    format!("{}{kept}", if mark.is_empty() && DEVICES.contains(&&word[..]) { "_" } else { mark })
}
