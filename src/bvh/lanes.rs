//! The tests of eight boxes or eight quads at once.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8, u32x8};

use super::{Corners, Lanes, Probe, WIDTH};

/// Slower motion along an axis counts as this, so that no time is NaN.
pub(super) const LEAST_SPEED: f32 = 1e-20;

/// From when to when.
pub(super) type Span<S> = [f32x8<S>; 2];

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, lanes: &Lanes) -> f32x8<S> {
    f32x8::load_array_ref(simd, lanes)
}

#[inline(always)]
fn load_corners<S: Simd>(simd: S, [a, b, c, d]: &[Lanes; 4]) -> [f32x8<S>; 4] {
    [load(simd, a), load(simd, b), load(simd, c), load(simd, d)]
}

#[inline(always)]
fn range<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 2] {
    [a.min(b).min(c.min(d)), a.max(b).max(c.max(d))]
}

#[inline(always)]
pub(super) fn matching<S: Simd>(simd: S, masks: &[u32; WIDTH], mask: u32) -> mask32x8<S> {
    (u32x8::load_array_ref(simd, masks) & mask).simd_ne(0)
}

pub(super) trait BoxTest {
    /// When something that moves is in each of eight boxes.
    fn meet<S: Simd>(&self, simd: S, sides: &[[Lanes; 2]; 3], until: f32) -> Span<S>;

    /// The same, for the boxes round quads.
    #[inline(always)]
    fn meet_quads<S: Simd>(&self, simd: S, corners: &Corners, until: f32) -> Span<S> {
        let mut sides = [[[0.0; WIDTH]; 2]; 3];
        for (sides, corners) in sides.iter_mut().zip(corners) {
            let [low, high] = range(load_corners(simd, corners));
            *sides = [low.to_array(), high.to_array()];
        }
        self.meet(simd, &sides, until)
    }
}

/// The slab test of the box round a moving shape.
pub(super) struct Slabs {
    /// For each axis, whether the high side of a box is met first.
    is_falling: [bool; 3],
    leading: [f32; 3],
    trailing: [f32; 3],
    pace: [f32; 3],
}

impl Slabs {
    #[inline(always)]
    pub(super) fn new(probe: &Probe) -> Self {
        let zeros = [0.0; 3];
        let mut slabs =
            Self { is_falling: [false; 3], leading: zeros, trailing: zeros, pace: zeros };
        for axis in 0..3 {
            let (origin, motion) = (probe.origin[axis], probe.motion[axis]);
            let reach = (probe.half[axis] + probe.radius + probe.margin).copysign(motion);
            let speed = if motion.abs() > LEAST_SPEED { motion.abs() } else { LEAST_SPEED };
            slabs.is_falling[axis] = motion.is_sign_negative();
            (slabs.leading[axis], slabs.trailing[axis]) = (origin + reach, origin - reach);
            slabs.pace[axis] = 1.0 / speed.copysign(motion);
        }
        slabs
    }
}

impl BoxTest for Slabs {
    #[inline(always)]
    fn meet<S: Simd>(&self, simd: S, sides: &[[Lanes; 2]; 3], until: f32) -> Span<S> {
        let [mut enter, mut leave] = [[f32x8::splat(simd, 0.0); 3]; 2];
        for (axis, sides) in sides.iter().enumerate() {
            let (is_falling, pace) = (self.is_falling[axis], self.pace[axis]);
            enter[axis] = (load(simd, &sides[usize::from(is_falling)]) - self.leading[axis]) * pace;
            leave[axis] =
                (load(simd, &sides[usize::from(!is_falling)]) - self.trailing[axis]) * pace;
        }
        let ([a, b, c], [d, e, f]) = (enter, leave);
        [a.max(0.0).max(b.max(c)), d.min(until).min(e.min(f))]
    }
}

/// The quads that a moving shape may meet, and how soon, by separating axes (SAT). Any axis is a
/// sound one, so it does not matter how they round.
#[inline(always)]
pub(super) fn separate<S: Simd>(
    simd: S,
    probe: &Probe,
    slabs: &Slabs,
    corners: &Corners,
    wanted: mask32x8<S>,
    until: f32,
) -> Option<(mask32x8<S>, f32x8<S>)> {
    let mut span = slabs.meet_quads(simd, corners, until);
    if !(wanted & span[0].simd_le(span[1])).any_true() {
        return None;
    }
    let mut points = [[f32x8::splat(simd, 0.0); 4]; 3];
    for axis in 0..3 {
        for corner in 0..4 {
            points[axis][corner] = load(simd, &corners[axis][corner]) - probe.origin[axis];
        }
    }
    let [x, y, z] = points;
    let ([a, b, c], [d, e, f]) =
        ([x[2] - x[0], y[2] - y[0], z[2] - z[0]], [x[3] - x[1], y[3] - y[1], z[3] - z[1]]);
    narrow(&mut span, probe, &points, [(0, b * f - c * e), (1, c * d - a * f), (2, a * e - b * d)]);
    if !(wanted & span[0].simd_le(span[1])).any_true() {
        return None;
    }
    for from in 0..4 {
        let to = (from + 1) % 4;
        let [x, y, z] = [x[to] - x[from], y[to] - y[from], z[to] - z[from]];
        narrow(&mut span, probe, &points, [(1, z), (2, -y)]);
        narrow(&mut span, probe, &points, [(0, -z), (2, x)]);
        narrow(&mut span, probe, &points, [(0, y), (1, -x)]);
    }
    Some((wanted & span[0].simd_le(span[1]), span[0]))
}

