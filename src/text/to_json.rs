//! Records to JSON, through serde.

use serde::ser::{Serialize, SerializeMap, Serializer};
use std::cell::Cell;
use std::io::{self, Write};

use super::generated::layout_of;
use super::json_style::RecordPerLine;
use super::layout::{Kind, Record, Repeat, trim_zeros};
use crate::container::{decode, encode};
use crate::format::table::{self, Lumps, Visitor};
use crate::format::{Lump, v2::Blob};
use crate::{RawLevel, RawMap, Version};

/// Writes the records of a file of either version as JSON, one to a line, under the names of their fields.
///
/// The object has `magic`, `version`, and an array for each lump. The file need not be valid: of a
/// broken one, it has the whole records that are where the directory says.
/// [`from_json`](super::from_json) reads the form back to the same bytes.
///
/// # Errors
/// The writer's error; or, with nothing written, `InvalidData` if the file has no sound header.
pub fn write_json(file: &[u8], out: impl Write) -> io::Result<()> {
    let written = Version::of(file).and_then(|version| match version {
        Version::V1 => RawMap::salvage(file).map(|raw| write(&raw, raw.magic, &[], out)),
        Version::V2 => RawLevel::salvage(file).map(|raw| write(&raw, raw.magic, &raw.bytes, out)),
    });
    written.map_err(|fault| io::Error::new(io::ErrorKind::InvalidData, fault))?
}

fn write<'a, L: Lumps<'a>>(
    raw: &L,
    magic: [u8; 4],
    blobs: &[u8],
    mut out: impl Write,
) -> io::Result<()> {
    let mut serializer = serde_json::Serializer::with_formatter(&mut out, RecordPerLine::default());
    let mut top = serializer.serialize_map(None)?;
    top.serialize_entry("magic", &Text(trim_zeros(&magic)))?;
    top.serialize_entry("version", &L::TABLE.version.number())?;
    let blobs = &Blobs { bytes: blobs, written: Cell::new(0) };
    raw.visit(&mut Entries { top: &mut top, kinds: layout_of(L::TABLE.version).lumps, blobs })?;
    top.end()?;
    writeln!(out)?;
    out.flush()
}

/// Adds each lump to the top object.
struct Entries<'a, M> {
    top: &'a mut M,
    kinds: &'static [Kind],
    blobs: &'a Blobs<'a>,
}

impl<M: SerializeMap> Visitor for Entries<'_, M> {
    type Error = M::Error;

    fn lump<T: table::Record>(&mut self, lump: Lump, records: &[T]) -> Result<(), M::Error> {
        if lump == Lump::Bytes {
            return self
                .top
                .serialize_entry(lump.name(), &self.blobs.bytes[self.blobs.written.get()..]);
        }
        let kind = self.kinds[lump as usize];
        let mut bytes = vec![0; size_of_val(records)];
        for (record, place) in records.iter().zip(bytes.chunks_exact_mut(size_of::<T>())) {
            encode(record, place);
        }
        self.top
            .serialize_entry(lump.name(), &Array(Value { kind, bytes: &bytes, blobs: self.blobs }))
    }
}

/// The lump of bytes. Its blobs are written where their records are, so that they can be edited.
struct Blobs<'a> {
    bytes: &'a [u8],
    /// How much of it has been written so.
    written: Cell<usize>,
}

impl Blobs<'_> {
    /// None unless appending the blob, and zeros to a multiple of 4, would put it where it is.
    fn take(&self, blob: Blob) -> Option<&[u8]> {
        let range = Some(blob.range()).filter(|range| range.start == self.written.get())?;
        let bytes = self.bytes.get(range.clone())?;
        let end = range.end.next_multiple_of(4);
        trim_zeros(self.bytes.get(range.end..end)?).is_empty().then(|| self.written.set(end))?;
        Some(bytes)
    }
}

/// The bytes of one value.
#[derive(Clone, Copy)]
struct Value<'a> {
    kind: Kind,
    bytes: &'a [u8],
    blobs: &'a Blobs<'a>,
}

/// The bytes of any number of values.
struct Array<'a>(Value<'a>);

/// A string if it is plain UTF-8, and otherwise its bytes. So no control character is ever printed.
struct Text<'a>(&'a [u8]);

/// Recurses only as deep as records nest in the format.
impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self.kind, self.kind.scalar(self.bytes)) {
            (Kind::Record(record), _) => self.object(record, serializer),
            (Kind::Flags(record), _) => serializer.collect_map(record.set_flags(self.bytes)),
            (Kind::Blob(record), _) => match self.blobs.take(decode(self.bytes)) {
                Some(bytes) => Text(bytes).serialize(serializer),
                None => self.object(record, serializer),
            },
            (_, Some(scalar)) if scalar.is_finite() => scalar.serialize(serializer),
            // JSON has no number for these.
            (_, Some(scalar)) => serializer.collect_str(&scalar),
            (_, None) => Text(trim_zeros(self.bytes)).serialize(serializer),
        }
    }
}

impl Value<'_> {
    fn object<S: Serializer>(&self, record: &Record, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        for field in record.fields {
            let used = record.used(field, self.bytes);
            let value =
                Self { kind: field.kind, bytes: &self.bytes[field.bytes(0..used)], ..*self };
            match field.repeat {
                Repeat::Once => object.serialize_entry(field.name, &value),
                _ => object.serialize_entry(field.name, &Array(value)),
            }?;
            let unused = trim_zeros(&self.bytes[field.bytes(used..field.len())]);
            if !unused.is_empty() {
                object.serialize_entry(&field.unused_key(), unused)?;
            }
        }
        object.end()
    }
}

impl Serialize for Array<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let elements = self.0.bytes.chunks(self.0.kind.size());
        serializer.collect_seq(elements.map(|bytes| Value { bytes, ..self.0 }))
    }
}

impl Serialize for Text<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match str::from_utf8(self.0) {
            Ok(text) if !text.contains(char::is_control) => text.serialize(serializer),
            _ => self.0.serialize(serializer),
        }
    }
}
