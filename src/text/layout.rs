//! The shape of the records at run time. The tables are generated from their declarations.

use std::ops::Range;

use crate::container::Untyped;
use crate::format::Lump;
use crate::format::table::Owner;

/// Up to this many bytes, a game's own extension lump is shown like any other blob.
const MAX_PLAIN_BYTES: usize = 1024;

/// A version's or an extension's header, and the element of each of its lumps.
pub struct Layout {
    pub untyped: Untyped,
    pub header: &'static Record,
    pub lumps: &'static [Kind],
}

pub struct Record {
    pub size: usize,
    /// Whether a wrong one can break a rule in another lump whose records are linked.
    pub is_linked: bool,
    pub fields: &'static [Field],
}

pub struct Field {
    pub name: &'static str,
    pub offset: usize,
    pub kind: Kind,
    pub repeat: Repeat,
}

#[derive(Clone, Copy)]
pub enum Kind {
    U8,
    I16,
    U16,
    I32,
    U32,
    F32,
    F64,
    /// This many bytes, padded with NUL.
    Text(usize),
    /// Part of a 32-bit word.
    Bits {
        shift: u32,
        width: u32,
    },
    Record(&'static Record),
    /// A bitfield inside a record. Only what is not zero is shown.
    Flags(&'static Record),
    /// The start and the length of some of the lump of bytes.
    Blob(&'static Record),
    /// A blob that may be large: an image, or an extension's data.
    Bulk(&'static Record),
}

#[derive(Clone, Copy)]
pub enum Repeat {
    Once,
    Times(usize),
    /// So many slots, of which the named field says how many are used.
    Slots(usize, &'static str),
}

/// The value of a number or a flag.
#[derive(Clone, Copy, serde::Serialize)]
#[serde(untagged)]
pub enum Scalar {
    Flag(bool),
    Integer(i64),
    F32(f32),
    F64(f64),
}

impl Layout {
    /// In the order of the directory.
    pub fn each_lump(&self) -> impl Iterator<Item = (Lump, Kind)> {
        self.untyped.table.lumps.iter().copied().zip(self.lumps.iter().copied())
    }

    /// Only a version holds extensions, so tables nest one deep.
    pub fn is_version(&self) -> bool {
        matches!(self.untyped.table.owner, Owner::Version(_))
    }

    /// Whether bulk data of this length is base64 in JSON, and left out of the dump.
    pub fn is_bulky(&self, length: usize) -> bool {
        length > if self.is_version() { MAX_PLAIN_BYTES } else { 0 }
    }

    /// The one of `layouts` whose magic `data` starts with.
    pub fn by_magic(layouts: &[&'static Self], data: &[u8]) -> Option<&'static Self> {
        let magic = data.first_chunk()?;
        layouts.iter().copied().find(|layout| layout.untyped.table.magics.contains(magic))
    }
}

impl Record {
    /// How many elements of a field matter: all of them, unless a sound count says fewer.
    pub fn used(&self, field: &Field, record: &[u8]) -> usize {
        self.count(field, record).unwrap_or(field.len())
    }

    /// The members of a bitfield that are not zero.
    pub fn set_flags(&self, word: &[u8]) -> impl Iterator<Item = (&'static str, Scalar)> {
        let members =
            self.fields.iter().filter_map(|field| Some((field.name, field.kind.scalar(word)?)));
        members.filter(|member| !matches!(member.1, Scalar::Flag(false) | Scalar::Integer(0)))
    }

    /// The value of the field that counts `field`'s slots, if it is there and fits them.
    pub fn count(&self, field: &Field, record: &[u8]) -> Option<usize> {
        let Repeat::Slots(slots, counter) = field.repeat else { return None };
        let counter = self.fields.iter().find(|other| other.name == counter)?;
        let count = u32::from_le_bytes(*record.get(counter.offset..)?.first_chunk()?) as usize;
        (count <= slots).then_some(count)
    }
}

impl Field {
    pub fn len(&self) -> usize {
        match self.repeat {
            Repeat::Once => 1,
            Repeat::Times(count) | Repeat::Slots(count, _) => count,
        }
    }

    /// Where some of its elements are in the record.
    pub fn bytes(&self, elements: Range<usize>) -> Range<usize> {
        self.offset + elements.start * self.kind.size()
            ..self.offset + elements.end * self.kind.size()
    }

    /// The JSON key of its unused slots.
    pub fn unused_key(&self) -> String {
        format!("unused_{}", self.name)
    }
}

impl Kind {
    pub fn size(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::F64 => 8,
            Self::I32 | Self::U32 | Self::F32 | Self::Bits { .. } => 4,
            Self::Text(size) => size,
            Self::Record(record)
            | Self::Flags(record)
            | Self::Blob(record)
            | Self::Bulk(record) => record.size,
        }
    }

    /// Whether JSON has a number for each float of one value. Recurses only as deep as records nest.
    pub fn is_finite(self, bytes: &[u8]) -> bool {
        let Self::Record(record) = self else {
            return self.scalar(bytes).is_none_or(Scalar::is_finite);
        };
        record.fields.iter().all(|field| {
            let mut values = bytes[field.bytes(0..field.len())].chunks(field.kind.size());
            values.all(|value| field.kind.is_finite(value))
        })
    }

    /// None for other kinds, and if the bytes are too few.
    pub fn scalar(self, bytes: &[u8]) -> Option<Scalar> {
        Some(match self {
            Self::U8 => Scalar::Integer((*bytes.first()?).into()),
            Self::U32 => Scalar::Integer(u32::from_le_bytes(*bytes.first_chunk()?).into()),
            Self::F64 => Scalar::F64(f64::from_le_bytes(*bytes.first_chunk()?)),
            Self::I16 => Scalar::Integer(i16::from_le_bytes(*bytes.first_chunk()?).into()),
            Self::U16 => Scalar::Integer(u16::from_le_bytes(*bytes.first_chunk()?).into()),
            Self::I32 => Scalar::Integer(i32::from_le_bytes(*bytes.first_chunk()?).into()),
            Self::F32 => Scalar::F32(f32::from_le_bytes(*bytes.first_chunk()?)),
            Self::Bits { shift, width } => {
                let bits =
                    u32::from_le_bytes(*bytes.first_chunk()?) >> shift & (u32::MAX >> (32 - width));
                if width == 1 { Scalar::Flag(bits == 1) } else { Scalar::Integer(bits.into()) }
            }
            _ => return None,
        })
    }
}

impl Scalar {
    pub fn is_finite(self) -> bool {
        match self {
            Self::F32(value) => value.is_finite(),
            Self::F64(value) => value.is_finite(),
            Self::Flag(_) | Self::Integer(_) => true,
        }
    }
}

/// The shortest words that parse back to the same bits.
impl std::fmt::Display for Scalar {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Flag(value) => write!(f, "{value}"),
            Self::Integer(value) => write!(f, "{value}"),
            Self::F32(value) => write!(f, "{value:?}"),
            Self::F64(value) => write!(f, "{value:?}"),
        }
    }
}

pub fn trim_zeros(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)]
}
