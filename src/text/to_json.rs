//! Records to JSON, through serde.

use base64::{display::Base64Display, prelude::BASE64_STANDARD};
use serde::ser::{Serialize, SerializeMap, Serializer};
use std::cell::Cell;
use std::io::{self, Write};

use super::generated::{EXTENSIONS, layout_of};
use super::json_style::RecordPerLine;
use super::layout::{Kind, Layout, Record, Repeat, trim_zeros};
use crate::container::decode;
use crate::format::{Lump, v2::Blob};
use crate::{Fault, Version};

/// Writes the records of a file of either version as JSON, one to a line, under the names of their fields.
///
/// The object has `magic`, `version`, and an array for each lump. The data of a declared extension is
/// such an object too. The file need not be valid: of a broken one, it has the whole records that are
/// where the directory says. [`from_json`](super::from_json) reads the form back to the same bytes.
///
/// # Errors
/// The writer's error; or, with nothing written, `InvalidData` if the file has no sound header.
pub fn write_json(file: &[u8], mut out: impl Write) -> io::Result<()> {
    let table_follows = &Cell::new(false);
    let table =
        Version::of(file).and_then(|version| Table::new(layout_of(version), file, table_follows));
    let table = table.map_err(|fault| io::Error::new(io::ErrorKind::InvalidData, fault))?;
    let style = RecordPerLine::new(table_follows);
    table.serialize(&mut serde_json::Serializer::with_formatter(&mut out, style))?;
    writeln!(out)?;
    out.flush()
}

/// A file, or the data of a declared extension.
struct Table<'a> {
    layout: &'static Layout,
    magic: &'a [u8],
    /// The whole records of each lump.
    lumps: Vec<&'a [u8]>,
    blobs: Blobs<'a>,
    table_follows: &'a Cell<bool>,
}

impl<'a> Table<'a> {
    fn new(
        layout: &'static Layout,
        bytes: &'a [u8],
        table_follows: &'a Cell<bool>,
    ) -> Result<Self, Fault> {
        let lumps = layout.untyped.split(bytes)?.into_iter().zip(layout.lumps);
        let lumps: Vec<_> = lumps
            .map(|(place, kind)| &bytes[place.start..place.end - place.len() % kind.size()])
            .collect();
        let of_blobs = layout.untyped.table.find(Lump::Bytes).map_or(&[][..], |slot| lumps[slot]);
        let blobs = Blobs { bytes: of_blobs, written: Cell::new(0) };
        Ok(Self { layout, magic: &bytes[..4], lumps, blobs, table_follows })
    }

    /// A declared extension, if packing its JSON gives `data` again. A level loads whatever its
    /// extensions hold, so nothing of them may be lost.
    fn nested(&self, data: &'a [u8]) -> Option<Self> {
        let layout = Layout::by_magic(EXTENSIONS, data).filter(|_| self.layout.is_version())?;
        let table = Self::new(layout, data, self.table_follows).ok()?;
        let is_finite = layout.lumps.iter().zip(&table.lumps).all(|(&kind, lump)| {
            matches!(kind, Kind::U8)
                || lump.chunks(kind.size()).all(|record| kind.is_finite(record))
        });
        let packed = layout.untyped.join(*data.first_chunk()?, &table.lumps).ok()?;
        (is_finite && packed == data).then_some(table)
    }
}

impl Serialize for Table<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.table_follows.set(true);
        let mut top = serializer.serialize_map(None)?;
        top.serialize_entry("magic", &Text(trim_zeros(self.magic)))?;
        top.serialize_entry("version", &self.layout.untyped.table.version)?;
        for ((lump, kind), &bytes) in self.layout.each_lump().zip(&self.lumps) {
            let bytes =
                if lump == Lump::Bytes { &bytes[self.blobs.written.get()..] } else { bytes };
            if lump == Lump::Bytes && self.layout.is_bulky(bytes.len()) {
                top.serialize_entry(lump.name(), &Base64(bytes))?;
            } else {
                top.serialize_entry(lump.name(), &Array(Value { kind, bytes, table: self }))?;
            }
        }
        top.end()
    }
}

/// The lump of bytes. Its blobs are written where their records are, so that they can be edited.
struct Blobs<'a> {
    bytes: &'a [u8],
    /// How much of it has been written so.
    written: Cell<usize>,
}

impl<'a> Blobs<'a> {
    /// None unless appending the blob, and zeros to a multiple of 4, would put it where it is.
    fn take(&self, blob: Blob) -> Option<&'a [u8]> {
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
    table: &'a Table<'a>,
}

/// The bytes of any number of values.
struct Array<'a>(Value<'a>);

/// A string if it is plain UTF-8, and otherwise its bytes. So no control character is ever printed.
struct Text<'a>(&'a [u8]);

/// An object whose one key is `base64`.
struct Base64<'a>(&'a [u8]);

/// Recurses only as deep as records and tables nest in the format.
impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self.kind, self.kind.scalar(self.bytes)) {
            (Kind::Record(record), _) => self.object(record, serializer),
            (Kind::Flags(record), _) => serializer.collect_map(record.set_flags(self.bytes)),
            (Kind::Blob(record) | Kind::Bulk(record), _) => {
                match self.table.blobs.take(decode(self.bytes)) {
                    Some(data) if matches!(self.kind, Kind::Bulk(_)) => self.bulk(data, serializer),
                    Some(data) => Text(data).serialize(serializer),
                    None => self.object(record, serializer),
                }
            }
            (_, Some(scalar)) if scalar.is_finite() => scalar.serialize(serializer),
            // JSON has no number for these.
            (_, Some(scalar)) => serializer.collect_str(&scalar),
            (_, None) => Text(trim_zeros(self.bytes)).serialize(serializer),
        }
    }
}

impl<'a> Value<'a> {
    fn bulk<S: Serializer>(&self, data: &'a [u8], serializer: S) -> Result<S::Ok, S::Error> {
        match self.table.nested(data) {
            Some(table) => table.serialize(serializer),
            None if self.table.layout.is_bulky(data.len()) && plain_text(data).is_none() => {
                Base64(data).serialize(serializer)
            }
            None => Text(data).serialize(serializer),
        }
    }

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
        match plain_text(self.0) {
            Some(text) => text.serialize(serializer),
            None => self.0.serialize(serializer),
        }
    }
}

impl Serialize for Base64<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let encoded = Base64Display::new(self.0, &BASE64_STANDARD);
        serializer.collect_map([("base64", format_args!("{encoded}"))])
    }
}

fn plain_text(bytes: &[u8]) -> Option<&str> {
    str::from_utf8(bytes).ok().filter(|text| !text.contains(char::is_control))
}
