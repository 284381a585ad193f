//! Recognises files that are not ABSP as we define it, so that a refusal can say what they are.

use core::fmt;

use crate::format::{Child, DirEntry, Header, Leaf, Node};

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
}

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

    pub(super) fn from_version(version: i32) -> Option<Self> {
        (version.swap_bytes() == Header::VERSION).then_some(Self::BigEndian)
    }

    /// With three entries the header is shorter, and a lump starts where our fourth entry is.
    pub(super) fn from_directory(header: &Header) -> Option<Self> {
        let short_header = (size_of::<Header>() - size_of::<DirEntry>()) as i32;
        let starts_there = |entry: &DirEntry| entry.offset == short_header && entry.length > 0;
        header.directory[..3].iter().any(starts_there).then_some(Self::ThreeLumps)
    }

    /// One-byte leaves can fill a multiple of four bytes, by chance or by padding. Then the nodes
    /// count the lump's bytes, and each byte is a `bool`.
    pub(super) fn from_leaves(nodes: &[Node], leaves: &[Leaf]) -> Option<Self> {
        let children = nodes.iter().flat_map(|node| [node.front(), node.back()]);
        let last_leaf = children
            .filter_map(|child| match child {
                Child::Leaf(leaf) => Some(leaf.index()),
                Child::Node(_) => None,
            })
            .max()?;
        let in_last_word = last_leaf / size_of::<Leaf>() + 1 == leaves.len();
        let all_bools = leaves.iter().flat_map(|leaf| leaf.into_bytes()).all(|byte| byte <= 1);
        let high_bytes_used = leaves.iter().any(|leaf| leaf.reserved_bits() != 0);
        (in_last_word && all_bools && high_bytes_used).then_some(Self::ByteLeaves)
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OtherEngine(engine) => return write!(f, "this looks like a map for {engine}"),
            Self::BigEndian => "the file looks big-endian, and ABSP is little-endian",
            Self::ThreeLumps => "the directory seems to have three entries, and ABSP has four",
            Self::ByteLeaves => "the leaves seem to be one byte each, and ABSP's are four",
        })
    }
}
