//! A body that walks.

use absp::ContentFlags;
use absp::query::{self, Placement};
use bevy::prelude::*;

use crate::trigger::Inside;
use crate::{Hit, Levels, Shape};

/// A box or a capsule that climbs steps, stops at steep slopes, and is carried and pushed by models.
/// Move it with [`Levels::walk`]. Gravity and input are the game's. It sets triggers off.
#[derive(Component, Clone, Debug)]
#[require(Transform, Inside)]
pub struct Character {
    /// Its entity is at the centre of this.
    pub shape: Shape,
    /// The highest step that it climbs.
    pub step_height: f32,
    /// How far the ground may drop in one move, with it still following. Set it to 0 to swim or fly.
    pub snap_distance: f32,
    /// The steepest slope that is ground, in radians.
    pub max_slope: f32,
    /// What blocks it.
    pub mask: ContentFlags,
    last: Option<LastWalk>,
}

#[derive(Clone, Debug)]
struct LastWalk {
    root: Entity,
    walker: query::Character,
    position: Vec3,
    ground: Option<Hit>,
    models: Vec<(Entity, Placement)>,
}

/// What a walk met.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Walk {
    /// Each entity that it slid along or was stopped by, with the normal there.
    pub contacts: Vec<(Entity, Vec3)>,
    /// A model that has moved, and left it no room. For this character the model stays where it was.
    pub crushed_by: Option<Entity>,
    /// Whether it is in solid, with no free place near.
    pub is_stuck: bool,
}

impl Character {
    /// It steps by a third of its height, and takes slopes of up to 45 degrees.
    pub fn new(shape: impl Into<Shape>) -> Self {
        let shape = shape.into();
        let step_height = shape.half_size().y * 2.0 / 3.0;
        let (max_slope, mask) = (45_f32.to_radians(), ContentFlags::PLAYER);
        Self { shape, step_height, snap_distance: step_height, max_slope, mask, last: None }
    }

    /// What it stood on after its last walk; none in the air.
    pub fn ground(&self) -> Option<Hit> {
        self.last.as_ref()?.ground
    }
}

impl Levels<'_, '_> {
    /// Lets the models that have moved carry or push a character, and then walks it by `motion` in the
    /// nearest level. It stays put until there is one. To teleport it, change its `position`.
    pub fn walk(&self, character: &mut Character, position: &mut Vec3, motion: Vec3) -> Walk {
        let Some(it) = self.closest_to(*position) else { return Walk::default() };
        let last =
            character.last.take().filter(|last| last.root == it.root && last.position == *position);
        let (mut walker, mut known) = match last {
            Some(last) => (last.walker, last.models),
            None => (query::Character::new(it.space.level_point(*position), [0.0; 3]), Vec::new()),
        };
        walker.half_extents = match character.shape {
            Shape::Cuboid(cuboid) => it.space.level_extents(cuboid.half_size),
            // A round shape is no wider for a level's being turned.
            round => {
                let (half, up) = (
                    round.half_size() / it.space.scale,
                    Vec3::from(it.space.level_direction(Vec3::Y)),
                );
                let mut extents = [half.x; 3];
                extents[up.abs().max_position()] = half.y;
                extents
            }
        };
        walker.is_capsule = !matches!(character.shape, Shape::Cuboid(_));
        walker.step_height = character.step_height / it.space.scale;
        walker.snap_distance = character.snap_distance / it.space.scale;
        walker.max_slope = character.max_slope.to_degrees();

        let (world, now) = (it.level.world().with_mask(character.mask), &it.placed.models);
        let before = |(owner, now): (&Entity, &Placement)| {
            known.binary_search_by_key(owner, |model| model.0).map_or(*now, |index| known[index].1)
        };
        let (mut models, mut crushed_by): (Vec<_>, _) =
            (it.placed.owners.iter().zip(now).map(before).collect(), None);
        for (index, to) in now.iter().enumerate() {
            if models[index] != *to
                && !walker.make_way(world.with_models(&models), &models[index], to)
            {
                crushed_by = Some(it.placed.owners[index]);
            } else {
                models[index] = *to;
            }
        }
        let slide = walker.walk(world.with_models(&models), it.space.level_vector(motion));

        *position = it.space.point(walker.position());
        known.clear();
        known.extend(it.placed.owners.iter().copied().zip(models));
        known.sort_unstable_by_key(|model| model.0);
        let ground = walker.ground().map(|hit| it.hit(&hit));
        character.last =
            Some(LastWalk { root: it.root, walker, position: *position, ground, models: known });
        let contacts = slide.bodies().iter().zip(slide.normals());
        let contacts = contacts
            .map(|(&body, &normal)| (it.placed.entity_of(body), it.space.direction(normal)));
        Walk { contacts: contacts.collect(), crushed_by, is_stuck: slide.start_solid }
    }
}
