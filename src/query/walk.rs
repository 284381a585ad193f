//! The usual front-to-back walk of a segment: cut it at each plane, and take the near part first.

use core::ops::ControlFlow;
use smallvec::SmallVec;

use super::math::each_way;
use super::plane::Plane;
use super::tolerance::RAY_TOUCH;
use super::view::{Link, View};
use crate::vector::{Vector, dot};

/// The part of a segment that is in one leaf.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub(super) leaf: Link,
    /// The fractions at its ends.
    pub(super) span: [f64; 2],
    /// The node whose plane it starts on. The first has none.
    pub(super) node: Option<Link>,
    /// How many nodes are above that node, and above the leaf.
    pub(super) depths: [usize; 2],
    is_last: bool,
}

impl Stretch {
    /// Whether the segment only passes an edge of the leaf, or the leaf has no volume.
    #[inline]
    pub(super) fn is_mere_touch(&self) -> bool {
        let [since, until] = self.span;
        until - since <= RAY_TOUCH * until && self.node.is_some() && !self.is_last
    }
}

/// The far side of a node, to visit after the near side.
#[derive(Clone, Copy)]
struct FarSide {
    link: Link,
    node: Link,
    depth: usize,
    until: f64,
}

/// Visits the stretches in order, up to the fraction `until`. `record` is given the depth of each
/// node, and how far at least the two ends are from its plane.
#[inline]
pub(super) fn leaves_along<T>(
    view: &impl View,
    [start, end]: [Vector; 2],
    mut until: f64,
    mut record: impl FnMut(usize, [f64; 2]),
    mut visit: impl FnMut(Stretch) -> ControlFlow<T>,
) -> Option<T> {
    let ways: [_; 6] = core::array::from_fn(|way| [each_way(start)[way], each_way(end)[way]]);
    let mut pending = SmallVec::<[FarSide; 64]>::new();
    let (mut node, mut above, mut depth) = (None, 0, 0);
    let (mut link, mut since) = (view.root(), 0.0);
    loop {
        loop {
            let ([front, back], [from, to]) = if let Some(split) = view.axial_split(link) {
                let distance = f64::from(split.distance);
                let ends = ways[split.facing as usize].map(|along| along - distance);
                record(depth, ends);
                (split.children, ends)
            } else if let Some((plane, children)) = view.split(link) {
                let ends = [plane.signed_distance(start), plane.signed_distance(end)];
                let per_size = 1.0 / dot(plane.normal().map(f64::abs), [1.0; 3]);
                record(depth, ends.map(|distance| distance * per_size));
                (children, ends)
            } else {
                break;
            };
            // This form is exact at both ends, so they fall in the leaves that a point query finds.
            let [first, last] = [since, until].map(|t| (1.0 - t) * from + t * to);
            // Branches let the processor run ahead, where choosing by index would make it wait.
            if first >= 0.0 && last >= 0.0 {
                link = front;
            } else if first < 0.0 && last < 0.0 {
                link = back;
            } else {
                let (near, far) = if first < 0.0 { (back, front) } else { (front, back) };
                pending.push(FarSide { link: far, node: link, depth, until });
                let cut = from / (from - to);
                until = if cut < since {
                    since
                } else if cut < until {
                    cut
                } else {
                    until
                };
                link = near;
            }
            depth += 1;
        }
        let (span, depths, is_last) = ([since, until], [above, depth], pending.is_empty());
        if let ControlFlow::Break(found) =
            visit(Stretch { leaf: link, span, node, depths, is_last })
        {
            return Some(found);
        }
        let far = pending.pop()?;
        (node, above) = (Some(far.node), far.depth);
        (link, since, until, depth) = (far.link, until, far.until, far.depth + 1);
    }
}
