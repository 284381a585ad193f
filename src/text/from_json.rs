use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::{borrow::Cow, fmt};

use super::layout::{Field, Kind, Record, Repeat, word};
use crate::encoding::unmarked;
use crate::format::{Header, Lump};
use crate::map::decode_into;
use crate::{Fault, Map, RawMap};

/// Why JSON could not be packed into a map.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path}: {message}")]
#[non_exhaustive]
pub struct JsonError {
    /// The JSON path of the fault, such as `$.polygons[3].vertex_count`.
    pub path: String,
    /// The cause. The wording may change between releases.
    pub message: String,
}

/// Reads what [`write_json`](super::write_json) writes, and validates it.
///
/// # Errors
/// The first fault in the JSON, or the first error in the map that it describes.
pub fn from_json(json: &[u8]) -> Result<Map<'static>, JsonError> {
    let json = unmarked(json);
    let raw = serde_json::from_slice(&json)
        .map_err(|error| JsonError { path: "$".into(), message: format!("not JSON: {error}") })?;
    let mut top = Node { raw, path: "$".into() }.members()?;
    let mut raw = RawMap::default();
    top.take("magic")?.store(Kind::Text(raw.magic.len()), &mut raw.magic)?;
    let version = top.take("version")?;
    if version.integer("1") != Ok(Header::VERSION) {
        return Err(version.expected("1"));
    }
    raw.nodes = read_lump(&mut top, Lump::Nodes)?;
    raw.leaves = read_lump(&mut top, Lump::Leaves)?;
    raw.polygons = read_lump(&mut top, Lump::Polygons)?;
    raw.materials = read_lump(&mut top, Lump::Materials)?;
    top.finish()?;
    Map::try_from(raw).map_err(JsonError::from)
}

/// Words a fault in terms of the JSON form.
impl From<Fault> for JsonError {
    fn from(fault: Fault) -> Self {
        let location = fault.location();
        let path = match (location.lump, location.record) {
            (Some(lump), None) => lump.name().into(),
            (None, _) => location.field.clone(),
            (Some(_), Some(_)) => location.path(),
        };
        let message =
            format!("found {}, allowed {} [{}]", fault.found(), fault.allowed(), fault.rule());
        Self { path: format!("$.{path}"), message }
    }
}

fn read_lump<T: crate::map::Record>(
    top: &mut Members<'_>,
    lump: Lump,
) -> Result<Cow<'static, [T]>, JsonError> {
    let mut records = Vec::new();
    for element in top.take(lump.name())?.elements()? {
        let mut bytes = vec![0; lump.record_size()];
        element.store(Kind::Record(Record::of(lump)), &mut bytes)?;
        decode_into(&mut records, &bytes);
    }
    Ok(records.into())
}

/// A value that is still text, so that a float is rounded once, straight to an `f32`.
struct Node<'a> {
    raw: &'a RawValue,
    path: String,
}

impl<'a> Node<'a> {
    fn fault(&self, message: String) -> JsonError {
        JsonError { path: self.path.clone(), message }
    }

    fn expected(&self, wanted: &str) -> JsonError {
        let found: String =
            self.raw.get().chars().take(40).map(|c| if c.is_control() { ' ' } else { c }).collect();
        self.fault(format!("expected {wanted}, found {found}"))
    }

