use super::math::each_way;
use super::plane::Plane;
use super::view::{Link, View};
use crate::vector::{Vector, dot, widen};

/// The leaf that holds a point. A point exactly on a plane counts as in front of it.
#[inline]
pub(super) fn leaf_at(view: &impl View, point: [f32; 3]) -> Link {
    leaf_at_wide(view, widen(point))
}

/// The same, for a point that is no `f32`.
#[inline]
pub(super) fn leaf_at_wide(view: &impl View, point: Vector) -> Link {
    leaf_below(view, view.root(), point)
}

#[inline]
pub(super) fn leaf_below(view: &impl View, mut link: Link, point: Vector) -> Link {
    let ways = each_way(point);
    loop {
        link = if let Some(split) = view.axial_split(link) {
            split.children[usize::from(ways[split.facing as usize] < split.distance.into())]
        } else if let Some((plane, children)) = view.split(link) {
            children[usize::from(plane.signed_distance(point) < 0.0)]
        } else {
            return link;
        };
    }
}

/// The leaf below `node` that holds a point, unless a plane between the two is within `margin`.
#[inline]
pub(super) fn leaf_well_inside(
    view: &impl View,
    node: Link,
    point: Vector,
    margin: f64,
) -> Option<Link> {
    let (ways, mut link) = (each_way(point), node);
    loop {
        let (children, distance, is_near) = if let Some(split) = view.axial_split(link) {
            let distance = ways[split.facing as usize] - f64::from(split.distance);
            (split.children, distance, distance.abs() <= margin)
        } else if let Some((plane, children)) = view.split(link) {
            let (distance, normal) = (plane.signed_distance(point), plane.normal());
            (children, distance, distance * distance <= margin * margin * dot(normal, normal))
        } else {
            return Some(link);
        };
        if is_near & (link != node) {
            return None;
        }
        link = children[usize::from(distance < 0.0)];
    }
}
