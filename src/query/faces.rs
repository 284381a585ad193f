//! Finds the drawn polygon at a point of contact.

use alloc::{vec, vec::Vec};
use core::{mem, ops::ControlFlow};
use smallvec::SmallVec;

use super::Tree;
use super::plane::{Facing, Plane, each_way, largest, length, narrow};
use crate::format::{Child, NodeId, Polygon, PolygonId, Vertex};
use crate::vector::{Vector, cross, dot, sub, widen};
use crate::{Bounds, Map};

/// The polygons that belong to one split or one empty region, by the number of its top node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Group(pub(super) u32);

impl Group {
    pub(super) const NONE: Self = Self(1 << 30);
}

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
    pub(super) fn new(id: PolygonId, polygon: &Polygon, plane: &Plane) -> Self {
        let bounds = Bounds::of_polygon(polygon);
        // It does if each corner is one of the box's, and opposite ones are as far apart as can be.
        let spans = |a: &Vertex, b: &Vertex| {
            Bounds { min: a.position, max: a.position }
                .union(Bounds { min: b.position, max: b.position })
                == bounds
        };
        let is_rectangle = matches!(polygon.used_vertices(), [a, b, c, d] if spans(a, c) && spans(b, d) && a.position != b.position && a.position != d.position);
        Self {
            bounds,
            polygon: id,
            fills: if is_rectangle { plane.facing() } else { Facing::Oblique },
        }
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
    tolerance: f64,
}

impl Faces {
    /// `order` lists parents first, and `groups` holds the group of each node.
    pub(super) fn new(
        map: &Map<'_>,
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
        Self { members, starts, below, draws, tolerance: everything.tolerance() }
    }

    #[inline]
    fn group(&self, group: Group) -> &[Member] {
        match self.starts.get(group.0 as usize..) {
            Some(&[start, end, ..]) => &self.members[start as usize..end as usize],
            _ => &[],
        }
    }
}

/// A search for the polygon at one point.
struct Search<'t, 'a> {
    tree: &'t Tree<'a>,
    point: Vector,
    /// The unit normal of the contact, which points into empty space.
    normal: Vector,
    /// The least cosine between that and the normal of a polygon that counts.
    least_alignment: f64,
    reach: f64,
    near: Bounds,
    /// The best of the polygons that the point only just misses, or that face away.
    runner_up: Option<(f64, PolygonId)>,
}

impl Tree<'_> {
    /// The polygon that a ray stopped at. `likely` holds it in files that our compiler wrote.
    #[inline]
    pub(super) fn polygon_under_ray(
        &self,
        point: Vector,
        normal: Vector,
        likely: [Group; 2],
    ) -> Option<PolygonId> {
        let mut search = Search::new(self, point, normal, 0.9, 0.0);
        search.try_groups(&likely).break_value().or_else(|| search.try_everywhere())
    }

    /// A polygon that a box touches at `point`, give or take `slop`. At an edge or a corner of the
    /// level, the normal of the contact is that of no polygon.
    pub(super) fn polygon_under_box(
        &self,
        point: Vector,
        normal: Vector,
        slop: Vector,
        likely: &[Group],
    ) -> Option<PolygonId> {
        let mut search = Search::new(self, point, normal, 1e-3, largest(slop));
        // The point is often on the rim of a polygon, and any that the box touches will do.
        let on_rim = |search: &Search<'_, '_>| {
            search.runner_up.filter(|best| best.0 < search.reach).map(|best| best.1)
        };
        search
            .try_groups(likely)
            .break_value()
            .or_else(|| on_rim(&search))
            .or_else(|| search.try_everywhere())
    }
}

impl<'t, 'a> Search<'t, 'a> {
    #[inline]
    fn new(
        tree: &'t Tree<'a>,
        point: Vector,
        normal: Vector,
        least_alignment: f64,
        slop: f64,
    ) -> Self {
        let reach = tree.faces.tolerance + slop;
        let near =
            Bounds { min: narrow(point.map(|p| p - reach)), max: narrow(point.map(|p| p + reach)) };
        Self { tree, point, normal, least_alignment, reach, near, runner_up: None }
    }

