//! Events for what goes into a trigger, and out.

use absp::ContentFlags;
use bevy::prelude::*;

use crate::{Character, Levels, Shape};

/// Makes an entity set triggers off, as a [`Character`] does.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform, Inside)]
pub struct Toucher(pub Shape);

/// Something has gone into a trigger. Observe it on the trigger's entity, or on the app.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
pub struct TriggerEntered {
    /// The trigger.
    pub entity: Entity,
    /// The character or the toucher.
    pub by: Entity,
}

/// Something has come out of a trigger.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
pub struct TriggerLeft {
    /// The trigger.
    pub entity: Entity,
    /// The character or the toucher.
    pub by: Entity,
}

/// The triggers that it was in a frame ago.
#[derive(Component, Default)]
pub struct Inside(Vec<Entity>);

pub fn touch(
    levels: Levels<'_, '_>,
    mut bodies: Query<(Entity, &GlobalTransform, AnyOf<(&Toucher, &Character)>, &mut Inside)>,
    mut commands: Commands,
) {
    for (by, at, (toucher, character), mut inside) in &mut bodies {
        let Some(shape) = toucher.map(|it| it.0).or(character.map(|it| it.shape)) else { continue };
        let now: Vec<_> =
            levels.overlapping(at.translation(), shape, ContentFlags::TRIGGER).collect();
        for &entity in inside.0.iter().filter(|entity| !now.contains(entity)) {
            commands.trigger(TriggerLeft { entity, by });
        }
        for &entity in now.iter().filter(|entity| !inside.0.contains(entity)) {
            commands.trigger(TriggerEntered { entity, by });
        }
        inside.0 = now;
    }
}
