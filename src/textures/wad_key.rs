//! The world's key that lists its WADs, and where those are on this machine.

use std::fs;
use std::path::{Path, PathBuf};

use crate::encoding::decode;
use crate::files;

/// The game's folder is above that of its maps, by up to this many steps, as from `id1/maps/src/e1`.
const MAX_STEPS_UP: usize = 4;
/// Of a path from another machine, no more than this many of the last parts are tried.
const MAX_TAIL: usize = 6;

/// The paths in the key, with `/` between folders. `_wad` counts over `wad`, as in qbsp.
pub fn names<'a>(value_of: impl Fn(&str) -> Option<&'a [u8]>) -> Vec<String> {
    let values = ["_wad", "wad"].into_iter().filter_map(value_of);
    let value = values.map(<[u8]>::trim_ascii).find(|value| !value.is_empty());
    let value = decode(value.unwrap_or_default()).replace('\\', "/");
    value.split(';').map(str::trim).filter(|name| !name.is_empty()).map(Into::into).collect()
}

/// Looks from the map's `folder`, and then from each folder above it, since editors write paths from
/// the game's folder too. Failing that, it drops the path's first folders one by one.
pub fn locate(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact = folder.join(name);
    if files::is_local(name) && exact.is_file() {
        return Some(exact);
    }
    let real = fs::canonicalize(folder.join(".")).ok()?;
    let bases = || [folder].into_iter().chain(real.ancestors().skip(1).take(MAX_STEPS_UP));
    let parts: Vec<_> = name.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    let starts = [0].into_iter().chain(parts.len().saturating_sub(MAX_TAIL).max(1)..parts.len());
    let tails = starts.map(|start| &parts[start..]);
    let found =
        |tail| bases().find_map(|base| files::descend(base, tail).filter(|path| path.is_file()));
    tails.into_iter().find_map(found)
}
