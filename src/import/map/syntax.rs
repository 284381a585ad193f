//! A `.map` as it is written, before any meaning is given to it.

use glam::{DAffine3, DVec3};
use std::fmt;

use crate::scene::Label;

/// A way of writing the faces of a `.map`. One file may mix several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Dialect {
    /// Quake's own: three points, then shift, rotation and scale.
    Standard,
    /// Valve 220: three points, then two texture axes.
    Valve,
    /// Either of those, followed by the flags of Quake 2 or Quake 3.
    Flags,
    /// Quake 3's `brushDef`.
    BrushPrimitives,
    /// Doom 3's `brushDef3` and `brushDef2`.
    Doom3,
    /// Curved patches.
    Patches,
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Standard => "standard",
            Self::Valve => "Valve 220",
            Self::Flags => "Quake 2 or 3 flags",
            Self::BrushPrimitives => "brush primitives",
            Self::Doom3 => "Doom 3",
            Self::Patches => "patches",
        })
    }
}

/// An index into [`Document::names`].
#[derive(Clone, Copy)]
pub struct NameId(pub usize);

#[derive(Default)]
pub struct Document<'a> {
    pub entities: Vec<Entity<'a>>,
    /// The distinct texture names.
    pub names: Vec<Vec<u8>>,
    pub dialects: Vec<Dialect>,
}

pub struct Entity<'a> {
    pub line: usize,
    pub pairs: Vec<(&'a [u8], &'a [u8])>,
    pub brushes: Vec<Brush>,
    pub patches: Vec<Patch>,
}

impl<'a> Entity<'a> {
    /// In lower case.
    pub fn class(&self) -> String {
        crate::encoding::lower_case(self.value("classname").unwrap_or_default())
    }

    /// Of a repeated key, the last.
    pub fn value(&self, key: &str) -> Option<&'a [u8]> {
        crate::keys::value(self.pairs.iter().copied(), key).map(<[u8]>::trim_ascii)
    }
}

pub struct Brush {
    pub line: usize,
    pub label: Label,
    /// Whether its planes are measured from the entity's origin, as in Doom 3.
    pub is_relative: bool,
    /// Where a brush of an external map is put.
    pub placement: Option<DAffine3>,
    pub faces: Vec<Face>,
}

#[derive(Clone)]
pub struct Face {
    pub line: usize,
    /// Points out of the brush, and may be any length.
    pub normal: DVec3,
    pub distance: f64,
    pub name: NameId,
    pub mapping: Mapping,
    pub flags: Option<Flags>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Flags {
    pub contents: u32,
    pub surface: u32,
    pub value: u32,
}

#[derive(Clone)]
pub enum Mapping {
    Standard {
        shift: [f64; 2],
        degrees: f64,
        scale: [f64; 2],
    },
    /// Two axes, each with its shift, in texels.
    Axes([[f64; 4]; 2]),
    /// Applies to two axes that follow from the normal, and gives repeats.
    Matrix([[f64; 3]; 2]),
}

pub struct Patch {
    pub line: usize,
    pub name: NameId,
    /// Rows of control points `x y z u v`. Both counts are as the rows have them.
    pub rows: Vec<Vec<[f64; 5]>>,
    /// Doom 3's fixed numbers of steps across the rows and along them.
    pub steps: Option<[f64; 2]>,
}
