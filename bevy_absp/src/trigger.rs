//! Events for what goes into a trigger, and out.

use absp::ContentFlags;
use bevy::prelude::*;

use crate::{Character, Levels, Shape};

/// Makes an entity set triggers off, as a [`Character`] does. It is tested once a frame, where it is then.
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

/// Something has come out of a trigger, or one of the two is gone. Each [`TriggerEntered`] gets one.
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
    mut bodies: Query<(
        Entity,
        &GlobalTransform,
        (Option<&Toucher>, Option<&Character>),
        &mut Inside,
    )>,
    mut commands: Commands,
) {
    for (by, at, (toucher, character), mut inside) in &mut bodies {
        let shapes = toucher.map(|it| it.0).or(character.map(|it| it.shape)).into_iter();
        let now: Vec<_> = shapes
            .flat_map(|shape| levels.overlapping(at.translation(), shape, ContentFlags::TRIGGER))
            .collect();
        for &entity in inside.0.iter().filter(|entity| !now.contains(entity)) {
            commands.trigger(TriggerLeft { entity, by });
        }
        for &entity in now.iter().filter(|entity| !inside.0.contains(entity)) {
            commands.trigger(TriggerEntered { entity, by });
        }
        inside.0 = now;
    }
}

pub fn leave_all(removed: On<Remove, Inside>, bodies: Query<&Inside>, mut commands: Commands) {
    for &entity in bodies.get(removed.entity).into_iter().flat_map(|inside| &inside.0) {
        commands.trigger(TriggerLeft { entity, by: removed.entity });
    }
}
