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
    /// window if it is see-through, and otherwise nothing.
    pub contents: Option<ContentFlags>,
    /// In version 2, detail neither seals the level nor blocks sight, and adds no cluster.
    pub is_detail: bool,
    /// Where it came from, for warnings.
    pub place: Place,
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
            place: Place::Unknown,
        }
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
