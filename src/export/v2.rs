//! What export and pictures need of a level of version 2.

use super::drawing::{Appearance, Drawing, Object};
use super::nodes;
use crate::format::{Bounds, MaterialId, PolygonId, Vertex};
use crate::level::MaterialRef;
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

    fn materials(&self) -> Vec<Appearance<'_>> {
        let appearance = |MaterialRef { name, image, diffuse, ambient, specular, flags }| {
            Appearance { name, image, diffuse, ambient, specular, flags }
        };
        self.materials().map(appearance).collect()
    }

    fn bounds(&self) -> Option<Bounds> {
        self.bounds()
    }
}
