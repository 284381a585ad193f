//! The records of the extension `absp.light`: lightmaps, light styles, and a grid for things that move.
//!
//! The [specification](crate::manual::extensions) says how they work together. The range in a field's
//! documentation is guaranteed only for records reached through [`Light`](crate::level::Light).

mod chart;
mod grid;
mod rgb9e5;

pub use chart::{Back, Chart, Layer, LightVertex, Page, Style};
pub use grid::{Grid, Probe};
pub use rgb9e5::Rgb9e5;

use binrw::{BinRead, BinWrite};

use super::v2::Triangle;

/// The start of the extension's data. Offsets in its directory count from here.
#[derive(BinRead, BinWrite, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct Header {
    /// Marks the data as this extension's.
    ///
    /// Range: the bytes `ALIT`.
    #[cfg_attr(spec, text)]
    pub magic: [u8; 4],
    /// The version of the extension.
    ///
    /// Range: 1.
    pub version: i32,
    /// Where each lump is, in the order of their numbers.
    ///
    /// Range: no lump overlaps another, or the header.
    pub directory: [DirEntry; 10],
}

super::table::lumps! {
    extension Light, "absp.light", magic "ALIT", version 1;

    /// The records of `absp.light`, unchecked.
    pub struct RawLight {
        LightVertices => light_vertices: [LightVertex],
        Triangles => triangles: [Triangle],
        Charts => charts: [Chart],
        Pages => pages: [Page],
        Layers => layers: [Layer],
        Styles => styles: [Style],
        Grids => grids: [Grid],
        Probes => probes: [Probe],
        Backs => backs: [Back],
        Bytes => bytes: [u8],
    }
}
