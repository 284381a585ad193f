//! JSON that is being read, with the path of each value for messages.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::{fmt, str::FromStr};

use crate::Fault;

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

/// Words a fault in terms of the JSON form.
impl From<Fault> for JsonError {
    fn from(fault: Fault) -> Self {
        match fault.location().extension {
            Some(name) => Self::under(&format!("$.extensions[?(@.name==\"{name}\")].data"), &fault),
            None => Self::under("$", &fault),
        }
    }
}

impl JsonError {
    /// `top` is the path of the file's object, or of the extension's.
    pub(super) fn under(top: &str, fault: &Fault) -> Self {
        let location = fault.location();
        let path = match (location.lump, location.record) {
            (Some(lump), None) => lump.name().into(),
            (None, _) => location.field.clone(),
            (Some(_), Some(_)) => location.path_in_table(),
        };
        let message =
            format!("found {}, allowed {} [{}]", fault.found(), fault.allowed(), fault.rule());
        Self { path: format!("{top}.{path}").trim_end_matches('.').into(), message }
    }
}

/// A value that is still text, so that a float is rounded once, straight to an `f32`.
pub struct Json<'a> {
    raw: &'a RawValue,
    pub path: String,
}

impl<'a> Json<'a> {
    pub fn root(json: &'a [u8]) -> Result<Self, JsonError> {
        let not_json =
            |error| JsonError { path: "$".into(), message: format!("not JSON: {error}") };
        Ok(Self { raw: serde_json::from_slice(json).map_err(not_json)?, path: "$".into() })
    }

    pub fn fault(&self, message: String) -> JsonError {
        JsonError { path: self.path.clone(), message }
    }

    pub fn expected(&self, wanted: &str) -> JsonError {
        let found: String =
            self.raw.get().chars().take(40).map(|c| if c.is_control() { ' ' } else { c }).collect();
        self.fault(format!("expected {wanted}, found {found}"))
    }

    pub fn parse<T: Deserialize<'a>>(&self, wanted: &str) -> Result<T, JsonError> {
        serde_json::from_str(self.raw.get()).map_err(|_| self.expected(wanted))
    }

    /// Some tools write every number with a fraction, as `1.0`.
    pub fn integer<T: TryFrom<i64>>(&self, wanted: &str) -> Result<T, JsonError> {
        let whole = self.raw.get().parse::<f64>().ok().filter(|number| number.fract() == 0.0);
        whole.and_then(|whole| (whole as i64).try_into().ok()).ok_or_else(|| self.expected(wanted))
    }

    pub fn float<T: FromStr + Into<f64> + Copy>(&self) -> Result<T, JsonError> {
        let float = self.raw.get().parse::<T>().ok().filter(|&float| float.into().is_finite());
        float.ok_or_else(|| self.expected("a finite number"))
    }

    pub fn text(&self) -> Result<Vec<u8>, JsonError> {
        if let Ok(text) = self.parse::<String>("") {
            return Ok(text.into_bytes());
        }
        let bytes = self.elements().map_err(|_| self.expected("a string or an array of bytes"))?;
        bytes.map(|byte| byte.integer("0 to 255")).collect()
    }

    pub fn is_object(&self) -> bool {
        self.raw.get().starts_with('{')
    }

    pub fn members(&self) -> Result<Members<'a>, JsonError> {
        Ok(Members { pairs: self.parse::<Pairs<'a>>("an object")?.0, path: self.path.clone() })
    }

    pub fn elements(&self) -> Result<impl ExactSizeIterator<Item = Self>, JsonError> {
        let elements = self.parse::<Vec<_>>("an array")?.into_iter().enumerate();
        Ok(elements.map(|(index, raw)| Self { raw, path: format!("{}[{index}]", self.path) }))
    }
}

/// The members of an object that have not been taken yet.
pub struct Members<'a> {
    pairs: Vec<(String, &'a RawValue)>,
    path: String,
}

impl<'a> Members<'a> {
    fn fault(&self, key: &str, message: &str) -> JsonError {
        JsonError { path: format!("{}.{}", self.path, key.escape_debug()), message: message.into() }
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn has(&self, key: &str) -> bool {
        self.pairs.iter().any(|pair| pair.0 == key)
    }

    /// The bytes of an object whose one key is `base64`.
    pub fn base64(mut self) -> Result<Vec<u8>, JsonError> {
        let json = self.take("base64")?;
        self.finish()?;
        let decoded = BASE64_STANDARD.decode(json.parse::<String>("a string")?);
        decoded.map_err(|error| json.fault(format!("it is not base64: {error}")))
    }

    pub fn take_if_there(&mut self, key: &str) -> Result<Option<Json<'a>>, JsonError> {
        let values: Vec<_> = self.pairs.extract_if(.., |pair| pair.0 == key).collect();
        match values[..] {
            [] => Ok(None),
            [(_, raw)] => Ok(Some(Json { raw, path: format!("{}.{key}", self.path) })),
            _ => Err(self.fault(key, "the key is given twice")),
        }
    }

    pub fn take(&mut self, key: &str) -> Result<Json<'a>, JsonError> {
        self.take_if_there(key)?.ok_or_else(|| self.fault(key, "it is missing"))
    }

    pub fn finish(self) -> Result<(), JsonError> {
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
