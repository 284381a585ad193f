//! The drawn polygons as triangles, in the form that both model formats want.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::drawing::{Drawing, Object, with_y_up};
use super::stitch::{Triangle, stitch};
use crate::UpAxis;
use crate::format::{Bounds, MaterialId, PolygonId, Vertex};
use crate::vector::dvec3;

/// The triangles of one material, with Y up and unit normals.
pub struct Primitive {
    pub material: Option<MaterialId>,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

/// The one with no material, if any, comes first. None is empty.
pub fn primitives<D: Drawing>(level: &D, object: &Object, up: UpAxis) -> Vec<Primitive> {
    let mut triangles = Vec::new();
    for id in object.polygons.clone().map(|index| PolygonId(index as u32)) {
        let (facing, material) = (level.area_normal(id).normalize_or(DVec3::Z), level.material(id));
        let with_unit_normal = |vertex: Vertex| Vertex {
            normal: dvec3(vertex.normal).normalize_or(facing).as_vec3().into(),
            ..vertex
        };
        triangles.extend(
            level
                .triangles(id)
                .map(|corners| Triangle { corners: corners.map(with_unit_normal), material }),
        );
    }
    if D::HAS_T_JUNCTIONS {
        let drawn = level.polygons().filter(|&id| level.is_drawn(id));
        let bounds = drawn.flat_map(|id| level.corners(id)).map(Bounds::at).reduce(Bounds::union);
        triangles = stitch(triangles, bounds.map_or(0.0, |bounds| bounds.tolerance()));
    }
    triangles.sort_by_key(|triangle| triangle.material);

    let turn = |vector| with_y_up(vector, up);
    let primitive = |triangles: &[Triangle]| {
        let (mut vertices, mut numbers) = (Vec::new(), FxHashMap::default());
        let index = |vertex: Vertex| {
            *numbers.entry(vertex).or_insert_with(|| {
                vertices.push(Vertex::new(turn(vertex.position), turn(vertex.normal), vertex.uv));
                vertices.len() as u32 - 1
            })
        };
        let indices = triangles.iter().flat_map(|triangle| triangle.corners).map(index).collect();
        Primitive { material: triangles[0].material, vertices, indices }
    };
    triangles.chunk_by(|a, b| a.material == b.material).map(primitive).collect()
}
