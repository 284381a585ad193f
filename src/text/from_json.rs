//! JSON to records.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::generated::layout_of;
use super::json_value::{Json, JsonError, Members};
use super::layout::{Field, Kind, Record, Repeat};
use crate::container::{self, Rules, decode_into, encode};
use crate::encoding::unmarked;
use crate::format::table::{self, LumpSource, Lumps};
use crate::format::{Lump, Version};
use crate::{RawLevel, RawMap, Severity};

/// After this many, no more records are read.
const MAX_ERRORS: usize = 1000;

/// Reads what [`write_json`](super::write_json) writes, of either version, and returns the bytes of a
/// valid file.
///
/// # Errors
/// The faults in the JSON, and the errors in the file that it describes. There is at least one.
pub fn from_json(json: &[u8]) -> Result<Vec<u8>, Vec<JsonError>> {
    let json = unmarked(json);
    match stated_version(&json).map_err(|error| vec![error])? {
        Version::V1 => pack::<RawMap<'_>>(&json),
        Version::V2 => pack::<RawLevel<'_>>(&json),
    }
}

fn stated_version(json: &[u8]) -> Result<Version, JsonError> {
    let stated = Json::root(json)?.members()?.take("version")?;
    let mut known = [Version::V1, Version::V2].into_iter();
    known
        .find(|version| stated.integer("") == Ok(version.number()))
        .ok_or_else(|| stated.expected("1 or 2"))
}

fn pack<R: Rules<'static>>(json: &[u8]) -> Result<Vec<u8>, Vec<JsonError>> {
    let mut errors = Vec::new();
    let faults = match read_all::<R>(json, &mut errors) {
        Ok(raw) if errors.is_empty() && container::validate(&raw).is_ok() => {
            return Ok(container::to_bytes(&raw));
        }
        Ok(raw) => container::check_records(&raw),
        Err(error) => {
            errors.push(error);
            Vec::new()
        }
    };
    // What could not be read was taken as zeros, which would be faults of their own: in the same
    // lump, or anywhere among the lumps whose rules look into each other's records.
    let lump_of = |error: &JsonError| match error.path.split(['.', '[']).nth(1) {
        Some("nodes" | "leaves" | "polygons" | "bvh" | "models" | "settings") | None => {
            String::new()
        }
        Some(lump) => lump.to_owned(),
    };
    let unread: BTreeSet<_> = errors.iter().map(lump_of).collect();
    let faults = faults.into_iter().filter(|fault| fault.severity() == Severity::Error);
    let faults = faults.take(if errors.len() > MAX_ERRORS { 0 } else { usize::MAX });
    errors.extend(faults.map(JsonError::from).filter(|error| !unread.contains(&lump_of(error))));
    Err(errors)
}

/// Goes on past an error in a record, and adds it to `errors`.
fn read_all<L: Lumps<'static>>(json: &[u8], errors: &mut Vec<JsonError>) -> Result<L, JsonError> {
    let version = L::TABLE.version;
    let (top, kinds) = (Json::root(json)?.members()?, layout_of(version).lumps);
    let mut reader = Reader { top, kinds, blobs: RawLevel::default(), errors };
    let (magic_json, mut magic) = (reader.top.take("magic")?, [0; 4]);
    reader.store(&magic_json, Kind::Text(magic.len()), &mut magic)?;
    reader.top.take("version")?;
    let raw = L::read(magic, &mut reader)?;
    reader.errors.extend(reader.top.finish().err());
    Ok(raw)
}

/// Lays JSON values out as the bytes of records, which the records' own parsers then read.
struct Reader<'a> {
    top: Members<'a>,
    kinds: &'static [Kind],
    /// Gathers the blobs that are written in their records.
    blobs: RawLevel<'static>,
    errors: &'a mut Vec<JsonError>,
}

impl LumpSource<'static> for Reader<'_> {
    type Error = JsonError;

    fn lump<T: table::Record>(&mut self, lump: Lump) -> Result<Cow<'static, [T]>, JsonError> {
        let (json, kind) = (self.top.take(lump.name())?, self.kinds[lump as usize]);
        let mut records = Vec::new();
        if lump == Lump::Bytes {
            decode_into(&mut records, &self.blobs.bytes);
        }
        for element in json.elements()? {
            let mut bytes = vec![0; kind.size()];
            let outcome = self.store(&element, kind, &mut bytes);
            self.errors.extend(outcome.err());
            // A bad record takes far less room in the JSON than here.
            if self.errors.len() > MAX_ERRORS {
                break;
            }
            decode_into(&mut records, &bytes);
        }
        Ok(records.into())
    }
}

