//! Loads and validates a map, and says all that is wrong with one that does not load.
//!
//! `cargo run --example load -- spec/conformance/valid/room.absp`

use absp::Map;
use std::{env, error::Error, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let bytes = fs::read(env::args_os().nth(1).ok_or("usage: load FILE")?)?;
    for fault in absp::check(&bytes) {
        eprintln!("{}: {fault}", fault.severity());
    }
    // The map borrows the bytes. From here on, every index in it is in range.
    let map = Map::from_bytes(&bytes).map_err(|_| "the file is not a valid map")?;
    println!(
        "{} nodes, {} deep, {} polygons",
        map.nodes().len(),
        map.depth(),
        map.polygons().len()
    );
    for material in map.materials() {
        println!("texture {}", material.name().escape_ascii());
    }
    Ok(())
}
