//! JSON to records.

use std::collections::BTreeSet;

use super::generated::{EXTENSIONS, layout_of};
use super::json_value::{Json, JsonError, Members};
use super::layout::{Field, Kind, Layout, Record, Repeat};
use crate::container::encode;
use crate::encoding::unmarked;
use crate::format::{Lump, Version, v2::Blob};
use crate::{Level, Severity};

/// After this many, no more records are read.
const MAX_ERRORS: usize = 1000;

/// Reads what [`write_json`](super::write_json) writes, of either version, and returns the bytes of a
/// valid file. A declared extension that breaks a rule is stored, as the file still loads;
/// [`Level::check`] lists its faults.
///
/// # Errors
/// The faults in the JSON, and the errors in the file that it describes. There is at least one.
pub fn from_json(json: &[u8]) -> Result<Vec<u8>, Vec<JsonError>> {
    let (json, mut errors) = (unmarked(json), Vec::new());
    let packed = Json::root(&json).and_then(|root| root.members()).and_then(|mut top| {
        let stated = top.take("version")?;
        let mut known = [Version::V1, Version::V2].into_iter();
        let version = known.find(|version| stated.integer("") == Ok(version.number()));
        let layout = layout_of(version.ok_or_else(|| stated.expected("1 or 2"))?);
        Ok((layout, pack(layout, top, &mut errors)?))
    });
    match packed {
        Ok((layout, file)) => {
            add_faults(layout, &file, &mut errors);
            if errors.is_empty() { Ok(file) } else { Err(errors) }
        }
        Err(error) => Err(errors.into_iter().chain([error]).collect()),
    }
}

/// What could not be read was taken as zeros, which would be faults of their own: in the same lump,
/// or anywhere among the linked lumps. Those are passed over.
fn add_faults(layout: &Layout, file: &[u8], errors: &mut Vec<JsonError>) {
    let group_of = |error: &JsonError| {
        let name = error.path.split(['.', '[']).nth(1)?;
        let is_linked = layout.each_lump().any(|(lump, kind)| {
            lump.name() == name && matches!(kind, Kind::Record(record) if record.is_linked)
        });
        (!is_linked).then(|| name.to_owned())
    };
    if errors.len() <= MAX_ERRORS {
        let unread: BTreeSet<_> = errors.iter().map(group_of).collect();
        let faults =
            Level::check(file).into_iter().filter(|fault| fault.severity() == Severity::Error);
        errors
            .extend(faults.map(JsonError::from).filter(|error| !unread.contains(&group_of(error))));
    }
}

/// The bytes of a file or of an extension, from all of its members but `version`. It goes on past an
/// error in a record, and adds that to `errors`.
fn pack(
    layout: &'static Layout,
    mut top: Members<'_>,
    errors: &mut Vec<JsonError>,
) -> Result<Vec<u8>, JsonError> {
    let mut reader = Reader { layout, blobs: Vec::new(), errors };
    let (magic_json, mut magic) = (top.take("magic")?, [0; 4]);
    reader.store(&magic_json, Kind::Text(magic.len()), &mut magic)?;
    let lumps =
        layout.each_lump().map(|(lump, kind)| reader.lump(lump, kind, &top.take(lump.name())?));
    let lumps = lumps.collect::<Result<Vec<_>, _>>()?;
    let path = top.path().to_owned();
    errors.extend(top.finish().err());
    layout.untyped.join(magic, &lumps).map_err(|fault| JsonError::under(&path, &fault))
}

/// Lays JSON values out as the bytes of records.
struct Reader<'a> {
    layout: &'static Layout,
    /// Gathers the blobs that are written in their records.
    blobs: Vec<u8>,
    errors: &'a mut Vec<JsonError>,
}

impl Reader<'_> {
    fn lump(&mut self, lump: Lump, kind: Kind, json: &Json<'_>) -> Result<Vec<u8>, JsonError> {
        let mut bytes = Vec::new();
        if lump == Lump::Bytes {
            bytes = std::mem::take(&mut self.blobs);
            if json.is_object() {
                bytes.extend(json.members()?.base64()?);
                return Ok(bytes);
            }
        }
        for element in json.elements()? {
            // A bad record takes far less room in the JSON than here.
            if self.errors.len() > MAX_ERRORS {
                break;
            }
            let start = bytes.len();
            bytes.resize(start + kind.size(), 0);
            let outcome = self.store(&element, kind, &mut bytes[start..]);
            self.errors.extend(outcome.err());
        }
        Ok(bytes)
    }

    /// The data of a blob that is written in its record; none if it is a start and a length.
    fn blob(&mut self, json: &Json<'_>, kind: Kind) -> Result<Option<Vec<u8>>, JsonError> {
        if !json.is_object() {
            return json.text().map(Some);
        }
        let mut members = json.members()?;
        if members.has("base64") {
            return members.base64().map(Some);
        }
        if !(matches!(kind, Kind::Bulk(_)) && self.layout.is_version() && members.has("magic")) {
            return Ok(None);
        }
        let magic = json.members()?.take("magic")?;
        let layout = Layout::by_magic(EXTENSIONS, &magic.text()?)
            .ok_or_else(|| magic.expected("the magic of a declared extension"))?;
        let (stated, known) = (members.take("version")?, layout.untyped.table.version);
        if stated.integer("") != Ok(known) {
            return Err(stated.expected(&known.to_string()));
        }
        pack(layout, members, self.errors).map(Some)
    }

    /// `bytes` start as zeros, which bits that share a word are added to. Recurses only as deep as
    /// records and tables nest in the format.
    fn store(&mut self, json: &Json<'_>, kind: Kind, bytes: &mut [u8]) -> Result<(), JsonError> {
        let stored = match kind {
            Kind::Record(record) => return self.store_record(json, record, bytes),
            Kind::Flags(record) => return self.store_flags(json, record, bytes),
            Kind::Blob(record) | Kind::Bulk(record) => {
                let Some(data) = self.blob(json, kind)? else {
                    return self.store_record(json, record, bytes);
                };
                encode(&Blob::push(&mut self.blobs, &data), bytes);
                return Ok(());
            }
            Kind::U8 => vec![json.integer("0 to 255")?],
            Kind::U16 => json.integer::<u16>("0 to 65535")?.to_le_bytes().to_vec(),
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
