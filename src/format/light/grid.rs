use binrw::{BinRead, BinWrite};
use zerocopy::{ByteEq, ByteHash, FromBytes, Immutable, IntoBytes, KnownLayout};

/// Points in rows along the three axes, at which there may be probes.
#[derive(BinRead, BinWrite, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, ByteEq, ByteHash)]
#[brw(little)]
#[repr(C)]
pub struct Grid {
    /// The point with the lowest coordinates.
    ///
    /// Range: finite.
    pub origin: [f32; 3],
    /// The distance between neighbours along each axis.
    ///
    /// Range: each is finite, and above 0.
    pub spacing: [f32; 3],
    /// How many points there are along each axis.
    ///
    /// Range: each is at least 1, and their product is less than 2^32.
    pub counts: [u32; 3],
}

/// The light of one style at one point of the grid, as an ambient cube.
#[derive(BinRead, BinWrite, FromBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct Probe {
    /// The number of its point: `x + counts[0] * (y + counts[1] * z)`.
    ///
    /// Range: less than the number of points, and not less than that of the probe before.
    pub point: u32,
    /// The style's number. 0 is the steady light, and any other adds to that.
    ///
    /// Range: 0 in the first probe of a point. In a later one, more than that of the probe before, and at most 255.
    pub style: u32,
    /// An RGB9E5 for a surface that faces each of +x, +y, +z, -x, -y and -z.
    ///
    /// Range: anything.
    pub light: [u32; 6],
}
