//! Walks along a ray or a moving shape, near children first.

use core::ops::ControlFlow;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8, i32x8, mask32x8};

use super::lanes::{BoxTest, Shear, Slabs, matching, separate};
use super::{Block, Bvh, Found, IS_BLOCK, MAX_DEPTH, Slot, WIDTH};

/// All that is within `radius` of a box, whose centre is at `origin + motion * t` for `t` from 0 to
/// `until`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Probe {
    pub(crate) origin: [f32; 3],
    pub(crate) motion: [f32; 3],
    pub(crate) half: [f32; 3],
    pub(crate) radius: f32,
    pub(crate) until: f32,
    /// It finds every quad that it comes this near. That must cover the rounding of the coordinates.
    pub(crate) margin: f32,
    pub(crate) mask: u32,
}

/// Whether to go on, and until what time.
pub(crate) type Onward = ControlFlow<(), f32>;

/// The lanes that are met, to be taken in order of time with no branch. Each is the bits of its
/// time, which sort as the time does, with the lane's number in place of the last three.
#[derive(Clone, Copy)]
pub(super) struct Queue<S: Simd>(i32x8<S>);

impl<S: Simd> Queue<S> {
    const LANE: i32 = WIDTH as i32 - 1;
    const NEVER: i32 = i32::MAX;

    #[inline(always)]
    pub(super) fn new(simd: S, is_met: mask32x8<S>, times: f32x8<S>) -> Self {
        let lanes = i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        let keys = times.bitcast::<i32x8<S>>() & (Self::NEVER - Self::LANE) | lanes;
        Self(is_met.select(keys, i32x8::splat(simd, Self::NEVER)))
    }

    #[inline(always)]
    fn limit(until: f32) -> i32 {
        until.abs().to_bits().cast_signed() | Self::LANE
    }

    #[inline(always)]
    pub(super) fn pop(&mut self, simd: S, until: f32) -> Option<usize> {
        let first = self.0.reduce_min();
        self.0 = self.0.simd_eq(first).select(i32x8::splat(simd, Self::NEVER), self.0);
        (first <= Self::limit(until)).then_some((first & Self::LANE) as usize)
    }

    #[inline(always)]
    fn has_any(&self, until: f32) -> bool {
        self.0.simd_le(Self::limit(until)).any_true()
    }
}

impl<T> Bvh<T> {
    /// Visits the quads that a ray may meet. `visit` is told whether the ray's line surely goes
    /// through the quad. The ray has a length.
    #[inline(always)]
    pub(crate) fn along_ray<'b>(
        &'b self,
        probe: &Probe,
        mut visit: impl FnMut(Found<'b, T>, bool) -> Onward,
    ) {
        let shear = Shear::new(probe);
        let slabs = &Slabs::new(probe);
        dispatch!(self.instructions.level, simd => {
            self.walk(simd, slabs, probe.mask, probe.until, #[inline(always)] |block, first, mut until| {
                let wanted = matching(simd, &block.masks, probe.mask);
                let [mut near, through] = shear.pierce(simd, &block.corners, wanted, until);
                while near != 0 {
                    let lane = near.trailing_zeros();
                    near &= near - 1;
                    until = visit(Found { block, slot: Slot(first + lane) }, through >> lane & 1 == 1)?;
                }
                Onward::Continue(until)
            });
        });
    }

    /// Visits the quads that a moving shape may meet, roughly in order.
    pub(crate) fn along_shape<'b>(
        &'b self,
        probe: &Probe,
        visit: &mut dyn FnMut(Found<'b, T>) -> Onward,
    ) {
        let slabs = &Slabs::new(probe);
        dispatch!(self.instructions.level, simd => {
            self.walk(simd, slabs, probe.mask, probe.until, #[inline(always)] |block, first, mut until| {
                let wanted = matching(simd, &block.masks, probe.mask);
                if let Some((is_met, times)) = separate(simd, probe, slabs, &block.corners, wanted, until) {
                    let mut queue = Queue::new(simd, is_met, times);
                    while let Some(lane) = queue.pop(simd, until) {
                        until = visit(Found { block, slot: Slot(first + lane as u32) })?;
                    }
                }
                Onward::Continue(until)
            });
        });
    }

    /// Visits the quads whose own boxes meet that round a shape which does not move.
    pub(crate) fn in_box<'b>(
        &'b self,
        probe: &Probe,
        visit: &mut dyn FnMut(Found<'b, T>) -> Onward,
    ) {
        let slabs = &Slabs::new(probe);
        dispatch!(self.instructions.level, simd => {
            self.walk(simd, slabs, probe.mask, probe.until, #[inline(always)] |block, first, until| {
                let [enter, leave] = slabs.meet_quads(simd, &block.corners, until);
                let mut met = (enter.simd_le(leave) & matching(simd, &block.masks, probe.mask)).to_bitmask();
                while met != 0 {
                    visit(Found { block, slot: Slot(first + met.trailing_zeros()) })?;
                    met &= met - 1;
                }
                Onward::Continue(until)
            });
        });
    }

    /// `visit` is given each block that is met, with its first slot and the time that is left.
    #[inline(always)]
    pub(super) fn walk<'b, S: Simd>(
        &'b self,
        simd: S,
        slabs: &impl BoxTest,
        mask: u32,
        mut until: f32,
        mut visit: impl FnMut(&'b Block<T>, u32, f32) -> Onward,
    ) {
        let (nodes, blocks) = (&self.nodes[..], &self.blocks[..]);
        let mut queues = [Queue(i32x8::splat(simd, Queue::<S>::NEVER)); MAX_DEPTH];
        let (mut parents, mut depth) = ([0_u32; MAX_DEPTH], 0);
        let mut index = 0;
        loop {
            let mut node = &nodes[index as usize];
            let [enter, leave] = slabs.meet(simd, &node.sides, until);
            let is_met = enter.simd_le(leave) & matching(simd, &node.masks, mask);
            let mut queue = Queue::new(simd, is_met, enter);
            index = loop {
                if let Some(lane) = queue.pop(simd, until) {
                    let child = node.children[lane];
                    (queues[depth], parents[depth]) = (queue, index);
                    if child < IS_BLOCK {
                        depth += usize::from(queue.has_any(until));
                        break child;
                    }
                    let block = child - IS_BLOCK;
                    match visit(&blocks[block as usize], WIDTH as u32 * block, until) {
                        Onward::Continue(time) => (until, queue) = (time, queues[depth]),
                        Onward::Break(()) => return,
                    }
                } else {
                    let Some(above) = depth.checked_sub(1) else { return };
                    (depth, queue, index) = (above, queues[above], parents[above]);
                    node = &nodes[index as usize];
                }
            };
        }
    }
}
