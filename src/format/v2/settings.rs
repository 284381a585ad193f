use binrw::{BinRead, BinWrite};
use modular_bitfield::{bitfield, specifiers::B30};
use zerocopy::{FromBytes, Immutable, KnownLayout};

use crate::up_axis::UpAxis;

/// What holds for the whole level. A file has exactly one.
#[derive(BinRead, BinWrite, FromBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
#[cfg_attr(spec, linked)]
pub struct Settings {
    /// Which way is up, and whether the level is sealed.
    ///
    /// Range: anything.
    pub flags: SettingsFlags,
    /// The root of the tree that gives the cluster at a point.
    ///
    /// Range: `c >= 0` is node `c`; `c < 0` is leaf `-(c + 1)`.
    pub cluster_root: i32,
}

/// The flags of a level.
#[bitfield(bits = 32)]
#[derive(BinRead, BinWrite, FromBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct SettingsFlags {
    /// Which axis is up.
    ///
    /// Range: 0 is +z, 1 is +y.
    y_up: bool,
    /// Whether the world was found to be sealed, and its outside was made solid.
    ///
    /// Range: 0 or 1.
    sealed: bool,
    /// No meaning yet. A reader keeps them, and may ignore any that they are given.
    ///
    /// Range: 0 in new records; anything on reading.
    #[skip]
    reserved: B30,
}

impl Settings {
    /// For a level that is not sealed and has no clusters. Their tree is then just leaf 0.
    pub fn new(up: UpAxis) -> Self {
        Self { flags: SettingsFlags::new().with_y_up(up == UpAxis::Y), cluster_root: -1 }
    }

    /// For a level that is sealed, and whose outside is solid.
    #[must_use]
    pub fn and_sealed(self, is_sealed: bool) -> Self {
        Self { flags: self.flags.with_sealed(is_sealed), ..self }
    }

    /// Which axis is up.
    pub fn up_axis(&self) -> UpAxis {
        if self.flags.y_up() { UpAxis::Y } else { UpAxis::Z }
    }

    /// Whether the world was found to be sealed, and its outside was made solid.
    pub fn is_sealed(&self) -> bool {
        self.flags.sealed()
    }
}
