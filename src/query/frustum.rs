use core::array;

use crate::format::{Bounds, Vertex};
use crate::vector::{dot, widen};

/// The part of space that a camera sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frustum {
    planes: [[f32; 4]; 6],
}

impl Frustum {
    /// From planes `[a, b, c, d]` that have the inside where `ax + by + cz + d >= 0`.
    ///
    /// A plane of zeros, or one with a NaN, culls nothing.
    pub const fn from_planes(planes: [[f32; 4]; 6]) -> Self {
        Self { planes }
    }

    /// From the four columns of the matrix that takes the world to clip space.
    ///
    /// Depth is taken to run from `-w` to `w`. That also keeps all that is seen when it runs from
    /// 0 to `w`, either way round.
    pub fn from_view_projection(columns: [[f32; 4]; 4]) -> Self {
        Self::from_planes(array::from_fn(|plane| {
            let sign = if plane % 2 == 0 { 1.0 } else { -1.0 };
            columns.map(|column| column[3] + sign * column[plane / 2])
        }))
    }

    pub(super) fn culls_box(&self, bounds: &Bounds) -> bool {
        self.planes.iter().any(|plane| {
            let innermost =
                |axis: usize| if plane[axis] > 0.0 { bounds.max[axis] } else { bounds.min[axis] };
            is_outside(plane, array::from_fn(innermost))
        })
    }

    pub(super) fn culls_polygon(&self, vertices: &[Vertex]) -> bool {
        self.planes
            .iter()
            .any(|plane| vertices.iter().all(|vertex| is_outside(plane, vertex.position)))
    }
}

fn is_outside(&[a, b, c, d]: &[f32; 4], point: [f32; 3]) -> bool {
    dot(widen([a, b, c]), widen(point)) + f64::from(d) < 0.0
}
