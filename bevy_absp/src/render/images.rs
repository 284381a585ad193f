//! Decodes the images that a level holds, and reads those that it names. No folder is listed.

use absp::format::ImageId;
use absp::format::images::{ImageFormat, Sampler, Wrap};
use absp::level::{ImageRef, TextureRef};
use absp::textures::{Pixels, file_names};
use bevy::asset::{AssetPath, LoadContext, RenderAssetUsages};
use bevy::image::{ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use crate::LoadError;

/// Of one side. Many GPUs take no more.
pub const MAX_SIDE: u32 = 8192;
/// Of all of a level's images: 2 GiB. A small PNG can hold very many.
const MAX_PIXELS: usize = 1 << 29;

#[derive(Clone, Copy)]
pub enum Usage<'a> {
    Colour,
    /// A colour that is black where this glows. Bevy adds emission, and a full-bright colour is not added.
    UnderGlow(ImageRef<'a>),
    Data,
}

type Identity = (Option<ImageId>, Vec<u8>);

pub struct Finder<'a, 'b> {
    folder: &'a str,
    context: &'a mut LoadContext<'b>,
    known: HashMap<(Identity, Option<Identity>, TextureFormat, Sampler), Option<usize>>,
    images: Vec<Image>,
    pixels: usize,
    faults: BTreeSet<String>,
}

impl<'a, 'b> Finder<'a, 'b> {
    pub fn new(folder: &'a str, context: &'a mut LoadContext<'b>) -> Self {
        Self { folder, context, known: default(), images: Vec::new(), pixels: 0, faults: default() }
    }

    /// Its index. One that is missing or broken is only a warning.
    pub async fn image(
        &mut self,
        texture: &TextureRef<'_>,
        usage: Usage<'_>,
    ) -> Result<Option<usize>, LoadError> {
        let identity = |image: &ImageRef<'_>| (image.id, image.name.to_vec());
        let (glow, format) = match usage {
            Usage::Colour => (None, TextureFormat::Rgba8UnormSrgb),
            Usage::UnderGlow(glow) => (Some(glow), TextureFormat::Rgba8UnormSrgb),
            Usage::Data => (None, TextureFormat::Rgba8Unorm),
        };
        let key = (identity(&texture.image), glow.as_ref().map(identity), format, texture.sampler);
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        let mut found = self.pixels(&texture.image).await?;
        if let (Some(pixels), Some(glow)) = (&mut found, glow)
            && let Some(glow) = self.pixels(&glow).await?.filter(|glow| glow.size == pixels.size)
        {
            let pairs = pixels.rgba.chunks_mut(4).zip(glow.rgba.chunks(4));
            pairs.filter(|pair| pair.1[..3] != [0; 3]).for_each(|pair| pair.0[..3].fill(0));
        }
        let index = found.is_some().then_some(self.images.len());
        self.images.extend(found.map(|pixels| with_mipmaps(pixels, format, texture.sampler)));
        self.known.insert(key, index);
        Ok(index)
    }

    async fn pixels(&mut self, image: &ImageRef<'_>) -> Result<Option<Pixels>, LoadError> {
        let decoded = match image.bytes {
            Some(bytes) => Pixels::decode(bytes, image.format.map_or("", ImageFormat::ending)),
            None if image.name.is_empty() => return Ok(None),
            None => self.read_loose(&image.name_text()).await,
        };
        let fault = match decoded {
            Ok(pixels) if pixels.size.iter().all(|&side| side <= MAX_SIDE) => {
                self.pixels += pixels.rgba.len() / 4;
                return match self.pixels {
                    ..=MAX_PIXELS => Ok(Some(pixels)),
                    _ => Err(LoadError::Limit("its images pass the limit of 2 GiB, decoded")),
                };
            }
            Ok(_) => format!("a side is over {MAX_SIDE}"),
            Err(error) => error.to_string(),
        };
        self.faults.insert(format!("{:?} ({fault})", image.name_text()));
        Ok(None)
    }

    /// From the folder of textures, or else from the level's own.
    async fn read_loose(&mut self, name: &str) -> std::io::Result<Pixels> {
        let level = self.context.path().clone();
        // A level must not lead out of the assets.
        let inside = |name: String| {
            Path::new(&name)
                .components()
                .filter(|part| matches!(part, Component::Normal(_)))
                .collect()
        };
        let names: Vec<PathBuf> = file_names(name).into_iter().map(inside).collect();
        for folder in [Path::new(self.folder), level.path().parent().unwrap_or(Path::new(""))] {
            for name in &names {
                let path = AssetPath::from_path_buf(folder.join(name))
                    .with_source(level.source().clone_owned());
                if let Ok(bytes) = self.context.read_asset_bytes(path).await {
                    return Pixels::decode(
                        &bytes,
                        &name.extension().unwrap_or_default().to_string_lossy(),
                    );
                }
            }
        }
        Err(std::io::Error::other("not found"))
    }

    pub fn finish(self) -> Vec<Image> {
        if !self.faults.is_empty() {
            let first = Vec::from_iter(self.faults.iter().take(8).map(String::as_str)).join(", ");
            let (path, count) = (self.context.path(), self.faults.len());
            warn!(
                "{path}: {count} of its images are left out, such as {first}; `absp compile --images all` stores them"
            );
        }
        self.images
    }
}

fn with_mipmaps(
    Pixels { size: [width, height], rgba, .. }: Pixels,
    format: TextureFormat,
    sampler: Sampler,
) -> Image {
    let size = Extent3d { width, height, depth_or_array_layers: 1 };
    let mut image =
        Image::new_uninit(size, TextureDimension::D2, format, RenderAssetUsages::RENDER_WORLD);
    let (mut data, mut start, mut sides) = (rgba, 0, [width as usize, height as usize]);
    while sides != [1, 1] {
        let smaller = halved(&data[start..], sides, format.is_srgb());
        (start, sides) = (data.len(), sides.map(|side| 1.max(side / 2)));
        data.extend(smaller);
        image.texture_descriptor.mip_level_count += 1;
    }
    let [address_mode_u, address_mode_v] = sampler.wrap().map(|wrap| match wrap {
        Wrap::Clamp => ImageAddressMode::ClampToEdge,
        Wrap::Mirror => ImageAddressMode::MirrorRepeat,
        _ => ImageAddressMode::Repeat,
    });
    let (mag_filter, anisotropy_clamp) = if sampler.is_nearest() {
        (ImageFilterMode::Nearest, 1)
    } else {
        (ImageFilterMode::Linear, 8)
    };
    let descriptor = ImageSamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter,
        anisotropy_clamp,
        ..ImageSamplerDescriptor::linear()
    };
    Image { data: Some(data), sampler: ImageSampler::Descriptor(descriptor), ..image }
}

/// Colours are averaged as their squares, which is near enough to linear, and a hole adds none.
fn halved(rgba: &[u8], [width, height]: [usize; 2], is_colour: bool) -> Vec<u8> {
    let pixel = |x: usize, y: usize| {
        let (mut sum, mut weights, mut alpha) = (Vec3::ZERO, 0.0, 0.0);
        for [across, down] in [[0, 0], [1, 0], [0, 1], [1, 1]] {
            let at = 4 * ((2 * y + down).min(height - 1) * width + (2 * x + across).min(width - 1));
            let own = Vec4::from_array([0, 1, 2, 3].map(|channel| f32::from(rgba[at + channel])));
            let (value, weight) =
                if is_colour { (own.xyz() * own.xyz(), own.w + 0.01) } else { (own.xyz(), 1.0) };
            (sum, weights, alpha) = (sum + value * weight, weights + weight, alpha + own.w / 4.0);
        }
        let mean = if is_colour { (sum / weights).map(f32::sqrt) } else { sum / weights };
        mean.extend(alpha).round().to_array().map(|channel| channel as u8)
    };
    (0..1.max(height / 2))
        .flat_map(|y| (0..1.max(width / 2)).flat_map(move |x| pixel(x, y)))
        .collect()
}
