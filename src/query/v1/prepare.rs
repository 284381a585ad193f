//! Reduces a file's tree to the nodes that decide between solid and empty.
//!
//! Most nodes are there only to give a drawn polygon its place. Each one that is dropped hands its
//! polygon to a *group*: that of the split above it, or of the empty region that it is in. A trace
//! knows which split and region it stopped at, and so has few polygons to look through.

use alloc::{vec, vec::Vec};

use super::faces::{Faces, Member};
use super::link::{self, Group};
use super::plane::facing;
use crate::Map;
use crate::format::{Child, MaterialId, PolygonId};
use crate::query::math::largest;
use crate::query::plane::Plane;
use crate::query::view::{AxialSplit, Link};
use crate::v1::{EssentialTree, Outcome, PolygonPlane};
use crate::vector::{dot, widen};

#[derive(Clone, Debug)]
pub(super) struct Prepared {
    /// The nodes that decide between solid and empty. Collision looks at no others.
    pub(super) splits: Vec<Split>,
    /// A compact copy of each. That of an oblique split is never read.
    pub(super) axial_splits: Vec<AxialSplit>,
    pub(super) root: Link,
    pub(super) faces: Faces,
    /// The material of each polygon.
    pub(super) materials: Vec<Option<MaterialId>>,
    /// Roughly the largest coordinate in the level.
    pub(super) extent: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Split {
    pub(super) plane: PolygonPlane,
    /// Front, then back.
    pub(super) children: [Link; 2],
    /// The polygons in the plane.
    pub(super) group: Group,
}

pub(super) fn prepare(map: &Map<'_>) -> Prepared {
    // Polygons are large, so all that is wanted of them is taken in one pass.
    let count = map.polygons().len();
    let (mut planes, mut materials, mut drawn) =
        (Vec::with_capacity(count), Vec::with_capacity(count), Vec::with_capacity(count));
    for (polygon, number) in map.polygons().iter().zip(0..) {
        let plane = PolygonPlane::of(polygon);
        planes.push(plane);
        materials.push(polygon.material_id());
        if polygon.is_drawn() {
            drawn.push(Member::new(PolygonId(number), polygon, &plane));
        }
    }
    let nodes = map.nodes();
    let essence = EssentialTree::of(map, &planes);
    let outcome = |child| essence.outcome(map, child);

    // A group is named after the node at its top.
    let mut groups = vec![Group(0); nodes.len()];
    let mut links = vec![link::SOLID; nodes.len()];
    let mut splits = Vec::new();
    for id in essence.parents_first() {
        let node = &nodes[id.index()];
        let is_split = outcome(Child::Node(id)) == Outcome::Split(id);
        if is_split {
            groups[id.index()] = Group(id.0);
            let plane = planes[node.polygon().index()];
            links[id.index()] = link::split(splits.len(), plane.axis().is_none());
            splits.push(Split { plane, children: [link::SOLID; 2], group: Group(id.0) });
        }
        for child in [node.front(), node.back()] {
            if let Child::Node(child) = child {
                let starts_region = is_split && outcome(Child::Node(child)) == Outcome::Empty;
                groups[child.index()] =
                    if starts_region { Group(child.0) } else { groups[id.index()] };
            }
        }
    }
    let link_to = |child| match (outcome(child), child) {
        (Outcome::Solid, _) => link::SOLID,
        (Outcome::Split(node), _) => links[node.index()],
        (Outcome::Empty, Child::Node(node)) => link::empty(groups[node.index()]),
        (Outcome::Empty, Child::Leaf(_)) => link::EMPTY,
    };
    let complete = |split: &mut Split| {
        let node = &nodes[split.group.0 as usize];
        split.children = [node.front(), node.back()].map(link_to);
        let distance = dot(split.plane.normal(), widen(split.plane.origin)) as f32;
        AxialSplit { children: split.children, facing: facing(&split.plane), distance }
    };
    let axial_splits = splits.iter_mut().map(complete).collect();
    let root = link_to(map.root());
    let faces = Faces::new(map, planes, &drawn, essence.parents_first(), &groups);
    let extent =
        2.0 * splits.iter().map(|split| largest(widen(split.plane.origin))).fold(0.0, f64::max);
    Prepared { splits, axial_splits, root, faces, materials, extent }
}
