//! The shape of the records at run time. The tables are generated from their declarations.

use std::ops::Range;

use super::generated;
use crate::format::Lump;

pub struct Record {
    pub size: usize,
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
    I16,
    I32,
    F32,
    /// This many bytes, padded with NUL.
    Text(usize),
    /// Part of a 32-bit word.
    Bits {
        shift: u32,
        width: u32,
    },
    Record(&'static Record),
}

#[derive(Clone, Copy)]
pub enum Repeat {
    Once,
    Times(usize),
    /// So many slots, of which the named field says how many are used.
    Slots(usize, &'static str),
}

impl Record {
    pub fn of(lump: Lump) -> &'static Self {
        match lump {
            Lump::Nodes => &generated::NODE,
            Lump::Leaves => &generated::LEAF,
            Lump::Polygons => &generated::POLYGON,
            Lump::Materials => &generated::MATERIAL,
        }
    }

    /// How many elements of a field matter: all of them, unless a sound count says fewer.
    pub fn used(&self, field: &Field, record: &[u8]) -> usize {
        self.count(field, record).unwrap_or(field.len())
    }

    /// The value of the field that counts `field`'s slots, if it is there and fits them.
    pub fn count(&self, field: &Field, record: &[u8]) -> Option<usize> {
        let Repeat::Slots(slots, counter) = field.repeat else { return None };
        let counter = self.fields.iter().find(|other| other.name == counter)?;
        let count = word(record.get(counter.bytes(0..1))?) as usize;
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
            Self::I16 => 2,
            Self::I32 | Self::F32 | Self::Bits { .. } => 4,
            Self::Text(size) => size,
            Self::Record(record) => record.size,
        }
    }

    /// A number or a flag in words that parse back to the same bytes; none for other kinds.
    pub fn scalar(self, bytes: &[u8]) -> Option<String> {
        let word = word(bytes);
        Some(match self {
            Self::I16 => (word as i16).to_string(),
            Self::I32 => word.cast_signed().to_string(),
            Self::F32 => format!("{:?}", f32::from_bits(word)),
            Self::Bits { shift, width: 1 } => (word >> shift & 1 == 1).to_string(),
            Self::Bits { shift, width } => (word >> shift & (u32::MAX >> (32 - width))).to_string(),
            Self::Text(_) | Self::Record(_) => return None,
        })
    }
}

/// Up to four bytes, little-endian.
pub fn word(bytes: &[u8]) -> u32 {
    u32::from_le_bytes(std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0)))
}

pub fn trim_zeros(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)]
}
