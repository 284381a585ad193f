use alloc::borrow::Cow;
use binrw::{BinRead, BinWrite};
use zerocopy::{FromBytes, Immutable, KnownLayout};

/// How a polygon looks.
#[derive(BinRead, BinWrite, FromBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct Material {
    /// The diffuse colour: red, green, blue and alpha.
    ///
    /// Range: 0 to 255; other values are read, with a warning.
    #[doc(alias = "dif")]
    pub diffuse: [i32; 4],
    /// The ambient colour: red, green, blue and alpha.
    ///
    /// Range: 0 to 255; other values are read, with a warning.
    #[doc(alias = "amb")]
    pub ambient: [i32; 4],
    /// The specular colour: red, green, blue and alpha.
    ///
    /// Range: 0 to 255; other values are read, with a warning.
    #[doc(alias = "spe")]
    pub specular: [i32; 4],
    /// The name of the texture: the bytes before the first NUL, or all 64, in no stated encoding.
    ///
    /// Range: at most 63 bytes and then zeros in new records; anything on reading.
    #[doc(alias = "textureName")]
    #[cfg_attr(spec, text)]
    pub texture_name: [u8; 64],
}

impl Material {
    /// The most bytes in a new name, which leaves room for a NUL.
    pub const MAX_NAME_LEN: usize = 63;

    /// An opaque white material with no shine, so that its texture shows unchanged.
    ///
    /// # Errors
    /// When the name is longer than 63 bytes, or holds a NUL.
    pub fn new(name: impl AsRef<[u8]>) -> Result<Self, BadName> {
        let name = name.as_ref();
        if name.len() > Self::MAX_NAME_LEN {
            return Err(BadName::TooLong(name.len()));
        }
        if name.contains(&0) {
            return Err(BadName::HoldsNul);
        }
        let mut texture_name = [0; 64];
        texture_name[..name.len()].copy_from_slice(name);
        Ok(Self { diffuse: [255; 4], ambient: [255; 4], specular: [0, 0, 0, 255], texture_name })
    }

    /// The texture's name, without its NUL and whatever follows that.
    pub fn name(&self) -> &[u8] {
        self.texture_name.split(|&byte| byte == 0).next().unwrap_or_default()
    }

    /// The diffuse, ambient and specular colours, with each channel brought into its range.
    pub(crate) fn colours(&self) -> [[u8; 4]; 3] {
        [self.diffuse, self.ambient, self.specular]
            .map(|colour| colour.map(|channel| channel.clamp(0, 255) as u8))
    }

    /// The [`name`](Self::name) as UTF-8 if it is that, and otherwise as Latin-1.
    pub fn name_text(&self) -> Cow<'_, str> {
        crate::encoding::decode(self.name())
    }
}

/// Why a name cannot be stored in a [`Material`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadName {
    /// It has this many bytes, which is more than 63.
    #[error("a texture name has at most 63 bytes, not {0}")]
    TooLong(usize),
    /// It holds a NUL, at which readers would end it.
    #[error("a texture name cannot hold a NUL byte")]
    HoldsNul,
}
