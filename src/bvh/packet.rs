//! Up to 64 segments that run side by side, such as those from a tile of texels to one lamp.
//!
//! The BVH is walked once, along the shaft round them all. Each quad in that is tested against eight
//! segments at a time.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8};

use super::lanes::{BoxTest, LEAST_SPEED, Span, load, matching};
use super::walk::Queue;
use super::{Bvh, Lanes, Onward, Quad, WIDTH};
use crate::vector::{Vector, cross, dot, sub, widen};

pub(crate) const RAYS: usize = 64;

/// By axis, and then in groups of eight.
type Vectors = [[Lanes; RAYS / WIDTH]; 3];

#[derive(Clone, Default)]
pub(crate) struct Packet {
    starts: Vectors,
    motions: Vectors,
    /// A bit for each segment that is there.
    pub(crate) active: u64,
}

/// What a hit does to a segment.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    /// It is taken out.
    Blocked,
    /// It ends there. One with no hit is taken out.
    Nearest,
}

/// A quad as planes: its own, and one through each edge that faces inward. Each is a unit normal and
/// an offset.
#[derive(Clone, Copy)]
pub(crate) struct Facet {
    plane: [f32; 4],
    edges: [[f32; 4]; 4],
}

impl Facet {
    /// Its rim is moved out by `margin`, so that nothing slips between two. None if it has no area.
    pub(crate) fn new(quad: Quad, margin: f32) -> Option<Self> {
        let corners @ [a, b, c, d] = quad.map(widen);
        let plane = |normal: Vector, point: Vector, margin: f32| {
            let [x, y, z] = normal.map(|part| part / dot(normal, normal).sqrt());
            let plane =
                [x, y, z, f64::from(margin) - dot([x, y, z], point)].map(|part| part as f32);
            plane.iter().all(|part| part.is_finite()).then_some(plane)
        };
        let normal = cross(sub(c, a), sub(d, b));
        let edges = [0, 1, 2, 3].map(|from| {
            let inward = cross(normal, sub(corners[(from + 1) % 4], corners[from]));
            plane(inward, corners[from], margin).unwrap_or_default()
        });
        Some(Self { plane: plane(normal, a, 0.0)?, edges })
    }

    #[inline(always)]
    pub(crate) fn normal(&self) -> [f32; 3] {
        [self.plane[0], self.plane[1], self.plane[2]]
    }

    /// How far a point is in front.
    #[inline(always)]
    pub(crate) fn height(&self, point: [f32; 3]) -> f32 {
        height(&self.plane, point)
    }

    /// Whether a point of its plane is in it.
    #[inline(always)]
    pub(crate) fn holds(&self, point: [f32; 3]) -> bool {
        self.edges.iter().fold(true, |all, edge| all & (height(edge, point) >= 0.0))
    }
}

#[inline(always)]
fn height([a, b, c, d]: &[f32; 4], [x, y, z]: [f32; 3]) -> f32 {
    (a * x + b * y) + (c * z + d)
}

#[inline(always)]
fn along<S: Simd>([a, b, c, _]: &[f32; 4], [x, y, z]: [f32x8<S>; 3]) -> f32x8<S> {
    x * *a + y * *b + z * *c
}

#[inline(always)]
fn group_of<S: Simd>(simd: S, [x, y, z]: &Vectors, group: usize) -> [f32x8<S>; 3] {
    [load(simd, &x[group]), load(simd, &y[group]), load(simd, &z[group])]
}

impl Packet {
    #[inline(always)]
    pub(crate) fn set(&mut self, ray: usize, start: [f32; 3], motion: [f32; 3]) {
        for axis in 0..3 {
            self.starts[axis].as_flattened_mut()[ray] = start[axis];
            self.motions[axis].as_flattened_mut()[ray] = motion[axis];
        }
        self.active |= 1 << ray;
    }

    #[inline(always)]
    fn point(&self, ray: usize, time: f32) -> [f32; 3] {
        let at = |axis: usize| {
            self.starts[axis].as_flattened()[ray] + self.motions[axis].as_flattened()[ray] * time
        };
        [at(0), at(1), at(2)]
    }
}

/// The box round the starts of some segments, as it turns into that round their ends. For each axis, it
/// has the high side and then the low one: where that starts, and 1 over its speed.
struct Shaft([[(f32, f32); 2]; 3]);

