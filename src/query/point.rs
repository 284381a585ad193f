use super::math::each_way;
use super::view::{Link, Plane, View};
use crate::vector::widen;

/// The leaf that holds a point. A point exactly on a plane counts as in front of it.
#[inline]
pub(super) fn leaf_at(view: &impl View, point: [f32; 3]) -> Link {
    let (ways, point) = (each_way(point), widen(point));
    let mut link = view.root();
    loop {
        link = if let Some(split) = view.axial_split(link) {
            split.children[usize::from(ways[split.facing as usize] < split.distance)]
        } else if let Some((plane, children)) = view.split(link) {
            children[usize::from(plane.signed_distance(point) < 0.0)]
        } else {
            return link;
        };
    }
}
