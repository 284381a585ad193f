use binrw::{BinRead, BinWrite};
use zerocopy::{FromBytes, Immutable, KnownLayout};

use crate::format::v2::Blob;

/// An image file that the level holds, or only names.
#[derive(BinRead, BinWrite, FromBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct Image {
    /// For a loose file that was found, its path from the folder that it was under, with `/` between folders. For any other, its name in the source.
    ///
    /// Range: any bytes, in no stated encoding. It may be empty, and need not be unique.
    pub name: Blob,
    /// The whole file. It is empty if the image is only named.
    ///
    /// Range: any bytes.
    #[cfg_attr(spec, bulk)]
    pub data: Blob,
    /// The kind of file, as the usual ending of its name, with NULs after it.
    ///
    /// Range: anything. The compiler writes `png`, `jpg`, `tga`, `bmp`, `webp`, `gif`, `dds` or `ktx2`, or all NUL if there is no data or its kind is not known.
    #[cfg_attr(spec, text)]
    pub format: [u8; 4],
    /// The width and the height in pixels that the file claims, or 0 if that is not known.
    ///
    /// Range: anything.
    pub size: [u32; 2],
}

/// A kind of image file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ImageFormat {
    /// PNG.
    Png,
    /// JPEG.
    Jpeg,
    /// Truevision TGA.
    Tga,
    /// Windows bitmap.
    Bmp,
    /// WebP.
    WebP,
    /// GIF.
    Gif,
    /// DirectDraw Surface.
    Dds,
    /// Khronos Texture 2.
    Ktx2,
}

impl ImageFormat {
    const ALL: [Self; 8] =
        [Self::Png, Self::Jpeg, Self::Tga, Self::Bmp, Self::WebP, Self::Gif, Self::Dds, Self::Ktx2];

    /// The usual ending of its files' names, with no dot.
    pub const fn ending(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Jpeg => "jpg",
            Self::Tga => "tga",
            Self::Bmp => "bmp",
            Self::WebP => "webp",
            Self::Gif => "gif",
            Self::Dds => "dds",
            Self::Ktx2 => "ktx2",
        }
    }

    /// As an [`Image`] stores it.
    pub fn tag(self) -> [u8; 4] {
        core::array::from_fn(|index| self.ending().as_bytes().get(index).copied().unwrap_or(0))
    }

    /// None for a tag that this release does not know.
    pub fn of_tag(tag: [u8; 4]) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.tag() == tag)
    }
}
