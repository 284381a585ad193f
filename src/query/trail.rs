//! The planes on a ray's way down a tree. They say whether its hit is near an edge, much sooner
//! than a second walk from the root could.

use core::ops::Range;

/// Few trees are deeper.
const ROOM: usize = 64;

/// For each depth, how far the start and the end of the ray are in front of the plane there.
pub(super) struct Trail([[f32; 2]; ROOM + 1]);

impl Trail {
    #[inline]
    pub(super) fn new() -> Self {
        Self([[0.0; 2]; ROOM + 1])
    }

    #[inline]
    pub(super) fn record(&mut self, depth: usize, distances: [f64; 2]) {
        self.0[depth.min(ROOM)] = distances.map(|distance| distance as f32);
    }

    /// Whether the ray at `fraction` is surely over `margin` from the planes at `depths`.
    #[inline]
    pub(super) fn is_clear(&self, depths: Range<usize>, fraction: f64, margin: f64) -> bool {
        let (weights, margin) = ([(1.0 - fraction) as f32, fraction as f32], margin as f32);
        self.0[..ROOM].get(depths).is_some_and(|planes| {
            planes.iter().fold(true, |is_clear, [from, to]| {
                let (from, to) = (weights[0] * from, weights[1] * to);
                let rounding = 2.0 * f32::EPSILON * (from.abs() + to.abs());
                is_clear & ((from + to).abs() > margin + rounding)
            })
        })
    }
}
