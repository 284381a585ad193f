//! Walks of a bounding volume hierarchy.

use core::ops::ControlFlow;
use smallvec::SmallVec;

use crate::format::v2::{BvhChild, BvhNode};
use crate::format::{Bounds, PolygonId};
use crate::query::sheet::Path;

/// Visits each polygon whose box, and every box above that, `accepts`.
#[inline]
pub(super) fn search<B>(
    nodes: &[BvhNode],
    root: i32,
    state: &mut B,
    accepts: impl Fn(&B, &Bounds) -> bool,
    mut visit: impl FnMut(&mut B, PolygonId) -> ControlFlow<PolygonId>,
) -> ControlFlow<PolygonId> {
    let mut pending = SmallVec::<[u32; 64]>::from_iter(u32::try_from(root));
    while let Some(node) = pending.pop() {
        for (child, bounds) in (0..4).filter_map(|slot| nodes[node as usize].child(slot)) {
            match child {
                _ if !accepts(state, &bounds) => {}
                BvhChild::Node(below) => pending.push(below),
                BvhChild::Polygon(polygon) => visit(state, polygon)?,
            }
        }
    }
    ControlFlow::Continue(())
}

/// Visits the polygons whose boxes a path meets, roughly nearest first. `visit` may shorten the path.
#[inline]
pub(super) fn along(
    nodes: &[BvhNode],
    root: i32,
    path: &mut Path,
    mut visit: impl FnMut(&mut Path, PolygonId),
) {
    let root = u32::try_from(root).map(|root| (0.0, BvhChild::Node(root)));
    let mut pending = SmallVec::<[(f64, BvhChild); 64]>::from_iter(root);
    while let Some((entry, child)) = pending.pop() {
        match child {
            _ if entry > path.until => {}
            BvhChild::Polygon(polygon) => visit(path, polygon),
            BvhChild::Node(node) => {
                let (first, children) =
                    (pending.len(), (0..4).filter_map(|slot| nodes[node as usize].child(slot)));
                pending.extend(
                    children.filter_map(|(child, bounds)| Some((path.entry(&bounds)?, child))),
                );
                pending[first..].sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
            }
        }
    }
}
