use core::iter::FusedIterator;
use smallvec::SmallVec;

use super::tree::Tree;
use crate::format::{Child, NodeId, PolygonId};
use crate::query::{frustum::Frustum, math::all_finite, plane::Plane};
use crate::vector::{Vector, widen};

/// The drawn polygons in order of depth from an eye, whichever way they face.
///
/// A polygon that several nodes share comes once. One that no node uses has no place in the order,
/// and does not come.
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct DrawOrder<'t> {
    tree: &'t Tree<'t>,
    eye: Vector,
    far_first: bool,
    frustum: Option<Frustum>,
    /// The subtree to list next.
    next: Option<Child>,
    /// Nodes whose first side is being listed, each with its second side.
    waiting: SmallVec<[(NodeId, Child); 256]>,
}

impl Tree<'_> {
    /// The drawn polygons, each before any that can hide it from `eye`: the painter's order.
    ///
    /// ```
    /// # let bytes = include_bytes!("../../../spec/conformance/valid/room.absp");
    /// # let tree = absp::query::Tree::new(absp::Map::from_bytes(bytes)?);
    /// let mut triangles = 0;
    /// for id in tree.back_to_front([128.0, 64.0, 32.0]) {
    ///     triangles += tree.map().polygons()[id.index()].used_indices().len() / 3;
    /// }
    /// assert_eq!(triangles, 12);
    /// # Ok::<(), absp::Fault>(())
    /// ```
    pub fn back_to_front(&self, eye: [f32; 3]) -> DrawOrder<'_> {
        self.draw_order(eye, true)
    }

    /// The reverse of [`back_to_front`](Self::back_to_front).
    pub fn front_to_back(&self, eye: [f32; 3]) -> DrawOrder<'_> {
        self.draw_order(eye, false)
    }

    fn draw_order(&self, eye: [f32; 3], far_first: bool) -> DrawOrder<'_> {
        let next = all_finite(&[eye]).then(|| self.map().root());
        DrawOrder {
            tree: self,
            eye: widen(eye),
            far_first,
            frustum: None,
            next,
            waiting: SmallVec::new(),
        }
    }
}

impl DrawOrder<'_> {
    /// Leaves out each polygon that is wholly outside a plane of `frustum`.
    pub fn within(mut self, frustum: Frustum) -> Self {
        self.frustum = Some(frustum);
        self
    }
}

impl Iterator for DrawOrder<'_> {
    type Item = PolygonId;

    fn next(&mut self) -> Option<PolygonId> {
        let (map, faces) = (self.tree.map(), self.tree.faces());
        loop {
            while let Some(Child::Node(id)) = self.next.take()
                && !self.frustum.is_some_and(|frustum| frustum.culls_box(&faces.below[id.index()]))
            {
                let node = &map.nodes()[id.index()];
                let eye_in_front =
                    faces.planes[node.polygon().index()].signed_distance(self.eye) >= 0.0;
                let (first, second) = match eye_in_front == self.far_first {
                    true => (node.back(), node.front()),
                    false => (node.front(), node.back()),
                };
                self.waiting.push((id, second));
                self.next = Some(first);
            }
            let (id, second) = self.waiting.pop()?;
            self.next = Some(second);
            let polygon = map.nodes()[id.index()].polygon();
            let is_culled = |frustum: Frustum| {
                frustum.culls_polygon(map.polygons()[polygon.index()].used_vertices())
            };
            if faces.draws[id.index()] && !self.frustum.is_some_and(is_culled) {
                return Some(polygon);
            }
        }
    }
}

impl FusedIterator for DrawOrder<'_> {}
