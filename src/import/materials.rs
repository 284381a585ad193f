//! Fits the materials of a source into the format's records.

use rustc_hash::{FxHashMap, FxHashSet};

use super::text::quote;
use crate::format::v2::{MaterialFlags, Opacity};
use crate::format::{Material, MaterialId, Version};
use crate::scene::{Appearance, Place, Scene, Warning};

/// Each material that is added stays its own record, and different names stay different.
#[derive(Default)]
pub struct Materials {
    version: Version,
    appearances: Vec<Appearance>,
    records: Vec<Material>,
    shortened: FxHashMap<Vec<u8>, Material>,
    names: FxHashSet<[u8; 64]>,
    variants: FxHashMap<(Option<MaterialId>, MaterialFlags), MaterialId>,
}

pub struct SourceMaterial<'a> {
    pub name: &'a [u8],
    pub image: Option<&'a [u8]>,
    pub colours: Colours,
    pub flags: MaterialFlags,
}

/// Colours from 0 to 1. What is missing keeps the default of [`Material::new`].
#[derive(Clone, Copy, Default)]
pub struct Colours {
    pub diffuse: Option<[f64; 3]>,
    pub ambient: Option<[f64; 3]>,
    pub specular: Option<[f64; 3]>,
    pub opacity: Option<f64>,
}

impl Colours {
    /// For a format that has no mode of opacity. `has_mask` is for an image that gives the opacity.
    pub fn flags(&self, has_mask: bool) -> MaterialFlags {
        MaterialFlags::of(match self.opacity {
            Some(opacity) if channel(opacity) < 255 => Opacity::Blended,
            _ if has_mask => Opacity::CutOut,
            _ => Opacity::Opaque,
        })
    }
}

fn channel(fraction: f64) -> i32 {
    (fraction.clamp(0.0, 1.0) * 255.0).round() as i32
}

impl Materials {
    pub fn new(version: Version) -> Self {
        Self { version, ..Self::default() }
    }

    pub fn add(
        &mut self,
        source: SourceMaterial<'_>,
        place: Place,
        warnings: &mut Vec<Warning>,
    ) -> MaterialId {
        // Version 1 has room for one name, and an engine needs the image's.
        let name = source.image.unwrap_or(source.name);
        let mut material = Material::new(name).unwrap_or_else(|reason| {
            self.shortened.get(name).copied().unwrap_or_else(|| {
                let short = self.shorten(name);
                let message =
                    format!("{reason}: {} is stored as {}", quote(name), quote(short.name()));
                warnings
                    .extend((self.version == Version::V1).then(|| Warning::new(place, message)));
                self.shortened.insert(name.to_vec(), short);
                short
            })
        });
        let Colours { diffuse, ambient, specular, opacity } = source.colours;
        for (stored, given) in [
            (&mut material.diffuse, diffuse),
            (&mut material.ambient, ambient),
            (&mut material.specular, specular),
        ] {
            if let Some(given) = given {
                stored[..3].copy_from_slice(&given.map(channel));
            }
        }
        material.diffuse[3] = opacity.map_or(255, channel);
        self.appearances.push(Appearance::new(
            source.name,
            source.image.unwrap_or_default(),
            source.flags,
        ));
        self.names.insert(material.texture_name);
        self.records.push(material);
        MaterialId(self.records.len() as u32 - 1)
    }

    /// The same material with other flags. No material at all becomes a plain one.
    pub fn variant(
        &mut self,
        of: Option<MaterialId>,
        change: fn(MaterialFlags) -> MaterialFlags,
    ) -> MaterialId {
        let original = of.map(|id| &self.appearances[id.index()]);
        let flags = change(original.map(|look| look.flags).unwrap_or_default());
        if let Some(id) = of.filter(|id| self.appearances[id.index()].flags == flags) {
            return id;
        }
        *self.variants.entry((of, flags)).or_insert_with(|| {
            let look = of.map(|id| self.appearances[id.index()].clone()).unwrap_or_default();
            self.appearances.push(Appearance { flags, ..look });
            let plain = || Material::new("").expect("no name is too long");
            self.records.push(of.map_or_else(plain, |id| self.records[id.index()]));
            MaterialId(self.records.len() as u32 - 1)
        })
    }

    /// Keeps the end, where a path has its file's name, after a hash of the whole.
    fn shorten(&self, name: &[u8]) -> Material {
        const PREFIX: usize = "01234567~".len();
        let tail = &name[name.len().saturating_sub(Material::MAX_NAME_LEN - PREFIX)..];
        let is_inside_character = |byte: &&u8| **byte & 0xC0 == 0x80;
        let tail = tail.iter().skip_while(is_inside_character).copied().filter(|&byte| byte != 0);
        // FNV-1a, which is the same on every platform and in every release.
        let hash = name.iter().fold(0x811C_9DC5_u32, |hash, &byte| {
            (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
        });
        (0..=u32::MAX)
            .map(|attempt| {
                format!("{:08x}~", hash.wrapping_add(attempt))
                    .bytes()
                    .chain(tail.clone())
                    .collect::<Vec<_>>()
            })
            .filter_map(|short| Material::new(short).ok())
            .find(|short| !self.names.contains(&short.texture_name))
            .expect("there are more hashes than materials")
    }

    /// Gives a scene these materials.
    pub fn into_scene(self, scene: Scene) -> Scene {
        let appearances = (0..).map(MaterialId).zip(self.appearances).collect();
        Scene { materials: self.records, appearances, ..scene }
    }
}
