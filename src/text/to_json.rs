use binrw::{BinWrite, io::Cursor};
use std::io::{self, Write};

use super::layout::{Kind, Record, Repeat, trim_zeros, word};
use crate::RawMap;
use crate::format::{Header, Lump};

/// Writes records as JSON, one to a line, under the names of their fields.
///
/// The records need not be valid. `docs/commands.md` describes the form, which
/// [`from_json`](super::from_json) reads back to the same bytes.
///
/// # Errors
/// The writer's error.
pub fn write_json(raw: &RawMap<'_>, mut out: impl Write) -> io::Result<()> {
    write!(out, "{{\n  \"magic\": {},\n  \"version\": {}", text(&raw.magic), Header::VERSION)?;
    write_lump(&mut out, Lump::Nodes, &raw.nodes)?;
    write_lump(&mut out, Lump::Leaves, &raw.leaves)?;
    write_lump(&mut out, Lump::Polygons, &raw.polygons)?;
    write_lump(&mut out, Lump::Materials, &raw.materials)?;
    writeln!(out, "\n}}")?;
    out.flush()
}

fn write_lump<T: for<'a> BinWrite<Args<'a> = ()>>(
    out: &mut impl Write,
    lump: Lump,
    records: &[T],
) -> io::Result<()> {
    write!(out, ",\n  \"{lump}\": [")?;
    for (number, record) in records.iter().enumerate() {
        let mut bytes = Cursor::new(Vec::new());
        record.write_le(&mut bytes).map_err(io::Error::other)?;
        write!(
            out,
            "{}\n    {}",
            if number == 0 { "" } else { "," },
            object(Record::of(lump), bytes.get_ref())
        )?;
    }
    write!(out, "{}]", if records.is_empty() { "" } else { "\n  " })
}

/// Recurses only as deep as records nest in the format.
fn object(record: &Record, bytes: &[u8]) -> String {
    let mut members = Vec::new();
    for field in record.fields {
        let used = record.used(field, bytes);
        let elements = bytes[field.bytes(0..used)].chunks(field.kind.size());
        let values =
            elements.map(|element| value(field.kind, element)).collect::<Vec<_>>().join(", ");
        members.push(match field.repeat {
            Repeat::Once => format!("\"{}\": {values}", field.name),
            Repeat::Times(_) | Repeat::Slots(..) => format!("\"{}\": [{values}]", field.name),
        });
        let junk = trim_zeros(&bytes[field.bytes(used..field.len())]);
        if !junk.is_empty() {
            members.push(format!("\"{}\": {junk:?}", field.unused_key()));
        }
    }
    format!("{{{}}}", members.join(", "))
}

fn value(kind: Kind, bytes: &[u8]) -> String {
    match (kind, kind.scalar(bytes)) {
        (Kind::Record(record), _) => object(record, bytes),
        // JSON has no number for these.
        (Kind::F32, Some(name)) if !f32::from_bits(word(bytes)).is_finite() => {
            format!("\"{name}\"")
        }
        (_, Some(scalar)) => scalar,
        (_, None) => text(bytes),
    }
}

/// A string if it is plain UTF-8, and otherwise its bytes. So no control character is ever printed.
fn text(bytes: &[u8]) -> String {
    let bytes = trim_zeros(bytes);
    match str::from_utf8(bytes) {
        Ok(text) if !text.contains(char::is_control) => serde_json::Value::from(text).to_string(),
        _ => format!("{bytes:?}"),
    }
}
