//! The drawn polygons as triangles, in the form that both model formats want.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::drawing::{Drawing, Object, with_y_up};
use super::stitch::{Triangle, stitch};
use crate::UpAxis;
use crate::format::{Bounds, MaterialId, PolygonId, Vertex, colours::Colour};
use crate::vector::dvec3;

/// The triangles of one material, with Y up and unit normals.
pub struct Primitive {
    pub material: Option<MaterialId>,
    pub vertices: Vec<Vertex>,
    /// One for each vertex; none if all are white.
    pub colours: Vec<Colour>,
    pub indices: Vec<u32>,
}

/// The one with no material, if any, comes first. None is empty.
pub fn primitives<D: Drawing>(level: &D, object: &Object, up: UpAxis) -> Vec<Primitive> {
    let (mut triangles, colours) = (Vec::new(), level.colours());
    for id in object.polygons.clone().map(|index| PolygonId(index as u32)) {
        let (facing, material) = (level.area_normal(id).normalize_or(DVec3::Z), level.material(id));
        let with_unit_normal = |vertex: Vertex| Vertex {
            normal: dvec3(vertex.normal).normalize_or(facing).as_vec3().into(),
            ..vertex
        };
        triangles.extend(level.triangles(id).enumerate().map(|(nth, corners)| Triangle {
            corners: corners.map(with_unit_normal),
            colours: colours.as_ref().map_or([Colour::WHITE; 3], |colours| colours(id, nth)),
            material,
        }));
    }
    if D::HAS_T_JUNCTIONS {
        let drawn = level.polygons().filter(|&id| level.is_drawn(id));
        let bounds = drawn.flat_map(|id| level.corners(id)).map(Bounds::at).reduce(Bounds::union);
        triangles = stitch(triangles, bounds.map_or(0.0, |bounds| bounds.tolerance()));
    }
    triangles.sort_by_key(|triangle| triangle.material);

    let turn = |vector| with_y_up(vector, up);
    let primitive = |triangles: &[Triangle]| {
        let (mut vertices, mut colours, mut numbers) =
            (Vec::new(), Vec::new(), FxHashMap::default());
        let index = |(vertex, colour): (Vertex, Colour)| {
            *numbers.entry((vertex, colour)).or_insert_with(|| {
                colours.push(colour);
                vertices.push(Vertex::new(turn(vertex.position), turn(vertex.normal), vertex.uv));
                vertices.len() as u32 - 1
            })
        };
        let corners = triangles
            .iter()
            .flat_map(|triangle| triangle.corners.into_iter().zip(triangle.colours));
        let indices = corners.map(index).collect();
        if colours.iter().all(|&colour| colour == Colour::WHITE) {
            colours.clear();
        }
        Primitive { material: triangles[0].material, vertices, colours, indices }
    };
    triangles.chunk_by(|a, b| a.material == b.material).map(primitive).collect()
}
