//! What an entity of a `.map` has that a level does not keep.

use super::Game;
use super::syntax::Entity;
use crate::encoding::lower_case;
use crate::import::Omission;
use crate::import::class::is_part_of_world;
use crate::import::light::is_about_light;
use crate::{Version, keys};

/// The keys of a group or of detail that have done their work once it is merged, or are told apart.
const SPENT_KEYS: [&str; 6] =
    ["classname", "_external_map", "_tb_", "_mirrorinside", "_omitbrushes", "_chop"];

pub fn of(entity: &Entity<'_>, game: Game, version: Version) -> impl Iterator<Item = Omission> {
    let class = entity.class();
    let names_a_file = ["model", "mdl"]
        .iter()
        .filter_map(|key| entity.value(key))
        .any(|file| file.contains(&b'.'));
    let is_prop = names_a_file && matches!(&class[..], "misc_gamemodel" | "func_static");
    let is_spent = |key: &[u8]| {
        is_about_light(key) || SPENT_KEYS.iter().any(|start| lower_case(key).starts_with(start))
    };
    let is_merged = class != "worldspawn" && is_part_of_world(&class);
    Omission::among([
        (Omission::Props, is_prop),
        (Omission::Lamps, game == Game::Doom3 && class == "light"),
        (
            Omission::SmoothShading,
            version == Version::V1
                && ["_phong", "_phong_angle"]
                    .iter()
                    .any(|key| entity.value(key).is_some_and(keys::is_on)),
        ),
        (Omission::GroupKeys, is_merged && entity.pairs.iter().any(|pair| !is_spent(pair.0))),
    ])
}
