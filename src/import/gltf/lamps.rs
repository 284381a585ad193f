//! The lamps of `KHR_lights_punctual`, as the keys of their nodes' entities.

use serde_json::Value;

use super::extras::text_of;
use super::nodes::Placement;
use super::schema::Root;
use crate::scene::{Pair, Place, Warning};

const KEYS: [(&str, &str); 6] = [
    ("light_type", "/type"),
    ("light_color", "/color"),
    ("light_intensity", "/intensity"),
    ("light_range", "/range"),
    ("light_inner_angle", "/spot/innerConeAngle"),
    ("light_outer_angle", "/spot/outerConeAngle"),
];

/// There are none for a node with no lamp, or one that is hidden.
pub fn keys(placement: &Placement<'_>, root: &Root) -> Result<Vec<Pair>, Warning> {
    let index = placement.node.map_or(&Value::Null, |node| &node.extensions.lamp["light"]);
    if index.is_null() || placement.is_hidden {
        return Ok(Vec::new());
    }
    let lamp = index
        .as_u64()
        .and_then(|index| root.extensions["KHR_lights_punctual"]["lights"].get(index as usize));
    let lamp = lamp.ok_or_else(|| {
        Warning::new(
            Place::Named(placement.path.clone()),
            format!("its lamp, {index}, does not exist"),
        )
    })?;
    let pair =
        |(key, path): (&str, &str)| Some((key.into(), text_of(lamp.pointer(path)?).into_bytes()));
    Ok(KEYS.into_iter().filter_map(pair).collect())
}
