use alloc::vec::Vec;
use binrw::{BinRead, BinWrite};
use core::ops::Range;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

/// A run of records in another lump.
#[derive(BinRead, BinWrite, FromBytes, Immutable, IntoBytes, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
pub struct Span {
    /// The number of the first record.
    ///
    /// Range: not before the end of the previous span into the same lump.
    pub start: u32,
    /// How many records there are.
    ///
    /// Range: `start + count` is at most the number of records in the lump.
    pub count: u32,
}

/// A string, or other data of any length, in the lump of bytes.
#[derive(BinRead, BinWrite, FromBytes, Immutable, IntoBytes, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
#[cfg_attr(spec, blob)]
pub struct Blob {
    /// Bytes from the start of that lump.
    ///
    /// Range: a multiple of 4, and not before the end of the previous blob.
    pub start: u32,
    /// How many bytes it has. No NUL ends it, and it may hold any.
    ///
    /// Range: `start + length` is at most the length of the lump.
    pub length: u32,
}

impl Span {
    /// The span of these indices. Numbers too large to store saturate, and so fail validation.
    pub fn of(range: Range<usize>) -> Self {
        Self { start: saturate(range.start), count: saturate(range.len()) }
    }

    /// Its indices into the lump's slice.
    #[inline]
    pub const fn range(self) -> Range<usize> {
        self.start as usize..(self.start as usize).saturating_add(self.count as usize)
    }
}

impl Blob {
    /// Appends `data` to a lump of bytes, with zeros to a multiple of 4, and says where it is.
    pub fn push(lump: &mut Vec<u8>, data: &[u8]) -> Self {
        let start = lump.len();
        lump.extend_from_slice(data);
        lump.resize(lump.len().next_multiple_of(4), 0);
        Self { start: saturate(start), length: saturate(data.len()) }
    }

    /// Its indices into the lump of bytes.
    #[inline]
    pub const fn range(self) -> Range<usize> {
        Span { start: self.start, count: self.length }.range()
    }
}

fn saturate(number: usize) -> u32 {
    number.try_into().unwrap_or(u32::MAX)
}
