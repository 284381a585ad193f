//! Collects the materials of a source.

use rustc_hash::FxHashMap;

use super::images::{ImageLoader, Maps};
use crate::format::{ContentFlags, MaterialId};

use crate::format::v2::{MaterialFlags, Opacity};
use crate::scene::lighting::SurfaceLighting;
use crate::scene::{Look, Material, Mesh, Pair, Place, Scene};

/// Each material that is added stays its own record.
#[derive(Default)]
pub struct Materials {
    pub list: Vec<Material>,
    variants: FxHashMap<(Option<MaterialId>, MaterialFlags), MaterialId>,
    lightings: Vec<SurfaceLighting>,
    /// By how they are printed, as floats have no hash.
    lighting_ids: FxHashMap<String, LightingId>,
    /// The copy of a material for each way in which it is lit, but the default.
    lit: FxHashMap<(MaterialId, LightingId), MaterialId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LightingId(usize);

#[derive(Default)]
pub struct SourceMaterial<'a> {
    pub name: &'a [u8],
    pub image: Option<&'a [u8]>,
    pub colours: Colours,
    pub flags: MaterialFlags,
    pub look: Look,
    pub keys: Vec<Pair>,
}

/// Colours from 0 to 1. What is missing keeps the default of [`Material::new`].
#[derive(Clone, Copy, Default)]
pub struct Colours {
    pub diffuse: Option<[f64; 3]>,
    pub ambient: Option<[f64; 3]>,
    pub specular: Option<[f64; 3]>,
    pub opacity: Option<f64>,
}

impl<'a> SourceMaterial<'a> {
    /// For OBJ and 3DS, which have no mode of opacity.
    pub fn of_maps(
        name: &'a [u8],
        colours: Colours,
        maps: &'a Maps,
        images: &mut ImageLoader,
    ) -> Self {
        let flags = MaterialFlags::of(match colours.opacity {
            Some(opacity) if channel(opacity) < 255 => Opacity::Blended,
            _ if maps.mask.is_some() => Opacity::CutOut,
            _ => Opacity::Opaque,
        });
        let image = maps.base.as_ref().map(|map| &map.name[..]);
        Self { name, image, colours, flags, look: images.look_of(maps), keys: Vec::new() }
    }
}

pub fn channel(fraction: f64) -> u8 {
    (fraction.clamp(0.0, 1.0) * 255.0).round() as u8
}

impl Materials {
    pub fn add(&mut self, source: SourceMaterial<'_>, place: Place) -> MaterialId {
        let SourceMaterial { name, image, colours, flags, look, keys } = source;
        let image = image.unwrap_or_default().into();
        let mut material = Material { image, flags, look, keys, place, ..Material::new(name) };
        let Colours { diffuse, ambient, specular, opacity } = colours;
        for (stored, given) in [
            (&mut material.diffuse, diffuse),
            (&mut material.ambient, ambient),
            (&mut material.specular, specular),
        ] {
            if let Some(given) = given {
                stored[..3].copy_from_slice(&given.map(channel));
            }
        }
        material.diffuse[3] = opacity.map_or(u8::MAX, channel);
        self.list.push(material);
        MaterialId(self.list.len() as u32 - 1)
    }

    /// The same material with other flags. No material at all becomes a plain one.
    pub fn variant(
        &mut self,
        of: Option<MaterialId>,
        change: impl Fn(MaterialFlags) -> MaterialFlags,
    ) -> MaterialId {
        let original = of.map(|id| &self.list[id.index()]);
        let flags = change(original.map(|material| material.flags).unwrap_or_default());
        if let Some(id) = of.filter(|id| self.list[id.index()].flags == flags) {
            return id;
        }
        *self.variants.entry((of, flags)).or_insert_with(|| {
            let original = of.map_or_else(|| Material::new(""), |id| self.list[id.index()].clone());
            let variant_of = original.variant_of.or(of);
            self.list.push(Material { flags, variant_of, ..original });
            MaterialId(self.list.len() as u32 - 1)
        })
    }

    pub fn add_lighting(&mut self, lighting: SurfaceLighting) -> LightingId {
        *self.lighting_ids.entry(format!("{lighting:?}")).or_insert_with(|| {
            self.lightings.push(lighting);
            LightingId(self.lightings.len() - 1)
        })
    }

    /// The same material, lit in another way.
    pub fn with_lighting(&mut self, of: MaterialId, id: LightingId) -> MaterialId {
        let (original, lighting) = (&self.list[of.index()], &self.lightings[id.0]);
        if original.lighting == *lighting {
            return of;
        }
        *self.lit.entry((of, id)).or_insert_with(|| {
            let original = self.list[of.index()].clone();
            let variant_of = original.variant_of.or(Some(of));
            self.list.push(Material { lighting: lighting.clone(), variant_of, ..original });
            MaterialId(self.list.len() as u32 - 1)
        })
    }

    /// Lights all of a mesh in another way. A liquid keeps its own.
    pub fn relight(&mut self, mesh: &mut Mesh, lighting: LightingId) {
        if mesh.contents.is_some_and(|contents| contents.intersects(ContentFlags::LIQUID)) {
            return;
        }
        for triangle in &mut mesh.triangles {
            let id = self.variant(triangle.material, |flags| flags);
            triangle.material = Some(self.with_lighting(id, lighting));
        }
    }

    /// Gives a scene its materials. Each copy that is only lit differently goes straight after its
    /// original, so that they are stored as one.
    pub fn hand_over(self, scene: &mut Scene) {
        let mut originals: Vec<_> = (0..self.list.len()).collect();
        self.lit.iter().for_each(|((of, _), copy)| originals[copy.index()] = of.index());
        let mut list: Vec<_> = self.list.into_iter().enumerate().collect();
        list.sort_by_key(|&(old, _)| originals[old]);
        let mut ids = vec![MaterialId(0); list.len()];
        (0..).zip(&list).for_each(|(new, &(old, _))| ids[old] = MaterialId(new));
        scene.materials = list.into_iter().map(|(_, material)| material).collect();
        if !self.lit.is_empty() {
            scene.material_ids_mut().for_each(|id| *id = ids[id.index()]);
        }
    }

    /// A copy of a material, with other keys.
    pub fn with_keys(&mut self, of: MaterialId, keys: Vec<Pair>) -> MaterialId {
        self.list.push(Material { keys, variant_of: Some(of), ..self.list[of.index()].clone() });
        MaterialId(self.list.len() as u32 - 1)
    }
}
