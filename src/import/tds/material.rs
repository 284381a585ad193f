use binrw::NullString;

use super::chunks::{Chunk, id};
use crate::format::images::{Sampler, Wrap};
use crate::import::images::{Map, Maps};
use crate::import::materials::Colours;
use crate::import::{ImportError, Omission, tiling::Tiling};
use crate::srgb;

/// Among a map's flags.
const MIRRORED: u16 = 0x2;
const NOT_TILED: u16 = 0x10;

#[derive(Default)]
pub struct Material {
    pub name: Vec<u8>,
    pub colours: Colours,
    pub maps: Maps,
    pub is_two_sided: bool,
    pub omissions: Vec<Omission>,
}

impl Material {
    pub fn read(chunk: &mut Chunk<'_>) -> Result<Self, ImportError> {
        let (mut material, mut glow) = (Self::default(), 0.0);
        while let Some(mut part) = chunk.child()? {
            match part.id {
                id::MATERIAL_NAME => material.name = part.read::<NullString>()?.0,
                id::AMBIENT => material.colours.ambient = colour(part)?,
                id::DIFFUSE => material.colours.diffuse = colour(part)?,
                id::SPECULAR => material.colours.specular = colour(part)?,
                id::TRANSPARENCY => {
                    material.colours.opacity = fraction(part)?.map(|clear| 1.0 - clear)
                }
                id::TWO_SIDED => material.is_two_sided = true,
                id::SELF_ILLUMINATION => glow = fraction(part).ok().flatten().unwrap_or(0.0),
                id::TEXTURE => {
                    material.maps.base =
                        Some(material.read_map(part)?).filter(|map| !map.name.is_empty())
                }
                id::OPACITY_MAP => material.maps.mask = material.read_map(part).ok(),
                id::SELF_ILLUMINATION_MAP => {
                    material.maps.emission =
                        material.read_map(part).ok().filter(|map| !map.name.is_empty())
                }
                other if id::OTHER_MAPS.contains(&other) => {
                    material.omissions.push(Omission::UnusedMaps)
                }
                _ => {}
            }
        }
        // Self-illumination shows that much of the surface's own colour, with no light.
        let Self { maps, colours, .. } = &mut material;
        if maps.emission.is_some() {
            maps.factors.emission = [1.0; 3];
        } else if glow > 0.0 {
            let diffuse = colours.diffuse.unwrap_or([1.0; 3]);
            maps.factors.emission = diffuse.map(|channel| (glow * srgb::to_linear(channel)) as f32);
            maps.emission = maps.base.clone();
        }
        Ok(material)
    }

    fn read_map(&mut self, mut chunk: Chunk<'_>) -> Result<Map, ImportError> {
        let mut map = Map {
            name: Vec::new(),
            tiling: Tiling::NONE,
            sampler: Sampler::default(),
            strength: 1.0,
        };
        while let Some(mut setting) = chunk.child()? {
            // Some writers put 0 for a scale that is not set.
            let value = |setting: &mut Chunk<'_>| {
                setting.read().ok().filter(|value: &f32| value.is_normal())
            };
            match setting.id {
                id::TEXTURE_NAME => map.name = setting.read::<NullString>()?.0,
                id::U_SCALE => map.tiling.scale.x = value(&mut setting).unwrap_or(1.0),
                id::V_SCALE => map.tiling.scale.y = value(&mut setting).unwrap_or(1.0),
                id::MAP_FLAGS => {
                    let wrap = match setting.read::<u16>().unwrap_or(0) {
                        flags if flags & MIRRORED != 0 => Wrap::Mirror,
                        flags if flags & NOT_TILED != 0 => Wrap::Clamp,
                        _ => Wrap::Repeat,
                    };
                    map.sampler = Sampler::of([wrap; 2]);
                }
                // Readers disagree on which way these go.
                id::U_OFFSET | id::V_OFFSET | id::MAP_ANGLE => {
                    self.omissions.extend(value(&mut setting).map(|_| Omission::MapOffsets))
                }
                _ => {}
            }
        }
        Ok(map)
    }
}

/// A colour may be given twice. As in lib3ds, the linear form wins.
fn colour(mut chunk: Chunk<'_>) -> Result<Option<[f64; 3]>, ImportError> {
    let mut colour = None;
    while let Some(mut form) = chunk.child()? {
        let value = match form.id {
            id::COLOUR_FLOATS | id::LINEAR_FLOATS => form.read::<[f32; 3]>()?.map(f64::from),
            id::COLOUR_BYTES | id::LINEAR_BYTES => {
                form.read::<[u8; 3]>()?.map(|byte| f64::from(byte) / 255.0)
            }
            _ => continue,
        };
        if colour.is_none() || matches!(form.id, id::LINEAR_BYTES | id::LINEAR_FLOATS) {
            colour = Some(value);
        }
    }
    Ok(colour)
}

fn fraction(mut chunk: Chunk<'_>) -> Result<Option<f64>, ImportError> {
    while let Some(mut form) = chunk.child()? {
        match form.id {
            id::PERCENT_INTEGER => return Ok(Some(f64::from(form.read::<i16>()?) / 100.0)),
            // Most writers mean 0 to 1, and a few a percentage.
            id::PERCENT_FLOAT => {
                return form
                    .read::<f32>()
                    .map(|value| Some(f64::from(value) / if value > 1.0 { 100.0 } else { 1.0 }));
            }
            _ => {}
        }
    }
    Ok(None)
}
