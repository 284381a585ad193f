//! What the crate's checked views say, to compare with what an extension was made from.

use absp::format::images::{ImageFormat, Role};
use absp::format::{ExtensionKind, MaterialId, light};
use absp::level::Light;
use absp::{Fault, Level};

use super::light::{Chart, Lit, Texels};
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
        ExtensionKind::Light => {
            Contents::Light(level.light()?.as_ref().map(lit).unwrap_or_default())
        }
        _ => {
            let keys = level.material_keys()?;
            let pairs = |id| {
                keys.pairs(MaterialId(id)).map(|(key, value)| (key.into(), value.into())).collect()
            };
            Contents::MaterialKeys((0..level.materials().len() as u32).map(pairs).collect())
        }
    })
}

fn lit(light: &Light<'_>) -> Lit {
    let raw = light.as_raw();
    let texels =
        |bytes: &[u8]| bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let layer = |it: &light::Layer| Texels {
        style: it.style,
        corner: it.corner,
        size: it.size,
        texels: texels(&raw.bytes[it.texels.range()]),
    };
    let chart = |it: &light::Chart| Chart {
        page: it.page,
        corner: it.corner,
        size: it.size,
        layers: raw.layers[it.layers.range()].iter().map(layer).collect(),
    };
    Lit {
        vertices: light.vertices().iter().map(|it| (it.vertex, it.chart, it.uv)).collect(),
        triangles: light.triangles().iter().map(|it| it.corners).collect(),
        backs: raw.backs.iter().map(|it| (it.triangle, it.corners)).collect(),
        charts: raw.charts.iter().map(chart).collect(),
        pages: light
            .pages()
            .map(|it| Texels {
                size: it.size.map(|side| side as u16),
                texels: texels(it.texels),
                ..Texels::default()
            })
            .collect(),
        styles: light.styles().map(|(style, pattern)| (style.into(), pattern.into())).collect(),
        grids: raw.grids.iter().map(|it| (it.origin, it.spacing, it.counts)).collect(),
        probes: raw.probes.iter().map(|it| (it.point, it.style, it.light)).collect(),
    }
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
