use alloc::borrow::Cow;

use super::Level;
use crate::format::MaterialId;
use crate::format::v2::{Material, MaterialFlags};

/// One material of a [`Level`]. Each colour is red, green and blue in sRGB, then alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MaterialRef<'l> {
    /// Its own name.
    pub name: &'l [u8],
    /// The name or path of its image; empty if it has none.
    pub image: &'l [u8],
    /// The diffuse colour, which multiplies the image.
    pub diffuse: [u8; 4],
    /// The ambient colour.
    pub ambient: [u8; 4],
    /// The specular colour.
    pub specular: [u8; 4],
    /// Its opacity, and whether it is two-sided or the sky.
    pub flags: MaterialFlags,
}

impl<'l> MaterialRef<'l> {
    /// The name as UTF-8 if it is that, and otherwise as Latin-1.
    pub fn name_text(&self) -> Cow<'l, str> {
        crate::encoding::decode(self.name)
    }

    /// The image's name, in the same way.
    pub fn image_text(&self) -> Cow<'l, str> {
        crate::encoding::decode(self.image)
    }
}

impl Level<'_> {
    /// Every material, in the order of their numbers.
    pub fn materials(&self) -> impl ExactSizeIterator<Item = MaterialRef<'_>> + Clone {
        self.raw.materials.iter().map(|material| self.resolve(material))
    }

    /// The material with this number, if there is one.
    pub fn material(&self, id: MaterialId) -> Option<MaterialRef<'_>> {
        self.raw.materials.get(id.index()).map(|material| self.resolve(material))
    }

    fn resolve(
        &self,
        &Material { name, image, diffuse, ambient, specular, flags }: &Material,
    ) -> MaterialRef<'_> {
        MaterialRef {
            name: self.raw.blob(name),
            image: self.raw.blob(image),
            diffuse,
            ambient,
            specular,
            flags,
        }
    }
}
