//! Materials, with their textures, samplers and images.

use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Seek, Write};
use tempfile::SpooledTempFile;

use crate::export::drawing::{Appearance, normalised};
use crate::export::png::write_png;
use crate::format::MaterialId;
use crate::format::images::{ImageFormat, Role, Sampler, Wrap};
use crate::format::v2::Opacity;
use crate::level::TextureRef;
use crate::textures::{Image, Images};
use crate::{encoding::decode, srgb};

/// The JSON comes first and has the length of each image, so they wait in a file once they pass this.
const MAX_IMAGE_BYTES_IN_MEMORY: usize = 64 << 20;
const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";
const NEAREST: u32 = 9728;
const LINEAR: u32 = 9729;
const NEAREST_MIPMAP_LINEAR: u32 = 9986;
const REPEAT: u32 = 10497;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

pub struct Materials<'a> {
    pub images: Vec<Value>,
    pub textures: Vec<Value>,
    pub samplers: Vec<Value>,
    pub extensions: BTreeSet<&'static str>,
    /// The images' files, which follow the geometry in the binary chunk.
    pub spool: SpooledTempFile,
    geometry_length: u64,
    views: &'a mut Vec<Value>,
    found: &'a Images,
    image_numbers: FxHashMap<*const Image, usize>,
    texture_numbers: FxHashMap<(usize, Sampler), usize>,
}

impl<'a> Materials<'a> {
    pub fn new(found: &'a Images, geometry_length: u64, views: &'a mut Vec<Value>) -> Self {
        let (images, textures, samplers, extensions, image_numbers, texture_numbers) =
            Default::default();
        let spool = SpooledTempFile::new(MAX_IMAGE_BYTES_IN_MEMORY);
        Self {
            images,
            textures,
            samplers,
            extensions,
            spool,
            geometry_length,
            views,
            found,
            image_numbers,
            texture_numbers,
        }
    }

    /// Returns the material's JSON.
    pub fn add(&mut self, material: &Appearance<'_>, id: MaterialId) -> io::Result<Value> {
        let (look, factors) = (&material.look, self.found.factors(id, &material.look));
        let is_textured = self.found.get(id, Role::Base).is_some();
        let mut colour = if is_textured { material.tint() } else { normalised(material.diffuse) };
        colour[..3]
            .iter_mut()
            .for_each(|channel| *channel = srgb::to_linear((*channel).into()) as f32);
        let mut json = json!({"name": decode(if material.name.is_empty() { material.image } else { material.name })});
        json["alphaMode"] = match material.flags.opacity() {
            Opacity::Opaque => "OPAQUE".into(),
            Opacity::Blended => "BLEND".into(),
            Opacity::CutOut => {
                (colour[3], json["alphaCutoff"]) = (1.0, shortest(look.cutoff));
                "MASK".into()
            }
        };
        json["pbrMetallicRoughness"] = json!({
            "baseColorFactor": colour,
            "metallicFactor": shortest(factors.metallic),
            "roughnessFactor": shortest(factors.roughness),
        });
        // glTF's own factor stops at 1.
        let strength = factors.emission.into_iter().fold(1.0, f32::max);
        if factors.emission != [0.0; 3] {
            json["emissiveFactor"] =
                factors.emission.map(|channel| shortest(channel / strength)).into();
        }
        if strength > 1.0 {
            json["extensions"][EMISSIVE_STRENGTH]["emissiveStrength"] = shortest(strength);
            self.extensions.insert(EMISSIVE_STRENGTH);
        }
        for &role in Role::ALL {
            let Some((texture, image)) = look.texture(role).zip(self.found.get(id, role)) else {
                continue;
            };
            let index = self.add_texture(&texture, image)?;
            match role {
                Role::Base => {
                    json["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": index})
                }
                Role::Emission => json["emissiveTexture"] = json!({"index": index}),
                Role::Normal => {
                    json["normalTexture"] =
                        json!({"index": index, "scale": shortest(factors.normal)})
                }
                Role::MetallicRoughness => {
                    json["pbrMetallicRoughness"]["metallicRoughnessTexture"] =
                        json!({"index": index})
                }
            }
        }
        if material.flags.is_two_sided() {
            json["doubleSided"] = true.into();
        }
        if !material.keys.is_empty() {
            json["extras"] = extras(material).into();
        }
        Ok(json)
    }

    fn add_texture(&mut self, texture: &TextureRef<'_>, image: &Image) -> io::Result<usize> {
        let (source, sampler) = (self.add_image(image, texture.image.name)?, texture.sampler);
        Ok(*self.texture_numbers.entry((source, sampler)).or_insert_with(|| {
            let mut json = json!({"source": source});
            if sampler != Sampler::default() {
                json["sampler"] = self.samplers.len().into();
                self.samplers.push(sampler_json(sampler));
            }
            self.textures.push(json);
            self.textures.len() - 1
        }))
    }

    /// Returns its texture's number.
    pub fn add_lightmap(&mut self, name: &str, rgb: &[u8], size: [u32; 2]) -> io::Result<usize> {
        self.textures.push(json!({"source": self.images.len(), "sampler": self.samplers.len()}));
        // Mipmaps would blend charts that lie side by side.
        self.samplers.push(json!({"wrapS": CLAMP_TO_EDGE, "wrapT": CLAMP_TO_EDGE, "magFilter": LINEAR, "minFilter": LINEAR}));
        self.add_file(name, |out| {
            write_png(rgb, size, png::ColorType::Rgb, out).map(|()| "image/png")
        })?;
        Ok(self.textures.len() - 1)
    }

    fn add_image(&mut self, image: &Image, name: &[u8]) -> io::Result<usize> {
        let next = self.images.len();
        let number = *self.image_numbers.entry(image).or_insert(next);
        if number == next {
            self.add_file(&decode(name), |out| write_image(image, out))?;
        }
        Ok(number)
    }

    /// `write` returns the MIME type.
    fn add_file(
        &mut self,
        name: &str,
        write: impl FnOnce(&mut SpooledTempFile) -> io::Result<&'static str>,
    ) -> io::Result<()> {
        let before = self.spool.stream_position()?;
        let kind = write(&mut self.spool)?;
        let (start, length) =
            (self.geometry_length + before, self.spool.stream_position()? - before);
        self.spool.write_all(&[0; 3][..(length.next_multiple_of(4) - length) as usize])?;
        self.images.push(json!({"name": name, "mimeType": kind, "bufferView": self.views.len()}));
        self.views.push(json!({"buffer": 0, "byteOffset": start, "byteLength": length}));
        Ok(())
    }
}