impl Reader<'_> {
    /// `bytes` start as zeros, which bits that share a word are added to. Recurses only as deep as
    /// records nest in the format.
    fn store(&mut self, json: &Json<'_>, kind: Kind, bytes: &mut [u8]) -> Result<(), JsonError> {
        let stored = match kind {
            Kind::Record(record) => return self.store_record(json, record, bytes),
            Kind::Flags(record) => return self.store_flags(json, record, bytes),
            Kind::Blob(record) if json.is_object() => {
                return self.store_record(json, record, bytes);
            }
            Kind::Blob(_) => {
                return json.text().map(|text| encode(&self.blobs.push_blob(text), bytes));
            }
            Kind::U8 => vec![json.integer("0 to 255")?],
            Kind::U32 => json.integer::<u32>("0 to 4294967295")?.to_le_bytes().to_vec(),
            Kind::F64 => json.float::<f64>()?.to_le_bytes().to_vec(),
            Kind::I16 => json.integer::<i16>("an integer of 16 bits")?.to_le_bytes().to_vec(),
            Kind::I32 => json.integer::<i32>("an integer of 32 bits")?.to_le_bytes().to_vec(),
            Kind::F32 => json.float::<f32>()?.to_le_bytes().to_vec(),
            Kind::Bits { shift, width } => {
                let bits = match width {
                    1 => json.parse::<bool>("true or false")?.into(),
                    _ => (json.integer::<u32>("").ok().filter(|bits| bits >> width == 0))
                        .ok_or_else(|| json.expected(&format!("an integer of {width} bits")))?,
                };
                (bits << shift).to_le_bytes().to_vec()
            }
            Kind::Text(_) => json.text()?,
        };
        if stored.len() > bytes.len() {
            return Err(json.fault(format!(
                "found {} bytes, allowed {}",
                stored.len(),
                bytes.len()
            )));
        }
        bytes.iter_mut().zip(stored).for_each(|(byte, stored)| *byte |= stored);
        Ok(())
    }

    /// A member that is left out is zero.
    fn store_flags(
        &mut self,
        json: &Json<'_>,
        record: &Record,
        bytes: &mut [u8],
    ) -> Result<(), JsonError> {
        let mut members = json.members()?;
        for field in record.fields {
            if let Some(member) = members.take_if_there(field.name)? {
                self.store(&member, field.kind, bytes)?;
            }
        }
        members.finish()
    }

    fn store_record(
        &mut self,
        json: &Json<'_>,
        record: &Record,
        bytes: &mut [u8],
    ) -> Result<(), JsonError> {
        let mut members = json.members()?;
        let mut listed = Vec::new();
        for field in record.fields {
            let stored =
                members.take(field.name).and_then(|json| self.store_field(&json, field, bytes));
            let Ok(count) = stored.map_err(|error| self.errors.push(error)) else { continue };
            if let Repeat::Slots(_, counter) = field.repeat {
                if let Some(unused) = members.take_if_there(&field.unused_key())? {
                    let rest = &mut bytes[field.bytes(count..field.len())];
                    self.store(&unused, Kind::Text(rest.len()), rest).map_err(|mut error| {
                        error.message += "; these bytes mean nothing, and the key may be deleted";
                        error
                    })?;
                }
                listed.push((field, count, counter));
            }
        }
        for (field, count, counter) in listed {
            // A count that is out of range is left for validation to report.
            if let Some(claimed) = record.count(field, bytes).filter(|&claimed| claimed != count) {
                let message = format!("found {claimed}, but {} lists {count}", field.name);
                return Err(JsonError { path: format!("{}.{counter}", json.path), message });
            }
        }
        members.finish()
    }

    /// Returns how many elements were stored.
    fn store_field(
        &mut self,
        json: &Json<'_>,
        field: &Field,
        bytes: &mut [u8],
    ) -> Result<usize, JsonError> {
        if matches!(field.repeat, Repeat::Once) {
            return self.store(json, field.kind, &mut bytes[field.bytes(0..1)]).map(|()| 1);
        }
        let elements = json.elements()?;
        let (count, may_be_short) = (elements.len(), matches!(field.repeat, Repeat::Slots(..)));
        if count > field.len() || (count < field.len() && !may_be_short) {
            let at_most = if may_be_short { "at most " } else { "" };
            return Err(
                json.fault(format!("found {count} elements, allowed {at_most}{}", field.len()))
            );
        }
        for (index, element) in elements.enumerate() {
            self.store(&element, field.kind, &mut bytes[field.bytes(index..index + 1)])?;
        }
        Ok(count)
    }
}
