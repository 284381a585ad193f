//! A mesh, as the editor section stores it: in the world's coordinates.

use glam::DAffine3;
use rustc_hash::FxHashMap;

use super::chunks::{Chunk, Counted, Face, MaterialGroup, id};
use crate::format::{MaterialId, Vertex};
use crate::import::ImportError;
use crate::import::smoothing::corner_normals;
use crate::import::text::quote;
use crate::scene::{Mesh, Place, Triangle, Warning};

#[derive(Default)]
pub struct Object {
    pub name: Vec<u8>,
    /// From the object's own coordinates to those that it is stored in.
    pub matrix: DAffine3,
    place: Place,
    points: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    faces: Vec<Face>,
    groups: Vec<MaterialGroup>,
    smoothing: Vec<u32>,
}

impl Object {
    pub fn read(name: Vec<u8>, mut chunk: Chunk<'_>) -> Result<Self, ImportError> {
        let mut object = Self { name, place: chunk.place(), ..Self::default() };
        while let Some(mut part) = chunk.child()? {
            match part.id {
                id::POINTS => object.points = part.read::<Counted<_>>()?.items,
                id::UVS => object.uvs = part.read::<Counted<_>>()?.items,
                id::MESH_MATRIX => {
                    object.matrix =
                        DAffine3::from_cols_array(&part.read::<[f32; 12]>()?.map(f64::from))
                }
                id::FACES => object.read_faces(part)?,
                _ => {}
            }
        }
        Ok(object)
    }

    fn read_faces(&mut self, mut chunk: Chunk<'_>) -> Result<(), ImportError> {
        self.faces = chunk.read::<Counted<_>>()?.items;
        while let Some(mut part) = chunk.child()? {
            match part.id {
                id::MATERIAL_GROUP => self.groups.push(part.read()?),
                id::SMOOTHING => {
                    while self.smoothing.len() < self.faces.len() && !part.is_spent() {
                        self.smoothing.push(part.read()?);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub fn face_count(&self) -> usize {
        self.faces.len()
    }

    pub fn mesh(
        &self,
        materials: &FxHashMap<Vec<u8>, MaterialId>,
        warnings: &mut Vec<Warning>,
    ) -> Mesh {
        let mut warn = |message| {
            warnings.push(Warning::new(
                self.place.clone(),
                format!("mesh {}: {message}", quote(&self.name)),
            ))
        };
        let mut face_materials = vec![None; self.faces.len()];
        for MaterialGroup { material, faces } in &self.groups {
            let id = materials.get(&material.0).copied();
            if id.is_none() {
                warn(format!("material {} is not in the file", quote(material)));
            }
            for &face in &faces.items {
                match face_materials.get_mut(usize::from(face)) {
                    Some(slot) => *slot = id,
                    None => {
                        warn(format!("a material is given to face {face}, which does not exist"))
                    }
                }
            }
        }

        let (mut faces, mut triangles) = (Vec::new(), Vec::new());
        for (number, (face, material)) in self.faces.iter().zip(face_materials).enumerate() {
            if let Some(corner) =
                face.corners.iter().find(|&&corner| usize::from(corner) >= self.points.len())
            {
                warn(format!(
                    "face {number} uses vertex {corner} of {}; it is left out",
                    self.points.len()
                ));
                continue;
            }
            let first = 3 * triangles.len() as u32;
            triangles.push(Triangle::new([first, first + 1, first + 2], material));
            faces.push((
                face.corners.map(u32::from),
                self.smoothing.get(number).copied().unwrap_or(0),
            ));
        }
        let normals = corner_normals(&self.points, &faces, |a, b| a & b != 0);
        let corners = faces
            .iter()
            .zip(normals)
            .flat_map(|((corners, _), normals)| corners.iter().zip(normals));
        let vertices = corners.map(|(&corner, normal)| {
            let uv = self.uvs.get(corner as usize).map_or([0.0; 2], |&[u, v]| [u, 1.0 - v]);
            Vertex::new(self.points[corner as usize], normal, uv)
        });
        Mesh { place: self.place.clone(), ..Mesh::new(vertices.collect(), triangles) }
    }
}
