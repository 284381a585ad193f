//! Files and programs that are not part of the project. Tests that need them are `#[ignore]`d.

use std::path::PathBuf;

/// The folder that an environment variable names. An ignored test that is run must not pass idly.
pub fn folder(variable: &str) -> PathBuf {
    std::env::var_os(variable)
        .unwrap_or_else(|| panic!("set {variable}; see docs/testing.md"))
        .into()
}

/// The sources in one subfolder of `ABSP_LEVELS`, in order. There is at least one.
pub fn levels(subfolder: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder("ABSP_LEVELS").join(subfolder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension != "mtl"));
    paths.sort();
    assert!(!paths.is_empty(), "no sources in {subfolder}");
    paths
}
