//! What the crate's checked views say, to compare with what an extension was made from.

use absp::format::images::{ImageFormat, Role};
use absp::format::{ExtensionKind, MaterialId};
use absp::{Fault, Level};

use super::{Contents, Image, Look};

/// Asks a view all that it has.
pub fn viewed(level: &Level<'_>, kind: ExtensionKind) -> Result<Contents, Fault> {
    Ok(match kind {
        ExtensionKind::Images => {
            let looks = level.looks()?;
            let images = looks.images().map(|image| Image {
                name: image.name.into(),
                data: image.bytes.unwrap_or_default().into(),
                format: image.format.map_or([0; 4], ImageFormat::tag),
                size: image.size,
            });
            let of_materials = looks.iter().map(|look| Look {
                textures: [Role::Base, Role::Emission, Role::Normal, Role::MetallicRoughness].map(
                    |role| {
                        let stored =
                            look.texture(role).and_then(|it| Some((it.image.id?, it.sampler)));
                        stored.map_or((-1, 0), |(id, sampler)| {
                            (id.0 as i32, u32::from_le_bytes(sampler.into_bytes()))
                        })
                    },
                ),
                emission: look.factors.emission,
                normal: look.factors.normal,
                metallic: look.factors.metallic,
                roughness: look.factors.roughness,
                cutoff: look.cutoff,
                flags: u32::from_le_bytes(look.flags.into_bytes()),
            });
            Contents::Images(images.collect(), of_materials.collect())
        }
        ExtensionKind::Colours => Contents::Colours(
            level.vertex_colours()?.as_slice().iter().map(|colour| colour.rgba).collect(),
        ),
        _ => {
            let keys = level.material_keys()?;
            let pairs = |id| {
                keys.pairs(MaterialId(id)).map(|(key, value)| (key.into(), value.into())).collect()
            };
            Contents::MaterialKeys((0..level.materials().len() as u32).map(pairs).collect())
        }
    })
}

impl Contents {
    /// Without what a view does not show: a format that is not known, and the sampler of no image.
    pub fn visible(mut self) -> Self {
        const FORMATS: [&[u8; 4]; 8] =
            [b"png\0", b"jpg\0", b"tga\0", b"bmp\0", b"webp", b"gif\0", b"dds\0", b"ktx2"];
        if let Self::Images(images, looks) = &mut self {
            images
                .iter_mut()
                .filter(|image| !FORMATS.contains(&&image.format))
                .for_each(|image| image.format = [0; 4]);
            let textures = looks.iter_mut().flat_map(|look| &mut look.textures);
            textures.filter(|texture| texture.0 < 0).for_each(|texture| texture.1 = 0);
        }
        self
    }
}
