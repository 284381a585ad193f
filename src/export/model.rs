//! The drawn polygons as triangles, in the form that both model formats want.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::stitch::stitch;
use crate::format::{MaterialId, Vertex};
use crate::{Map, UpAxis};

#[derive(Clone, Copy)]
pub struct Triangle {
    pub corners: [Vertex; 3],
    pub material: Option<MaterialId>,
}

/// The triangles of one material, with Y up and unit normals.
pub struct Part {
    pub material: Option<MaterialId>,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

/// The part with no material, if any, comes first. None is empty.
pub fn parts(map: &Map<'_>, up: UpAxis) -> Vec<Part> {
    let mut triangles = Vec::new();
    for polygon in map.polygons() {
        let facing = glam::DVec3::from(polygon.plane_normal()).normalize_or(glam::DVec3::Z);
        let corner = |index: i16| {
            let vertex = polygon.vertices[index as usize];
            Vertex {
                normal: Vec3::from(vertex.normal).as_dvec3().normalize_or(facing).as_vec3().into(),
                ..vertex
            }
        };
        let of_polygon = polygon.used_indices().as_chunks::<3>().0.iter();
        triangles.extend(of_polygon.map(|indices| Triangle {
            corners: indices.map(corner),
            material: polygon.material_id(),
        }));
    }
    let drawn = crate::Bounds::of(map.polygons().iter().filter(|polygon| polygon.is_drawn()));
    let mut triangles = stitch(triangles, drawn.map_or(0.0, |bounds| bounds.tolerance()));
    triangles.sort_by_key(|triangle| triangle.material);

    let turn = |[x, y, z]: [f32; 3]| if up == UpAxis::Z { [x, z, 0.0 - y] } else { [x, y, z] };
    let part = |triangles: &[Triangle]| {
        let (mut vertices, mut numbers) = (Vec::new(), FxHashMap::default());
        let index = |vertex: Vertex| {
            *numbers.entry(vertex).or_insert_with(|| {
                vertices.push(Vertex::new(turn(vertex.position), turn(vertex.normal), vertex.uv));
                vertices.len() as u32 - 1
            })
        };
        let indices = triangles.iter().flat_map(|triangle| triangle.corners).map(index).collect();
        Part { material: triangles[0].material, vertices, indices }
    };
    triangles.chunk_by(|a, b| a.material == b.material).map(part).collect()
}

/// A colour's channels as shares from 0 to 1.
pub fn shares(colour: [i32; 4]) -> [f32; 4] {
    colour.map(|channel| channel.clamp(0, 255) as f32 / 255.0)
}