/// To the times at which the shape and the quads overlap along a direction, which is given by its
/// parts along the axes. The `points` are from the origin of the path.
#[inline(always)]
fn narrow<S: Simd, const PARTS: usize>(
    [enter, leave]: &mut Span<S>,
    probe: &Probe,
    points: &[[f32x8<S>; 4]; 3],
    direction: [(usize, f32x8<S>); PARTS],
) {
    let zero = f32x8::splat(enter.simd, 0.0);
    let (mut along, mut speed, mut square) = ([zero; 4], zero, zero);
    // A direction of no length must part nothing.
    let mut reach = f32x8::splat(enter.simd, 2.0 * LEAST_SPEED * (probe.until + 1.0));
    for (axis, part) in direction {
        for corner in 0..4 {
            along[corner] += part * points[axis][corner];
        }
        speed += part * probe.motion[axis];
        square += part * part;
        reach += part.abs() * (probe.half[axis] + probe.margin);
    }
    if probe.radius > 0.0 {
        reach += (square + f32::MIN_POSITIVE).sqrt() * probe.radius;
    }
    let ([low, high], pace) = (range(along), speed.abs().max(LEAST_SPEED).copysign(speed).recip());
    let (first, last) = ((low - reach) * pace, (high + reach) * pace);
    (*enter, *leave) = (enter.max(first.min(last)), leave.min(first.max(last)));
}

/// A line as Woop, Benthin and Wald test it: space is sheared so that the line is an axis.
pub(super) struct Shear {
    /// The line's main axis is last.
    axes: [usize; 3],
    slope: [f32; 2],
    /// Where the line is after the shear.
    at: [f32; 2],
    /// The ray's start and its motion, along the main axis.
    start: f32,
    speed: f32,
    margin: f32,
}

impl Shear {
    /// The motion is not zero.
    #[inline(always)]
    pub(super) fn new(Probe { origin, motion, margin, .. }: &Probe) -> Self {
        let [x, y, z] = [motion[0].abs(), motion[1].abs(), motion[2].abs()];
        let w = (usize::from((y > x) & (y >= z)) + 2 * usize::from((z > x) & (z > y))).min(2);
        let axes @ [u, v, _] = [[1, 2, 0][w], [2, 0, 1][w], w];
        let slope = [motion[u] / motion[w], motion[v] / motion[w]];
        let at = [origin[u] - slope[0] * origin[w], origin[v] - slope[1] * origin[w]];
        Self { axes, slope, at, start: origin[w], speed: motion[w], margin: *margin }
    }

    /// A bit for each of the `wanted` that the ray may pass within the margin of, and one for each
    /// that its line goes through and is that far from the rim of.
    #[inline(always)]
    pub(super) fn pierce<S: Simd>(
        &self,
        simd: S,
        corners: &Corners,
        wanted: mask32x8<S>,
        until: f32,
    ) -> [u32; 2] {
        let depth = load_corners(simd, &corners[self.axes[2]]);
        let mut x = load_corners(simd, &corners[self.axes[0]]);
        let mut y = load_corners(simd, &corners[self.axes[1]]);
        for corner in 0..4 {
            x[corner] = (x[corner] - self.at[0]) - depth[corner] * self.slope[0];
            y[corner] = (y[corner] - self.at[1]) - depth[corner] * self.slope[1];
        }
        let ([left, right], [bottom, top], [near, far]) = (range(x), range(y), range(depth));
        let ends = [self.start, self.start + self.speed * until];
        let (first, last) = (f32x8::splat(simd, ends[0]), f32x8::splat(simd, ends[1]));
        let beyond = (near - first.max(last)).max(first.min(last) - far);
        let is_in_box = left.max(bottom).max(beyond).max(-right.min(top)).simd_le(self.margin);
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
        let near = (wanted & is_in_box & (-least).min(most).simd_le(slack)).to_bitmask() as u32;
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
