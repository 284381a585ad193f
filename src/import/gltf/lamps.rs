//! The lamps of `KHR_lights_punctual`, as the keys of their nodes' entities.

use serde_json::Value;

use super::extras::text_of;
use super::nodes::Placement;
use super::schema::Root;
use crate::scene::{Pair, Place, Warning, quote};

const KEYS: [(&str, &str); 6] = [
    ("light_type", "/type"),
    ("light_color", "/color"),
    ("light_intensity", "/intensity"),
    ("light_range", "/range"),
    ("light_inner_angle", "/spot/innerConeAngle"),
    ("light_outer_angle", "/spot/outerConeAngle"),
];

/// A lamp's keys are copied to each of its nodes, so they are limited to this many bytes.
const MAX_BYTES: usize = 4096;

/// The keys of each lamp: its values, and then its custom properties.
pub struct Lamps(Vec<Vec<Pair>>);

impl Lamps {
    pub fn of(root: &Root, warnings: &mut Vec<Warning>) -> Self {
        let keys = |(number, lamp): (usize, &Value)| {
            let own = KEYS.into_iter().filter_map(|(key, path)| Some((key, lamp.pointer(path)?)));
            let extras = lamp["extras"].as_object().into_iter().flatten();
            let all = own.chain(extras.map(|(key, value)| (&key[..], value)));
            let mut room = MAX_BYTES;
            let (kept, lost): (Vec<Pair>, _) = all
                .map(|(key, value)| (key.into(), text_of(value).into()))
                .partition(|pair: &Pair| {
                    let left = room.checked_sub(size_of::<Pair>() + pair.0.len() + pair.1.len());
                    left.inspect(|&left| room = left).is_some()
                });
            warnings.extend(lost.first().map(|(key, _)| {
                let place = format!("extensions.KHR_lights_punctual.lights[{number}]");
                let message = format!(
                    "properties past the limit of 4 KiB are left out, starting with {}; put them on the node (the object)",
                    quote(key)
                );
                Warning::new(Place::Named(place), message)
            }));
            kept
        };
        let lamps = root.extensions["KHR_lights_punctual"]["lights"].as_array();
        Self(lamps.into_iter().flatten().enumerate().map(keys).collect())
    }

    /// There are none for a node with no lamp, or one that is hidden.
    pub fn keys(&self, placement: &Placement<'_>) -> Result<&[Pair], Warning> {
        let index = placement.node.map_or(&Value::Null, |node| &node.extensions.lamp["light"]);
        if index.is_null() || placement.is_hidden {
            return Ok(&[]);
        }
        let pairs = index.as_u64().and_then(|index| self.0.get(index as usize));
        pairs.map(Vec::as_slice).ok_or_else(|| {
            let message = format!("its lamp, {index}, does not exist");
            Warning::new(Place::Named(placement.path.clone()), message)
        })
    }
}
