use alloc::borrow::Cow;
use core::fmt;

use crate::container::Fault;
use crate::extension::{Opened, open};
use crate::format::images::{
    Factors, Image, ImageFormat, Look, LookFlags, RawImages, Role, Sampler,
};
use crate::format::{ImageId, MaterialId, v2::RawLevel};

/// A level's images, and how each material uses them, from [`Level::looks`](crate::Level::looks).
///
/// In a level without `absp.images` each material still has a look, which names its
/// [`image`](crate::level::MaterialRef::image).
#[derive(Clone)]
pub struct Looks<'l> {
    level: &'l RawLevel<'l>,
    /// With no records, if the level lacks the extension.
    raw: RawImages<'l>,
    bytes: &'l [u8],
}

/// The images and the factors of one material. The [record](Look) says what each means.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LookRef<'l> {
    /// Its colour and its alpha.
    pub base: Option<TextureRef<'l>>,
    /// The light that it gives off.
    pub emission: Option<TextureRef<'l>>,
    /// Its normal map.
    pub normal: Option<TextureRef<'l>>,
    /// Its roughness in green, and its metalness in blue.
    pub metallic_roughness: Option<TextureRef<'l>>,
    /// What multiplies the last three, or stands in for one that it lacks.
    pub factors: Factors,
    /// A cut-out is drawn where the alpha of `base`, times that of the vertex colour, is this or more.
    pub cutoff: f32,
    /// Whether it is full-bright.
    pub flags: LookFlags,
}

/// An image, as one material uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextureRef<'l> {
    /// The image.
    pub image: ImageRef<'l>,
    /// Its wrapping and its filter.
    pub sampler: Sampler,
}

/// An image that a level holds, or only names.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImageRef<'l> {
    /// Its number among [`Looks::images`], which materials that share it have in common. None in a
    /// level without the extension.
    pub id: Option<ImageId>,
    /// The path at which a loose file was found, from the textures' folder, or else its name in the source
    /// or a WAD. Check it before you use it as a path.
    pub name: &'l [u8],
    /// The whole file; none if it is only named. Nothing has checked that it decodes.
    pub bytes: Option<&'l [u8]>,
    /// The kind of that file, if it is known.
    pub format: Option<ImageFormat>,
    /// The width and the height that it claims, or zeros.
    pub size: [u32; 2],
}

impl<'l> Looks<'l> {
    pub(crate) fn open(level: &'l RawLevel<'l>) -> Result<Self, Fault> {
        Ok(open(level)?.map_or(Self::plain(level), |Opened { raw, bytes }| Self {
            level,
            raw,
            bytes,
        }))
    }

    pub(crate) fn plain(level: &'l RawLevel<'l>) -> Self {
        Self { level, raw: RawImages::default(), bytes: &[] }
    }

    /// Every image that the extension lists, in the order of their numbers.
    pub fn images(&self) -> impl ExactSizeIterator<Item = ImageRef<'l>> + Clone {
        (0..self.raw.images.len() as u32).map(|number| self.image(ImageId(number)))
    }

    /// The look of each material, in the order of their numbers.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = LookRef<'l>> + Clone {
        (0..self.level.materials.len()).map(|number| self.look(number))
    }

    /// The look of the material with this number, if there is one.
    pub fn get(&self, material: MaterialId) -> Option<LookRef<'l>> {
        (material.index() < self.level.materials.len()).then(|| self.look(material.index()))
    }

    fn look(&self, number: usize) -> LookRef<'l> {
        let Some(look) = self.raw.looks.get(number) else {
            let material = &self.level.materials[number];
            return LookRef::plain(self.level.blob(material.image), material.diffuse[3]);
        };
        let texture = |role| {
            let texture = look.texture(role);
            Some(TextureRef { image: self.image(texture.image_id()?), sampler: texture.sampler })
        };
        LookRef {
            base: texture(Role::Base),
            emission: texture(Role::Emission),
            normal: texture(Role::Normal),
            metallic_roughness: texture(Role::MetallicRoughness),
            factors: look.factors,
            cutoff: look.cutoff,
            flags: look.flags,
        }
    }

    fn image(&self, id: ImageId) -> ImageRef<'l> {
        let Image { name, data, format, size } = self.raw.images[id.index()];
        ImageRef {
            id: Some(id),
            name: &self.bytes[name.range()],
            bytes: Some(&self.bytes[data.range()]).filter(|bytes| !bytes.is_empty()),
            format: ImageFormat::of_tag(format),
            size,
        }
    }
}

impl<'l> LookRef<'l> {
    /// Of a material that has only the name of an image, and a diffuse alpha.
    pub(crate) fn plain(name: &'l [u8], alpha: u8) -> Self {
        let Look { factors, cutoff, flags, .. } = Look::plain(alpha);
        let image = ImageRef { id: None, name, bytes: None, format: None, size: [0; 2] };
        let base = (!name.is_empty()).then_some(TextureRef { image, sampler: Sampler::new() });
        Self {
            base,
            emission: None,
            normal: None,
            metallic_roughness: None,
            factors,
            cutoff,
            flags,
        }
    }

    /// The factors to draw with when some images are not `at_hand`. With its image missing, emission is 0,
    /// metalness is 0 and roughness is 1.
    pub fn factors_with(&self, at_hand: impl Fn(Role) -> bool) -> Factors {
        let missing =
            Role::ALL.iter().filter(|&&role| self.texture(role).is_some() && !at_hand(role));
        missing.fold(self.factors, |factors, &role| factors.without(role))
    }

    /// The field for a role.
    pub const fn texture(&self, role: Role) -> Option<TextureRef<'l>> {
        match role {
            Role::Base => self.base,
            Role::Emission => self.emission,
            Role::Normal => self.normal,
            Role::MetallicRoughness => self.metallic_roughness,
        }
    }
}

impl<'l> ImageRef<'l> {
    /// The name as UTF-8 if it is that, and otherwise as Latin-1.
    pub fn name_text(&self) -> Cow<'l, str> {
        crate::encoding::decode(self.name)
    }
}

impl fmt::Debug for Looks<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// With the length of its bytes, which may be millions.
impl fmt::Debug for ImageRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ImageRef")
            .field("id", &self.id)
            .field("name", &self.name_text())
            .field("length", &self.bytes.map(<[u8]>::len))
            .field("format", &self.format)
            .field("size", &self.size)
            .finish()
    }
}
