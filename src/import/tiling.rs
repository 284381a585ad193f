//! A material of OBJ or 3DS may repeat its image more often than the texture coordinates say.

use glam::Vec2;
use rustc_hash::FxHashMap;

use crate::format::{MaterialId, Vertex, colours::Colour};
use crate::scene::Mesh;

/// Takes the source's own coordinates, in which `v` runs up, to `uv * scale + offset`.
#[derive(Clone, Copy, PartialEq)]
pub struct Tiling {
    pub scale: Vec2,
    pub offset: Vec2,
}

impl Tiling {
    pub const NONE: Self = Self { scale: Vec2::ONE, offset: Vec2::ZERO };

    fn apply(self, vertex: Vertex) -> Vertex {
        let flipped = |uv: Vec2| uv.with_y(1.0 - uv.y);
        let uv = flipped(flipped(vertex.uv.into()) * self.scale + self.offset);
        if uv.is_finite() { Vertex { uv: uv.into(), ..vertex } } else { vertex }
    }
}

/// Gives each triangle the coordinates that its material's tiling makes.
pub fn tile(mesh: &mut Mesh, tiling_of: impl Fn(MaterialId) -> Option<Tiling>) {
    // Triangles of other materials may share a vertex, so it is copied.
    let (mut copies, count) = (FxHashMap::default(), mesh.vertices.len());
    for triangle in &mut mesh.triangles {
        let tiling =
            triangle.material.and_then(&tiling_of).filter(|&tiling| tiling != Tiling::NONE);
        for corner in &mut triangle.corners {
            // A corner that is missing stays so, for the compiler to report.
            if *corner as usize >= count {
                *corner = u32::MAX;
            } else if let Some(tiling) = tiling {
                *corner = *copies.entry((*corner, triangle.material)).or_insert_with(|| {
                    if let Some(&colour) = mesh.colours.get(*corner as usize) {
                        mesh.colours.resize(mesh.vertices.len(), Colour::WHITE);
                        mesh.colours.push(colour);
                    }
                    mesh.vertices.push(tiling.apply(mesh.vertices[*corner as usize]));
                    mesh.vertices.len() as u32 - 1
                });
            }
        }
    }
}