    fn parse<T: Deserialize<'a>>(&self, wanted: &str) -> Result<T, JsonError> {
        serde_json::from_str(self.raw.get()).map_err(|_| self.expected(wanted))
    }

    /// Some tools write every number with a fraction, as `1.0`.
    fn integer<T: TryFrom<i64>>(&self, wanted: &str) -> Result<T, JsonError> {
        let whole = self.raw.get().parse::<f64>().ok().filter(|number| number.fract() == 0.0);
        whole.and_then(|whole| (whole as i64).try_into().ok()).ok_or_else(|| self.expected(wanted))
    }

    fn text(&self) -> Result<Vec<u8>, JsonError> {
        if let Ok(text) = self.parse::<String>("") {
            return Ok(text.into_bytes());
        }
        let bytes = self.elements().map_err(|_| self.expected("a string or an array of bytes"))?;
        bytes.map(|byte| byte.integer("0 to 255")).collect()
    }

    fn members(&self) -> Result<Members<'a>, JsonError> {
        Ok(Members { pairs: self.parse::<Pairs<'a>>("an object")?.0, path: self.path.clone() })
    }

    fn elements(&self) -> Result<impl ExactSizeIterator<Item = Self>, JsonError> {
        let elements = self.parse::<Vec<_>>("an array")?.into_iter().enumerate();
        Ok(elements.map(|(index, raw)| Self { raw, path: format!("{}[{index}]", self.path) }))
    }

    /// Recurses only as deep as records nest in the format.
    fn store(&self, kind: Kind, bytes: &mut [u8]) -> Result<(), JsonError> {
        let stored = match kind {
            Kind::Record(record) => return self.store_record(record, bytes),
            Kind::I16 => self.integer::<i16>("an integer of 16 bits")?.to_le_bytes().to_vec(),
            Kind::I32 => self.integer::<i32>("an integer of 32 bits")?.to_le_bytes().to_vec(),
            Kind::F32 => {
                let float = self.raw.get().parse::<f32>().ok().filter(|float| float.is_finite());
                float.ok_or_else(|| self.expected("a finite number"))?.to_le_bytes().to_vec()
            }
            Kind::Bits { shift, width } => {
                let bits = match width {
                    1 => self.parse::<bool>("true or false")?.into(),
                    _ => (self.integer::<u32>("").ok().filter(|bits| bits >> width == 0))
                        .ok_or_else(|| self.expected(&format!("an integer of {width} bits")))?,
                };
                (word(bytes) | bits << shift).to_le_bytes().to_vec()
            }
            Kind::Text(_) => self.text()?,
        };
        let room = bytes.len();
        let slot = bytes
            .get_mut(..stored.len())
            .ok_or_else(|| self.fault(format!("found {} bytes, allowed {room}", stored.len())))?;
        slot.copy_from_slice(&stored);
        Ok(())
    }

    fn store_record(&self, record: &Record, bytes: &mut [u8]) -> Result<(), JsonError> {
        let mut members = self.members()?;
        let mut listed = Vec::new();
        for field in record.fields {
            let node = members.take(field.name)?;
            let count = node.store_field(field, bytes)?;
            if let Repeat::Slots(_, counter) = field.repeat {
                if let Some(junk) = members.take_if_there(&field.unused_key())? {
                    let rest = &mut bytes[field.bytes(count..field.len())];
                    junk.store(Kind::Text(rest.len()), rest).map_err(|mut error| {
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
                return Err(JsonError { path: format!("{}.{counter}", self.path), message });
            }
        }
        members.finish()
    }

    /// Returns how many elements were stored.
    fn store_field(&self, field: &Field, bytes: &mut [u8]) -> Result<usize, JsonError> {
        if matches!(field.repeat, Repeat::Once) {
            return self.store(field.kind, &mut bytes[field.bytes(0..1)]).map(|()| 1);
        }
        let elements = self.elements()?;
        let (count, may_be_short) = (elements.len(), matches!(field.repeat, Repeat::Slots(..)));
        if count > field.len() || (count < field.len() && !may_be_short) {
            return Err(self.fault(format!(
                "found {count} elements, allowed {}{}",
                if may_be_short { "at most " } else { "" },
                field.len()
            )));
        }
        for (index, element) in elements.enumerate() {
            element.store(field.kind, &mut bytes[field.bytes(index..index + 1)])?;
        }
        Ok(count)
    }
}

/// The members of an object that have not been taken yet.
struct Members<'a> {
    pairs: Vec<(String, &'a RawValue)>,
    path: String,
}

impl<'a> Members<'a> {
    fn fault(&self, key: &str, message: &str) -> JsonError {
        JsonError { path: format!("{}.{}", self.path, key.escape_debug()), message: message.into() }
    }

    fn take_if_there(&mut self, key: &str) -> Result<Option<Node<'a>>, JsonError> {
        let values: Vec<_> = self.pairs.extract_if(.., |pair| pair.0 == key).collect();
        match values[..] {
            [] => Ok(None),
            [(_, raw)] => Ok(Some(Node { raw, path: format!("{}.{key}", self.path) })),
            _ => Err(self.fault(key, "the key is given twice")),
        }
    }

    fn take(&mut self, key: &str) -> Result<Node<'a>, JsonError> {
        self.take_if_there(key)?.ok_or_else(|| self.fault(key, "it is missing"))
    }

    fn finish(self) -> Result<(), JsonError> {
        self.pairs.first().map_or(Ok(()), |(key, _)| Err(self.fault(key, "the key is unknown")))
    }
}

/// An object as it is written. A map would hide a key that is given twice.
struct Pairs<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Pairs<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Pairs<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(pair) = map.next_entry()? {
            self.0.push(pair);
        }
        Ok(self)
    }
}
