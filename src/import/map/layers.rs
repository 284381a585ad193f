//! TrenchBroom's layers. It leaves out those marked as omitted only when it exports, so a saved
//! file still has them.

use rustc_hash::FxHashMap;

use super::syntax::Entity;
use crate::import::ImportError;
use crate::import::transform::inherit;
use crate::scene::Place;

/// For each entity, whether it is in an omitted layer, directly or through groups.
pub fn omitted(entities: &[Entity<'_>]) -> Result<Vec<bool>, ImportError> {
    let is_marked = |entity: &Entity<'_>| entity.value("_tb_layer_omit_from_export") == Some(b"1");
    let is_world = |entity: &&Entity<'_>| entity.class() == "worldspawn";
    let default_is_omitted = entities.iter().find(is_world).is_some_and(is_marked);
    if !entities.iter().any(is_marked) {
        return Ok(vec![false; entities.len()]);
    }
    let containers: FxHashMap<_, _> = (entities.iter().enumerate())
        .filter_map(|(index, entity)| {
            Some(((entity.value("_tb_type")?, entity.value("_tb_id")?), index))
        })
        .collect();
    let parent = |entity: &Entity<'_>| {
        let by = |key: &'static str| containers.get(&(key.as_bytes(), entity.value(key)?)).copied();
        by("_tb_group").or_else(|| by("_tb_layer"))
    };
    let parents: Vec<_> = entities.iter().map(parent).collect();
    let within = |outer: bool, index: usize| match entities[index].value("_tb_type") {
        Some(b"_tb_layer") => is_marked(&entities[index]),
        _ => outer,
    };
    inherit(&parents, default_is_omitted, within).map_err(|index| {
        ImportError::new(Place::Line(entities[index].line), "a group is inside itself")
    })
}
