//! The custom properties of a node, a mesh, a material or the scene, as keys and values.

use serde::Deserialize;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde_json::Value;
use std::fmt;

/// In the order of the file. Extras that are no object have none.
#[derive(Deserialize, Default)]
#[serde(from = "Shape")]
pub struct Extras(pub Vec<(String, String)>);

#[derive(Deserialize)]
#[serde(untagged)]
enum Shape {
    Object(#[serde(deserialize_with = "members")] Vec<(String, String)>),
    Other(IgnoredAny),
}

impl From<Shape> for Extras {
    fn from(shape: Shape) -> Self {
        match shape {
            Shape::Object(members) => Self(members),
            Shape::Other(_) => Self::default(),
        }
    }
}

impl Extras {
    /// As with an entity, case is ignored and the last counts.
    pub fn value(&self, key: &str) -> Option<&str> {
        self.0.iter().rfind(|pair| pair.0.eq_ignore_ascii_case(key)).map(|pair| &pair.1[..])
    }
}

/// serde_json's own map would sort them.
fn members<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<(String, String)>, D::Error> {
    struct Members;
    impl<'de> Visitor<'de> for Members {
        type Value = Vec<(String, String)>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Self::Value, M::Error> {
            let entries = std::iter::from_fn(|| map.next_entry::<String, Value>().transpose());
            entries.map(|entry| entry.map(|(key, value)| (key, text_of(&value)))).collect()
        }
    }
    deserializer.deserialize_map(Members)
}

/// As a `.map` would have it, so that the helpers for numbers and vectors read it.
pub fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Bool(flag) => u8::from(*flag).to_string(),
        Value::Array(numbers) if numbers.iter().all(Value::is_number) => {
            numbers.iter().map(Value::to_string).collect::<Vec<_>>().join(" ")
        }
        other => other.to_string(),
    }
}
