//! What `info` says of the declared extensions.

use absp::format::images::{Factors, ImageFormat, Role};
use absp::level::{ImageRef, LookRef};
use serde::Serialize;
use std::collections::BTreeMap;
use std::io::{self, Write};

use crate::console::printable;

#[derive(Serialize)]
pub struct ImageInfo {
    name: String,
    stored: bool,
    format: Option<&'static str>,
    width: u32,
    height: u32,
    length: usize,
}

#[derive(Serialize)]
pub struct LookInfo {
    /// The number of the image, by role.
    images: BTreeMap<&'static str, u32>,
    emission: [f32; 3],
    metallic: f32,
    roughness: f32,
    cutoff: f32,
    keys: Vec<(String, String)>,
}

impl ImageInfo {
    pub fn of(image: ImageRef<'_>) -> Self {
        let [width, height] = image.size;
        let (format, length) =
            (image.format.map(ImageFormat::ending), image.bytes.map_or(0, <[u8]>::len));
        Self { name: image.name_text().into(), stored: length > 0, format, width, height, length }
    }
}

impl LookInfo {
    pub fn of(look: &LookRef<'_>, keys: Vec<(String, String)>) -> Self {
        let images = Role::ALL
            .iter()
            .filter_map(|&role| Some((role.name(), look.texture(role)?.image.id?.0)));
        let Factors { emission, metallic, roughness, .. } = look.factors;
        Self { images: images.collect(), emission, metallic, roughness, cutoff: look.cutoff, keys }
    }

    /// What is not as usual, in a few words each.
    pub fn traits(&self) -> impl Iterator<Item = String> {
        let images = self.images.iter().map(|(role, number)| format!("{role} image {number}"));
        let glows = (self.emission != [0.0; 3]).then(|| "emissive".into());
        images.chain(glows).chain(self.keys.iter().map(|(key, value)| format!("{key}={value}")))
    }
}

pub fn write_images(out: &mut impl Write, images: &[ImageInfo]) -> io::Result<()> {
    if !images.is_empty() {
        writeln!(out, "\n{:>8} {:>10}  {:<6}  {:<11}  name", "image", "bytes", "format", "size")?;
    }
    for (number, ImageInfo { name, stored, format, width, height, length }) in
        images.iter().enumerate()
    {
        let length = if *stored { length.to_string() } else { "only named".into() };
        let size = if *width > 0 { format!("{width} x {height}") } else { "-".into() };
        writeln!(
            out,
            "{number:>8} {length:>10}  {:<6}  {size:<11}  {}",
            format.unwrap_or("-"),
            printable(name)
        )?;
    }
    Ok(())
}
