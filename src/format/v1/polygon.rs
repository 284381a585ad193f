use binrw::{BinRead, BinWrite};
use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes, KnownLayout};

use crate::format::{bounds::Bounds, index::MaterialId, vertex::Vertex};

/// A flat, convex face. It gives a node its plane, and may be drawn.
#[derive(BinRead, BinWrite, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[brw(little)]
#[repr(C)]
#[doc(alias = "Polígono")]
#[cfg_attr(spec, linked)]
pub struct Polygon {
    /// The corners, in order round the polygon.
    ///
    /// Range: the first `vertex_count` are used; the rest are 0 in new records, anything on reading.
    #[doc(alias = "m_verts")]
    #[cfg_attr(spec, used = vertex_count)]
    pub vertices: [Vertex; 10],
    /// The triangles to draw, as three indices into `vertices` each.
    ///
    /// Range: the first `index_count` are 0 to `vertex_count - 1`; the rest are 0 in new records,
    /// anything on reading.
    #[doc(alias = "m_idxxs")]
    #[cfg_attr(spec, used = index_count)]
    pub indices: [i16; 24],
    /// How many vertices are used.
    ///
    /// Range: 3 to 10.
    #[doc(alias = "numVerts")]
    pub vertex_count: i32,
    /// How many indices are used. With none, the polygon splits but is not drawn.
    ///
    /// Range: 0 to 24, a multiple of 3.
    #[doc(alias = "numIdxs")]
    pub index_count: i32,
    /// What the polygon is drawn with.
    ///
    /// Range: the index of a material, or -1 for none.
    #[doc(alias = "materialId")]
    pub material: i32,
}

impl Polygon {
    /// The fewest vertices in a polygon.
    pub const MIN_VERTICES: usize = 3;
    /// The most vertices in a polygon.
    pub const MAX_VERTICES: usize = 10;
    /// The most indices in a polygon.
    pub const MAX_INDICES: usize = 24;

    /// A polygon that is drawn, as a fan of triangles. Unused slots are zero.
    ///
    /// # Errors
    /// When there are fewer than 3 vertices, or more than 10.
    pub fn drawn(
        vertices: &[Vertex],
        material: Option<MaterialId>,
    ) -> Result<Self, BadVertexCount> {
        let mut polygon = Self::undrawn(vertices)?;
        polygon.material = material.map_or(-1, MaterialId::stored);
        polygon.index_count = 3 * (polygon.vertex_count - 2);
        let triangles = polygon.indices.chunks_exact_mut(3).take(vertices.len() - 2);
        for (triangle, corner) in triangles.zip(1..) {
            triangle.copy_from_slice(&[0, corner, corner + 1]);
        }
        Ok(polygon)
    }

    /// A polygon that splits but is not drawn. Unused slots are zero.
    ///
    /// # Errors
    /// When there are fewer than 3 vertices, or more than 10.
    pub fn undrawn(vertices: &[Vertex]) -> Result<Self, BadVertexCount> {
        if !(Self::MIN_VERTICES..=Self::MAX_VERTICES).contains(&vertices.len()) {
            return Err(BadVertexCount(vertices.len()));
        }
        let mut polygon = Self::new_zeroed();
        polygon.vertices[..vertices.len()].copy_from_slice(vertices);
        polygon.vertex_count = vertices.len() as i32;
        polygon.material = -1;
        Ok(polygon)
    }

    /// The used vertices; none if `vertex_count` does not fit the array.
    #[inline]
    pub fn used_vertices(&self) -> &[Vertex] {
        self.vertices.get(..self.vertex_count as usize).unwrap_or_default()
    }

    /// The used indices; none if `index_count` does not fit the array.
    #[inline]
    pub fn used_indices(&self) -> &[i16] {
        self.indices.get(..self.index_count as usize).unwrap_or_default()
    }

    /// Whether the polygon has triangles to draw.
    pub const fn is_drawn(&self) -> bool {
        self.index_count > 0
    }

    /// The material, if there is one.
    pub fn material_id(&self) -> Option<MaterialId> {
        u32::try_from(self.material).ok().map(MaterialId)
    }

    /// The box round the used vertices, or round the first if none is.
    #[inline]
    pub(crate) fn bounds(&self) -> Bounds {
        let at = |vertex: &Vertex| Bounds::at(vertex.position);
        self.used_vertices().iter().map(at).fold(at(&self.vertices[0]), Bounds::union)
    }

    /// The normal `n` of the polygon's plane, as the format defines it: twice the area long, and
    /// zero when there is no plane. A point `p` is in front when `n . (p - v[0]) >= 0`.
    ///
    /// ```
    /// use absp::format::{Polygon, Vertex};
    ///
    /// let corners = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 3.0, 0.0]].map(Vertex::at);
    /// assert_eq!(Polygon::undrawn(&corners)?.plane_normal(), [0.0, 0.0, 6.0]);
    /// # Ok::<(), absp::format::BadVertexCount>(())
    /// ```
    #[inline]
    pub fn plane_normal(&self) -> [f64; 3] {
        crate::vector::fan_normal(self.used_vertices().iter().map(|vertex| vertex.position))
    }
}

/// A polygon was asked for with a number of vertices that the format cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a polygon has 3 to 10 vertices, not {0}")]
pub struct BadVertexCount(usize);
