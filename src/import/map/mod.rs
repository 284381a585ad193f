//! The `.map` of Quake and its descendants: which entities are the world, and what they become.

mod frame;
mod game;
mod geometry;
mod layers;
mod lexer;
mod named_files;
mod omissions;
mod parser;
mod patch;
mod prefabs;
mod projection;
mod props;
mod region;
mod syntax;
mod textures;

use std::cell::RefCell;

pub use game::Game;
pub use syntax::Dialect;

use super::class::{Class, is_part_of_world};
use super::images::ImageLoader;
use super::names::{lower_case, matches_pattern};
use super::{ImportError, Imported, MapSummary, Options, light, text};
use crate::keys;
use crate::scene::lighting::SurfaceLighting;
use crate::scene::{Entity, Model, Pair, Place, Scene, Warning};
use crate::textures::{ImageSearch, catalog::Catalog};
use geometry::Builder;
use named_files::NamedFiles;
use props::Props;
use textures::Textures;

/// qbsp drops a portal that is narrower than this.
const NEGLIGIBLE_GAP: f64 = 0.2;

pub(super) fn read(
    bytes: &[u8],
    options: &Options,
    search: &ImageSearch,
    imported: &mut Imported,
) -> Result<(), ImportError> {
    let (text, warnings) = (text::normalise(bytes), &mut imported.warnings);
    let mut document = parser::parse(&text, warnings)?;
    for world in document.entities.iter_mut().filter(|entity| entity.class() == "worldspawn") {
        world.pairs.extend(options.world_pairs.iter().map(|(key, value)| (&key[..], &value[..])));
    }
    let (mut omitted, mut files) = (layers::omitted(&document.entities)?, NamedFiles::new(search));
    imported.omissions.extend(prefabs::place(
        &mut document,
        &omitted,
        &text,
        &mut files,
        warnings,
    )?);
    let names: Vec<_> = document.names.iter().map(|name| lower_case(name)).collect();
    let world = document.entities.iter().find(|entity| entity.class() == "worldspawn");
    let catalog = Catalog::gather(search, |key| world?.value(key))?;
    let game = options.game.unwrap_or_else(|| Game::guess(&text, &document, &names, &catalog));
    warnings.extend(catalog.complaints.iter().map(|text| Warning::new(Place::Unknown, text)));
    if let Some((world, message)) = world.zip(catalog.missing_wads()).filter(|_| game.has_wads()) {
        warnings.push(Warning::new(Place::Line(world.line), message));
    }
    let patterns = || options.treat.iter().map(|rule| &rule.0);
    let unmatched =
        patterns().filter(|pattern| !names.iter().any(|name| matches_pattern(pattern, name)));
    imported.unmatched_patterns = unmatched.cloned().collect();

    let kind_of = |name: &String| {
        let is_treated = patterns().any(|pattern| matches_pattern(pattern, name));
        region::Kind::of(name).filter(|_| game.has_regions() && !is_treated)
    };
    let kinds: Vec<_> = names.iter().map(kind_of).collect();
    let outside_region = region::apply(&mut document.entities, &mut omitted, &kinds, warnings);

    let images = ImageLoader::new(options.images, search, catalog.into(), None)?;
    let textures = Textures::new(&document.names, &names, game, images, options);
    let (light, of_world) = (
        RefCell::default(),
        document.entities.iter().find(|entity| entity.class() == "worldspawn"),
    );
    let mut props = Props::new(&mut files, options, of_world);
    let of_world = of_world.map_or(&[][..], |world| &world.pairs);
    let mut builder = Builder::new(textures, game, options, warnings);
    let lighting_of = |source: &syntax::Entity<'_>, may_move: bool| {
        light::of_brush_entity(
            [&source.pairs, of_world],
            (source.class(), Place::Line(source.line)),
            may_move,
            game,
            &light,
        )
    };
    for (source, _) in document.entities.iter().zip(&omitted).filter(|entity| !entity.1) {
        imported.omissions.extend(omissions::of(source, game, options.version));
    }
    let omitted = add_entities(
        document.entities.iter().zip(omitted),
        options,
        (&mut builder, &mut props, &lighting_of),
        &mut imported.scene,
    )?;
    props.hand_over(&mut imported.scene);
    imported.omissions.extend(props.omissions);
    imported.unmatched_patterns.retain(|pattern| !props.matched_patterns.contains(pattern));
    imported.side_files.extend(props.side_files);
    imported.side_files.extend(files.read);
    imported.unplaced_files = files.unused;

    imported.scene.negligible_gap = NEGLIGIBLE_GAP;

    let Builder { textures, clip_brushes, warnings, .. } = builder;
    let missing = textures.missing_images(search);
    let reported = if missing.is_some() { textures.missing.clone() } else { Vec::new() };
    warnings.extend(missing);
    imported.map = Some(MapSummary {
        dialects: document.dialects.clone(),
        game,
        omitted,
        outside_region,
        clip_brushes,
        special_textures: textures.special(),
        unsized_textures: textures.missing,
    });
    textures.materials.hand_over(&mut imported.scene);
    imported.scene.set_world_pairs(&options.world_pairs);
    light::read(&mut imported.scene, Some((game, &textures.images.catalog)), &light);
    imported.light = light.into_inner();
    imported.side_files.extend(textures.read);
    textures.images.finish(&reported, imported)
}

