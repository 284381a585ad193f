//! Measures absp beside its peers, both sides in one run, and prints tables in Markdown.
//!
//! `cargo run --release -p absp-benches -- LEVEL...`
//!
//! It needs GNU `time`. `docs/figures.md` says what `QBSP`, `VIS`, `LIGHT`, `EYES`, `ABSP_LIGHT`, `ONLY` and `FORMAT` do.

mod codec;
mod compiling;
mod drawing;
mod growth;
mod lighting;
mod meshes;
mod peers;
mod process;
mod queries;
mod sources;
mod subject;
mod table;
mod tracing;
mod visibility;

use absp::{Level, format::Version, query::Tree};
use absp_test_support::scenes;
use std::{path::PathBuf, process::Command};

/// With these, glibc keeps freed memory, so that a large allocation is not timed as page faults.
const WARM_HEAP: [(&str, &str); 2] =
    [("MALLOC_MMAP_MAX_", "0"), ("MALLOC_TRIM_THRESHOLD_", "4000000000")];

fn main() {
    if std::env::var_os(WARM_HEAP[0].0).is_none() {
        let again = Command::new(std::env::current_exe().unwrap())
            .args(std::env::args_os().skip(1))
            .envs(WARM_HEAP)
            .status();
        std::process::exit(again.unwrap().code().unwrap_or(1));
    }
    let levels: Vec<PathBuf> = std::env::args_os().skip(1).map(Into::into).collect();
    let allows = |variable, value: &str| {
        std::env::var(variable).ok().is_none_or(|list| list.split(',').any(|word| word == value))
    };
    for version in [Version::V2, Version::V1] {
        if !allows("FORMAT", &version.to_string()) {
            continue;
        }
        let (wants, is_second) = (|part| allows("ONLY", part), version == Version::V2);
        table::heading(version);
        if wants("codec") {
            codec::run(version);
        }
        for path in levels.iter().filter(|_| wants("queries")) {
            if is_second { queries::run::<Level<'_>>(path) } else { queries::run::<Tree<'_>>(path) }
        }
        if wants("tracing") && is_second {
            levels.iter().for_each(|path| tracing::run(path));
        }
        if wants("drawing") && is_second {
            let maps = levels.iter().filter(|level| level.extension() == Some("map".as_ref()));
            maps.for_each(|path| drawing::run(path));
        }
        if wants("compile") {
            compiling::run(&levels, version);
        }
        if wants("growth") {
            growth::run(version);
        }
        if wants("visibility") && is_second {
            visibility::run(&levels);
        }
        if wants("light") && is_second {
            lighting::run(&levels);
        }
        if wants("meshes") && is_second {
            meshes::run(&levels);
        }
    }
}
