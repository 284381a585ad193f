//! Walks along a ray or a moving box, near children first.

use fearless_simd::{Simd, dispatch};
use smallvec::SmallVec;

use super::lanes::{Shear, Slabs, matching, sides_of};
use super::{Block, Bvh, IS_BLOCK, WIDTH};

/// A box whose centre is at `origin + motion * t`, for `t` from 0 to `until`.
pub(crate) struct Probe {
    pub(crate) origin: [f32; 3],
    pub(crate) motion: [f32; 3],
    pub(crate) half: [f32; 3],
    pub(crate) until: f32,
    /// It finds every quad that it comes this near. That must cover the rounding of the coordinates.
    pub(crate) margin: f32,
    pub(crate) mask: u32,
}

/// The numbers of the bits that are set.
#[inline(always)]
fn lanes(mut bits: u32) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % WIDTH)?;
        bits &= bits - 1;
        Some(lane)
    })
}

impl Bvh {
    /// Visits the slots of quads that a ray may meet. `visit` is told whether the ray's line surely
    /// goes through the quad, and returns the time until which to go on looking. The ray has a length.
    #[inline]
    pub(crate) fn along_ray(&self, probe: &Probe, mut visit: impl FnMut(usize, bool) -> f32) {
        dispatch!(self.instructions.level, simd => {
            let shear = Shear::new(probe.origin, probe.motion, probe.margin);
            self.walk(simd, probe, #[inline(always)] |_, block, first, until| {
                let [near, through] = shear.pierce(simd, block, matching(simd, &block.masks, probe.mask));
                for lane in lanes(near) {
                    *until = visit(first + lane, through >> lane & 1 == 1);
                }
            });
        });
    }

    /// Visits the slots of quads whose boxes a moving box meets, roughly in order. `visit` returns
    /// the time until which to go on looking, and ends the walk with a negative one.
    pub(crate) fn along_box(&self, probe: &Probe, visit: &mut dyn FnMut(usize) -> f32) {
        dispatch!(self.instructions.level, simd => {
            self.walk(simd, probe, #[inline(always)] |slabs, block, first, until| {
                let (met, times) = slabs.meet(simd, &sides_of(simd, block), *until);
                let mut met = met & matching(simd, &block.masks, probe.mask);
                while let Some(lane) = lanes(met).reduce(|a, b| if times[b] < times[a] { b } else { a })
                    && times[lane] <= *until
                {
                    met &= !(1 << lane);
                    *until = visit(first + lane);
                }
            });
        });
    }

    /// `visit` is given each block that is met, with its first slot, and may lower the time.
    #[inline(always)]
    fn walk<S: Simd>(
        &self,
        simd: S,
        probe: &Probe,
        mut visit: impl FnMut(&Slabs<S>, &Block, usize, &mut f32),
    ) {
        let reach = [
            probe.half[0] + probe.margin,
            probe.half[1] + probe.margin,
            probe.half[2] + probe.margin,
        ];
        let slabs = Slabs::new(simd, probe.origin, probe.motion, reach);
        let mut pending = SmallVec::<[(f32, u32); 64]>::new();
        let (mut child, mut until) = (0, probe.until);
        loop {
            if child >= IS_BLOCK {
                let index = (child - IS_BLOCK) as usize;
                visit(&slabs, &self.blocks[index], WIDTH * index, &mut until);
            } else {
                let node = &self.nodes[child as usize];
                let (met, times) = slabs.meet(simd, &node.sides, until);
                let mut met = lanes(met & matching(simd, &node.masks, probe.mask))
                    .map(|lane| (times[lane], node.children[lane]));
                if let Some(mut nearest) = met.next() {
                    let floor = pending.len();
                    for other in met {
                        let farther;
                        (nearest, farther) =
                            if other.0 < nearest.0 { (other, nearest) } else { (nearest, other) };
                        pending.push(farther);
                        // The nearest of a node's others ends on top.
                        let siblings = &mut pending[floor..];
                        let mut place = siblings.len() - 1;
                        while place > 0 && siblings[place - 1].0 < farther.0 {
                            siblings.swap(place - 1, place);
                            place -= 1;
                        }
                    }
                    child = nearest.1;
                    continue;
                }
            }
            child = loop {
                match pending.pop() {
                    Some((time, child)) if time <= until => break child,
                    Some(_) => {}
                    None => return,
                }
            };
        }
    }
}
