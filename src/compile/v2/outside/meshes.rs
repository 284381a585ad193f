//! Whether a level of meshes is sealed. Its maker may never have heard of leaks, and a closed hut
//! with a lamp in it must not bury the garden round it.

use super::{Finding, Occupant, Outside, Whereabouts};
use crate::compile::{Enclosure, geometry::Aabb};
use crate::scene::{Entity, Scene};

/// A hollow that is smaller than this share of the level is a chance gap between parts.
const LEAST_ROOM: f64 = 1.0 / 256.0;
/// With no start to say so, the inside is the level only if it spans this share of it each way.
const LEAST_SPAN: f64 = 0.5;

/// Every node of a glTF is an entity. Most only place a mesh, a camera or a sun.
pub fn has_say(entity: &Entity) -> bool {
    let class = entity.class();
    match entity.value("light_type") {
        Some(kind) => kind != b"directional",
        None => !class.is_empty() && !class.starts_with("func_"),
    }
}

pub fn judge(
    outside: Outside,
    occupants: &[Occupant],
    leaks: bool,
    scene: &Scene,
    level: &Aabb,
) -> Finding {
    let leaves = outside.space.leaves.iter().zip(&outside.is_void);
    let rooms =
        leaves.filter(|(leaf, is_void)| !leaf.is_thin && !**is_void).map(|(leaf, _)| leaf.bounds);
    let inside: Vec<_> =
        occupants.iter().filter(|it| outside.locate(it.origin) == Whereabouts::Inside).collect();
    let least = level.size().max_element() * LEAST_ROOM;
    if inside.is_empty() && !rooms.clone().any(|room| room.size().min_element() >= least) {
        return Finding::Open;
    }
    let has_start = inside.iter().any(|it| scene.entities[it.entity].is_player_start());
    let spans_level = Aabb::of_boxes(rooms).size().cmpge(level.size() * LEAST_SPAN).all();
    match (leaks, inside.is_empty()) {
        _ if !outside.is_void.contains(&true) => Finding::Sealed(outside),
        (false, false) if has_start || spans_level => Finding::Sealed(outside),
        (false, true) => Finding::Rooms(outside, Enclosure::NoEntity),
        _ => Finding::Rooms(outside, Enclosure::Open),
    }
}
