//! Lightmaps, as the extension `MOZ_lightmap` has them: an sRGB image for each page, named by the material.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use std::io;

use super::materials::Materials;
use crate::format::MaterialId;
use crate::format::light::Rgb9e5;
use crate::level::{Light, StyleValues};
use crate::srgb;

const EXTENSION: &str = "MOZ_lightmap";
/// Brighter light is dimmed to this, so that the dark keeps enough steps.
const MAX_INTENSITY: f32 = 8.0;

type Use = (Option<MaterialId>, Option<usize>);

/// A material keeps its number for the first page that it is used with, and is copied for any other.
pub struct Uses {
    /// For each material of the file.
    all: Vec<Option<Use>>,
    numbers: FxHashMap<Use, usize>,
}

impl Uses {
    pub fn new(materials: usize) -> Self {
        Self { all: vec![None; materials], numbers: FxHashMap::default() }
    }

    pub fn number(&mut self, material: Option<MaterialId>, page: Option<usize>) -> Option<usize> {
        let number = || {
            let number = material
                .map(MaterialId::index)
                .filter(|&own| self.all[own].is_none())
                .unwrap_or(self.all.len());
            self.all.resize(self.all.len().max(number + 1), None);
            self.all[number] = Some((material, page));
            number
        };
        (material.is_some() || page.is_some())
            .then(|| *self.numbers.entry((material, page)).or_insert_with(number))
    }

    /// From the level's materials to the file's.
    pub fn apply(&self, own: &[Value], pages: &[Value]) -> Vec<Value> {
        let material = |(number, known): (usize, &Option<Use>)| {
            let Some((material, page)) = *known else { return own[number].clone() };
            let mut json = material
                .map_or(json!({"pbrMetallicRoughness": {"metallicFactor": 0}}), |id| {
                    own[id.index()].clone()
                });
            page.into_iter().for_each(|page| json["extensions"][EXTENSION] = pages[page].clone());
            json
        };
        self.all.iter().enumerate().map(material).collect()
    }
}

/// Returns what a material says of each page.
pub fn add_pages(
    light: &Light<'_>,
    values: &StyleValues,
    writer: &mut Materials<'_>,
) -> io::Result<Vec<Value>> {
    let add = |(number, page): (usize, crate::level::PageRef<'_>)| {
        let mut texels = page.texels.to_vec();
        light.mix(number, &StyleValues::only(0), values, &mut texels, |_| {});
        let colours = || {
            texels
                .as_chunks()
                .0
                .iter()
                .map(|&texel| glam::Vec3::from(Rgb9e5(u32::from_le_bytes(texel)).to_linear()))
        };
        let intensity =
            colours().map(glam::Vec3::max_element).fold(1.0, f32::max).min(MAX_INTENSITY);
        let channels =
            colours().flat_map(|colour| (colour / colour.max_element().max(intensity)).to_array());
        let bytes: Vec<_> = channels
            .map(|channel| (srgb::from_linear(channel.into()) * 255.0).round() as u8)
            .collect();
        writer.extensions.insert(EXTENSION);
        let index = writer.add_lightmap(&format!("lightmap_{number}"), &bytes, page.size)?;
        Ok(json!({"index": index, "texCoord": 1, "intensity": intensity}))
    };
    light.pages().enumerate().map(add).collect()
}
