//! Recognises files that are not ABSP as we define it, so that a refusal can say what they are.

use core::fmt;

use crate::format::table::{Owner, Table};
use crate::format::{DirEntry, Lump, Version};

/// What a refused file seems to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// A compiled map of the named engine.
    OtherEngine(&'static str),
    /// ABSP written with big-endian integers.
    BigEndian,
    /// ABSP written with a directory of three entries.
    ThreeLumps,
    /// ABSP written with leaves of one byte each.
    ByteLeaves,
    /// An extension of a version that only a later release reads.
    NewerExtension,
}

/// The mistakes of other writers are those of readers of the article.
const ARTICLE: Owner = Owner::Version(Version::V1);

impl Hint {
    pub(super) fn from_magic(magic: [u8; 4]) -> Option<Self> {
        Some(Self::OtherEngine(match &magic {
            b"IBSP" => "Quake 2 or Quake 3 (IBSP)",
            b"VBSP" => "Source (VBSP)",
            b"BSP2" => "Quake (BSP2)",
            [29, 0, 0, 0] => "Quake (BSP version 29)",
            [30, 0, 0, 0] => "Half-Life (BSP version 30)",
            _ => return None,
        }))
    }

    /// With three entries the header is shorter, and a lump starts where our fourth entry is.
    pub(super) fn from_directory(table: &Table, entries: &[DirEntry]) -> Option<Self> {
        let short_header = (table.header_size - size_of::<DirEntry>()) as i32;
        let starts_there = |entry: &DirEntry| entry.offset == short_header && entry.length > 0;
        (table.owner == ARTICLE && entries[..3].iter().any(starts_there))
            .then_some(Self::ThreeLumps)
    }

    /// For a length that is no multiple of its record's size.
    pub(super) fn from_length(table: &Table, lump: Lump, length: i64) -> Option<Self> {
        ((table.owner, lump) == (ARTICLE, Lump::Leaves) && length > 0).then_some(Self::ByteLeaves)
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OtherEngine(engine) => return write!(f, "this looks like a map for {engine}"),
            Self::BigEndian => "the file looks big-endian, and ABSP is little-endian",
            Self::ThreeLumps => "the directory seems to have three entries, and ABSP has four",
            Self::ByteLeaves => "the leaves seem to be one byte each, and ABSP's are four",
            Self::NewerExtension => "a later release wrote this extension",
        })
    }
}
