//! A level of version 2 as pictures see it. They shade a polygon by its plane, so one that is bent is
//! parted into flat faces, and those stand in for the polygons.

use glam::DVec3;
use std::ops::Range;

use super::drawing::{Appearance, Drawing, Object, Subject};
use super::v2::colours_of_triangles;
use crate::format::{Bounds, MaterialId, ModelId, PolygonId, TriangleId, Vertex, colours::Colour};
use crate::level::Light;
use crate::query::Hit;
use crate::vector::dvec3;
use crate::{Level, UpAxis};

pub struct FlatFaces<'l> {
    level: &'l Level<'l>,
    /// In the order of their polygons, each with its triangles.
    faces: Vec<(PolygonId, Range<usize>)>,
    is_lit: bool,
}

impl<'l> FlatFaces<'l> {
    /// Triangles in one plane need not share a mapping, so if it `is_textured` or `is_lit` each is a face.
    pub fn of(level: &'l Level<'l>, is_textured: bool, is_lit: bool) -> Self {
        let is_textured = is_textured || is_lit;
        let (mut faces, slack) = (
            Vec::<(_, Range<usize>)>::new(),
            level.bounds().map_or(0.0, |bounds| bounds.tolerance() / 16.0),
        );
        for id in Drawing::polygons(level) {
            let mut plane = None::<(DVec3, DVec3)>;
            for (index, corners) in
                level.polygons()[id.index()].triangles.range().zip(Drawing::triangles(level, id))
            {
                let corners @ [a, b, c] = corners.map(|corner| dvec3(corner.position));
                let lies_in = |(normal, anchor): (DVec3, DVec3)| {
                    corners.iter().all(|corner| normal.dot(*corner - anchor).abs() <= slack)
                };
                match faces.last_mut().filter(|_| !is_textured && plane.is_some_and(lies_in)) {
                    Some(face) => face.1.end += 1,
                    None => {
                        plane = (b - a).cross(c - a).try_normalize().map(|normal| (normal, a));
                        faces.push((id, index..index + 1));
                    }
                }
            }
        }
        Self { level, faces, is_lit }
    }

    pub fn polygon_of(&self, face: PolygonId) -> PolygonId {
        self.faces[face.index()].0
    }
}

impl Drawing for FlatFaces<'_> {
    const HAS_T_JUNCTIONS: bool = false;

    fn polygons(&self) -> impl Iterator<Item = PolygonId> + Clone {
        (0..self.faces.len() as u32).map(PolygonId)
    }

    fn objects(&self, _: UpAxis) -> Vec<Object> {
        vec![Object { polygons: 0..self.faces.len(), ..Object::default() }]
    }

    fn triangles(&self, face: PolygonId) -> impl Iterator<Item = [Vertex; 3]> + Clone {
        let triangles = self.level.triangles()[self.faces[face.index()].1.clone()].iter();
        triangles
            .map(|triangle| triangle.corners.map(|corner| self.level.vertices()[corner as usize]))
    }

    fn material(&self, face: PolygonId) -> Option<MaterialId> {
        Drawing::material(self.level, self.polygon_of(face))
    }

    fn materials(&self) -> Vec<Appearance<'_>> {
        Drawing::materials(self.level)
    }

    fn bounds(&self) -> Option<Bounds> {
        self.level.bounds()
    }

    fn light(&self) -> Option<Light<'_>> {
        Drawing::light(self.level).filter(|_| self.is_lit)
    }

    fn first_triangle(&self, face: PolygonId) -> TriangleId {
        TriangleId(self.faces[face.index()].1.start as u32)
    }

    fn colours(&self) -> Option<impl Fn(PolygonId, usize) -> [Colour; 3]> {
        let of_triangle = colours_of_triangles(self.level)?;
        Some(move |face: PolygonId, nth| of_triangle(self.faces[face.index()].1.start + nth))
    }
}

impl Subject for FlatFaces<'_> {
    fn drawing(&self) -> &impl Drawing {
        self
    }

    fn back_to_front(&self, _: [f32; 3]) -> Option<impl Iterator<Item = PolygonId>> {
        None::<std::iter::Empty<_>>
    }

    fn depth(&self) -> usize {
        self.level.depth(ModelId::WORLD).unwrap_or(0)
    }

    /// The hit names the first face of its polygon.
    fn cast_ray(&self, start: [f32; 3], end: [f32; 3]) -> Option<Hit> {
        let hit = self.level.world().cast_ray(start, end)?;
        let first_face = |id| {
            Some(self.faces.partition_point(|face| face.0 < id))
                .filter(|&face| face < self.faces.len())
        };
        Some(Hit {
            polygon: hit.polygon.and_then(first_face).map(|face| PolygonId(face as u32)),
            ..hit
        })
    }
}
