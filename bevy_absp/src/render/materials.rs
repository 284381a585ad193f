//! From a level's materials to Bevy's.

use absp::Level;
use absp::format::images::Role;
use absp::format::v2::Opacity;
use bevy::asset::LoadContext;
use bevy::prelude::*;

use super::images::{Finder, Usage};
use super::sky::Sky;
use crate::{AbspPlugin, LoadError};

/// A material whose images are not yet assets.
pub struct Look {
    material: StandardMaterial,
    /// Indices of images, in the order of [`Role::ALL`].
    images: [Option<usize>; 4],
    is_sky: bool,
    pub is_two_sided: bool,
}

pub enum Surface {
    Standard(Handle<StandardMaterial>),
    Sky(Handle<Sky>),
}

/// A look for no material and then for each, and their images.
pub async fn load(
    level: &Level<'_>,
    (is_lit, intensity): (bool, f32),
    settings: &AbspPlugin,
    context: &mut LoadContext<'_>,
) -> Result<(Vec<Look>, Vec<Image>), LoadError> {
    let plain =
        StandardMaterial { perceptual_roughness: 1.0, lightmap_exposure: intensity, ..default() };
    let mut finder = Finder::new(&settings.textures, context);
    let mut looks = vec![Look {
        material: plain.clone(),
        images: [None; 4],
        is_sky: false,
        is_two_sided: false,
    }];
    let stored = level.looks()?;
    for (material, look) in level.materials().zip(stored.iter()) {
        let mut images = [None; 4];
        for (image, &role) in images.iter_mut().zip(Role::ALL) {
            let usage = match (role, look.emission) {
                (Role::Base, Some(glow)) if look.flags.is_full_bright() => {
                    Usage::UnderGlow(glow.image)
                }
                (Role::Base | Role::Emission, _) => Usage::Colour,
                _ => Usage::Data,
            };
            if let Some(texture) = look.texture(role) {
                *image = finder.image(&texture, usage).await?;
            }
        }
        let has =
            |role| Role::ALL.iter().zip(images).any(|(&own, image)| own == role && image.is_some());
        let (factors, [red, green, blue, alpha]) = (look.factors_with(has), material.diffuse);
        let (alpha_mode, alpha) = match material.flags.opacity() {
            Opacity::CutOut => (AlphaMode::Mask(look.cutoff), u8::MAX),
            Opacity::Blended => (AlphaMode::Blend, alpha),
            _ => (AlphaMode::Opaque, u8::MAX),
        };
        looks.push(Look {
            material: StandardMaterial {
                base_color: Color::srgba_u8(red, green, blue, alpha),
                alpha_mode,
                emissive: LinearRgba::from_f32_array_no_alpha(factors.emission),
                metallic: if is_lit && !settings.metal { 0.0 } else { factors.metallic },
                perceptual_roughness: factors.roughness,
                ..plain.clone()
            },
            images,
            is_sky: material.flags.is_sky(),
            is_two_sided: material.flags.is_two_sided(),
        });
    }
    Ok((looks, finder.finish()))
}

impl Look {
    pub fn has_normal_map(&self) -> bool {
        self.images[2].is_some()
    }

    pub fn add_to(self, world: &mut World, images: &[Handle<Image>]) -> Surface {
        let [base_color_texture, emissive_texture, normal_map_texture, metallic_roughness_texture] =
            self.images.map(|image| Some(images[image?].clone()));
        if self.is_sky {
            let sky = Sky { colour: self.material.base_color.into(), image: base_color_texture };
            return Surface::Sky(world.resource_mut::<Assets<Sky>>().add(sky));
        }
        let material = StandardMaterial {
            base_color_texture,
            emissive_texture,
            normal_map_texture,
            metallic_roughness_texture,
            ..self.material
        };
        Surface::Standard(world.resource_mut::<Assets<StandardMaterial>>().add(material))
    }
}
