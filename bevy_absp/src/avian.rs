//! Colliders for avian3d.

use absp::format::ModelId;
use absp::{ContentFlags, Level};
use avian3d::prelude::*;
use bevy::prelude::*;

use crate::{LoadError, space::Space};

/// A trigger that needs more cuts keeps the hulls of what is left.
const MAX_CUTS: usize = 256;

type Face = Vec<Vec3>;

pub enum Body {
    None,
    Solid(Collider),
    Sensor(Collider),
}

/// For each model, round its origin.
pub fn bodies(level: &Level<'_>, space: &Space) -> Result<Vec<Body>, LoadError> {
    let body = |(model, id): (&absp::format::v2::Model, _)| {
        let origin = if id == ModelId::WORLD { Vec3::ZERO } else { space.point(model.origin) };
        let faces = |mask| {
            let triangles = level
                .collider(id)
                .map_or(Ok(Vec::new()), |it| it.with_mask(mask).blocking_triangles());
            let triangles = triangles
                .map_err(|_| LoadError::Limit("a model is too intricate to make a collider of"))?;
            let face =
                |corners: [[f32; 3]; 3]| corners.map(|corner| space.point(corner) - origin).into();
            Ok::<Vec<Face>, LoadError>(triangles.into_iter().map(face).collect())
        };
        let corners = faces(ContentFlags::PLAYER)?.concat();
        if corners.is_empty() {
            return Ok(volume(faces(ContentFlags::TRIGGER)?).map_or(Body::None, Body::Sensor));
        }
        let indices =
            (0..corners.len() as u32 / 3).map(|face| [0, 1, 2].map(|corner| 3 * face + corner));
        // Smoothing the seams makes each face one-sided, which a sheet is not.
        let has_sheets = level.polygons()[model.polygons.range()]
            .iter()
            .any(|polygon| !polygon.sheet.is_empty());
        let seams = if has_sheets {
            TrimeshFlags::MERGE_DUPLICATE_VERTICES
        } else {
            TrimeshFlags::FIX_INTERNAL_EDGES
        };
        let flags = seams | TrimeshFlags::DELETE_DEGENERATE_TRIANGLES;
        Ok(Collider::try_trimesh_with_config(corners, indices.collect(), flags)
            .map_or(Body::None, Body::Solid))
    };
    level.models().iter().zip((0..).map(ModelId)).map(body).collect()
}

pub fn attach(world: &mut World, bodies: &[Body], owners: &[(ModelId, Entity)]) {
    if !world.contains_resource::<Time<Physics>>() {
        return;
    }
    for &(model, entity) in owners {
        let Ok(mut entity) = world.get_entity_mut(entity) else { continue };
        let kind = if model == ModelId::WORLD { RigidBody::Static } else { RigidBody::Kinematic };
        match &bodies[model.index()] {
            Body::None => &mut entity,
            Body::Solid(collider) => entity.insert((kind, collider.clone())),
            Body::Sensor(collider) => {
                entity.insert((kind, Sensor, CollisionEventsEnabled, collider.clone()))
            }
        };
    }
}

/// A mesh has no inside, so a sensor is of convex pieces. The surface is cut by the plane of a face until
/// each piece is behind all of its own.
fn volume(faces: Vec<Face>) -> Option<Collider> {
    let size =
        faces.iter().flatten().fold(0.0, |size, corner| corner.abs().max_element().max(size));
    let (slack, mut pending, mut hulls, mut cuts) = (size * 1e-5, vec![faces], Vec::new(), 0);
    while let Some(faces) = pending.pop() {
        let plane_of = |face: &Face| {
            let edges = face.iter().zip(face.iter().cycle().skip(1));
            let normal = edges
                .map(|(from, to)| (from - face[0]).cross(to - face[0]))
                .sum::<Vec3>()
                .try_normalize()?;
            Some(normal.extend(-normal.dot(face[0])))
        };
        let has_front = |plane: &Vec4| {
            faces.iter().flatten().any(|corner| plane.dot(corner.extend(1.0)) > slack)
        };
        match faces.iter().filter(|_| cuts < MAX_CUTS).filter_map(plane_of).find(has_front) {
            Some(plane) => {
                let lies_along = |side: Vec4, face| {
                    plane_of(face).is_some_and(|own| own.xyz().dot(side.xyz()) > 0.0)
                };
                let behind = |side| {
                    faces
                        .iter()
                        .filter_map(|face| clip(face, side, slack, lies_along(side, face)))
                        .collect()
                };
                pending.extend([behind(plane), behind(-plane)]);
                cuts += 1;
            }
            None => {
                hulls.extend(Collider::convex_hull(faces.concat()).filter(|_| !faces.is_empty()))
            }
        }
    }
    (!hulls.is_empty()).then(|| {
        Collider::compound(
            hulls.into_iter().map(|hull| (Vec3::ZERO, Quat::IDENTITY, hull)).collect(),
        )
    })
}

/// The part of a face that is behind a plane. One that is in the plane stays if it `faces_front`.
fn clip(face: &Face, plane: Vec4, slack: f32, faces_front: bool) -> Option<Face> {
    let height = |corner: &Vec3| {
        Some(plane.dot(corner.extend(1.0))).filter(|height| height.abs() > slack).unwrap_or(0.0)
    };
    if face.iter().all(|corner| height(corner) >= 0.0) {
        return (faces_front && face.iter().all(|corner| height(corner) == 0.0))
            .then(|| face.clone());
    }
    let mut part = Face::new();
    for (from, to) in face.iter().zip(face.iter().cycle().skip(1)) {
        let (here, next) = (height(from), height(to));
        part.extend((here <= 0.0).then_some(*from));
        part.extend((here * next < 0.0).then(|| from.lerp(*to, here / (here - next))));
    }
    Some(part)
}
