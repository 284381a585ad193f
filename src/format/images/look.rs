use binrw::{BinRead, BinWrite};
use core::fmt;
use modular_bitfield::bitfield;
use modular_bitfield::specifiers::{B2, B27, B31};
use zerocopy::{ByteEq, ByteHash, FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::format::index::ImageId;

/// The images and the factors of the material that has the same number.
#[derive(BinRead, BinWrite, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, ByteEq, ByteHash)]
#[brw(little)]
#[repr(C)]
pub struct Look {
    /// Its colour in sRGB, and its alpha, which is not premultiplied. The material's `diffuse` multiplies it.
    ///
    /// Range: any texture.
    pub base: Texture,
    /// The light that it gives off, in sRGB.
    ///
    /// Range: any texture.
    pub emission: Texture,
    /// Its normals in tangent space, as glTF has them: red is to the right in the image, green is up, and blue is out of the surface.
    ///
    /// Range: any texture.
    pub normal: Texture,
    /// Its roughness in green and its metalness in blue, both linear.
    ///
    /// Range: any texture.
    pub metallic_roughness: Texture,
    /// What multiplies the last three, or stands in for one that it lacks.
    ///
    /// Range: any factors.
    pub factors: Factors,
    /// A cut-out is drawn where the alpha of `base`, times that of the vertex colour, is this or more. The alpha of `diffuse` does not count.
    ///
    /// Range: finite, and 0 or more. It means nothing unless the material is a cut-out.
    pub cutoff: f32,
    /// How it is drawn.
    ///
    /// Range: anything.
    pub flags: LookFlags,
}

/// An image, as one material uses it. It is laid on by the vertices' own texture coordinates.
#[derive(BinRead, BinWrite, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, ByteEq, ByteHash)]
#[brw(little)]
#[repr(C)]
pub struct Texture {
    /// Its image.
    ///
    /// Range: the index of an image, or -1 for none.
    pub image: i32,
    /// How that is sampled.
    ///
    /// Range: anything.
    pub sampler: Sampler,
}

/// How an image is sampled.
#[bitfield(bits = 32)]
#[derive(BinRead, BinWrite, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct Sampler {
    /// What lies past its left and right edges.
    ///
    /// Range: 0 repeats it, 1 clamps to the edge, and 2 mirrors it. 3 is read as 0.
    wrap_u: B2,
    /// What lies past its top and bottom edges.
    ///
    /// Range: as `wrap_u`.
    wrap_v: B2,
    /// Its pixels are to stay sharp when it is magnified.
    ///
    /// Range: 0 or 1.
    nearest: bool,
    /// No meaning yet. A reader keeps them, and may ignore any that they are given.
    ///
    /// Range: 0 in new records; anything on reading.
    #[skip]
    reserved: B27,
}

/// The numbers of a material, as in glTF. All are linear.
#[derive(BinRead, BinWrite, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, ByteEq, ByteHash)]
#[brw(little)]
#[repr(C)]
pub struct Factors {
    /// Red, green and blue of the light that it gives off. 1 is as bright as white under a light of 1.
    ///
    /// Range: finite, and 0 or more.
    pub emission: [f32; 3],
    /// How far its normals lean: this multiplies their x and y.
    ///
    /// Range: finite.
    pub normal: f32,
    /// Its metalness.
    ///
    /// Range: 0 to 1.
    pub metallic: f32,
    /// Its roughness.
    ///
    /// Range: 0 to 1.
    pub roughness: f32,
}

/// The flags of a look.
#[bitfield(bits = 32)]
#[derive(BinRead, BinWrite, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct LookFlags {
    /// Its emission is the least that it shows, as with Quake's full-bright colours. Otherwise emission is added to the lit colour.
    ///
    /// Range: 0 or 1.
    full_bright: bool,
    /// No meaning yet. A reader keeps them, and may ignore any that they are given.
    ///
    /// Range: 0 in new records; anything on reading.
    #[skip]
    reserved: B31,
}

