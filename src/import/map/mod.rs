//! The `.map` of Quake and its descendants: which entities are the world, and what they become.

mod frame;
mod game;
mod geometry;
mod layers;
mod lexer;
mod parser;
mod patch;
mod projection;
mod syntax;
mod textures;

use std::collections::BTreeMap;

pub use game::Game;
pub use syntax::Dialect;

use super::class::{Class, is_part_of_world};
use super::names::{lower_case, matches_pattern};
use super::side_files::SideFiles;
use super::{ImportError, MapSummary, Options, text};
use crate::format::Version;
use crate::keys;
use crate::scene::{Entity, Model, Pair, Place, Scene, Warning};
use geometry::Builder;
use textures::Textures;

/// Also gives the patterns of [`Options::treat`] that match no texture.
pub(super) fn read(
    bytes: &[u8],
    options: &Options,
    side_files: &SideFiles<'_>,
    warnings: &mut Vec<Warning>,
) -> Result<(Scene, Vec<String>, MapSummary), ImportError> {
    let text = text::normalise(bytes);
    let document = parser::parse(&text, warnings)?;
    let names: Vec<_> = document.names.iter().map(|name| lower_case(name)).collect();
    let catalog = textures::catalog(&document, options, warnings)?;
    let game = options.game.unwrap_or_else(|| Game::guess(&text, &document, &names, &catalog));
    let mut summary = MapSummary {
        dialects: document.dialects.clone(),
        game,
        left_out: BTreeMap::new(),
        omitted: 0,
        point_entities: 0,
        clip_brushes: 0,
        unmatched_classes: options.include_classes.clone(),
        special_textures: BTreeMap::new(),
    };

    let mut unmatched: Vec<_> = options.treat.iter().map(|rule| rule.0.clone()).collect();
    unmatched.retain(|pattern| !names.iter().any(|name| matches_pattern(pattern, name)));

    let mut builder = Builder::new(
        Textures::new(&document.names, &names, game, catalog, options),
        game,
        options,
        warnings,
    );
    let (mut scene, mut world) = (Scene::default(), Model::default());
    let keeps_entities = options.version != Version::V1;
    for (source, is_omitted) in document.entities.iter().zip(layers::omitted(&document.entities)?) {
        let primitives = source.brushes.len() + source.patches.len();
        let name = lower_case(source.value("classname").unwrap_or(b"(no class)"));
        if keeps_entities && name == "worldspawn" {
            scene.world_pairs.extend(pairs_of(source));
        }
        let omits_brushes = source
            .value("_omitbrushes")
            .and_then(keys::numbers)
            .is_some_and(|[flag]: [f64; 1]| flag != 0.0);
        if is_omitted || (omits_brushes && primitives > 0) {
            summary.omitted += primitives;
            if keeps_entities && !is_omitted && !is_part_of_world(&name) {
                let pairs = pairs_of(source).collect();
                scene.entities.push(Entity {
                    place: Place::Line(source.line),
                    is_merged_into_world: true,
                    ..entity(pairs, None, None)
                });
            }
            continue;
        }
        summary
            .unmatched_classes
            .retain(|pattern| primitives == 0 || !matches_pattern(pattern, &name));
        let class = Class::of(&name, source.value("skin"));
        if is_part_of_world(&name) {
            builder.add(source, class, &mut world)?;
            continue;
        }
        summary.point_entities += usize::from(primitives == 0);
        let mut model = None;
        let origin = if primitives == 0
            || options.include_classes.iter().any(|pattern| matches_pattern(pattern, &name))
        {
            builder.add(source, class, &mut world)?
        } else if keeps_entities {
            builder.add(source, class, model.insert(Model::default()))?
        } else {
            *summary.left_out.entry(name).or_default() += 1;
            None
        };
        if keeps_entities {
            scene.entities.push(Entity {
                place: Place::Line(source.line),
                is_merged_into_world: primitives > 0 && model.is_none(),
                ..entity(pairs_of(source).collect(), model, origin)
            });
        }
    }
    summary.clip_brushes = builder.clip_brushes;
    let Builder { textures, .. } = builder;
    summary.special_textures = textures.special();
    let (missing, materials) = (textures.missing_images(), textures.materials);
    textures.catalog.read.into_iter().for_each(|path| side_files.note(path));
    warnings.extend(missing);
    (scene.brushes, scene.meshes) = (world.brushes, world.meshes);
    Ok((materials.into_scene(scene), unmatched, summary))
}

/// A key or a value is the bytes between its quotes, backslashes and all. A line break in one is
/// an LF, however the file was saved.
fn pairs_of(entity: &syntax::Entity<'_>) -> impl Iterator<Item = Pair> {
    let plain = |text: &[u8]| text.iter().copied().filter(|&byte| byte != b'\r').collect();
    entity.pairs.iter().map(move |(key, value)| (plain(key), plain(value)))
}

/// `origin` is the centre of its origin brush, if it has one.
fn entity(mut pairs: Vec<Pair>, model: Option<Model>, origin: Option<[f32; 3]>) -> Entity {
    if let Some([x, y, z]) = origin {
        let value = format!("{x} {y} {z}").into_bytes();
        match pairs.iter_mut().rfind(|pair| pair.0.eq_ignore_ascii_case(b"origin")) {
            Some(pair) => pair.1 = value,
            None => pairs.push(("origin".into(), value)),
        }
    }
    let entity = Entity { pairs, ..Entity::default() };
    let origin = entity.value("origin").and_then(keys::numbers).unwrap_or_default();
    Entity { model: model.map(|model| Model { origin, ..model }), ..entity }
}
