//! The records of the extension `absp.images`: a level's images, and how each material uses them.
//!
//! The [specification](crate::manual::extensions) says how they work together. The range in a field's
//! documentation is guaranteed only for records reached through [`Looks`](crate::level::Looks).

mod image;
mod look;

pub use image::{Image, ImageFormat};
pub use look::{Factors, Look, LookFlags, Role, Sampler, Texture, Wrap};

use binrw::{BinRead, BinWrite};

/// The start of the extension's data. Offsets in its directory count from here.
#[derive(BinRead, BinWrite, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct Header {
    /// Marks the data as this extension's.
    ///
    /// Range: the bytes `AIMG`.
    #[cfg_attr(spec, text)]
    pub magic: [u8; 4],
    /// The version of the extension.
    ///
    /// Range: 1.
    pub version: i32,
    /// Where each lump is, in the order of their numbers.
    ///
    /// Range: no lump overlaps another, or the header.
    pub directory: [DirEntry; 3],
}

super::table::lumps! {
    extension Images, "absp.images", magic "AIMG", version 1;

    /// The records of `absp.images`, unchecked.
    pub struct RawImages {
        Images => images: [Image],
        Looks => looks: [Look],
        Bytes => bytes: [u8],
    }
}
