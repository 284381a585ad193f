//! `--watch`: compiles again each time that something that was read has changed.

use absp::import::Imported;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use super::Args;
use crate::console::{Failure, note};
use crate::files::has_extension;
use crate::output::Output;

/// Files are looked at this often. They have been saved when they are the same twice running.
const POLL: Duration = Duration::from_millis(100);
/// A new file of these kinds may be one that was missing. Others, such as our own output, are not.
const READ: [&str; 19] = [
    "3ds", "glb", "gltf", "map", "obj", "bin", "bmp", "dds", "jpeg", "jpg", "ktx2", "lmp", "mtl",
    "png", "shader", "tga", "wad", "wal", "webp",
];
/// No more folders under `--textures` are watched for new files.
const MAX_FOLDERS: usize = 1024;

#[derive(Clone, PartialEq)]
enum Stamp {
    Missing,
    File(Option<SystemTime>, u64),
    /// The names of its folders, and of its files that may be read.
    Folder(BTreeSet<OsString>),
}

/// Paths, each as it was before it was read.
#[derive(Default)]
pub struct Watched {
    stamps: BTreeMap<PathBuf, Stamp>,
    /// The side files that the last level was made with.
    used: BTreeSet<PathBuf>,
}

impl Stamp {
    fn of(path: &Path) -> Self {
        match fs::metadata(path) {
            Err(_) => Self::Missing,
            Ok(data) if data.is_dir() => {
                let counts = |entry: &fs::DirEntry| {
                    is_folder(entry) || READ.iter().any(|kind| has_extension(&entry.path(), kind))
                };
                Self::Folder(entries(path).filter(counts).map(|entry| entry.file_name()).collect())
            }
            Ok(data) => Self::File(data.modified().ok(), data.len()),
        }
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

fn is_folder(entry: &fs::DirEntry) -> bool {
    entry.file_type().is_ok_and(|kind| kind.is_dir())
}

impl Watched {
    /// Watches what the options name, the files that the source needs, and the folders of all those.
    pub fn follow(&mut self, args: &Args, side_files: &[PathBuf], unplaced: &[PathBuf]) {
        let (mut folders, mut next) = (args.textures.clone(), 0);
        while next < folders.len().min(MAX_FOLDERS) {
            folders.extend(entries(&folders[next]).filter(is_folder).map(|entry| entry.path()));
            next += 1;
        }
        folders.truncate(next);
        let files = side_files.iter().chain([&args.input]).chain(&args.palette);
        let parents = files.clone().filter_map(|file| Some(Path::new(".").join(file.parent()?)));
        let paths: BTreeSet<_> =
            files.chain(unplaced).cloned().chain(parents).chain(folders).collect();
        self.stamps.retain(|path, _| paths.contains(path));
        for path in paths {
            self.stamps.entry(path).or_insert_with_key(|path| Stamp::of(path));
        }
    }

    /// Fails if a prop that the last level had can no longer be read, as it may be half saved.
    pub fn accept(&mut self, imported: &Imported) -> Result<(), Failure> {
        let is_broken = |file: &&PathBuf| self.used.contains(*file) && file.is_file();
        if let Some(file) = imported.unplaced_files.iter().find(is_broken) {
            return Err(Failure::in_file(
                file,
                "it can no longer be read, so the last level is kept",
            ));
        }
        self.used = imported
            .side_files
            .iter()
            .filter(|file| !imported.unplaced_files.contains(file))
            .cloned()
            .collect();
        Ok(())
    }

    fn now(&self) -> BTreeMap<PathBuf, Stamp> {
        self.stamps.keys().map(|path| (path.clone(), Stamp::of(path))).collect()
    }

    pub fn has_changed(&self) -> bool {
        self.stamps != self.now()
    }

    fn wait_for_save(&mut self) {
        while !self.has_changed() {
            thread::sleep(POLL);
        }
        while self.has_changed() {
            self.stamps = self.now();
            thread::sleep(POLL);
        }
    }
}

/// Ends only on a failure that no change to the source could mend.
pub fn run(args: &Args, output: &Path) -> Result<(), Failure> {
    if !Output::is_file_at(output) {
        return Err(Failure::Usage(
            "--watch needs a file to write, and not a stream or a folder".into(),
        ));
    }
    let mut watched = Watched::default();
    watched.follow(args, &[], &[]);
    loop {
        match super::once(args, output, Some(&mut watched)) {
            Err(failure @ (Failure::Usage(_) | Failure::Output(_))) => return Err(failure),
            Err(failure) => _ = failure.report(),
            Ok(()) => {}
        }
        note(&args.input, "waiting for a change; Ctrl-C stops");
        watched.wait_for_save();
    }
}
