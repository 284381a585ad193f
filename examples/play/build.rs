//! A level is compiled once, ahead of the game.

use absp::{compile, import};
use std::{env, error::Error, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=../courtyard.map");
    let source = import::from_path("../courtyard.map", &import::Options::default())?;
    let level = compile::compile_level(&source.scene, &compile::Options::default())?.level;
    Ok(level.save(Path::new(&env::var("OUT_DIR")?).join("courtyard.absp"))?)
}
