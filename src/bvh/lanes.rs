//! The tests of eight boxes or eight quads at once. Each gives a bit for each lane.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, u32x8};

use super::{Block, Lanes, WIDTH};

/// Slower motion along an axis counts as this, so that no time is infinite or NaN.
const LEAST_SPEED: f32 = 1e-20;

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, lanes: &Lanes) -> f32x8<S> {
    f32x8::load_array_ref(simd, lanes)
}

#[inline(always)]
pub(super) fn matching<S: Simd>(simd: S, masks: &[u32; WIDTH], mask: u32) -> u32 {
    (u32x8::load_array_ref(simd, masks) & mask).simd_ne(0).to_bitmask() as u32
}

/// The slab test of a moving box.
pub(super) struct Slabs<S: Simd> {
    /// For each axis, which side of a box is met first: 0 for the low one.
    near: [usize; 3],
    leading: [f32x8<S>; 3],
    trailing: [f32x8<S>; 3],
    pace: [f32x8<S>; 3],
}

impl<S: Simd> Slabs<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, origin: [f32; 3], motion: [f32; 3], reach: [f32; 3]) -> Self {
        let zeros = [f32x8::splat(simd, 0.0); 3];
        let mut slabs = Self { near: [0; 3], leading: zeros, trailing: zeros, pace: zeros };
        for axis in 0..3 {
            let (speed, reach) = (motion[axis].abs(), reach[axis].copysign(motion[axis]));
            let speed = if speed > LEAST_SPEED { speed } else { LEAST_SPEED };
            slabs.near[axis] = usize::from(motion[axis].is_sign_negative());
            slabs.leading[axis] = f32x8::splat(simd, origin[axis] + reach);
            slabs.trailing[axis] = f32x8::splat(simd, origin[axis] - reach);
            slabs.pace[axis] = f32x8::splat(simd, 1.0 / speed.copysign(motion[axis]));
        }
        slabs
    }

    /// The boxes that are met by the time `until`, and when.
    #[inline(always)]
    pub(super) fn meet(&self, simd: S, sides: &[[Lanes; 2]; 3], until: f32) -> (u32, Lanes) {
        let (mut enter, mut leave) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, until));
        for (axis, sides) in sides.iter().enumerate() {
            let near = self.near[axis] & 1;
            enter = enter.max((load(simd, &sides[near]) - self.leading[axis]) * self.pace[axis]);
            leave =
                leave.min((load(simd, &sides[1 - near]) - self.trailing[axis]) * self.pace[axis]);
        }
        (enter.simd_le(leave).to_bitmask() as u32, enter.to_array())
    }
}

#[inline(always)]
fn range<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 2] {
    [a.min(b).min(c.min(d)), a.max(b).max(c.max(d))]
}

#[inline(always)]
fn corners<S: Simd>(simd: S, [a, b, c, d]: &[Lanes; 4]) -> [f32x8<S>; 4] {
    [load(simd, a), load(simd, b), load(simd, c), load(simd, d)]
}

/// The boxes round the quads.
#[inline(always)]
pub(super) fn sides_of<S: Simd>(simd: S, block: &Block) -> [[Lanes; 2]; 3] {
    let mut sides = [[[0.0; WIDTH]; 2]; 3];
    for (sides, lanes) in sides.iter_mut().zip(&block.corners) {
        let [low, high] = range(corners(simd, lanes));
        *sides = [low.to_array(), high.to_array()];
    }
    sides
}

/// A line as Woop, Benthin and Wald test it: space is sheared so that the line is an axis.
pub(super) struct Shear {
    /// The line's main axis is last.
    axes: [usize; 3],
    slope: [f32; 2],
    /// Where the line is after the shear.
    at: [f32; 2],
    margin: f32,
}

impl Shear {
    /// `motion` is not zero.
    #[inline(always)]
    pub(super) fn new(origin: [f32; 3], motion: [f32; 3], margin: f32) -> Self {
        let [x, y, z] = [motion[0].abs(), motion[1].abs(), motion[2].abs()];
        let main = usize::from((y > x) & (y >= z)) + 2 * usize::from((z > x) & (z > y));
        let axes @ [u, v, w] = [[1, 2, 0], [2, 0, 1], [0, 1, 2]][main];
        let slope = [motion[u] / motion[w], motion[v] / motion[w]];
        Self {
            axes,
            slope,
            at: [origin[u] - slope[0] * origin[w], origin[v] - slope[1] * origin[w]],
            margin,
        }
    }

    /// Of the lanes in `wanted`, those that the line may pass within the margin of, and those that
    /// it goes through and is that far from the rim of.
    #[inline(always)]
    pub(super) fn pierce<S: Simd>(&self, simd: S, block: &Block, wanted: u32) -> [u32; 2] {
        let depth = corners(simd, &block.corners[self.axes[2]]);
        let mut x = corners(simd, &block.corners[self.axes[0]]);
        let mut y = corners(simd, &block.corners[self.axes[1]]);
        for corner in 0..4 {
            x[corner] = (x[corner] - self.at[0]) - depth[corner] * self.slope[0];
            y[corner] = (y[corner] - self.at[1]) - depth[corner] * self.slope[1];
        }
        let ([left, right], [bottom, top]) = (range(x), range(y));
        let is_in_box = left.max(bottom).max(-right.min(top)).simd_le(self.margin);
        let wanted = wanted & is_in_box.to_bitmask() as u32;
        if wanted == 0 {
            return [0; 2];
        }
        let (mut turns, mut lengths) = (x, x);
        for corner in 0..4 {
            let (along_x, along_y) =
                (x[(corner + 1) % 4] - x[corner], y[(corner + 1) % 4] - y[corner]);
            turns[corner] = along_x * y[corner] - along_y * x[corner];
            lengths[corner] = along_x.abs() + along_y.abs();
        }
        // Rounding may have turned a short edge any way, so its line says little far from it.
        let slack = ((right - left) + (top - bottom) + 4.0 * self.margin) * (2.0 * self.margin);
        let [least, most] = range(turns);
        let near = wanted & (-least).min(most).simd_le(slack).to_bitmask() as u32;
        if near == 0 {
            return [0; 2];
        }
        let sign = f32x8::splat(simd, 1.0).copysign(least + most);
        for corner in 0..4 {
            turns[corner] = turns[corner] * sign - lengths[corner] * self.margin;
        }
        let [least, most] = range(turns);
        [near, (least.simd_ge(0.0) & most.simd_gt(0.0)).to_bitmask() as u32]
    }
}
