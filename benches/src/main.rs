//! Measures absp beside its peers, both sides in one run, and prints tables in Markdown.
//!
//! `cargo run --release --manifest-path benches/Cargo.toml -- LEVEL...`
//!
//! It needs GNU `time`. If `QBSP` names ericw-tools' `qbsp`, that is run on each `.map` too.

mod codec;
mod compiling;
mod peers;
mod queries;
#[path = "../../tests/support/scenes.rs"]
mod scenes;
mod table;

use absp::{compile, import};
use std::path::PathBuf;

fn main() {
    let levels: Vec<PathBuf> = std::env::args_os().skip(1).map(Into::into).collect();
    // `ONLY=codec`, `queries` or `compile` is for profiling one part.
    let wants = |part| std::env::var("ONLY").ok().is_none_or(|only| only == part);
    let mut sizes = String::from(
        "\n| Level | Polygons | Drawn | Nodes | Depth | Bytes |\n|---|---|---|---|---|---|\n",
    );
    table::heading();
    if wants("codec") {
        codec::run();
    }
    for path in levels.iter().filter(|_| wants("queries")) {
        let scene =
            import::from_path(path, &import::Options::default()).expect("a readable level").scene;
        let map = compile::compile(&scene, &compile::Options::default())
            .expect("a level with geometry")
            .map;
        let (name, drawn) = (
            table::name_of(path),
            map.polygons().iter().filter(|polygon| polygon.is_drawn()).count(),
        );
        queries::run(&name, &scene, &map);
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
    print!("{sizes}");
}
