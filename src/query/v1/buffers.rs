use alloc::vec::Vec;
use core::ops::Range;
use zerocopy::IntoBytes;

use crate::Map;
use crate::format::{MaterialId, Polygon, Vertex};

/// Every drawn polygon as one indexed list of triangles, with a draw call for each material.
///
/// ```
/// # let bytes = include_bytes!("../../../spec/conformance/valid/room.absp");
/// let buffers = absp::query::Buffers::new(&absp::Map::from_bytes(bytes)?);
/// assert_eq!(buffers.vertex_bytes().len(), 32 * buffers.vertices.len());
/// assert_eq!(buffers.batches.last().unwrap().indices.end as usize, buffers.indices.len());
/// # Ok::<(), absp::Fault>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Buffers {
    /// The vertices, 32 bytes each: position at byte 0, normal at 12, texture coordinates at 24.
    pub vertices: Vec<Vertex>,
    /// Three indices into `vertices` for each triangle.
    pub indices: Vec<u32>,
    /// The triangles with no material, if any, then those of each material in use, in order.
    pub batches: Vec<Batch>,
}

/// The triangles of one material.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Batch {
    /// What they are drawn with.
    pub material: Option<MaterialId>,
    /// Their part of [`Buffers::indices`].
    pub indices: Range<u32>,
    /// The part of [`Buffers::vertices`] that those refer to.
    pub vertices: Range<u32>,
}

impl Buffers {
    /// Gathers the drawn polygons of a map, each once.
    pub fn new(map: &Map<'_>) -> Self {
        let mut drawn: Vec<&Polygon> =
            map.polygons().iter().filter(|polygon| polygon.is_drawn()).collect();
        drawn.sort_by_key(|polygon| polygon.material);
        let mut buffers = Self::default();
        for polygons in drawn.chunk_by(|a, b| a.material == b.material) {
            // A file of 2 GiB holds under 2^28 indices.
            let (first_index, first_vertex) =
                (buffers.indices.len() as u32, buffers.vertices.len() as u32);
            for polygon in polygons {
                let base = buffers.vertices.len() as u32;
                buffers.vertices.extend(polygon.used_vertices());
                buffers
                    .indices
                    .extend(polygon.used_indices().iter().map(|&index| base + index as u32));
            }
            buffers.batches.push(Batch {
                material: polygons[0].material_id(),
                indices: first_index..buffers.indices.len() as u32,
                vertices: first_vertex..buffers.vertices.len() as u32,
            });
        }
        buffers
    }

    /// The vertices in the host's byte order, to upload.
    pub fn vertex_bytes(&self) -> &[u8] {
        self.vertices.as_bytes()
    }

    /// The indices in the host's byte order, to upload.
    pub fn index_bytes(&self) -> &[u8] {
        self.indices.as_bytes()
    }
}
