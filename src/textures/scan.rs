//! Lists the files in a folder and below it.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::ImageError;
use crate::encoding::lower_case;

/// Links can make a few folders look like any number.
const MAX_FOLDERS: usize = 100_000;

pub struct Entry {
    pub path: PathBuf,
    /// Its folders below the top, in lower case and each with a `/` after it.
    pub folders: String,
    /// In lower case.
    pub name: String,
}

/// Nearest first, then by name. Links are followed. A folder below the top that cannot be read is
/// added to `complaints`.
pub fn files_under(top: &Path, complaints: &mut Vec<String>) -> Result<Vec<Entry>, ImageError> {
    let (mut files, mut count) = (Vec::new(), 0);
    let mut pending = VecDeque::from([(top.to_owned(), String::new(), Vec::new())]);
    while let Some((folder, folders, mut ancestors)) = pending.pop_front() {
        let (real, entries) = match list(&folder).map_err(ImageError::at(&folder)) {
            Ok(listing) => listing,
            Err(error) if ancestors.is_empty() => return Err(error),
            Err(error) => {
                complaints.push(error.to_string());
                continue;
            }
        };
        // A link to a folder above would go round in a circle.
        if ancestors.iter().any(|above: &PathBuf| above.starts_with(&real)) {
            continue;
        }
        ancestors.push(real);
        for entry in entries {
            let (path, name) = (entry.path(), lower_case(entry.file_name().as_encoded_bytes()));
            if path.is_dir() {
                pending.push_back((path, format!("{folders}{name}/"), ancestors.clone()));
                count += 1;
            // macOS keeps a file's attributes in another, whose name starts with `._`.
            } else if path.is_file() && !name.starts_with("._") {
                files.push(Entry { path, folders: folders.clone(), name });
            }
        }
        if count > MAX_FOLDERS {
            let cause = format!("it passes the limit of {MAX_FOLDERS} folders");
            return Err(ImageError::at(top)(io::Error::other(cause)));
        }
    }
    Ok(files)
}

/// Where a folder really is, and what is in it.
fn list(folder: &Path) -> io::Result<(PathBuf, Vec<fs::DirEntry>)> {
    let mut entries = fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    Ok((fs::canonicalize(folder)?, entries))
}
