use binrw::{BinRead, BinWrite};
use core::fmt;
use modular_bitfield::{bitfield, specifiers::B28};
use zerocopy::{FromBytes, Immutable, KnownLayout};

use super::range::Blob;

/// How a polygon looks. Each colour is red, green and blue in sRGB, then alpha, which is linear.
#[derive(BinRead, BinWrite, FromBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct Material {
    /// The material's own name.
    ///
    /// Range: any bytes, in no stated encoding.
    pub name: Blob,
    /// The name or path of its image, as the source has it. It is empty if there is none.
    ///
    /// Range: any bytes, in no stated encoding.
    pub image: Blob,
    /// The diffuse colour, which multiplies the image.
    ///
    /// Range: anything.
    pub diffuse: [u8; 4],
    /// The ambient colour.
    ///
    /// Range: anything.
    pub ambient: [u8; 4],
    /// The specular colour.
    ///
    /// Range: anything.
    pub specular: [u8; 4],
    /// How it is drawn.
    ///
    /// Range: anything.
    pub flags: MaterialFlags,
}

/// The flags of a material. With neither `cut_out` nor `blended`, it is opaque whatever its alpha.
#[bitfield(bits = 32)]
#[derive(BinRead, BinWrite, FromBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct MaterialFlags {
    /// It is opaque where its alpha is a half or more, and not drawn elsewhere.
    ///
    /// Range: 0 or 1.
    cut_out: bool,
    /// It is blended with what is behind it, by its alpha. This outranks `cut_out`.
    ///
    /// Range: 0 or 1.
    blended: bool,
    /// It is drawn from behind as well.
    ///
    /// Range: 0 or 1.
    two_sided: bool,
    /// It shows the sky.
    ///
    /// Range: 0 or 1.
    sky: bool,
    /// No meaning yet. A reader keeps them, and may ignore any that they are given.
    ///
    /// Range: 0 in new records; anything on reading.
    #[skip]
    reserved: B28,
}

/// What a material's alpha does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Opacity {
    /// Nothing.
    #[default]
    Opaque,
    /// Where it is under a half, nothing is drawn: a fence, or leaves.
    CutOut,
    /// It blends the material with what is behind: water, or glass.
    Blended,
}

impl fmt::Display for Opacity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Opaque => "opaque",
            Self::CutOut => "cut-out",
            Self::Blended => "blended",
        })
    }
}

impl MaterialFlags {
    /// One-sided, and not the sky.
    pub fn of(opacity: Opacity) -> Self {
        Self::new()
            .with_cut_out(opacity == Opacity::CutOut)
            .with_blended(opacity == Opacity::Blended)
    }

    /// For a material that has only its diffuse alpha to say how opaque it is.
    pub(crate) fn of_alpha(alpha: u8) -> Self {
        Self::of(if alpha < u8::MAX { Opacity::Blended } else { Opacity::Opaque })
    }

    /// The same flags, drawn from both sides or from one.
    pub fn and_two_sided(self, is_two_sided: bool) -> Self {
        self.with_two_sided(is_two_sided)
    }

    /// The same flags, showing the sky or not.
    pub fn and_sky(self, is_sky: bool) -> Self {
        self.with_sky(is_sky)
    }

    /// What the alpha does.
    pub fn opacity(self) -> Opacity {
        match (self.blended(), self.cut_out()) {
            (true, _) => Opacity::Blended,
            (false, true) => Opacity::CutOut,
            (false, false) => Opacity::Opaque,
        }
    }

    /// Whether it is drawn from behind as well.
    pub fn is_two_sided(self) -> bool {
        self.two_sided()
    }

    /// Whether it shows the sky.
    pub fn is_sky(self) -> bool {
        self.sky()
    }
}
