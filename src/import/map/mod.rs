//! The `.map` of Quake and its descendants: which entities are the world, and what they become.

mod game;
mod layers;
mod lexer;
mod parser;
mod patch;
mod projection;
mod sizes;
mod syntax;
mod wad;
mod world;

use std::collections::BTreeMap;

pub use game::{Game, TextureKind};
pub use syntax::Dialect;

use super::{ImportError, MapSummary, Options, text};
use crate::scene::{Scene, Substance, Warning};
use world::World;

pub(super) fn read(
    bytes: &[u8],
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<(Scene, MapSummary), ImportError> {
    let text = text::normalise(bytes);
    let document = parser::parse(&text, warnings)?;
    let names: Vec<_> = document.names.iter().map(|name| lower_case(name)).collect();
    let game = options.game.unwrap_or_else(|| Game::guess(&text, &document, &names));
    let mut summary = MapSummary {
        dialects: document.dialects.clone(),
        game,
        left_out: BTreeMap::new(),
        omitted: 0,
    };

    let mut world = World::new(&document.names, &names, game, options, warnings)?;
    for (entity, is_omitted) in document.entities.iter().zip(layers::omitted(&document.entities)?) {
        let primitives = entity.brushes.len() + entity.patches.len();
        let class = lower_case(entity.value("classname").unwrap_or(b"(no class)"));
        match substance_of(&class, options) {
            _ if primitives == 0 => {}
            _ if is_omitted => summary.omitted += primitives,
            Some(substance) => world.add(entity, substance)?,
            None => *summary.left_out.entry(class).or_default() += 1,
        }
    }
    Ok((world.finish(), summary))
}

/// The most that a class lets its brushes be; none for one that is not part of the world.
fn substance_of(class: &str, options: &Options) -> Option<Substance> {
    let is_world = matches!(class, "worldspawn" | "func_group" | "func_illusionary_visblocker")
        || class.starts_with("func_detail");
    let is_wanted =
        is_world || options.include_classes.iter().any(|pattern| matches_pattern(pattern, class));
    is_wanted.then_some(match class {
        _ if class.contains("illusionary") || class == "func_water" => Substance::Passable,
        "func_detail_fence" => Substance::SeeThrough,
        _ => Substance::Opaque,
    })
}

/// `name` is in lower case. A `*` is special only at the end, as names of liquids start with one.
fn matches_pattern(pattern: &str, name: &str) -> bool {
    let pattern = lower_case(pattern.as_bytes());
    pattern.strip_suffix('*').map_or(name == pattern, |start| name.starts_with(start))
}

fn lower_case(name: &[u8]) -> String {
    crate::encoding::decode(name).to_lowercase().replace('\\', "/")
}