    #[inline]
    fn try_groups(&mut self, groups: &[Group]) -> ControlFlow<PolygonId> {
        groups.iter().try_for_each(|&group| {
            match self.tree.faces.group(group).len() > LONGEST_SCAN {
                true => self.try_below(Child::Node(NodeId(group.0))),
                false => self.try_group(group),
            }
        })
    }

    fn try_everywhere(&mut self) -> Option<PolygonId> {
        let unused = Group(self.tree.map.nodes().len() as u32);
        (self.try_below(self.tree.map.root()).break_value())
            .or_else(|| self.try_group(unused).break_value())
            .or(self.runner_up.map(|(_, polygon)| polygon))
    }

    #[inline]
    fn try_group(&mut self, group: Group) -> ControlFlow<PolygonId> {
        for member in self.tree.faces.group(group) {
            if self.is_near(&member.bounds) {
                if self.is_on_rectangle(member) {
                    return ControlFlow::Break(member.polygon);
                }
                self.try_polygon(member.polygon)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Goes by the boxes alone, so it finds a polygon wherever in the tree a file has put it.
    fn try_below(&mut self, top: Child) -> ControlFlow<PolygonId> {
        let Tree { map, faces, .. } = self.tree;
        let mut pending = SmallVec::<[Child; 64]>::from_slice(&[top]);
        while let Some(child) = pending.pop() {
            if let Child::Node(id) = child
                && self.is_near(&faces.below[id.index()])
            {
                let node = &map.nodes()[id.index()];
                if faces.draws[id.index()] {
                    self.try_polygon(node.polygon())?;
                }
                pending.extend(
                    [node.back(), node.front()]
                        .into_iter()
                        .filter(|child| matches!(child, Child::Node(_))),
                );
            }
        }
        ControlFlow::Continue(())
    }

    /// The member is known to be near.
    #[inline]
    fn is_on_rectangle(&self, Member { bounds, fills, .. }: &Member) -> bool {
        let (way, low, high) = (*fills as usize, widen(bounds.min), widen(bounds.max));
        let is_within = |axis: usize| {
            (axis == way % 3) | ((low[axis] <= self.point[axis]) & (self.point[axis] <= high[axis]))
        };
        each_way(self.normal).get(way).is_some_and(|&alignment| alignment > self.least_alignment)
            && is_within(0) & is_within(1) & is_within(2)
    }

    #[inline]
    fn is_near(&self, bounds: &Bounds) -> bool {
        (0..3).fold(true, |near, axis| {
            near & (bounds.min[axis] <= self.near.max[axis])
                & (self.near.min[axis] <= bounds.max[axis])
        })
    }

    #[inline]
    fn try_polygon(&mut self, id: PolygonId) -> ControlFlow<PolygonId> {
        let plane = &self.tree.planes[id.index()];
        let (facing, size) = (plane.normal(), length(plane.normal()));
        let alignment = dot(facing, self.normal);
        let height = plane.height(self.point).abs();
        if height > self.reach * size || alignment.abs() <= self.least_alignment * size {
            return ControlFlow::Continue(());
        }
        let vertices = self.tree.map.polygons()[id.index()].used_vertices();
        let mut outside = 0.0_f64;
        let mut from = widen(vertices[vertices.len() - 1].position);
        for to in vertices.iter().map(|vertex| widen(vertex.position)) {
            let edge = sub(to, from);
            let inward = dot(cross(facing, edge), sub(self.point, from));
            if inward < 0.0 {
                outside = outside.max(-inward / (length(edge) * size));
            }
            from = to;
        }
        if outside == 0.0 && alignment > 0.0 {
            return ControlFlow::Break(id);
        }
        let demerit = outside + if alignment > 0.0 { 0.0 } else { self.reach };
        if outside <= self.reach && self.runner_up.is_none_or(|(best, _)| demerit < best) {
            self.runner_up = Some((demerit, id));
        }
        ControlFlow::Continue(())
    }
}
