//! Reading a source and the files that it names.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

const MAX_BYTES: u64 = 1 << 30;

pub fn check_size(size: u64) -> io::Result<()> {
    if size > MAX_BYTES {
        return Err(io::Error::other("the file is larger than the limit of 1 GiB"));
    }
    Ok(())
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    check_size(size)?;
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64).map(|()| bytes)
}

/// Whether it is an ordinary file with some bytes. Some system files claim to be empty, and then never end.
pub fn has_data(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0)
}

/// Whether a path with `/` between its folders names no URL or network share.
pub fn is_local(name: &str) -> bool {
    let has_scheme =
        name.split_once(':').is_some_and(|(scheme, _)| scheme.len() > 1 && !scheme.contains('/'));
    !has_scheme && !name.starts_with("//")
}

/// A source from Windows may spell a name in any case. The exact spelling comes first.
fn child_ignoring_case(folder: &Path, name: &str) -> Option<PathBuf> {
    let names = fs::read_dir(folder.join(".")).ok()?.flatten().map(|entry| entry.file_name());
    let alike = names.filter(|found| found.eq_ignore_ascii_case(name));
    alike.min_by_key(|found| (found != name, found.clone())).map(|found| folder.join(found))
}

/// Follows the parts of a path, in any case.
pub fn descend(base: &Path, parts: &[&str]) -> Option<PathBuf> {
    parts.iter().try_fold(base.to_owned(), |path, &part| match part {
        "." | ".." => Some(path.join(part)),
        _ => child_ignoring_case(&path, part),
    })
}

/// Finds a file that a source names. It must be an ordinary file on a local path: a source cannot
/// make us reach a network, or wait on a pipe or a device.
#[cfg(feature = "import")]
pub fn find_side_file(folder: Option<&Path>, name: &[u8]) -> io::Result<PathBuf> {
    let name = crate::encoding::decode(name).replace('\\', "/");
    if !is_local(&name) {
        return Err(io::Error::other("only local paths are read"));
    }
    let folder = folder.ok_or_else(|| io::Error::other("no folder was given for side files"))?;
    let mut path = folder.join(&name);
    if !path.exists() {
        // Exporters write the paths of their own machine.
        let parts: Vec<_> = name.split('/').collect();
        path = descend(folder, &parts)
            .or_else(|| descend(folder, &parts[parts.len() - 1..]))
            .unwrap_or(path);
    }
    match fs::metadata(&path)?.is_file() {
        true => Ok(path),
        false => Err(io::Error::other("it is not an ordinary file")),
    }
}
