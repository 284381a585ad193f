use glam::{DMat3, DVec3};
use std::sync::Arc;

use super::place::Place;
use crate::format::{ContentFlags, MaterialId};

/// A convex solid: the space behind all of its sides.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Brush {
    /// From 4 to 4096 planes. One that does not cut the brush is ignored.
    pub sides: Vec<Side>,
    /// What it is made of.
    pub substance: Substance,
    /// What version 2 finds inside it. By default that follows its substance: solid if it is opaque,
    /// window if it is see-through, and otherwise nothing. Version 1 uses it only to unite liquids.
    pub contents: Option<ContentFlags>,
    /// In version 2, detail neither seals the level nor blocks sight, and adds no cluster.
    pub is_detail: bool,
    /// What it does in the world of version 2, if it is not opaque and not detail.
    pub barrier: Option<Barrier>,
    /// Where it came from, for warnings.
    pub place: Place,
    pub(crate) label: Option<Label>,
    /// That of the entity which it is written in, unless that is the world.
    pub(crate) class: Option<Arc<str>>,
}

/// An opaque brush both seals the level and blocks sight. Another may do one of the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Barrier {
    /// It keeps the outside out, and is seen through: a grate.
    Seal,
    /// What is behind it is not in the PVS: a curtain of fog.
    Sight,
}

/// How an editor shows a brush of a `.map`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Label {
    pub entity: usize,
    /// Among its entity's brushes and patches.
    pub brush: usize,
    /// A point that the source gives for one of its planes.
    pub point: DVec3,
}

/// What a brush does to what is in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Substance {
    /// Solid. If any side is drawn, the faces buried in it are removed.
    #[default]
    Opaque,
    /// Solid, and hides nothing: glass, or a fence.
    SeeThrough,
    /// Not solid, and hides nothing: water, or an illusion.
    Passable,
}

/// One plane of a brush. The brush is where `normal . p <= distance`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Side {
    /// Points out of the brush. It need not be a unit long.
    pub normal: [f64; 3],
    /// `normal . p` for the points `p` of the plane.
    pub distance: f64,
    /// How the face is drawn; none for an invisible one.
    pub texturing: Option<Texturing>,
    /// In the world of version 2, clusters are parted along this face.
    pub is_hint: bool,
}

/// The material of a brush's face, and how it is laid on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Texturing {
    /// One of the scene's materials.
    pub material: Option<MaterialId>,
    /// `[a, b, c, d]` for `u`, then for `v`: the coordinate is `ax + by + cz + d`, in repeats.
    pub projection: [[f64; 4]; 2],
}

impl Brush {
    /// An opaque brush.
    pub fn new(sides: Vec<Side>) -> Self {
        Self {
            sides,
            substance: Substance::Opaque,
            contents: None,
            is_detail: false,
            barrier: None,
            place: Place::Unknown,
            label: None,
            class: None,
        }
    }

    /// What goes before a message, so that the brush can be found in an editor.
    pub(crate) fn identity(&self) -> String {
        let Some(Label { entity, brush, point }) = self.label else { return String::new() };
        // The point nearest to all of its planes, by least squares. Even a broken brush has one.
        let (mut matrix, mut sum) = (DMat3::IDENTITY * 1e-9, point * 1e-9);
        for side in &self.sides {
            let length = DVec3::from(side.normal).length();
            let (normal, distance) = (DVec3::from(side.normal) / length, side.distance / length);
            if normal.is_finite() && distance.is_finite() {
                matrix += DMat3::from_cols(normal * normal.x, normal * normal.y, normal * normal.z);
                sum += normal * distance;
            }
        }
        let [x, y, z] = ((matrix.inverse() * sum).round().as_vec3() + 0.0).into();
        let position =
            if self.sides.is_empty() { String::new() } else { format!(", near {x} {y} {z}") };
        format!("entity {entity}, brush {brush}{position}: ")
    }

    /// An opaque box, drawn on all sides, with a texture that repeats every 64 units.
    pub fn cuboid(min: [f64; 3], max: [f64; 3], material: Option<MaterialId>) -> Self {
        let side = |axis: usize, sign: f64, coordinate: f64| {
            let normal = std::array::from_fn(|other| if other == axis { sign } else { 0.0 });
            let mut projection = [[0.0; 4]; 2];
            projection[0][usize::from(axis == 0)] = 1.0 / 64.0;
            projection[1][if axis == 2 { 1 } else { 2 }] = -1.0 / 64.0;
            Side::new(normal, sign * coordinate, Some(Texturing::new(material, projection)))
        };
        Self::new(
            (0..3)
                .flat_map(|axis| [side(axis, -1.0, min[axis]), side(axis, 1.0, max[axis])])
                .collect(),
        )
    }
}

impl Side {
    /// A side from its parts.
    pub const fn new(normal: [f64; 3], distance: f64, texturing: Option<Texturing>) -> Self {
        Self { normal, distance, texturing, is_hint: false }
    }
}

impl Texturing {
    /// A texturing from its parts.
    pub const fn new(material: Option<MaterialId>, projection: [[f64; 4]; 2]) -> Self {
        Self { material, projection }
    }
}
