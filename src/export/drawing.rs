//! What export and pictures need of a level. Each version supplies it, and they know no other.

use glam::DVec3;
use std::{borrow::Cow, ops::Range};

use crate::UpAxis;
use crate::format::colours::Colour;
use crate::format::v2::MaterialFlags;
use crate::format::{Bounds, MaterialId, PolygonId, TriangleId, Vertex};
use crate::level::{Light, LookRef};
use crate::query::Hit;
use crate::vector::dvec3;

/// A level's polygons and materials.
pub trait Drawing {
    /// Whether a corner may lie in the middle of a neighbour's edge.
    const HAS_T_JUNCTIONS: bool;

    fn polygons(&self) -> impl Iterator<Item = PolygonId> + Clone;
    fn objects(&self, up: UpAxis) -> Vec<Object>;
    /// None at all for a polygon that is not drawn.
    fn triangles(&self, polygon: PolygonId) -> impl Iterator<Item = [Vertex; 3]> + Clone;
    fn material(&self, polygon: PolygonId) -> Option<MaterialId>;
    fn materials(&self) -> Vec<Appearance<'_>>;
    fn bounds(&self) -> Option<Bounds>;

    /// What gives the colours at the corners of a polygon's nth triangle. None if all are white.
    fn colours(&self) -> Option<impl Fn(PolygonId, usize) -> [Colour; 3]> {
        None::<fn(PolygonId, usize) -> [Colour; 3]>
    }

    /// Its baked light. One that is refused counts as absent.
    fn light(&self) -> Option<Light<'_>> {
        None
    }

    /// Where a polygon's triangles start in that.
    fn first_triangle(&self, _: PolygonId) -> TriangleId {
        TriangleId(0)
    }

    fn corners(&self, polygon: PolygonId) -> impl Iterator<Item = [f32; 3]> + Clone {
        self.triangles(polygon).flatten().map(|vertex| vertex.position)
    }

    /// The normal, twice the area long.
    fn area_normal(&self, polygon: PolygonId) -> DVec3 {
        let triangles =
            self.triangles(polygon).map(|corners| corners.map(|vertex| dvec3(vertex.position)));
        triangles.map(|[a, b, c]| (b - a).cross(c - a)).sum()
    }

    fn is_drawn(&self, polygon: PolygonId) -> bool {
        self.triangles(polygon).next().is_some()
    }

    /// A point in the polygon's plane.
    fn anchor(&self, polygon: PolygonId) -> DVec3 {
        dvec3(self.corners(polygon).next().unwrap_or_default())
    }
}

/// A level that can be looked into, as well as drawn.
pub trait Subject {
    fn drawing(&self) -> &impl Drawing;
    /// The drawn polygons, each before any that can hide it from `eye`. None if they have no
    /// such order, and need a depth buffer.
    fn back_to_front(&self, eye: [f32; 3]) -> Option<impl Iterator<Item = PolygonId>>;
    /// Of the world's tree.
    fn depth(&self) -> usize;
    fn cast_ray(&self, start: [f32; 3], end: [f32; 3]) -> Option<Hit>;
}

/// A material. Each colour is red, green and blue in sRGB, then alpha.
pub struct Appearance<'a> {
    pub name: &'a [u8],
    pub image: &'a [u8],
    pub diffuse: [u8; 4],
    pub ambient: [u8; 4],
    pub specular: [u8; 4],
    pub flags: MaterialFlags,
    pub look: LookRef<'a>,
    pub keys: Vec<(Cow<'a, str>, Cow<'a, str>)>,
}

impl Appearance<'_> {
    /// What its image is multiplied by. Some writers of version 1 leave the colours all zero.
    pub fn tint(&self) -> [f32; 4] {
        normalised(if self.diffuse == [0; 4] { [u8::MAX; 4] } else { self.diffuse })
    }
}

/// An entity, or a model that has none. Its polygons are exported as one mesh.
#[derive(Default)]
pub struct Object {
    pub name: Option<String>,
    pub polygons: Range<usize>,
    /// In the level's axes. The polygons are stored where they stand, and not from here.
    pub origin: [f32; 3],
    /// As `KHR_lights_punctual` has it.
    pub lamp: Option<serde_json::Value>,
    /// What else glTF says of its node.
    pub node: serde_json::Map<String, serde_json::Value>,
}

/// A point or a direction of the level, in the axes of an exported model.
pub fn with_y_up([x, y, z]: [f32; 3], up: UpAxis) -> [f32; 3] {
    if up == UpAxis::Z { [x, z, 0.0 - y] } else { [x, y, z] }
}

/// A colour's channels, from 0 to 1.
pub fn normalised(colour: [u8; 4]) -> [f32; 4] {
    colour.map(|channel| f32::from(channel) / 255.0)
}
