//! Smooths the normals of faces that ask for it. It comes last, so it reaches across brushes, and faces
//! that are hidden have no part in it.

use glam::Vec3;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::polygons::IndexedMesh;
use crate::format::{Vertex, colours::Colour};
use crate::scene::Material;

/// At the tip of a cone, only this many normals count. That keeps the time linear.
const MAX_NORMALS: usize = 256;

/// The triangles at a point that lie in one plane.
struct Facet {
    normal: Vec3,
    /// Their angles at the point.
    weight: f32,
    least_cosine: f32,
}

pub fn smooth(mesh: &mut IndexedMesh, materials: &[Material]) {
    let mut smooth = Vec::new();
    for polygon in &mesh.polygons {
        let degrees =
            polygon.material_id().map_or(0.0, |id| materials[id.index()].lighting.smooth_degrees);
        let triangles = polygon.triangles.range().filter(|_| degrees > 0.0);
        smooth.extend(triangles.map(|triangle| (triangle, degrees.min(180.0).to_radians().cos())));
    }
    if smooth.is_empty() {
        return;
    }
    let place = |vertex: &Vertex| vertex.position.map(|at| (at + 0.0).to_bits());
    let mut facets = FxHashMap::<_, SmallVec<[Facet; 4]>>::default();
    for &(triangle, least_cosine) in &smooth {
        let corners =
            mesh.triangles[triangle].corners.map(|corner| &mesh.vertices[corner as usize]);
        for (slot, vertex) in corners.into_iter().enumerate() {
            let spoke = |step: usize| {
                Vec3::from(corners[(slot + step) % 3].position) - Vec3::from(vertex.position)
            };
            let weight = spoke(1).cross(spoke(2)).length().atan2(spoke(1).dot(spoke(2)));
            let (normal, known) =
                (Vec3::from(vertex.normal), facets.entry(place(vertex)).or_default());
            match known
                .iter()
                .position(|facet| (facet.normal, facet.least_cosine) == (normal, least_cosine))
            {
                Some(index) => known[index].weight += weight,
                None if known.len() < MAX_NORMALS => {
                    known.push(Facet { normal, weight, least_cosine })
                }
                None => {}
            }
        }
    }
    let mut limits = vec![None; mesh.triangles.len()];
    smooth.into_iter().for_each(|(triangle, least_cosine)| limits[triangle] = Some(least_cosine));
    // A vertex keeps its number for the first normal that it gets, and is copied for any other.
    let (flat, mut numbers) = (mesh.vertices.clone(), FxHashMap::default());
    let mut is_taken = vec![false; flat.len()];
    for (triangle, limit) in mesh.triangles.iter_mut().zip(limits) {
        for corner in &mut triangle.corners {
            let (number, vertex) = (*corner as usize, flat[*corner as usize]);
            let own = Vec3::from(vertex.normal);
            let normal = limit.map_or(vertex.normal, |limit| {
                let near = facets[&place(&vertex)]
                    .iter()
                    .filter(|facet| facet.normal.dot(own) >= limit.max(facet.least_cosine));
                (near.map(|facet| facet.normal * facet.weight).sum::<Vec3>().normalize_or(own)
                    + 0.0)
                    .into()
            });
            *corner = *numbers.entry((number, normal.map(f32::to_bits))).or_insert_with(|| {
                if !std::mem::replace(&mut is_taken[number], true) {
                    mesh.vertices[number].normal = normal;
                    return number as u32;
                }
                if let Some(&colour) = mesh.colours.get(number) {
                    mesh.colours.resize(mesh.vertices.len(), Colour::WHITE);
                    mesh.colours.push(colour);
                }
                mesh.vertices.push(Vertex { normal, ..vertex });
                mesh.vertices.len() as u32 - 1
            });
        }
    }
}