impl Shaft {
    #[inline(always)]
    fn new<S: Simd>(simd: S, packet: &Packet, margin: f32) -> Self {
        let mut sides = [[(0.0, 0.0); 2]; 3];
        for (axis, sides) in sides.iter_mut().enumerate() {
            let [mut lows, mut highs] =
                [f32::MAX, f32::MIN].map(|far| [f32x8::splat(simd, far); 2]);
            for group in 0..RAYS / WIDTH {
                let is_there = fearless_simd::mask32x8::from_bitmask(
                    simd,
                    packet.active >> (WIDTH * group) & 0xFF,
                );
                let start = load(simd, &packet.starts[axis][group]);
                for (end, at) in [start, start + load(simd, &packet.motions[axis][group])]
                    .into_iter()
                    .enumerate()
                {
                    lows[end] = is_there.select(lows[end].min(at), lows[end]);
                    highs[end] = is_there.select(highs[end].max(at), highs[end]);
                }
            }
            let side = |from: f32, to: f32| {
                (from, 1.0 / (to - from).abs().max(LEAST_SPEED).copysign(to - from))
            };
            *sides = [
                side(highs[0].reduce_max() + margin, highs[1].reduce_max() + margin),
                side(lows[0].reduce_min() - margin, lows[1].reduce_min() - margin),
            ];
        }
        Self(sides)
    }
}

impl BoxTest for Shaft {
    #[inline(always)]
    fn meet<S: Simd>(&self, simd: S, sides: &[[Lanes; 2]; 3], until: f32) -> Span<S> {
        let (mut enter, mut leave) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, until));
        for (own, sides) in self.0.iter().zip(sides) {
            // Its high side must be above a box's low side, and its low side below the high one.
            for (side, &(start, pace)) in own.iter().enumerate() {
                let time = (load(simd, &sides[side]) - start) * pace;
                if (pace > 0.0) == (side == 0) {
                    enter = enter.max(time);
                } else {
                    leave = leave.min(time);
                }
            }
        }
        [enter, leave]
    }
}

impl<T> Bvh<T> {
    /// `facet_of` gives a quad's planes, or none to pass it over, and says whether it may have holes.
    /// `is_hole` is asked about each hit on one that does.
    pub(crate) fn trace_packet<'f>(
        &self,
        packet: &mut Packet,
        (mask, margin, reach): (u32, f32, Reach),
        facet_of: impl Fn(&T) -> Option<(&'f Facet, bool)>,
        is_hole: impl Fn(&T, [f32; 3]) -> bool,
    ) {
        if packet.active == 0 {
            return;
        }
        let (mut ends, mut stopped) = ([[1.0; WIDTH]; RAYS / WIDTH], 0);
        dispatch!(self.instructions.level, simd => {
            let shaft = &Shaft::new(simd, packet, margin);
            self.walk(simd, shaft, mask, 1.0, #[inline(always)] |block, _, until| {
                let [enter, leave] = shaft.meet_quads(simd, &block.corners, until);
                let mut queue = Queue::new(simd, enter.simd_le(leave) & matching(simd, &block.masks, mask), enter);
                while let Some(lane) = queue.pop(simd, until) {
                    let item = &block.items[lane];
                    let Some((facet, has_holes)) = facet_of(item) else { continue };
                    for (group, ends) in ends.iter_mut().enumerate() {
                        let live = packet.active >> (WIDTH * group) & 0xFF;
                        let Some((mut hits, times)) = pierce(simd, packet, group, live, ends, facet) else { continue };
                        let mut unseen = if has_holes || reach == Reach::Nearest { hits } else { 0 };
                        while unseen != 0 {
                            let lane = unseen.trailing_zeros() as usize % WIDTH;
                            unseen &= unseen - 1;
                            match has_holes && is_hole(item, packet.point(WIDTH * group + lane, times[lane])) {
                                true => hits &= !(1 << lane),
                                false => ends[lane] = times[lane],
                            }
                        }
                        stopped |= hits << (WIDTH * group);
                    }
                    if reach == Reach::Blocked {
                        packet.active &= !stopped;
                        if packet.active == 0 {
                            return Onward::Break(());
                        }
                    }
                }
                Onward::Continue(until)
            });
        });
        if reach == Reach::Nearest {
            packet.active = stopped;
            for motions in &mut packet.motions {
                motions
                    .as_flattened_mut()
                    .iter_mut()
                    .zip(ends.as_flattened())
                    .for_each(|(part, end)| *part *= end);
            }
        }
    }
}

/// Of the `live` segments of a group, those that go through a facet before their `ends`, and when.
#[inline(always)]
fn pierce<S: Simd>(
    simd: S,
    packet: &Packet,
    group: usize,
    live: u64,
    ends: &Lanes,
    facet: &Facet,
) -> Option<(u64, Lanes)> {
    if live == 0 {
        return None;
    }
    let (start, motion) =
        (group_of(simd, &packet.starts, group), group_of(simd, &packet.motions, group));
    let time = (along(&facet.plane, start) + facet.plane[3]) / -along(&facet.plane, motion);
    // A segment that lies in the plane has a NaN, which fails every comparison.
    let mut hits = time.simd_gt(0.0) & time.simd_lt(load(simd, ends));
    if hits.to_bitmask() & live == 0 {
        return None;
    }
    let point =
        [start[0] + motion[0] * time, start[1] + motion[1] * time, start[2] + motion[2] * time];
    for edge in &facet.edges {
        hits &= along(edge, point).simd_ge(-edge[3]);
    }
    Some((hits.to_bitmask() & live, time.to_array()))
}
