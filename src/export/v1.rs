//! What export and pictures need of a map of version 1.

use glam::DVec3;

use super::drawing::{Appearance, Drawing, Object, Subject};
use crate::format::v2::MaterialFlags;
use crate::format::{Bounds, Material, MaterialId, PolygonId, Vertex};
use crate::level::LookRef;
use crate::query::{Hit, Tree};
use crate::{Map, UpAxis};

impl Drawing for Map<'_> {
    const HAS_T_JUNCTIONS: bool = true;

    fn polygons(&self) -> impl Iterator<Item = PolygonId> + Clone {
        (0..self.polygons().len() as u32).map(PolygonId)
    }

    fn objects(&self, _: UpAxis) -> Vec<Object> {
        vec![Object { polygons: 0..self.polygons().len(), ..Object::default() }]
    }

    fn triangles(&self, polygon: PolygonId) -> impl Iterator<Item = [Vertex; 3]> + Clone {
        let polygon = &self.polygons()[polygon.index()];
        let triangles = polygon.used_indices().as_chunks::<3>().0.iter();
        triangles.map(|indices| indices.map(|index| polygon.vertices[index as usize]))
    }

    fn corners(&self, polygon: PolygonId) -> impl Iterator<Item = [f32; 3]> + Clone {
        self.polygons()[polygon.index()].used_vertices().iter().map(|vertex| vertex.position)
    }

    fn area_normal(&self, polygon: PolygonId) -> DVec3 {
        self.polygons()[polygon.index()].plane_normal().into()
    }

    fn material(&self, polygon: PolygonId) -> Option<MaterialId> {
        self.polygons()[polygon.index()].material_id()
    }

    fn materials(&self) -> Vec<Appearance<'_>> {
        self.materials().iter().map(appearance).collect()
    }

    fn bounds(&self) -> Option<Bounds> {
        self.bounds()
    }
}

fn appearance(material: &Material) -> Appearance<'_> {
    let [diffuse, ambient, specular] = material.colours();
    Appearance {
        name: material.name(),
        image: material.name(),
        diffuse,
        ambient,
        specular,
        flags: MaterialFlags::of_alpha(diffuse[3]),
        look: LookRef::plain(material.name(), diffuse[3]),
        keys: Vec::new(),
    }
}

impl Subject for Tree<'_> {
    fn drawing(&self) -> &impl Drawing {
        self.map()
    }

    fn back_to_front(&self, eye: [f32; 3]) -> Option<impl Iterator<Item = PolygonId>> {
        Some(self.back_to_front(eye))
    }

    fn depth(&self) -> usize {
        self.map().depth()
    }

    fn cast_ray(&self, start: [f32; 3], end: [f32; 3]) -> Option<Hit> {
        self.cast_ray(start, end)
    }
}
