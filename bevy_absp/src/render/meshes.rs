//! A level's triangles, in batches that the PVS can hide.

use absp::Level;
use absp::format::{ModelId, TriangleId};
use absp::level::{Light, TriangleSide, VertexColours};
use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use std::collections::BTreeMap;

use super::materials::Look;
use crate::{LoadError, space::Space};

/// Neighbouring clusters share their meshes, in about so many groups. More would hide more, and take
/// more draw calls.
const GROUPS: usize = 16;
const MAX_GROUP: usize = 128;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Batch {
    pub model: ModelId,
    /// What the PVS shows or hides together. A polygon may have several pages.
    pub group: u32,
    pub look: usize,
    pub page: Option<usize>,
}

/// The batches in order, the mesh of each, and the group of each polygon.
pub fn build(
    level: &Level<'_>,
    light: Option<&Light<'_>>,
    looks: &[Look],
    space: &Space,
) -> Result<(Vec<Batch>, Vec<Mesh>, Vec<u32>), LoadError> {
    let (raw, mut region_of) = (level.as_raw(), vec![None; level.polygons().len()]);
    let per_region = raw.clusters.len().div_ceil(GROUPS).min(MAX_GROUP);
    for (number, cluster) in raw.clusters.iter().enumerate() {
        for polygon in &raw.cluster_polygons[cluster.polygons.range()] {
            region_of[*polygon as usize].get_or_insert(number / per_region);
        }
    }
    let (mut groups, mut group_of, mut faces) =
        (HashMap::new(), vec![u32::MAX; region_of.len()], BTreeMap::<_, Vec<_>>::new());
    for (stored, model) in level.models().iter().zip((0..).map(ModelId)) {
        for index in stored.polygons.range().filter(|&index| level.polygons()[index].is_drawn()) {
            let (polygon, next) = (&level.polygons()[index], groups.len() as u32);
            let look = polygon.material_id().map_or(0, |id| id.index() + 1);
            let group = *groups.entry((model, look, region_of[index])).or_insert(next);
            group_of[index] = group;
            // A back has a light of its own, so it is a face of its own.
            let sides = &[TriangleSide::Front, TriangleSide::Back]
                [..1 + usize::from(looks[look].is_two_sided)];
            for triangle in polygon.triangles.range().map(|index| TriangleId(index as u32)) {
                for &side in sides {
                    let page = light.and_then(|light| light.page_of(triangle, side));
                    faces
                        .entry(Batch { model, group, look, page })
                        .or_default()
                        .push((triangle, side));
                }
            }
        }
    }
    let colours = level.vertex_colours()?;
    let mesh = |(batch, faces): (&Batch, &Vec<_>)| {
        let origin = if batch.model == ModelId::WORLD {
            [0.0; 3]
        } else {
            level.models()[batch.model.index()].origin
        };
        let mut mesh = mesh_of(
            faces,
            (level, light.filter(|_| batch.page.is_some()), &colours),
            space,
            space.point(origin),
        );
        if looks[batch.look].has_normal_map() {
            mesh.generate_tangents().ok();
        }
        mesh
    };
    Ok((faces.keys().copied().collect(), faces.iter().map(mesh).collect(), group_of))
}

fn mesh_of(
    faces: &[(TriangleId, TriangleSide)],
    (level, light, colours): (&Level<'_>, Option<&Light<'_>>, &VertexColours<'_>),
    space: &Space,
    origin: Vec3,
) -> Mesh {
    let (mut numbers, mut corners, mut indices) = (HashMap::new(), Vec::new(), Vec::new());
    for &(triangle, side) in faces {
        let lit = light.and_then(|light| light.corners(triangle, side));
        for corner in if side == TriangleSide::Front { [0, 1, 2] } else { [2, 1, 0] } {
            let key = (
                level.triangles()[triangle.index()].corners[corner],
                lit.map(|lit| lit[corner]),
                side,
            );
            indices.push(*numbers.entry(key).or_insert_with(|| {
                corners.push(key);
                corners.len() as u32 - 1
            }));
        }
    }
    let vertices = || corners.iter().map(|corner| &level.vertices()[corner.0 as usize]);
    let normals = vertices().zip(&corners).map(|(vertex, corner)| {
        let sign = if corner.2 == TriangleSide::Front { 1.0 } else { -1.0 };
        (space.direction(vertex.normal) * sign).normalize_or(Vec3::Y)
    });
    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_POSITION,
            Vec::from_iter(vertices().map(|it| space.point(it.position) - origin)),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, Vec::from_iter(normals))
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, Vec::from_iter(vertices().map(|it| it.uv)))
        .with_inserted_indices(Indices::U32(indices));
    if let Some(light) = light {
        let uvs = corners.iter().filter_map(|corner| Some(light.vertices()[corner.1? as usize].uv));
        mesh.insert_attribute(Mesh::ATTRIBUTE_UV_1, Vec::from_iter(uvs));
    }
    let painted: Vec<_> = corners.iter().map(|corner| colours.get(corner.0).to_linear()).collect();
    if painted.iter().any(|&colour| colour != [1.0; 4]) {
        mesh.insert_attribute(Mesh::ATTRIBUTE_COLOR, painted);
    }
    mesh
}