/// What an image does for a material. Each is a field of [`Look`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Role {
    /// Its colour and its alpha.
    Base,
    /// The light that it gives off.
    Emission,
    /// A normal map.
    Normal,
    /// Roughness in green, and metalness in blue.
    MetallicRoughness,
}

/// What lies past the edge of an image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The image again.
    #[default]
    Repeat,
    /// The pixels of that edge.
    Clamp,
    /// Its mirror image.
    Mirror,
}

impl Role {
    /// In the order of the record.
    pub const ALL: &[Self] = &[Self::Base, Self::Emission, Self::Normal, Self::MetallicRoughness];

    /// The name of its field.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Base => "base",
            Self::Emission => "emission",
            Self::Normal => "normal",
            Self::MetallicRoughness => "metallic_roughness",
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Look {
    /// What a material with no image and this diffuse alpha has in a level without the extension.
    pub fn plain(alpha: u8) -> Self {
        Self {
            base: Texture::NONE,
            emission: Texture::NONE,
            normal: Texture::NONE,
            metallic_roughness: Texture::NONE,
            factors: Factors::default(),
            // Version 2 cuts where the product with the diffuse alpha is a half.
            cutoff: 127.5 / f32::from(alpha.max(1)),
            flags: LookFlags::new(),
        }
    }

    /// The field for a role.
    pub const fn texture(&self, role: Role) -> Texture {
        match role {
            Role::Base => self.base,
            Role::Emission => self.emission,
            Role::Normal => self.normal,
            Role::MetallicRoughness => self.metallic_roughness,
        }
    }
}

impl Texture {
    /// No image.
    pub const NONE: Self = Self { image: -1, sampler: Sampler::new() };

    /// The image, if there is one.
    pub fn image_id(self) -> Option<ImageId> {
        u32::try_from(self.image).ok().map(ImageId)
    }
}

impl Sampler {
    /// Smooth, and with this wrapping along `u` and along `v`.
    pub fn of([u, v]: [Wrap; 2]) -> Self {
        Self::new().with_wrap_u(u as u8).with_wrap_v(v as u8)
    }

    /// The same, with sharp pixels or smooth.
    pub fn and_nearest(self, is_nearest: bool) -> Self {
        self.with_nearest(is_nearest)
    }

    /// Along `u`, and along `v`.
    pub fn wrap(self) -> [Wrap; 2] {
        [self.wrap_u(), self.wrap_v()].map(|stored| match stored {
            1 => Wrap::Clamp,
            2 => Wrap::Mirror,
            _ => Wrap::Repeat,
        })
    }

    /// Whether pixels are to stay sharp when they are magnified.
    pub fn is_nearest(self) -> bool {
        self.nearest()
    }
}

impl Factors {
    /// For a material whose image for `role` cannot be had. Its factor was meant for a part of the
    /// surface and would now cover all of it, so it is reset.
    #[must_use]
    pub(crate) fn without(self, role: Role) -> Self {
        let Self { emission, normal, metallic, roughness } = Self::default();
        match role {
            Role::Base => self,
            Role::Emission => Self { emission, ..self },
            Role::Normal => Self { normal, ..self },
            Role::MetallicRoughness => Self { metallic, roughness, ..self },
        }
    }
}

/// Matt, not metal, and dark.
impl Default for Factors {
    fn default() -> Self {
        Self { emission: [0.0; 3], normal: 1.0, metallic: 0.0, roughness: 1.0 }
    }
}

impl LookFlags {
    /// The same flags, full-bright or not.
    pub fn and_full_bright(self, is_full_bright: bool) -> Self {
        self.with_full_bright(is_full_bright)
    }

    /// Whether emission is the least that the material shows, and is not added to its lit colour.
    pub fn is_full_bright(self) -> bool {
        self.full_bright()
    }
}
