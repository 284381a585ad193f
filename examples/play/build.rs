//! A level is compiled once, ahead of the game, with its images in it.

use absp::{compile, import};
use std::{env, error::Error, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=../courtyard.map");
    println!("cargo::rerun-if-changed=../textures");
    let mut options = import::Options::default();
    (options.textures, options.images) = (vec!["../textures".into()], import::StoredImages::All);
    let source = import::from_path("../courtyard.map", &options)?;
    let level = compile::compile_level(&source.scene, &compile::Options::default())?.level;
    Ok(level.save(Path::new(&env::var("OUT_DIR")?).join("courtyard.absp"))?)
}
