//! Where a level and its models are now. Queries read this and no `Transform`, so that a system may
//! both ask and move things.

use absp::Level;
use absp::level::StyleValues;
use absp::query::{BodyId, Collider, Placement};
use bevy::prelude::*;

use crate::{LevelModel, LevelRoot, space::Space};

#[derive(Component)]
pub struct Placed {
    /// None until transforms have been propagated.
    pub space: Option<Space>,
    worldspawn: Entity,
    pub models: Vec<Placement>,
    /// The entity of each of those.
    pub owners: Vec<Entity>,
    pub styles: StyleValues,
}

impl Placed {
    pub fn new(worldspawn: Entity) -> Self {
        Self {
            space: None,
            worldspawn,
            models: Vec::new(),
            owners: Vec::new(),
            styles: StyleValues::default(),
        }
    }

    pub fn collider<'a>(&'a self, level: &'a Level<'static>) -> Collider<'a> {
        level.world().with_models(&self.models)
    }

    pub fn entity_of(&self, body: BodyId) -> Entity {
        match body {
            BodyId::Placed(index) => self.owners[index],
            _ => self.worldspawn,
        }
    }
}

/// Tells [`Levels`](crate::Levels) where the models are. It runs in `FixedPostUpdate` and `PostUpdate`.
/// Add it between a system that moves a lift and one that walks, and the rider does not lag a frame.
pub fn follow_models(
    mut roots: Query<(&LevelRoot, &GlobalTransform, &mut Placed)>,
    models: Query<(Entity, &LevelModel, &Transform, &GlobalTransform, Option<&ChildOf>)>,
) {
    for (LevelRoot(loaded), at, mut placed) in &mut roots {
        placed.space = Some(loaded.space.under(at));
        placed.models.clear();
        placed.owners.clear();
    }
    for (entity, model, local, global, parent) in &models {
        let Ok((LevelRoot(loaded), root, mut placed)) = roots.get_mut(model.root) else { continue };
        let is_child = parent.is_some_and(|parent| parent.parent() == model.root);
        let Transform { translation, rotation, .. } =
            if is_child { *local } else { global.reparented_to(root) };
        let [x, y, z] = loaded.space.level_direction(rotation.xyz());
        let Some(at_rest) = loaded.level().place(model.id) else { continue };
        let moved = at_rest.moved_by(loaded.space.level_vector(translation - model.rest));
        placed.models.push(moved.turned_by([x, y, z, rotation.w]));
        placed.owners.push(entity);
    }
}