/// From an entity, and whether it may move, to how its liquids and its other faces are lit.
type LightingOf<'a> = dyn Fn(&syntax::Entity<'_>, bool) -> [SurfaceLighting; 2] + 'a;

/// Takes each entity with whether it is omitted. Returns how many brushes and patches are.
fn add_entities<'a>(
    sources: impl Iterator<Item = (&'a syntax::Entity<'a>, bool)>,
    options: &Options,
    (builder, props, lighting_of): (&mut Builder<'_>, &mut Props<'_, '_>, &LightingOf<'_>),
    scene: &mut Scene,
) -> Result<usize, ImportError> {
    let (mut world, mut ranks, mut omitted) = (Model::default(), Vec::new(), 0);
    for (number, (source, is_omitted)) in sources.enumerate() {
        let (name, primitives) = (source.class(), source.brushes.len() + source.patches.len());
        if name == "worldspawn" {
            scene.world_pairs.extend(pairs_of(source));
        }
        let class = Class::of(&name, source.value("skin"));
        let is_included =
            options.include_classes.iter().any(|pattern| matches_pattern(pattern, &name));
        let (mut model, mut origin, mut is_prop) = (None, None, false);
        if is_omitted || source.value("_omitbrushes").is_some_and(keys::is_on) {
            omitted += primitives;
        } else if name == props::CLASS && primitives == 0 {
            let [_, lighting] = lighting_of(source, false);
            is_prop = props.add((number, source), lighting, builder)?;
        } else if is_part_of_world(&name) || is_included {
            origin = builder.add(source, class, lighting_of(source, false), &mut world)?;
            ranks.resize(world.brushes.len(), chop_order(source));
        } else if primitives > 0 {
            let earlier = builder.warnings.len();
            origin = builder.add(
                source,
                class,
                lighting_of(source, true),
                model.insert(Model::default()),
            )?;
            scene.v2_warnings.extend(builder.warnings.drain(earlier..));
        }
        if !is_omitted && !is_part_of_world(&name) {
            scene.entities.push(Entity {
                place: Place::Line(source.line),
                is_merged_into_world: is_prop || primitives > 0 && model.is_none(),
                ..entity(pairs_of(source).collect(), model, origin)
            });
        }
    }
    let mut ranked: Vec<_> = ranks.into_iter().zip(world.brushes).collect();
    ranked.sort_by_key(|ranked| ranked.0);
    (scene.brushes, scene.meshes) =
        (ranked.into_iter().map(|ranked| ranked.1).collect(), world.meshes);
    Ok(omitted)
}

/// Where faces coincide, that of the later brush is drawn. qbsp lets a key move brushes later or earlier.
fn chop_order(entity: &syntax::Entity<'_>) -> i32 {
    let stated =
        entity.value("_chop_order").and_then(keys::numbers).map(|[order]: [f64; 1]| order as i32);
    stated.unwrap_or(entity.value("_chop").is_some_and(|value| !keys::is_on(value)).into())
}

/// A key or a value is the bytes between its quotes, backslashes and all. A line break in one is
/// an LF, however the file was saved.
fn pairs_of(entity: &syntax::Entity<'_>) -> impl Iterator<Item = Pair> {
    let plain = |text: &[u8]| text.iter().copied().filter(|&byte| byte != b'\r').collect();
    entity.pairs.iter().map(move |(key, value)| (plain(key), plain(value)))
}

/// `origin` is the centre of its origin brush, if it has one.
fn entity(pairs: Vec<Pair>, model: Option<Model>, origin: Option<[f32; 3]>) -> Entity {
    let mut entity = Entity { pairs, ..Entity::default() };
    if let Some([x, y, z]) = origin {
        entity.set("origin", format!("{x} {y} {z}"));
    }
    let origin = entity.value("origin").and_then(keys::numbers).unwrap_or_default();
    Entity { model: model.map(|model| Model { origin, ..model }), ..entity }
}
