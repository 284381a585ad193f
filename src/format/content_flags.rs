use binrw::{BinRead, BinWrite};
use core::{fmt, ops, str::FromStr};
use modular_bitfield::bitfield;
use modular_bitfield::specifiers::{B7, B16};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

/// What a place is made of: any set of kinds. With none, it is open air.
///
/// As a *mask*, it says which kinds stop a trace.
///
/// ```
/// use absp::ContentFlags;
///
/// let mask = ContentFlags::SOLID | ContentFlags::WATER;
/// assert!(mask.intersects(ContentFlags::LIQUID));
/// assert_eq!("solid,water".parse(), Ok(mask));
/// assert_eq!(mask.names().collect::<Vec<_>>(), ["solid", "water"]);
/// ```
#[bitfield(bits = 32)]
#[derive(BinRead, BinWrite, FromBytes, Immutable, IntoBytes, KnownLayout)]
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct ContentFlags {
    /// It stops everything, and cannot be seen through.
    ///
    /// Range: 0 or 1.
    #[skip]
    solid: bool,
    /// It stops everything, and can be seen through: glass, or a fence.
    ///
    /// Range: 0 or 1.
    #[skip]
    window: bool,
    /// It stops players, and lets shots through.
    ///
    /// Range: 0 or 1.
    #[skip]
    clip: bool,
    /// It stops everything, and stands for the open sky.
    ///
    /// Range: 0 or 1.
    #[skip]
    sky: bool,
    /// Water.
    ///
    /// Range: 0 or 1.
    #[skip]
    water: bool,
    /// Slime.
    ///
    /// Range: 0 or 1.
    #[skip]
    slime: bool,
    /// Lava.
    ///
    /// Range: 0 or 1.
    #[skip]
    lava: bool,
    /// It can be climbed.
    ///
    /// Range: 0 or 1.
    #[skip]
    ladder: bool,
    /// It stops nothing, and tells the game what touches it.
    ///
    /// Range: 0 or 1.
    #[skip]
    trigger: bool,
    /// Kinds that have no name yet. They are kept, and match a mask like any other.
    ///
    /// Range: 0 in new records; anything on reading.
    #[skip]
    reserved: B7,
    /// Sixteen kinds for the game's own use, `game0` in the lowest bit to `game15`.
    ///
    /// Range: anything.
    #[skip]
    game: B16,
}

/// The name of each bit, as the fields above have them. A reserved bit has none.
const NAMES: [&str; 32] = [
    "solid", "window", "clip", "sky", "water", "slime", "lava", "ladder", "trigger", "", "", "",
    "", "", "", "", "game0", "game1", "game2", "game3", "game4", "game5", "game6", "game7",
    "game8", "game9", "game10", "game11", "game12", "game13", "game14", "game15",
];

impl ContentFlags {
    /// Open air.
    pub const NONE: Self = Self::from_bits(0);
    /// Stops everything, and cannot be seen through.
    pub const SOLID: Self = Self::from_bits(1);
    /// Stops everything, and can be seen through.
    pub const WINDOW: Self = Self::from_bits(1 << 1);
    /// Stops players, and lets shots through.
    pub const CLIP: Self = Self::from_bits(1 << 2);
    /// Stops everything, and stands for the open sky.
    pub const SKY: Self = Self::from_bits(1 << 3);
    /// Water.
    pub const WATER: Self = Self::from_bits(1 << 4);
    /// Slime.
    pub const SLIME: Self = Self::from_bits(1 << 5);
    /// Lava.
    pub const LAVA: Self = Self::from_bits(1 << 6);
    /// Can be climbed.
    pub const LADDER: Self = Self::from_bits(1 << 7);
    /// Stops nothing, and tells the game what touches it.
    pub const TRIGGER: Self = Self::from_bits(1 << 8);

    /// What stops a shot: solid, window and sky.
    pub const SHOT: Self = Self::SOLID.union(Self::WINDOW).union(Self::SKY);
    /// What stops a player: all that stops a shot, and clip.
    pub const PLAYER: Self = Self::SHOT.union(Self::CLIP);
    /// Water, slime and lava.
    pub const LIQUID: Self = Self::WATER.union(Self::SLIME).union(Self::LAVA);
    /// Every kind.
    pub const ALL: Self = Self::from_bits(u32::MAX);

    /// One of the game's own kinds, from 0 to 15. None for any other number.
    pub const fn game(number: u8) -> Option<Self> {
        if number < 16 { Some(Self::from_bits(1 << (16 + number))) } else { None }
    }

    /// From the word that a file stores.
    #[inline]
    pub const fn from_bits(bits: u32) -> Self {
        Self::from_bytes(bits.to_le_bytes())
    }

    /// The word that a file stores.
    #[inline]
    pub const fn bits(self) -> u32 {
        u32::from_le_bytes(self.into_bytes())
    }

    /// Whether it has no kind at all.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.bits() == 0
    }

    /// Whether it has every kind of `other`.
    #[inline]
    pub const fn contains(self, other: Self) -> bool {
        self.bits() & other.bits() == other.bits()
    }

    /// Whether it has any kind of `other`.
    #[inline]
    pub const fn intersects(self, other: Self) -> bool {
        self.bits() & other.bits() != 0
    }

    /// The same as `|`, for constants.
    #[inline]
    pub const fn union(self, other: Self) -> Self {
        Self::from_bits(self.bits() | other.bits())
    }

    /// The name of each kind that it has, from the lowest bit up.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let set = (0..32).filter(move |bit| self.bits() >> bit & 1 == 1);
        set.map(|bit| NAMES[bit]).filter(|name| !name.is_empty())
    }
}

impl ops::BitOr for ContentFlags {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

impl ops::BitOrAssign for ContentFlags {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = self.union(other);
    }
}

impl ops::BitAnd for ContentFlags {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self::from_bits(self.bits() & other.bits())
    }
}

/// The kinds of the first that the second lacks.
impl ops::Sub for ContentFlags {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::from_bits(self.bits() & !other.bits())
    }
}

/// The names with commas between them, or `none`. Reserved bits are shown as a number.
impl fmt::Display for ContentFlags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut separator = "";
        for name in self.names() {
            write!(f, "{}{name}", core::mem::replace(&mut separator, ","))?;
        }
        match self.bits() & 0xFE00 {
            0 if self.is_empty() => f.write_str("none"),
            0 => Ok(()),
            reserved => write!(f, "{separator}{reserved:#x}"),
        }
    }
}

impl fmt::Debug for ContentFlags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ContentFlags({self})")
    }
}

/// Reads names with commas between them, in any case. `none` adds nothing.
impl FromStr for ContentFlags {
    type Err = UnknownContents;

    fn from_str(list: &str) -> Result<Self, UnknownContents> {
        let mut names =
            list.split(',').map(str::trim).filter(|name| !name.eq_ignore_ascii_case("none"));
        names.try_fold(Self::NONE, |all, name| {
            let bit =
                NAMES.iter().position(|known| !name.is_empty() && known.eq_ignore_ascii_case(name));
            Ok(all | Self::from_bits(1 << bit.ok_or(UnknownContents)?))
        })
    }
}

/// A name is not that of any kind of [`ContentFlags`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the kinds of contents are solid, window, clip, sky, water, slime, lava, ladder, trigger, and game0 to game15"
)]
#[non_exhaustive]
pub struct UnknownContents;
