//! Measures absp beside its peers, both sides in one run, and prints tables in Markdown.
//!
//! `cargo run --release --manifest-path benches/Cargo.toml -- LEVEL...`
//!
//! It needs GNU `time`. `docs/figures.md` says what `QBSP`, `VIS` and `EYES` add.

mod codec;
mod compiling;
mod meshes;
mod peers;
mod process;
mod queries;
#[path = "../../tests/support/scenes.rs"]
mod scenes;
mod table;
mod visibility;

use absp::{compile, import};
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
    // `ONLY=codec`, `queries`, `compile`, `visibility` or `meshes` is for profiling one part.
    let wants = |part| std::env::var("ONLY").ok().is_none_or(|only| only == part);
    let mut sizes = String::from(
        "\n| Level | Polygons | Drawn | Nodes | Depth | Bytes |\n|---|---|---|---|---|---|\n",
    );
    table::heading();
    if wants("codec") {
        codec::run();
    }
    for path in levels.iter().filter(|_| wants("queries")) {
        let build = |omit_clip| {
            let mut options = import::Options::default();
            options.omit_clip = omit_clip;
            let scene = import::from_path(path, &options).expect("a readable level").scene;
            (
                compile::compile(&scene, &compile::Options::default())
                    .expect("a level with geometry")
                    .map,
                scene,
            )
        };
        // The peers have only the drawn triangles, so the race is run without clip brushes.
        let ((map, _), (without_clip, scene)) = (build(false), build(true));
        let (name, drawn) = (
            table::name_of(path),
            map.polygons().iter().filter(|polygon| polygon.is_drawn()).count(),
        );
        queries::run(&name, &scene, &without_clip);
        sizes += &format!(
            "| {name} | {} | {drawn} | {} | {} | {} |\n",
            map.polygons().len(),
            map.nodes().len(),
            map.depth(),
            map.encoded_len()
        );
    }
    if wants("compile") {
        compiling::run(&levels);
    }
    if wants("visibility") {
        visibility::run(&levels);
    }
    if wants("meshes") {
        meshes::run(&levels);
    }
    print!("{sizes}");
}
