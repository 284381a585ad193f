//! The images of each material, and how they are laid on.

use glam::{DAffine2, DVec2};
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;
use std::{borrow::Cow, sync::Arc};

use super::accessor::{Data, from_data_uri};
use super::schema::{Material, Resource, Root, TextureUse};
use crate::format::images::{Role, Sampler, Wrap};
use crate::import::{Omission, marks::Marks};
use crate::scene::{Image, Look, Place, Texture};

const NEAREST: u64 = 9728;
const CLAMP_TO_EDGE: u64 = 33071;
const MIRRORED_REPEAT: u64 = 33648;

/// Which set of coordinates an image uses, and how it moves them.
type Mapping = (usize, DAffine2);

/// That of a material's first image. A vertex has one pair of coordinates, so it holds for all.
pub fn mapping(material: Option<&Material>) -> Mapping {
    let first = material.and_then(|material| material.textures().next());
    first.map_or((0, DAffine2::IDENTITY), |(_, texture)| mapping_of(&texture))
}

fn mapping_of(texture: &TextureUse) -> Mapping {
    let Some(transform) = &texture.extensions.transform else {
        return (texture.tex_coord, DAffine2::IDENTITY);
    };
    let scale = transform.scale.map_or(DVec2::ONE, DVec2::from);
    let moved =
        DAffine2::from_scale_angle_translation(scale, -transform.rotation, transform.offset.into());
    (transform.tex_coord.unwrap_or(texture.tex_coord), moved)
}

/// A texture's image, with its number.
fn image_of<'a>(texture: &TextureUse, root: &'a Root) -> Option<(usize, &'a Resource)> {
    let texture = root.textures.get(texture.index)?;
    let number = texture
        .source
        .or_else(|| texture.extensions.values().find_map(|extension| extension.source))?;
    Some((number, root.images.get(number)?))
}

/// None if it is embedded.
fn path_of(image: &Resource) -> Option<Cow<'_, [u8]>> {
    image
        .uri
        .as_deref()
        .filter(|uri| !uri.starts_with("data:"))
        .map(|uri| percent_decode_str(uri).into())
}

/// The path of the base colour's image, or its name if it is embedded.
pub fn image_name<'a>(material: &Material, root: &'a Root) -> Option<Cow<'a, [u8]>> {
    let (_, image) = image_of(material.pbr().base_color_texture.as_ref()?, root)?;
    path_of(image).or_else(|| image.name.as_deref().map(|name| name.as_bytes().into()))
}

/// Reads each embedded image once.
pub struct Textures<'a, 'd> {
    root: &'a Root,
    data: &'a Data<'d>,
    embedded: FxHashMap<usize, Arc<Image>>,
}

impl<'a, 'd> Textures<'a, 'd> {
    pub fn new(root: &'a Root, data: &'a Data<'d>) -> Self {
        Self { root, data, embedded: FxHashMap::default() }
    }

    pub fn look_of(&mut self, material: &Material, marks: &mut Marks<'_>) -> Look {
        let mut look = Look { factors: material.factors(), ..Look::default() };
        for (role, texture) in material.textures() {
            let Some((number, image)) = image_of(&texture, self.root) else { continue };
            if role == Role::Base || mapping_of(&texture) == mapping(Some(material)) {
                let image = self.image(number, image, marks);
                look.textures.insert(role, Texture { image, sampler: self.sampler(&texture) });
            } else {
                marks.omissions.insert(Omission::OtherMappings);
                look.factors = look.factors.without(role);
            }
        }
        look
    }

    fn image(&mut self, number: usize, image: &Resource, marks: &mut Marks<'_>) -> Arc<Image> {
        if let Some(path) = path_of(image) {
            return marks.images.load(&path).image;
        }
        let path = format!("images[{number}]");
        let read = || match (&image.uri, image.buffer_view.as_u64()) {
            (Some(uri), _) => from_data_uri(uri).map(Cow::Owned),
            (None, Some(view)) => self
                .data
                .view(view as usize, &path)
                .map(Cow::Borrowed)
                .map_err(|error| error.to_string()),
            (None, None) => Err("it has no uri and no bufferView".into()),
        };
        let name = image.name.as_deref().unwrap_or_default().as_bytes();
        let load = || marks.images.embedded(name, Place::Named(path.clone()), read);
        self.embedded.entry(number).or_insert_with(load).clone()
    }

    fn sampler(&self, texture: &TextureUse) -> Sampler {
        let number = self.root.textures[texture.index].sampler.as_u64();
        let Some(json) = number.map(|number| &self.root.samplers[number as usize]) else {
            return Sampler::default();
        };
        let wrap = ["wrapS", "wrapT"].map(|key| match json[key].as_u64() {
            Some(CLAMP_TO_EDGE) => Wrap::Clamp,
            Some(MIRRORED_REPEAT) => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        Sampler::of(wrap).and_nearest(json["magFilter"] == NEAREST)
    }
}
