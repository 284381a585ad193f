//! Records to JSON, through serde.

use serde::ser::{Serialize, SerializeMap, Serializer};
use std::io::{self, Write};

use super::generated::layout_of;
use super::json_style::RecordPerLine;
use super::layout::{Kind, Record, Repeat, trim_zeros};
use crate::RawMap;
use crate::container::encode;
use crate::format::Lump;
use crate::format::table::{self, Lumps, Visitor};

/// Writes records as JSON, one to a line, under the names of their fields.
///
/// The records need not be valid. `docs/commands.md` describes the form, which
/// [`from_json`](super::from_json) reads back to the same bytes.
///
/// # Errors
/// The writer's error.
pub fn write_json(raw: &RawMap<'_>, out: impl Write) -> io::Result<()> {
    write(raw, raw.magic, out)
}

fn write<'a, L: Lumps<'a>>(raw: &L, magic: [u8; 4], mut out: impl Write) -> io::Result<()> {
    let mut serializer = serde_json::Serializer::with_formatter(&mut out, RecordPerLine::default());
    let mut top = serializer.serialize_map(None)?;
    top.serialize_entry("magic", &Text(trim_zeros(&magic)))?;
    top.serialize_entry("version", &L::TABLE.version.number())?;
    raw.visit(&mut Entries { top: &mut top, kinds: layout_of(L::TABLE.version).lumps })?;
    top.end()?;
    writeln!(out)?;
    out.flush()
}

/// Adds each lump to the top object.
struct Entries<'a, M> {
    top: &'a mut M,
    kinds: &'static [Kind],
}

impl<M: SerializeMap> Visitor for Entries<'_, M> {
    type Error = M::Error;

    fn lump<T: table::Record>(&mut self, lump: Lump, records: &[T]) -> Result<(), M::Error> {
        let kind = self.kinds[lump as usize];
        let mut bytes = vec![0; size_of_val(records)];
        for (record, place) in records.iter().zip(bytes.chunks_exact_mut(size_of::<T>())) {
            encode(record, place);
        }
        self.top.serialize_entry(lump.name(), &Array(Value { kind, bytes: &bytes }))
    }
}

/// The bytes of one value.
#[derive(Clone, Copy)]
struct Value<'a> {
    kind: Kind,
    bytes: &'a [u8],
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
            let value = Self { kind: field.kind, bytes: &self.bytes[field.bytes(0..used)] };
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
