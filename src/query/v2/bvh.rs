//! Walks of a bounding volume hierarchy. A node's four boxes are tested together, with no branch,
//! so that each test compiles to a few vector instructions.

use core::array;
use core::ops::ControlFlow;
use smallvec::SmallVec;

use crate::format::v2::BvhNode;
use crate::format::{Bounds, PolygonId};
use crate::query::path::Path;
use crate::query::tolerance::SLAB_ROUNDING;

/// Beyond this, a difference of two coordinates may overflow an `f32`.
const HUGE: f64 = 1e37;

/// The children whose boxes meet `region`, with 0 for the rest.
#[inline]
pub(super) fn children_meeting(node: &BvhNode, region: &Bounds) -> [i32; 4] {
    let mut children = node.children;
    for axis in 0..3 {
        let [low, high] = node.sides(axis);
        for slot in 0..4 {
            let meets = (low[slot] <= region.max[axis]) & (region.min[axis] <= high[slot]);
            children[slot] &= -i32::from(meets);
        }
    }
    children
}

/// The slots that are `chosen`.
#[inline]
fn slots(chosen: impl Fn(usize) -> bool) -> impl Iterator<Item = usize> {
    let mut bits = (0..4).fold(0_u32, |bits, slot| bits | u32::from(chosen(slot)) << slot);
    core::iter::from_fn(move || {
        let slot = (bits != 0).then(|| bits.trailing_zeros() as usize % 4)?;
        bits &= bits - 1;
        Some(slot)
    })
}

/// Visits each polygon that is reached through the children that `chosen` gives of each node.
#[inline]
pub(super) fn search(
    nodes: &[BvhNode],
    root: i32,
    chosen: impl Fn(&BvhNode) -> [i32; 4],
    mut visit: impl FnMut(PolygonId) -> ControlFlow<PolygonId>,
) -> ControlFlow<PolygonId> {
    let mut pending = SmallVec::<[i32; 64]>::new();
    let mut next = nodes.get(root as usize);
    while let Some(node) = next {
        let children = chosen(node);
        let mut below = None;
        for child in slots(|slot| children[slot] != 0).map(|slot| children[slot]) {
            if child < 0 {
                visit(PolygonId(!child as u32))?;
            } else if let Some(earlier) = below.replace(child) {
                pending.push(earlier);
            }
        }
        next = below.or_else(|| pending.pop()).map(|child| &nodes[child as usize]);
    }
    ControlFlow::Continue(())
}

pub(super) fn visit_all(nodes: &[BvhNode], root: i32, mut visit: impl FnMut(PolygonId)) {
    let _ = search(
        nodes,
        root,
        |node| node.children,
        |id| {
            visit(id);
            ControlFlow::Continue(())
        },
    );
}

/// Visits the polygons whose boxes a path meets, roughly nearest first. `visit` may shorten the path.
#[inline]
pub(super) fn along(
    nodes: &[BvhNode],
    root: i32,
    path: &mut Path,
    mut visit: impl FnMut(&mut Path, PolygonId),
) {
    let slabs: [_; 3] = array::from_fn(|axis| Slab::of(path, axis));
    let mut pending = SmallVec::<[(f32, i32); 64]>::new();
    let (mut child, mut until) = (root, round_up(path.until));
    loop {
        if child < 0 {
            visit(path, PolygonId(!child as u32));
            until = round_up(path.until);
        } else {
            let node = &nodes[child as usize];
            let (mut enter, mut leave) = ([0.0; 4], [until; 4]);
            (0..3).for_each(|axis| slabs[axis].clip(node.sides(axis), &mut enter, &mut leave));
            let slots = slots(|slot| (enter[slot] <= leave[slot]) & (node.children[slot] != 0));
            let mut met = slots.map(|slot| (enter[slot], node.children[slot]));
            if let Some(first) = met.next() {
                let nearest = met.fold(first, |nearest, other| {
                    let is_nearer = other.0 < nearest.0;
                    pending.push(if is_nearer { nearest } else { other });
                    if is_nearer { other } else { nearest }
                });
                child = nearest.1;
                continue;
            }
        }
        child = loop {
            match pending.pop() {
                Some((entry, child)) if entry <= until => break child,
                Some(_) => {}
                None => return,
            }
        };
    }
}

#[inline]
fn round_up(time: f64) -> f32 {
    (time * (1.0 + SLAB_ROUNDING)) as f32 + f32::MIN_POSITIVE
}

/// A path along one axis, for the slab test. It errs towards meeting a box.
struct Slab {
    is_falling: bool,
    /// Where its leading side starts, and the time for each unit; then the same for its trailing side.
    sides: [(f32, f32); 2],
}

impl Slab {
    #[inline]
    fn of(path: &Path, axis: usize) -> Self {
        let (origin, half, motion) =
            (path.origin[axis], path.half[axis] + path.radius, path.motion[axis]);
        let (travel, size) = (motion.abs() * path.until, origin.abs() + half);
        let pace = if travel + size < HUGE { 1.0 / motion } else { f64::NAN };
        // What is too slow to have a pace stands still, and covers its whole way.
        let (pace, drift) =
            if pace.abs() > HUGE { (pace * f64::INFINITY, travel) } else { (pace, 0.0) };
        let reach = (half + drift + SLAB_ROUNDING * size + 1.0 / HUGE).copysign(motion);
        let side = |sign: f64| {
            ((origin + sign * reach) as f32, (pace * (1.0 - sign * SLAB_ROUNDING)) as f32)
        };
        Self { is_falling: motion.is_sign_negative(), sides: [side(1.0), side(-1.0)] }
    }

    /// A time that is NaN limits nothing.
    #[inline]
    fn clip(&self, [low, high]: [&[f32; 4]; 2], enter: &mut [f32; 4], leave: &mut [f32; 4]) {
        let (near, far) = if self.is_falling { (high, low) } else { (low, high) };
        let [(front, early), (back, late)] = self.sides;
        for slot in 0..4 {
            let (first, last) = ((near[slot] - front) * early, (far[slot] - back) * late);
            enter[slot] = if first > enter[slot] { first } else { enter[slot] };
            leave[slot] = if last < leave[slot] { last } else { leave[slot] };
        }
    }
}
