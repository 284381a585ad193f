//! From the keys of entities, materials and the world to a scene's lighting, by each game's own rules.

mod half_life;
mod keys;
mod physical;
mod quake;
mod quake2;
mod quake3;
mod styles;
mod suns;
mod surface;
mod world;

use glam::Vec3;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::BTreeSet;

pub(super) use keys::is_about_light;
pub(super) use surface::{of_brush_entity, shadow_of};

use super::Game;
use crate::encoding::lower_case;
use crate::scene::lighting::{Glow, Lamp, Lighting};
use crate::scene::{Material, Scene, Warning, quote};
use crate::textures::catalog::Catalog;
use keys::Keys;
use world::World;

/// A soft light, a sun or a dome counts as many.
const MAX_LAMPS: usize = 1 << 18;

/// How a source's light was read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LightSummary {
    /// The lighting keys that it has, and that have no effect.
    pub unsupported_keys: BTreeSet<String>,
    /// What is wrong with the others. It matters only to a bake.
    pub warnings: Vec<Warning>,
}

/// What the rules of a game read, and what they fill in.
struct Reading<'a> {
    world: World,
    world_keys: &'a Keys<'a>,
    /// Each that is not the world.
    entities: &'a [Keys<'a>],
    /// The origin of the first entity with each `targetname`, which is in lower case.
    targets: FxHashMap<String, Vec3>,
    lighting: Lighting,
    /// By the names of textures, in lower case.
    glows: FxHashMap<String, Vec<Glow>>,
    is_over_limit: bool,
}

/// `game` is that of a `.map`, with its shaders. Any other source is physical.
pub(super) fn read(
    scene: &mut Scene,
    game: Option<(Game, &Catalog)>,
    summary: &RefCell<LightSummary>,
) {
    let Some(mut lighting) = world::defaults(game.map(|game| game.0)) else {
        return scene.lighting.emission_is_light = false;
    };
    styles::assign(&mut scene.entities, game.map(|game| game.0), &mut lighting.patterns, summary);
    let world_keys = &Keys::of_world(&scene.world_pairs, summary);
    let entities: &Vec<_> =
        &scene.entities.iter().map(|entity| Keys::of_entity(entity, summary)).collect();
    let named = scene.entities.iter().rev().filter_map(|entity| {
        Some((lower_case(entity.value("targetname")?), entity.origin().unwrap_or_default().into()))
    });
    let world = World::read(world_keys, game.map(|game| game.0), &mut lighting);
    let (targets, glows) = (named.collect(), FxHashMap::default());
    let mut reading =
        Reading { world, world_keys, entities, targets, lighting, glows, is_over_limit: false };
    match game {
        None => physical::read(&mut reading),
        Some((Game::HalfLife, _)) => half_life::read(&mut reading),
        Some((Game::Quake2, _)) => quake2::read(&mut reading, &mut scene.materials),
        Some((Game::Quake3, catalog)) => quake3::read(&mut reading, &mut scene.materials, catalog),
        Some(_) => quake::read(&mut reading),
    }
    if game.is_some() {
        suns::of_world(&mut reading);
    }
    for Material { name, lighting, .. } in &mut scene.materials {
        lighting.glows.extend(reading.glows.get(&lower_case(name)).into_iter().flatten());
    }
    if reading.is_over_limit {
        world_keys.warn(format!("the lights past the limit of {MAX_LAMPS} lamps are left out"));
    }
    world_keys.note_unread();
    for (keys, entity) in entities.iter().zip(&scene.entities) {
        if entity.model.is_some() {
            keys.text(surface::SHADOW_KEYS);
        }
        // Those of a brush entity were noted when its faces were read.
        if keys.is_lamp() || game.is_none() {
            keys.note_unread();
        }
    }
    scene.lighting = reading.lighting;
}

impl<'a> Reading<'a> {
    fn lamps(&self) -> impl Iterator<Item = &'a Keys<'a>> + use<'a> {
        self.entities.iter().filter(|keys| keys.is_lamp())
    }

    fn add(&mut self, lamps: impl IntoIterator<Item = Lamp>) {
        let mut lamps = lamps.into_iter().filter(|lamp| lamp.colour != [0.0; 3]);
        let room = MAX_LAMPS - self.lighting.lamps.len();
        self.lighting.lamps.extend(lamps.by_ref().take(room));
        self.is_over_limit |= lamps.next().is_some();
    }

    fn add_glow(&mut self, texture: &[u8], glow: Glow) {
        /// Each is copied to every material of that name.
        const MAX_GLOWS: usize = 16;
        let glows = self.glows.entry(lower_case(texture)).or_default();
        self.is_over_limit |= glows.len() == MAX_GLOWS;
        glows.extend((glows.len() < MAX_GLOWS).then_some(glow));
    }

    /// From an entity to its `target`.
    fn aim(&self, keys: &Keys<'_>) -> Option<Vec3> {
        let name = keys.text("target")?;
        let target = self.targets.get(&lower_case(name));
        if target.is_none() {
            keys.warn(format!(
                "\"target\" is {}, and is ignored; no entity has that name",
                quote(name)
            ));
        }
        Some(*target? - keys.origin()).filter(|way| *way != Vec3::ZERO)
    }
}

/// In degrees: round the z axis from x, and up from the level.
fn heading(yaw: f32, pitch: f32) -> Vec3 {
    let [(sin_yaw, cos_yaw), (sin, cos)] =
        [yaw, pitch].map(|angle| f64::from(angle).to_radians().sin_cos());
    glam::DVec3::new(cos_yaw * cos, sin_yaw * cos, sin).as_vec3()
}

/// A colour, made as bright as it can be.
fn hue(colour: Vec3) -> Vec3 {
    if colour.max_element() > 0.0 { colour / colour.max_element() } else { Vec3::ONE }
}
