use std::collections::BTreeMap;
use std::{fmt, sync::Arc};

use crate::format::images::{Factors, ImageFormat, Role, Sampler};

/// A material's images and factors, which version 2 stores in [`absp.images`](crate::format::images).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Look {
    /// With no [base](Role::Base), the material's [`image`](super::Material::image) names that.
    pub textures: BTreeMap<Role, Texture>,
    /// Each is clamped to its range.
    pub factors: Factors,
    /// A cut-out is drawn where the alpha of its image, times that of the vertex colour, is this or
    /// more. By default it is a half, divided by the diffuse alpha.
    pub cutoff: Option<f32>,
    /// Whether emission is the least that it shows, and is not added to its lit colour.
    pub is_full_bright: bool,
}

/// An image, as one material uses it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Texture {
    /// Images with the same bytes are stored once, under the first one's name.
    pub image: Arc<Image>,
    /// Its wrapping and its filter.
    pub sampler: Sampler,
}

/// An image file, or only its name.
#[derive(Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// A loose file's path from the textures' folder, or any name.
    pub name: Vec<u8>,
    /// The whole file; empty if it is only named.
    pub bytes: Vec<u8>,
    /// The kind of that file.
    pub format: Option<ImageFormat>,
    /// Its width and height, or zeros.
    pub size: [u32; 2],
}

impl Texture {
    /// One that repeats, and is smooth.
    pub fn new(image: impl Into<Arc<Image>>) -> Self {
        Self { image: image.into(), sampler: Sampler::default() }
    }
}

impl Image {
    /// A file that the level is to hold.
    pub fn new(
        name: impl Into<Vec<u8>>,
        bytes: Vec<u8>,
        format: ImageFormat,
        size: [u32; 2],
    ) -> Self {
        Self { name: name.into(), bytes, format: Some(format), size }
    }

    /// A loose file.
    pub fn named(name: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

/// With the length of its bytes, which may be millions.
impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Image")
            .field("name", &crate::encoding::decode(&self.name))
            .field("length", &self.bytes.len())
            .field("format", &self.format)
            .field("size", &self.size)
            .finish()
    }
}
