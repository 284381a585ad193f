//! What export and pictures need of a level of version 2.

use super::drawing::{Appearance, Drawing, Object};
use super::nodes;
use crate::format::{Bounds, MaterialId, PolygonId, TriangleId, Vertex, colours::Colour};
use crate::level::{Light, MaterialRef};
use crate::{Level, UpAxis};

impl Drawing for Level<'_> {
    const HAS_T_JUNCTIONS: bool = false;

    fn polygons(&self) -> impl Iterator<Item = PolygonId> + Clone {
        (0..self.polygons().len() as u32).map(PolygonId)
    }

    fn objects(&self, up: UpAxis) -> Vec<Object> {
        nodes::objects(self, up)
    }

    fn triangles(&self, polygon: PolygonId) -> impl Iterator<Item = [Vertex; 3]> + Clone {
        let polygon = &self.polygons()[polygon.index()];
        let triangles =
            &self.triangles()[if polygon.is_drawn() { polygon.triangles.range() } else { 0..0 }];
        triangles
            .iter()
            .map(|triangle| triangle.corners.map(|corner| self.vertices()[corner as usize]))
    }

    fn material(&self, polygon: PolygonId) -> Option<MaterialId> {
        self.polygons()[polygon.index()].material_id()
    }

    /// An extension that is refused counts as absent, here and for the colours.
    fn materials(&self) -> Vec<Appearance<'_>> {
        let looks = self.looks().unwrap_or_else(|_| self.plain_looks());
        let keys = self.material_keys().unwrap_or_default();
        let appearance = |((material, look), id)| {
            let MaterialRef { name, image, diffuse, ambient, specular, flags } = material;
            let keys = keys.text_pairs(MaterialId(id)).collect();
            Appearance { name, image, diffuse, ambient, specular, flags, look, keys }
        };
        self.materials().zip(looks.iter()).zip(0..).map(appearance).collect()
    }

    fn bounds(&self) -> Option<Bounds> {
        self.bounds()
    }

    fn light(&self) -> Option<Light<'_>> {
        self.light().ok().flatten()
    }

    fn first_triangle(&self, polygon: PolygonId) -> TriangleId {
        TriangleId(self.polygons()[polygon.index()].triangles.start)
    }

    fn colours(&self) -> Option<impl Fn(PolygonId, usize) -> [Colour; 3]> {
        let of_triangle = colours_of_triangles(self)?;
        Some(move |id: PolygonId, nth| {
            of_triangle(self.polygons()[id.index()].triangles.range().start + nth)
        })
    }
}

/// What gives the colours of a triangle of the index buffer. None if the level has none.
pub fn colours_of_triangles(level: &Level<'_>) -> Option<impl Fn(usize) -> [Colour; 3]> {
    let colours = level.vertex_colours().ok().filter(|colours| !colours.as_slice().is_empty())?;
    Some(move |triangle: usize| {
        level.triangles()[triangle].corners.map(|corner| colours.get(corner))
    })
}
