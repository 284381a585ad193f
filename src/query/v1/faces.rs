//! An index of the drawn polygons, to find the one at a point of contact.

use alloc::{vec, vec::Vec};
use core::mem;
use smallvec::SmallVec;

use super::link::Group;
use super::plane::facing;
use crate::format::{Child, NodeId, Polygon, PolygonId, Vertex, v2};
use crate::query::face_search::{FaceSearch, Outcome};
use crate::query::math::{Facing, each_way};
use crate::query::plane::Plane;
use crate::v1::PolygonPlane;
use crate::vector::widen;
use crate::{Bounds, Map};

/// A larger group is searched through the boxes of its nodes.
const LONGEST_SCAN: usize = 128;
const NOWHERE: Bounds = Bounds { min: [f32::INFINITY; 3], max: [f32::NEG_INFINITY; 3] };

/// What a search needs of a drawn polygon, so that it seldom has to fetch the record itself.
#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    bounds: Bounds,
    polygon: PolygonId,
    /// The way that it faces if it is a rectangle that fills its bounds; otherwise oblique.
    fills: Facing,
}

impl Member {
    pub(super) fn new(id: PolygonId, polygon: &Polygon, plane: &PolygonPlane) -> Self {
        let bounds = polygon.bounds();
        // A quadrilateral fills its box if both diagonals span the box, and they are two diagonals.
        let spans =
            |a: &Vertex, b: &Vertex| Bounds::at(a.position).union(Bounds::at(b.position)) == bounds;
        let is_rectangle = match polygon.used_vertices() {
            [a, b, c, d] => {
                spans(a, c) && spans(b, d) && a.position != b.position && a.position != d.position
            }
            _ => false,
        };
        Self {
            bounds,
            polygon: id,
            fills: if is_rectangle { facing(plane) } else { Facing::Oblique },
        }
    }

    /// Whether it is a rectangle that faces the right way and holds a point that is near its box.
    #[inline]
    fn is_rectangle_under(&self, search: &FaceSearch) -> bool {
        let (way, low, high) =
            (self.fills as usize, widen(self.bounds.min), widen(self.bounds.max));
        let is_within = |axis: usize| {
            (axis == way % 3)
                | ((low[axis] <= search.point[axis]) & (search.point[axis] <= high[axis]))
        };
        each_way(search.normal)
            .get(way)
            .is_some_and(|&alignment| alignment > search.least_alignment)
            && is_within(0) & is_within(1) & is_within(2)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Faces {
    /// The drawn polygons, group by group. The last group holds those that no node uses.
    members: Vec<Member>,
    /// Where each group starts in `members`.
    starts: Vec<u32>,
    /// For each node, the box round all that it and its descendants draw.
    pub(super) below: Vec<Bounds>,
    /// For each node, whether it draws its polygon. Of nodes that share one, only the first does.
    pub(super) draws: Vec<bool>,
    /// The plane of each polygon.
    pub(super) planes: Vec<PolygonPlane>,
    pub(super) tolerance: f64,
}

impl Faces {
    /// `order` lists parents first, and `groups` holds the group of each node.
    pub(super) fn new(
        map: &Map<'_>,
        planes: Vec<PolygonPlane>,
        drawn: &[Member],
        order: impl DoubleEndedIterator<Item = NodeId> + Clone,
        groups: &[Group],
    ) -> Self {
        let (nodes, polygons) = (map.nodes(), map.polygons());
        let unused = nodes.len();
        let mut owners = vec![None; polygons.len()];
        for id in order.clone() {
            owners[nodes[id.index()].polygon().index()].get_or_insert(id);
        }
        let group_of =
            |owner: Option<NodeId>| owner.map_or(unused, |node| groups[node.index()].0 as usize);

        // A counting sort. Each start is one place late, until filling its group moves it on.
        let mut starts = vec![0; unused + 3];
        drawn.iter().for_each(|member| starts[group_of(owners[member.polygon.index()]) + 2] += 1);
        (1..starts.len()).for_each(|group| starts[group] += starts[group - 1]);
        let mut members = drawn.to_vec();
        let mut below = vec![NOWHERE; nodes.len()];
        let mut draws = vec![false; nodes.len()];
        let mut everything = NOWHERE;
        for &member @ Member { bounds, polygon, .. } in drawn {
            let owner = owners[polygon.index()];
            let next = &mut starts[group_of(owner) + 1];
            members[mem::replace(next, *next + 1) as usize] = member;
            everything = everything.union(bounds);
            if let Some(node) = owner {
                (below[node.index()], draws[node.index()]) = (bounds, true);
            }
        }
        for id in order.rev() {
            for child in [nodes[id.index()].front(), nodes[id.index()].back()] {
                if let Child::Node(child) = child {
                    below[id.index()] = below[id.index()].union(below[child.index()]);
                }
            }
        }
        Self { members, starts, below, draws, planes, tolerance: everything.tolerance() }
    }

    #[inline]
    fn group(&self, group: Group) -> &[Member] {
        match self.starts.get(group.0 as usize..) {
            Some(&[start, end, ..]) => &self.members[start as usize..end as usize],
            _ => &[],
        }
    }

    #[inline]
    pub(super) fn offer_group(
        &self,
        map: &Map<'_>,
        group: Group,
        search: &mut FaceSearch,
    ) -> Outcome {
        match self.group(group) {
            members if members.len() > LONGEST_SCAN => {
                self.offer_below(map, Child::Node(NodeId(group.0)), search)
            }
            members => self.offer_members(map, members, search),
        }
    }

    pub(super) fn offer_all(&self, map: &Map<'_>, search: &mut FaceSearch) -> Outcome {
        self.offer_below(map, map.root(), search)?;
        self.offer_members(map, self.group(Group(map.nodes().len() as u32)), search)
    }

    #[inline]
    fn offer_members(&self, map: &Map<'_>, members: &[Member], search: &mut FaceSearch) -> Outcome {
        for member in members {
            if search.is_near(&member.bounds) {
                if member.is_rectangle_under(search) {
                    search.facing = v2::Plane::AXES[member.fills as usize];
                    return Outcome::Break(member.polygon);
                }
                self.offer(map, member.polygon, search)?;
            }
        }
        Outcome::Continue(())
    }

    /// Goes by the boxes alone, so it finds a polygon wherever in the tree a file has put it.
    fn offer_below(&self, map: &Map<'_>, top: Child, search: &mut FaceSearch) -> Outcome {
        let mut pending = SmallVec::<[Child; 64]>::from_slice(&[top]);
        while let Some(child) = pending.pop() {
            if let Child::Node(id) = child
                && search.is_near(&self.below[id.index()])
            {
                let node = &map.nodes()[id.index()];
                // By its edges alone, a point far past a sharp corner would seem to be near.
                if self.draws[id.index()]
                    && search.is_near(&map.polygons()[node.polygon().index()].bounds())
                {
                    self.offer(map, node.polygon(), search)?;
                }
                let children = [node.back(), node.front()].into_iter();
                pending.extend(children.filter(|child| matches!(child, Child::Node(_))));
            }
        }
        Outcome::Continue(())
    }

    #[inline]
    fn offer(&self, map: &Map<'_>, id: PolygonId, search: &mut FaceSearch) -> Outcome {
        let plane = &self.planes[id.index()];
        let outline =
            map.polygons()[id.index()].used_vertices().iter().map(|vertex| widen(vertex.position));
        search.offer(id, (plane.normal(), plane.signed_distance(search.point)), outline)
    }
}