/// As 0.3, where widening it would give 0.30000001192092896.
fn shortest(number: f32) -> Value {
    number.to_string().parse().unwrap_or_else(|_| number.into())
}

fn sampler_json(sampler: Sampler) -> Value {
    let [across, down] = sampler.wrap().map(|wrap| match wrap {
        Wrap::Repeat => REPEAT,
        Wrap::Clamp => CLAMP_TO_EDGE,
        Wrap::Mirror => MIRRORED_REPEAT,
    });
    let mut json = json!({"wrapS": across, "wrapT": down});
    if sampler.is_nearest() {
        (json["magFilter"], json["minFilter"]) = (NEAREST.into(), NEAREST_MIPMAP_LINEAR.into());
    }
    json
}

/// Of a repeated key the last counts, except that the values of `surfaceparm` are joined with spaces.
fn extras(material: &Appearance<'_>) -> Map<String, Value> {
    let mut by_key = BTreeMap::<_, (&str, Vec<&str>)>::new();
    for (key, value) in &material.keys {
        let (spelling, values) = by_key.entry(key.to_ascii_lowercase()).or_default();
        if !key.eq_ignore_ascii_case("surfaceparm") {
            values.clear();
        }
        *spelling = key;
        values.push(value);
    }
    by_key.into_values().map(|(key, values)| (key.into(), values.join(" ").into())).collect()
}

/// Returns its MIME type. A file of a kind that glTF allows is copied as it is.
fn write_image(image: &Image, out: &mut impl Write) -> io::Result<&'static str> {
    match image.format() {
        Some(ImageFormat::Png) => image.copy_to(out).map(|()| "image/png"),
        Some(ImageFormat::Jpeg) => image.copy_to(out).map(|()| "image/jpeg"),
        _ => {
            let rgba = image.decode().map_err(io::Error::other)?;
            write_png(&rgba, image.size(), png::ColorType::Rgba, out).map(|()| "image/png")
        }
    }
}
