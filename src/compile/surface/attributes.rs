//! Vertex attributes (normals, texture coordinates and colours) as affine functions of position, so
//! that cutting and merging faces need only move points.

use glam::{DVec3, DVec4, Vec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::{array, num::NonZeroU32};

use super::planes::PlaneId;
use crate::compile::tolerance::{SAME_ATTRIBUTES, ZERO_ATTRIBUTE};
use crate::format::{MaterialId, Vertex, colours::Colour};
use crate::scene::Texturing;

/// The normal's three components, then `u` and `v`.
const CHANNELS: usize = 5;
/// How many earlier entries of a plane a face is compared with.
const RECENT: usize = 6;

/// Fragments in one plane that have the same one may be merged.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AttributesId(NonZeroU32);

/// A triangle that is drawn, as the source has it.
pub struct SourceTriangle {
    pub corners: [Vertex; 3],
    /// None if all are white.
    pub colours: Option<[Colour; 3]>,
    pub material: Option<MaterialId>,
}

/// A face's material, and its attributes at any point.
pub struct Attributes {
    pub material: Option<MaterialId>,
    origin: DVec3,
    shading: Affine<CHANNELS>,
    /// None if it is white, as nearly all are.
    colour: Option<Box<Affine<4>>>,
}

/// So many affine functions of the offset from an origin.
struct Affine<const N: usize> {
    values: [f64; N],
    gradients: [DVec3; N],
}

#[derive(Default)]
pub struct AttributeTable {
    entries: Vec<Attributes>,
    recent: FxHashMap<(PlaneId, Option<MaterialId>), SmallVec<[AttributesId; 4]>>,
}

impl<const N: usize> Affine<N> {
    fn constant(values: [f64; N]) -> Self {
        Self { values, gradients: [DVec3::ZERO; N] }
    }

    /// `weights` are the gradients of the barycentric weights of the second and third corners.
    fn through([values, at_second, at_third]: [[f64; N]; 3], weights: [DVec3; 2]) -> Self {
        let gradient = |channel: usize| {
            weights[0] * (at_second[channel] - values[channel])
                + weights[1] * (at_third[channel] - values[channel])
        };
        Self { values, gradients: array::from_fn(gradient) }
    }

    fn at(&self, offset: DVec3) -> [f64; N] {
        array::from_fn(|channel| self.values[channel] + self.gradients[channel].dot(offset))
    }
}

impl Attributes {
    pub fn of_side(texturing: &Texturing, normal: DVec3) -> Self {
        let [u, v] = texturing.projection.map(DVec4::from);
        let shading = Affine {
            values: [normal.x, normal.y, normal.z, u.w, v.w],
            gradients: [DVec3::ZERO, DVec3::ZERO, DVec3::ZERO, u.truncate(), v.truncate()],
        };
        Self { material: texturing.material, origin: DVec3::ZERO, shading, colour: None }
    }

    /// The values of one corner, everywhere.
    pub fn of_corner(triangle: &SourceTriangle, corner: usize, face_normal: DVec3) -> Self {
        let colour = |colours: [Colour; 3]| Box::new(Affine::constant(channels(colours[corner])));
        Self {
            material: triangle.material,
            origin: DVec3::ZERO,
            shading: Affine::constant(values_at(&triangle.corners[corner], face_normal)),
            colour: triangle.colours.map(colour),
        }
    }

    /// The triangle must have an area.
    pub fn of_triangle(SourceTriangle { corners, colours, material }: &SourceTriangle) -> Self {
        let [origin, second, third] = corners.map(|corner| Vec3::from(corner.position).as_dvec3());
        let (to_second, to_third) = (second - origin, third - origin);
        let across = to_second.cross(to_third);
        let values = corners.map(|corner| values_at(&corner, across.normalize()));
        let weights = [to_third.cross(across), across.cross(to_second)]
            .map(|edge| edge / across.length_squared());
        let colour =
            colours.map(|colours| Box::new(Affine::through(colours.map(channels), weights)));
        Self { material: *material, origin, shading: Affine::through(values, weights), colour }
    }

    /// The vertex at `point`, which is stored as `position`.
    pub fn vertex(&self, point: DVec3, position: Vec3, face_normal: DVec3) -> Vertex {
        let values = self.shading.at(point - self.origin);
        let [x, y, z, u, v] =
            values.map(|value| if value.abs() < ZERO_ATTRIBUTE { 0.0 } else { value });
        let normal = DVec3::new(x, y, z).normalize_or(face_normal).as_vec3();
        let uv = [u as f32, v as f32].map(|value| if value.is_finite() { value } else { 0.0 });
        Vertex::new(position.into(), normal.into(), uv)
    }

    pub fn colour(&self, point: DVec3) -> Colour {
        self.colour.as_ref().map_or(Colour::WHITE, |colour| {
            Colour::from_linear(colour.at(point - self.origin).map(|channel| channel as f32))
        })
    }

    fn agrees(&self, other: &Self, point: DVec3) -> bool {
        let [ours, theirs] = [self, other].map(|it| it.shading.at(point - it.origin));
        // Unclamped, or two ramps would agree wherever both are past their ends.
        let colours = || {
            [self, other].map(|it| {
                it.colour.as_ref().map_or([1.0; 4], |colour| colour.at(point - it.origin))
            })
        };
        are_alike([ours, theirs]) && are_alike(colours())
    }
}

fn are_alike<const N: usize>([ours, theirs]: [[f64; N]; 2]) -> bool {
    let mut pairs = ours.into_iter().zip(theirs);
    pairs.all(|(ours, theirs)| (ours - theirs).abs() <= SAME_ATTRIBUTES * (1.0 + ours.abs()))
}

fn channels(colour: Colour) -> [f64; 4] {
    colour.to_linear().map(f64::from)
}

fn values_at(corner: &Vertex, face_normal: DVec3) -> [f64; CHANNELS] {
    let normal = Vec3::from(corner.normal).as_dvec3().normalize_or(face_normal);
    let [u, v] = corner.uv.map(|value| if value.is_finite() { value.into() } else { 0.0 });
    [normal.x, normal.y, normal.z, u, v]
}

impl AttributeTable {
    /// Finds an earlier entry that gives the same values at `corners`, or adds this one.
    pub fn intern(
        &mut self,
        attributes: Attributes,
        plane: PlaneId,
        corners: &[DVec3],
    ) -> AttributesId {
        let recent = self.recent.entry((plane, attributes.material)).or_default();
        let serves = |id: &&AttributesId| {
            corners.iter().all(|&corner| attributes.agrees(&self.entries[id.index()], corner))
        };
        if let Some(&id) = recent.iter().rev().take(RECENT).find(serves) {
            return id;
        }
        let id = AttributesId(NonZeroU32::MIN.saturating_add(self.entries.len() as u32));
        self.entries.push(attributes);
        recent.push(id);
        id
    }

    pub fn get(&self, id: AttributesId) -> &Attributes {
        &self.entries[id.index()]
    }
}

impl AttributesId {
    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}
