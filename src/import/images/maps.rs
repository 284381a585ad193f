//! The maps of a material of OBJ or 3DS, which have more kinds than a look has roles.

use std::sync::Arc;

use super::{ImageLoader, encode};
use crate::format::images::{Factors, Role, Sampler};
use crate::import::{Omission, tiling::Tiling};
use crate::scene::{Image, Look, Texture};
use crate::textures::pixels::Pixels;

/// In a height map, no channel of a pixel differs from another by more than a JPEG's noise.
const MAX_GREY_SPREAD: u8 = 16;

#[derive(Clone)]
pub struct Map {
    pub name: Vec<u8>,
    pub tiling: Tiling,
    pub sampler: Sampler,
    /// Of a normal map.
    pub strength: f32,
}

#[derive(Default)]
pub struct Maps {
    pub base: Option<Map>,
    /// Its opacity.
    pub mask: Option<Map>,
    pub emission: Option<Map>,
    pub normal: Option<Map>,
    /// Heights, though Blender and others write their normal maps so.
    pub bump: Option<Map>,
    pub roughness: Option<Map>,
    pub metallic: Option<Map>,
    pub factors: Factors,
}

/// How two images become the one that a role takes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Recipe {
    ColourAndMask,
    RoughnessAndMetalness,
}

/// A recipe, and the names of its two images.
pub type Combination = (Recipe, [Vec<u8>; 2]);

impl Maps {
    /// That of the first map that there is. A vertex has one pair of coordinates, so it holds for all.
    pub fn tiling(&self) -> Option<Tiling> {
        let Self { base, mask, emission, normal, bump, roughness, metallic, .. } = self;
        [base, mask, emission, normal, bump, roughness, metallic]
            .into_iter()
            .flatten()
            .next()
            .map(|map| map.tiling)
    }
}

impl ImageLoader {
    pub fn look_of(&mut self, maps: &Maps) -> Look {
        let mut look = Look { factors: maps.factors, ..Look::default() };
        let all = [
            &maps.base,
            &maps.mask,
            &maps.emission,
            &maps.normal,
            &maps.bump,
            &maps.roughness,
            &maps.metallic,
        ];
        let [base, mask, emission, normal, bump, roughness, metallic] = all.map(|map| {
            let fits = Some(map.as_ref()?.tiling) == maps.tiling();
            self.omissions.extend((!fits).then_some(Omission::OtherMappings));
            map.as_ref().filter(|_| fits)
        });
        let normal = normal.or_else(|| bump.filter(|bump| self.holds_normals(bump)));
        look.factors.normal = normal.map_or(1.0, |map| map.strength);
        let textures = [
            (Role::Base, self.texture(Recipe::ColourAndMask, [base, mask], mask.is_none())),
            (Role::Emission, emission.map(|map| self.texture_of(map))),
            (Role::Normal, normal.map(|map| self.texture_of(map))),
            (Role::MetallicRoughness, {
                // A grey image has its roughness in green, and a factor of 0 cancels its blue.
                let is_enough = metallic.is_none() && maps.factors.metallic == 0.0;
                self.texture(Recipe::RoughnessAndMetalness, [roughness, metallic], is_enough)
            }),
        ];
        look.textures
            .extend(textures.into_iter().filter_map(|(role, texture)| Some((role, texture?))));
        // A role that has lost any of its maps is lost whole.
        let lost = |given: &Option<Map>, kept: Option<&Map>| given.is_some() && kept.is_none();
        if lost(&maps.emission, emission) {
            look.factors = look.factors.without(Role::Emission);
        }
        let is_combined = look.textures.contains_key(&Role::MetallicRoughness);
        if lost(&maps.roughness, roughness.filter(|_| is_combined))
            || lost(&maps.metallic, metallic.filter(|_| is_combined))
        {
            look.textures.remove(&Role::MetallicRoughness);
            look.factors = look.factors.without(Role::MetallicRoughness);
        }
        look
    }

    fn texture_of(&mut self, map: &Map) -> Texture {
        Texture { image: self.load(&map.name).image, sampler: map.sampler }
    }

    /// Only its pixels can tell, so one that cannot be read is taken for heights.
    fn holds_normals(&mut self, bump: &Map) -> bool {
        let is_grey = |&[red, green, blue, _]: &[u8; 4]| {
            red.abs_diff(green).max(green.abs_diff(blue)) <= MAX_GREY_SPREAD
        };
        let has_colours = self.bumps.get(&bump.name).copied().unwrap_or_else(|| {
            self.pixels(&bump.name)
                .is_some_and(|pixels| !pixels.rgba.as_chunks().0.iter().all(is_grey))
        });
        self.bumps.insert(bump.name.clone(), has_colours);
        self.omissions.extend((!has_colours).then_some(Omission::UnusedMaps));
        has_colours
    }

    /// The first map as it is, if that `is_enough` or is the second too. Otherwise the two together.
    fn texture(
        &mut self,
        recipe: Recipe,
        maps: [Option<&Map>; 2],
        is_enough: bool,
    ) -> Option<Texture> {
        let sampler = maps[0].or(maps[1])?.sampler;
        let names = maps.map(|map| map.map(|map| map.name.clone()).unwrap_or_default());
        if is_enough || names[0] == names[1] {
            return maps[0].map(|map| self.texture_of(map));
        }
        let key = (recipe, names);
        let image = self.combined.get(&key).cloned().unwrap_or_else(|| self.combine(recipe, maps));
        self.combined.insert(key, image.clone());
        image.map(|image| Texture { image, sampler }).or_else(|| {
            self.omissions.insert(Omission::UnusedMaps);
            maps[0].filter(|_| recipe == Recipe::ColourAndMask).map(|map| self.texture_of(map))
        })
    }

    /// None unless each map that there is can be read.
    fn combine(&mut self, recipe: Recipe, maps: [Option<&Map>; 2]) -> Option<Arc<Image>> {
        let [first, second] =
            maps.map(|map| map.map_or(Some(None), |map| self.pixels(&map.name).map(Some)));
        let images = [first?, second?];
        let has_alpha =
            |mask: &Pixels| mask.rgba.as_chunks::<4>().0.iter().any(|pixel| pixel[3] < u8::MAX);
        let opacity = if images[1].as_ref().is_some_and(has_alpha) { 3 } else { 1 };
        let pixels =
            encode::combine(
                images.each_ref().map(Option::as_ref),
                |[first, second]| match recipe {
                    Recipe::ColourAndMask => [first[0], first[1], first[2], second[opacity]],
                    Recipe::RoughnessAndMetalness => [0, first[1], second[2], u8::MAX],
                },
            )?;
        self.made(&maps[0].or(maps[1])?.name, &pixels).ok()
    }
}
