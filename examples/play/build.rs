//! A level is compiled once, ahead of the game, with its images and its light in it.

use absp::textures::{ImageSearch, Images};
use absp::{bake, compile, import};
use std::{env, error::Error, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=../courtyard.map");
    println!("cargo::rerun-if-changed=../textures");
    let mut options = import::Options::default();
    (options.textures, options.images) = (vec!["../textures".into()], import::StoredImages::All);
    let source = import::from_path("../courtyard.map", &options)?;
    let mut compiled = compile::compile_level(&source.scene, &compile::Options::default())?;
    let (images, mut options) =
        (Images::find(&compiled.level, &ImageSearch::default())?, bake::Options::default());
    options.images = Some(&images);
    bake::bake(&source.scene, &mut compiled, &options)?;
    Ok(compiled.level.save(Path::new(&env::var("OUT_DIR")?).join("courtyard.absp"))?)
}
