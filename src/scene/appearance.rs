use crate::format::Material;
use crate::format::v2::MaterialFlags;

/// What version 2 stores of a material, besides its colours.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Appearance {
    /// Its own name, of any length.
    pub name: Vec<u8>,
    /// The name or path of its image, of any length; empty if it has none.
    pub image: Vec<u8>,
    /// Its opacity, and whether it is two-sided or the sky.
    pub flags: MaterialFlags,
}

impl Appearance {
    /// An appearance from its parts.
    pub fn new(name: impl Into<Vec<u8>>, image: impl Into<Vec<u8>>, flags: MaterialFlags) -> Self {
        Self { name: name.into(), image: image.into(), flags }
    }

    /// For a material that was given none.
    pub(crate) fn of(material: &Material) -> Self {
        Self::new(
            material.name(),
            material.name(),
            MaterialFlags::of_alpha(material.colours()[0][3]),
        )
    }
}
