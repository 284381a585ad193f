use super::{entity::Pair, lighting::SurfaceLighting, look::Look, place::Place};
use crate::format::v2::{MaterialFlags, Opacity};
use crate::format::{self, MaterialId};

/// How a face looks. Each colour is red, green and blue in sRGB, then alpha.
///
/// Version 1 stores the colours and one name of 63 bytes: the image's, or else its own.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// Its own name.
    pub name: Vec<u8>,
    /// The name or path of its image; empty if it has none.
    pub image: Vec<u8>,
    /// The diffuse colour, which multiplies the image.
    pub diffuse: [u8; 4],
    /// The ambient colour.
    pub ambient: [u8; 4],
    /// The specular colour.
    pub specular: [u8; 4],
    /// Its opacity, and whether it is two-sided or the sky.
    pub flags: MaterialFlags,
    /// Its other images, and its factors.
    pub look: Look,
    /// Its own keys and values, for the game.
    pub keys: Vec<Pair>,
    /// How it takes light, and gives it. Materials that follow each other and differ only in this are
    /// stored as one.
    pub lighting: SurfaceLighting,
    /// Where it came from, for warnings.
    pub place: Place,
    /// The source's material, if this is only another way of drawing that. Version 1 stores that one.
    pub(crate) variant_of: Option<MaterialId>,
}

impl Material {
    /// Opaque and white with no shine, and with an image of the same name.
    pub fn new(name: impl Into<Vec<u8>>) -> Self {
        let name = name.into();
        Self {
            image: name.clone(),
            name,
            diffuse: [u8::MAX; 4],
            ambient: [u8::MAX; 4],
            specular: [0, 0, 0, u8::MAX],
            flags: MaterialFlags::default(),
            look: Look::default(),
            keys: Vec::new(),
            lighting: SurfaceLighting::default(),
            place: Place::Unknown,
            variant_of: None,
        }
    }

    pub(crate) fn differs_only_in_lighting(&self, other: &Self) -> bool {
        self.lighting != other.lighting
            && self.name == other.name
            && *self
                == Self {
                    lighting: self.lighting.clone(),
                    variant_of: self.variant_of,
                    ..other.clone()
                }
    }

    /// Whether nothing can be seen through it.
    pub(crate) fn is_opaque(&self) -> bool {
        self.diffuse[3] == u8::MAX && self.flags.opacity() == Opacity::Opaque
    }
}

/// A record of version 1 is blended if its diffuse alpha is below 255.
impl From<format::Material> for Material {
    fn from(record: format::Material) -> Self {
        let [diffuse, ambient, specular] = record.colours();
        let flags = MaterialFlags::of_alpha(diffuse[3]);
        Self { diffuse, ambient, specular, flags, ..Self::new(record.name()) }
    }
}
