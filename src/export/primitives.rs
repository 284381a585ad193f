//! The drawn polygons as triangles, in the form that both model formats want.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::drawing::{Drawing, Object, with_y_up};
use super::stitch::{Triangle, stitch};
use crate::UpAxis;
use crate::format::{Bounds, MaterialId, PolygonId, TriangleId, Vertex, colours::Colour};
use crate::level::{Light, TriangleSide};
use crate::vector::dvec3;

/// The triangles of one material and one page of lightmaps, with Y up and unit normals.
pub struct Primitive {
    pub material: Option<MaterialId>,
    pub vertices: Vec<Vertex>,
    /// One for each vertex; none if all are white.
    pub colours: Vec<Colour>,
    pub page: Option<usize>,
    /// One for each vertex, if it has a page.
    pub second_uvs: Vec<[f32; 2]>,
    pub indices: Vec<u32>,
}

/// The one with no material, if any, comes first. None is empty.
pub fn primitives<D: Drawing>(
    level: &D,
    light: Option<&Light<'_>>,
    object: &Object,
    up: UpAxis,
) -> Vec<Primitive> {
    let (mut triangles, colours) = (Vec::new(), level.colours());
    for id in object.polygons.clone().map(|index| PolygonId(index as u32)) {
        let (facing, material) = (level.area_normal(id).normalize_or(DVec3::Z), level.material(id));
        let with_unit_normal = |vertex: Vertex| Vertex {
            normal: dvec3(vertex.normal).normalize_or(facing).as_vec3().into(),
            ..vertex
        };
        let lightmap = |nth: usize| {
            let (light, triangle) = (light?, TriangleId(level.first_triangle(id).0 + nth as u32));
            let uvs = light.triangles()[triangle.index()]
                .corners
                .map(|corner| light.vertices()[corner as usize].uv);
            Some((light.page_of(triangle, TriangleSide::Front)?, uvs))
        };
        triangles.extend(level.triangles(id).enumerate().map(|(nth, corners)| Triangle {
            corners: corners.map(with_unit_normal),
            colours: colours.as_ref().map_or([Colour::WHITE; 3], |colours| colours(id, nth)),
            material,
            lightmap: lightmap(nth),
        }));
    }
    if D::HAS_T_JUNCTIONS {
        let drawn = level.polygons().filter(|&id| level.is_drawn(id));
        let bounds = drawn.flat_map(|id| level.corners(id)).map(Bounds::at).reduce(Bounds::union);
        triangles = stitch(triangles, bounds.map_or(0.0, |bounds| bounds.tolerance()));
    }
    let group =
        |triangle: &Triangle| (triangle.material, triangle.lightmap.map(|lightmap| lightmap.0));
    triangles.sort_by_key(group);

    let turn = |vector| with_y_up(vector, up);
    let primitive = |triangles: &[Triangle]| {
        let (mut vertices, mut colours, mut second_uvs, mut numbers) =
            (Vec::new(), Vec::new(), Vec::new(), FxHashMap::default());
        let index = |(triangle, corner): (&Triangle, usize)| {
            let (vertex, colour, uv) = (
                triangle.corners[corner],
                triangle.colours[corner],
                triangle.lightmap.map(|it| it.1[corner]),
            );
            *numbers.entry((vertex, colour, uv.map(|uv| uv.map(f32::to_bits)))).or_insert_with(
                || {
                    second_uvs.extend(uv);
                    colours.push(colour);
                    vertices.push(Vertex::new(
                        turn(vertex.position),
                        turn(vertex.normal),
                        vertex.uv,
                    ));
                    vertices.len() as u32 - 1
                },
            )
        };
        let corners =
            triangles.iter().flat_map(|triangle| (0..3).map(move |corner| (triangle, corner)));
        let indices = corners.map(index).collect();
        if colours.iter().all(|&colour| colour == Colour::WHITE) {
            colours.clear();
        }
        let (material, page) = group(&triangles[0]);
        Primitive { material, vertices, colours, page, second_uvs, indices }
    };
    triangles.chunk_by(|a, b| group(a) == group(b)).map(primitive).collect()
}
