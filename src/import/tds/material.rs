use binrw::NullString;

use super::chunks::{Chunk, id};
use crate::import::materials::Colours;
use crate::import::{ImportError, Omission, tiling::Tiling};

#[derive(Default)]
pub struct Material {
    pub name: Vec<u8>,
    pub texture: Vec<u8>,
    pub colours: Colours,
    pub is_two_sided: bool,
    pub has_mask: bool,
    pub tiling: Option<Tiling>,
    pub omissions: Vec<Omission>,
}

impl Material {
    pub fn read(chunk: &mut Chunk<'_>) -> Result<Self, ImportError> {
        let mut material = Self::default();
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
                id::OPACITY_MAP => material.has_mask = true,
                id::TEXTURE => material.read_texture(part)?,
                other if id::OTHER_MAPS.contains(&other) => {
                    material.omissions.push(Omission::OtherMaps)
                }
                _ => {}
            }
        }
        Ok(material)
    }

    fn read_texture(&mut self, mut chunk: Chunk<'_>) -> Result<(), ImportError> {
        let tiling = self.tiling.insert(Tiling::NONE);
        while let Some(mut setting) = chunk.child()? {
            // Some writers put 0 for a scale that is not set.
            let value = |setting: &mut Chunk<'_>| {
                setting.read().ok().filter(|value: &f32| value.is_normal())
            };
            match setting.id {
                id::TEXTURE_NAME => self.texture = setting.read::<NullString>()?.0,
                id::U_SCALE => tiling.scale.x = value(&mut setting).unwrap_or(1.0),
                id::V_SCALE => tiling.scale.y = value(&mut setting).unwrap_or(1.0),
                // Readers disagree on which way these go.
                id::U_OFFSET | id::V_OFFSET | id::MAP_ANGLE => {
                    self.omissions.extend(value(&mut setting).map(|_| Omission::MapOffsets))
                }
                _ => {}
            }
        }
        Ok(())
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
