//! Finding a material's image. A level holds only its name.

use macroquad::prelude::*;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{error::Error, fs};

pub type Index = HashMap<String, PathBuf>;

/// Every PNG and TGA in a folder and below it.
pub fn index(folder: &str) -> Result<Index, Box<dyn Error>> {
    let (mut index, mut pending) = (Index::new(), vec![PathBuf::from(folder)]);
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(&folder)
            .map_err(|error| format!("{}: {error}", folder.display()))?
            .flatten()
        {
            let path = entry.path();
            if entry.file_type()?.is_dir() {
                pending.push(path);
            } else if path.extension().is_some_and(|ending| {
                ["png", "tga"].iter().any(|known| ending.eq_ignore_ascii_case(known))
            }) {
                index.insert(key(&path), path);
            }
        }
    }
    Ok(index)
}

/// The name of a file cannot hold all that the name of a texture can.
fn key(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    stem.trim_end_matches("_fbr").replace("star_", "*").replace('#', "*").replace("plus_", "+")
}

pub fn load(index: &Index, name: &str) -> Option<Texture2D> {
    let bytes = fs::read(index.get(&key(Path::new(name)))?).ok()?;
    let texture = Texture2D::from_image(&Image::from_file_with_format(&bytes, None).ok()?);
    texture.set_filter(FilterMode::Nearest);
    Some(texture)
}
