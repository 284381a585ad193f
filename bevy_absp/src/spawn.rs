//! Gives a level's root its entities. They are no part of the scene, so a game need not register its
//! components, nor all that those require, for reflection.

use absp::format::ModelId;
use absp::level::{EntityRef, Facing};
use bevy::prelude::*;
use std::sync::Arc;

use crate::level::Loaded;
use crate::placed::Placed;
use crate::{Classes, LevelEntity, LevelModel, LevelRoot};

pub fn populate(added: On<Add, LevelRoot>, roots: Query<&LevelRoot>, mut commands: Commands) {
    if let Ok(LevelRoot(loaded)) = roots.get(added.entity) {
        let (loaded, root) = (loaded.clone(), added.entity);
        commands.queue(move |world: &mut World| spawn_all(world, root, &loaded));
    }
}

fn spawn_all(world: &mut World, root: Entity, loaded: &Arc<Loaded>) {
    let Ok(mut entity) = world.get_entity_mut(root) else { return };
    entity.insert_if_new(Transform::IDENTITY);
    #[cfg(feature = "render")]
    entity.insert_if_new(Visibility::default());
    let entities: Vec<_> =
        loaded.level().entities().map(|keys| spawn_one(world, root, loaded, keys)).collect();
    let owners =
        entities.iter().filter_map(|(entity, own, _)| Some((own.keys().model()?, *entity)));
    let (of_world, mut owners): (Vec<_>, Vec<_>) =
        owners.partition(|owner| owner.0 == ModelId::WORLD);
    let worldspawn = of_world.first().map_or(root, |owner| owner.1);
    owners.insert(0, (ModelId::WORLD, worldspawn));
    world.entity_mut(root).insert(Placed::new(worldspawn));
    #[cfg(feature = "render")]
    loaded.drawing.iter().for_each(|drawing| drawing.spawn(world, root, &owners));
    #[cfg(feature = "avian")]
    crate::avian::attach(world, &loaded.bodies, &owners);

    // These come last, as the game observes them. It then finds the level whole, and may despawn any of it.
    let classes = world.resource::<Classes>().clone();
    for (entity, own, model) in entities {
        let components = classes
            .components_for(own.keys(), &loaded.space)
            .inspect_err(|error| error!("{error}"));
        let Ok(mut target) = world.get_entity_mut(entity) else { continue };
        match model {
            Some(model) => target.insert((own, model)),
            None => target.insert(own),
        };
        for insert in components.into_iter().flatten() {
            world.get_entity_mut(entity).ok().map(insert);
        }
    }
}

fn spawn_one(
    world: &mut World,
    root: Entity,
    loaded: &Arc<Loaded>,
    keys: EntityRef<'_>,
) -> (Entity, LevelEntity, Option<LevelModel>) {
    let space = &loaded.space;
    let rotation = |Facing { forward, up, .. }| {
        Transform::IDENTITY.looking_to(space.direction(forward), space.direction(up)).rotation
    };
    let facing = keys.facing().map(rotation);
    let model = keys.model().filter(|&id| id != ModelId::WORLD).map(|id| {
        let model = &loaded.level().models()[id.index()];
        let [low, high] = [model.bounds.min, model.bounds.max].map(|corner| space.point(corner));
        LevelModel {
            root,
            id,
            rest: space.point(model.origin),
            centre: low.midpoint(high),
            size: (high - low).abs(),
        }
    });
    let transform = match &model {
        Some(model) => Transform::from_translation(model.rest),
        None if keys.model().is_some() => Transform::IDENTITY,
        None => {
            // With no angle, it faces as with the angle 0.
            let rotation =
                facing.unwrap_or(Transform::IDENTITY.looking_to(Dir3::X, Dir3::Y).rotation);
            Transform::from_translation(space.point(keys.vector("origin").unwrap_or_default()))
                .with_rotation(rotation)
        }
    };
    let name = keys.text("targetname").or(keys.text("name")).unwrap_or(keys.class()).into_owned();
    let entity = world.spawn((ChildOf(root), Name::new(name), transform)).id();
    #[cfg(feature = "render")]
    world.entity_mut(entity).insert(Visibility::default());
    (entity, LevelEntity { loaded: loaded.clone(), index: keys.index(), facing }, model)
}
