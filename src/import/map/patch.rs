//! Turns a grid of quadratic Bézier patches into triangles.

use glam::DVec3;
use std::array;

use super::syntax::Patch;
use crate::format::{MaterialId, Vertex};
use crate::import::smoothing::corner_normals;
use crate::scene::{Mesh, Triangle};

/// How far the triangles may stray from a curve, in the map's units.
const MAX_SAG: f64 = 1.0;
const MAX_STEPS: f64 = 16.0;
/// For the fixed steps of `patchDef3`.
const MAX_FIXED_STEPS: f64 = 64.0;

type Point = [f64; 5];

/// How many steps each span of the grid gets: across the rows, then along them.
pub struct Plan([Vec<usize>; 2]);

impl Plan {
    /// None unless the control points form a grid with odd sides of at least 3.
    pub fn of(patch: &Patch) -> Option<Self> {
        let sizes = [patch.rows.len(), patch.rows.first()?.len()];
        if sizes.iter().any(|&size| size < 3 || size % 2 == 0)
            || patch.rows.iter().any(|row| row.len() != sizes[1])
        {
            return None;
        }
        Some(Self([0, 1].map(|way| {
            let at = |along: usize, line: usize| {
                DVec3::from_slice(if way == 0 {
                    &patch.rows[along][line]
                } else {
                    &patch.rows[line][along]
                })
            };
            let steps = |span: usize| match patch.steps {
                Some(fixed) => fixed[way].clamp(1.0, MAX_FIXED_STEPS),
                None => {
                    let sag = |line| {
                        (at(2 * span, line) - 2.0 * at(2 * span + 1, line) + at(2 * span + 2, line))
                            .length()
                            / 4.0
                    };
                    // Each halving of the step quarters the sag.
                    ((0..sizes[1 - way]).map(sag).fold(0.0, f64::max) / MAX_SAG)
                        .sqrt()
                        .ceil()
                        .min(MAX_STEPS)
                }
            };
            (0..sizes[way] / 2).map(|span| (steps(span) as usize).max(1)).collect()
        })))
    }

    pub fn triangles(&self) -> usize {
        self.0.iter().fold(2, |product, steps| product.saturating_mul(steps.iter().sum()))
    }

    /// Each sample's first control point, and its share of the way along that span.
    fn samples(&self, way: usize) -> Vec<(usize, f64)> {
        let spans = self.0[way].iter().enumerate();
        let inner = spans.flat_map(|(span, &steps)| {
            (1..=steps).map(move |step| (2 * span, step as f64 / steps as f64))
        });
        [(0, 0.0)].into_iter().chain(inner).collect()
    }

    pub fn tessellate(&self, patch: &Patch, material: Option<MaterialId>) -> Mesh {
        let (across, along) = (self.samples(0), self.samples(1));
        let points = across.iter().flat_map(|&(row, s)| {
            along.iter().map(move |&(column, t)| {
                curve(
                    array::from_fn(|step| {
                        curve(array::from_fn(|i| patch.rows[row + step][column + i]), t)
                    }),
                    s,
                )
                .map(|value| value as f32)
            })
        });
        let points: Vec<_> = points.collect();
        let width = along.len() as u32;
        let cells = (0..across.len() as u32 - 1)
            .flat_map(|row| (0..width - 1).map(move |column| row * width + column));
        let corners = cells.flat_map(|first| {
            [[first, first + width, first + 1], [first + 1, first + width, first + width + 1]]
        });
        let smooth: Vec<_> = corners.map(|corners| (corners, 1)).collect();

        let positions: Vec<_> = points.iter().map(|&[x, y, z, ..]| [x, y, z]).collect();
        let mut vertices: Vec<_> = points
            .iter()
            .map(|&[x, y, z, u, v]| Vertex::new([x, y, z], [0.0; 3], [u, v]))
            .collect();
        for ((corners, _), normals) in
            smooth.iter().zip(corner_normals(&positions, &smooth, |_, _| true))
        {
            corners
                .iter()
                .zip(normals)
                .for_each(|(&corner, normal)| vertices[corner as usize].normal = normal);
        }
        Mesh::new(
            vertices,
            smooth.iter().map(|&(corners, _)| Triangle::new(corners, material)).collect(),
        )
    }
}

fn curve([start, control, end]: [Point; 3], t: f64) -> Point {
    array::from_fn(|i| {
        (1.0 - t) * (1.0 - t) * start[i] + 2.0 * t * (1.0 - t) * control[i] + t * t * end[i]
    })
}
