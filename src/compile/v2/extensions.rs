//! From a scene's looks to the declared extensions. One that would say nothing is left out.

use rustc_hash::FxHashMap;
use std::sync::Arc;

use crate::format::ExtensionKind;
use crate::format::colours::{Colour, RawColours};
use crate::format::images::{self, Factors, Look, LookFlags, RawImages, Role, Sampler, Texture};
use crate::format::material_keys::{Keys, RawMaterialKeys};
use crate::format::v2::{Blob, Pair, RawLevel, Span};
use crate::scene::{Image, Material};

/// `materials` are the level's, in its order. `colours` may stop short of its last vertex.
pub fn push_all(level: &mut RawLevel<'_>, materials: &[&Material], mut colours: Vec<Colour>) {
    let vertices = level.vertices.len();
    let mut push =
        |kind: ExtensionKind, data: Vec<u8>| level.push_extension(kind.name().as_bytes(), &data);
    if !materials.iter().all(|material| is_plain(material)) {
        let data = images_of(materials).to_bytes();
        push(ExtensionKind::Images, data);
    }
    if !colours.is_empty() {
        colours.resize(vertices, Colour::WHITE);
        push(
            ExtensionKind::Colours,
            RawColours { colours: colours.into(), ..RawColours::default() }.to_bytes(),
        );
    }
    if materials.iter().any(|material| !material.keys.is_empty()) {
        push(ExtensionKind::MaterialKeys, keys_of(materials).to_bytes());
    }
}

/// Whether its record in version 2 says all that there is to say.
fn is_plain(material: &Material) -> bool {
    let only_named = material.look.textures.iter().all(|(&role, texture)| {
        let Image { name, bytes, size, .. } = &*texture.image;
        (role, name, texture.sampler) == (Role::Base, &material.image, Sampler::default())
            && bytes.is_empty()
            && *size == [0; 2]
    });
    only_named && without_images(material) == Look::plain(material.diffuse[3])
}

fn without_images(Material { look, diffuse, .. }: &Material) -> Look {
    let clamped = |value: f32, [low, high]: [f32; 2], usual: f32| {
        if value.is_nan() { usual } else { value.clamp(low, high) + 0.0 }
    };
    let (plain, Factors { emission, normal, metallic, roughness }) =
        (Look::plain(diffuse[3]), look.factors);
    let factors = Factors {
        emission: emission.map(|channel| clamped(channel, [0.0, f32::MAX], 0.0)),
        normal: clamped(normal, [f32::MIN, f32::MAX], plain.factors.normal),
        metallic: clamped(metallic, [0.0, 1.0], plain.factors.metallic),
        roughness: clamped(roughness, [0.0, 1.0], plain.factors.roughness),
    };
    let cutoff =
        look.cutoff.map_or(plain.cutoff, |cutoff| clamped(cutoff, [0.0, f32::MAX], plain.cutoff));
    Look {
        factors,
        cutoff,
        flags: LookFlags::default().and_full_bright(look.is_full_bright),
        ..plain
    }
}

/// What makes two images one.
#[derive(PartialEq, Eq, Hash)]
enum Identity<'s> {
    Bytes(&'s [u8]),
    Name(&'s [u8]),
}

#[derive(Default)]
struct ImageWriter<'s> {
    raw: RawImages<'static>,
    numbers: FxHashMap<Identity<'s>, i32>,
    /// Spares hashing an image again for each material that has it.
    by_address: FxHashMap<*const Image, i32>,
}

fn images_of(materials: &[&Material]) -> RawImages<'static> {
    let mut writer = ImageWriter::default();
    for material in materials {
        let mut texture = |role| match material.look.textures.get(&role) {
            Some(texture) => {
                Texture { image: writer.number_of(&texture.image), sampler: texture.sampler }
            }
            None if role == Role::Base && !material.image.is_empty() => {
                let image =
                    writer.add(Identity::Name(&material.image), &Image::named(&*material.image));
                Texture { image, ..Texture::NONE }
            }
            None => Texture::NONE,
        };
        let look = Look {
            base: texture(Role::Base),
            emission: texture(Role::Emission),
            normal: texture(Role::Normal),
            metallic_roughness: texture(Role::MetallicRoughness),
            ..without_images(material)
        };
        writer.raw.looks.to_mut().push(look);
    }
    writer.raw
}

impl<'s> ImageWriter<'s> {
    fn number_of(&mut self, image: &'s Arc<Image>) -> i32 {
        if let Some(&number) = self.by_address.get(&Arc::as_ptr(image)) {
            return number;
        }
        let is_named = image.bytes.is_empty();
        let number = self.add(
            if is_named { Identity::Name(&image.name) } else { Identity::Bytes(&image.bytes) },
            image,
        );
        self.by_address.insert(Arc::as_ptr(image), number);
        number
    }

    fn add(&mut self, identity: Identity<'s>, image: &Image) -> i32 {
        *self.numbers.entry(identity).or_insert_with(|| {
            let [name, data] =
                [&image.name, &image.bytes].map(|it| Blob::push(self.raw.bytes.to_mut(), it));
            let format =
                image.format.filter(|_| data.length > 0).map_or([0; 4], |format| format.tag());
            self.raw.images.to_mut().push(images::Image { name, data, format, size: image.size });
            self.raw.images.len() as i32 - 1
        })
    }
}

fn keys_of(materials: &[&Material]) -> RawMaterialKeys<'static> {
    let mut raw = RawMaterialKeys::default();
    for material in materials {
        let first = raw.pairs.len();
        for (key, value) in &material.keys {
            let [key, value] = [key, value].map(|text| Blob::push(raw.bytes.to_mut(), text));
            raw.pairs.to_mut().push(Pair { key, value });
        }
        let pairs = Span::of(first..raw.pairs.len());
        raw.keys.to_mut().push(Keys { pairs });
    }
    raw
}
