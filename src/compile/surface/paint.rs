//! Normals and texture coordinates as functions of position, so that cutting and merging faces
//! need only move points.

use glam::{DVec3, DVec4, Vec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::{array, num::NonZeroU32};

use super::planes::PlaneId;
use crate::compile::Texturing;
use crate::format::{MaterialId, Vertex};

/// The normal's three components, then `u` and `v`.
const CHANNELS: usize = 5;
/// How many earlier paints of a plane a face is compared with.
const RECENT: usize = 6;
/// How closely a paint must give a corner's values to serve for it.
const AGREEMENT: f64 = 2e-7;

/// Fragments with the same paint may be merged.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct PaintId(NonZeroU32);

pub struct Paint {
    pub material: Option<MaterialId>,
    origin: DVec3,
    values: [f64; CHANNELS],
    gradients: [DVec3; CHANNELS],
}

#[derive(Default)]
pub struct Paints {
    paints: Vec<Paint>,
    recent: FxHashMap<(PlaneId, Option<MaterialId>), SmallVec<[PaintId; 4]>>,
}

impl Paint {
    pub fn of_side(texturing: &Texturing, normal: DVec3) -> Self {
        let [u, v] = texturing.projection.map(DVec4::from);
        Self {
            material: texturing.material,
            origin: DVec3::ZERO,
            values: [normal.x, normal.y, normal.z, u.w, v.w],
            gradients: [DVec3::ZERO, DVec3::ZERO, DVec3::ZERO, u.truncate(), v.truncate()],
        }
    }

    /// The triangle must have an area.
    pub fn of_triangle(corners: [&Vertex; 3], material: Option<MaterialId>) -> Self {
        let [origin, second, third] = corners.map(|corner| Vec3::from(corner.position).as_dvec3());
        let (to_second, to_third) = (second - origin, third - origin);
        let across = to_second.cross(to_third);
        let [values, at_second, at_third] = corners.map(|corner| {
            let normal = Vec3::from(corner.normal).as_dvec3().normalize_or(across.normalize());
            let [u, v] = corner.uv.map(|value| if value.is_finite() { value.into() } else { 0.0 });
            [normal.x, normal.y, normal.z, u, v]
        });
        // The gradients of the barycentric weights of the second and third corners.
        let weights = [to_third.cross(across), across.cross(to_second)]
            .map(|edge| edge / across.length_squared());
        let gradient = |channel: usize| {
            weights[0] * (at_second[channel] - values[channel])
                + weights[1] * (at_third[channel] - values[channel])
        };
        Self { material, origin, values, gradients: array::from_fn(gradient) }
    }

    fn at(&self, point: DVec3) -> [f64; CHANNELS] {
        array::from_fn(|channel| {
            self.values[channel] + self.gradients[channel].dot(point - self.origin)
        })
    }

    /// The vertex at `point`, which is stored as `position`.
    pub fn vertex(&self, point: DVec3, position: Vec3, face_normal: DVec3) -> Vertex {
        let [x, y, z, u, v] =
            self.at(point).map(|value| if value.abs() < 1e-12 { 0.0 } else { value });
        let normal = DVec3::new(x, y, z).normalize_or(face_normal).as_vec3();
        let uv = [u as f32, v as f32].map(|value| if value.is_finite() { value } else { 0.0 });
        Vertex::new(position.into(), normal.into(), uv)
    }

    fn agrees(&self, other: &Self, point: DVec3) -> bool {
        let mut pairs = self.at(point).into_iter().zip(other.at(point));
        pairs.all(|(ours, theirs)| (ours - theirs).abs() <= AGREEMENT * (1.0 + ours.abs()))
    }
}

impl Paints {
    /// Finds an earlier paint that gives the same values at `corners`, or adds this one.
    pub fn intern(&mut self, paint: Paint, plane: PlaneId, corners: &[DVec3]) -> PaintId {
        let recent = self.recent.entry((plane, paint.material)).or_default();
        let serves = |id: &&PaintId| {
            corners.iter().all(|&corner| paint.agrees(&self.paints[id.index()], corner))
        };
        if let Some(&id) = recent.iter().rev().take(RECENT).find(serves) {
            return id;
        }
        let id = PaintId(NonZeroU32::MIN.saturating_add(self.paints.len() as u32));
        self.paints.push(paint);
        recent.push(id);
        id
    }

    pub fn get(&self, id: PaintId) -> &Paint {
        &self.paints[id.index()]
    }
}

impl PaintId {
    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}
