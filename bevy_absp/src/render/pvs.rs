//! Takes what the PVS hides out of each camera's visible entities. It still casts shadows.

use absp::format::ClusterId;
use absp::query::OwnedVisibleSet;
use absp::{Bounds, Level};
use bevy::camera::{primitives::Aabb, visibility::VisibleEntities};
use bevy::ecs::entity::EntityHashSet;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::Drawing;
use crate::{LevelRoot, placed::Placed};

/// Hides an entity and its descendants from each camera whose PVS has no part of their bounds.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct PvsCulled;

/// On a camera: nothing is hidden from it. The same is true of any that has no perspective.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct IgnorePvs;

/// The entity of each of the world's batches.
#[derive(Component)]
pub struct WorldMeshes(pub Vec<Entity>);

/// For each camera and level, the cluster that it is in and the world's meshes that it cannot see.
type Views = HashMap<[Entity; 2], (ClusterId, Vec<Entity>)>;

pub fn cull(
    mut cameras: Query<
        (Entity, &GlobalTransform, &Projection, &mut VisibleEntities),
        (With<Camera>, Without<IgnorePvs>),
    >,
    roots: Query<(Entity, &LevelRoot, &Placed, &WorldMeshes)>,
    (marked, children): (Query<Entity, With<PvsCulled>>, Query<&Children>),
    boxes: Query<(Entity, &Aabb, &GlobalTransform, &ViewVisibility)>,
    (mut views, mut hidden): (Local<Views>, Local<EntityHashSet>),
) {
    views.retain(|[camera, root], _| cameras.contains(*camera) && roots.contains(*root));
    for (camera, at, projection, mut visible) in &mut cameras {
        hidden.clear();
        for (root, LevelRoot(loaded), placed, meshes) in
            roots.iter().filter(|_| matches!(projection, Projection::Perspective(_)))
        {
            let Some((space, drawing)) = placed.space.as_ref().zip(loaded.drawing.as_ref()) else {
                continue;
            };
            let (level, eye) = (loaded.level(), space.level_point(at.translation()));
            let Some(cluster) = level.cluster_at(eye) else { continue };
            if views.get(&[camera, root]).is_none_or(|view| view.0 != cluster) {
                views.insert([camera, root], (cluster, hidden_meshes(level, drawing, meshes, eye)));
            }
            hidden.extend(&views[&[camera, root]].1);

            let entities =
                marked.iter().flat_map(|top| children.iter_descendants(top).chain([top]));
            for (entity, aabb, at, _) in boxes.iter_many(entities).filter(|it| it.3.get()) {
                let centre = Vec3::from(space.level_point(at.transform_point(aabb.center.into())));
                let half = Vec3::from(
                    space.level_extents((at.affine().matrix3.abs() * aabb.half_extents).into()),
                );
                // A flat mesh may lie in a wall.
                let half = half + level.models()[0].bounds.tolerance() as f32;
                if !level.may_see_box(
                    eye,
                    Bounds { min: (centre - half).into(), max: (centre + half).into() },
                ) {
                    hidden.insert(entity);
                }
            }
        }
        if !hidden.is_empty() {
            visible
                .entities
                .values_mut()
                .for_each(|list| list.retain(|entity| !hidden.contains(entity)));
        }
    }
}

fn hidden_meshes(
    level: &Level<'_>,
    drawing: &Drawing,
    meshes: &WorldMeshes,
    eye: [f32; 3],
) -> Vec<Entity> {
    let (mut set, mut is_shown) = (OwnedVisibleSet::new(level), vec![false; drawing.batches.len()]);
    set.update(level, eye, None);
    for polygon in set.polygons() {
        is_shown
            .get_mut(drawing.group_of[polygon.index()] as usize)
            .into_iter()
            .for_each(|shown| *shown = true);
    }
    let batches = drawing.batches.iter().zip(&meshes.0);
    batches
        .filter(|(batch, _)| is_shown.get(batch.group as usize) == Some(&false))
        .map(|(_, &entity)| entity)
        .collect()
}
