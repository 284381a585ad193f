use super::bvh;
use crate::Level;
use crate::format::v2::{self, Model, Node, RawLevel};
use crate::format::{Child, ContentFlags, MaterialId, ModelId, PolygonId};
#[cfg(feature = "prepare")]
use crate::level::prepared::PreparedModel;
use crate::query::face_search::{FaceSearch, Outcome};
use crate::query::math::{Facing, largest};
use crate::query::path::Path;
use crate::query::sheet::Sheet;
use crate::query::view::{AxialSplit, Link, View};
use crate::vector::{Vector, add, cross, dot, sub, widen};

/// One model under a mask. A subtree with nothing that the mask matches counts as one leaf.
///
/// With `INSIDE_OUT`, what blocks is all that the mask does not match.
#[derive(Clone, Copy)]
pub(super) struct Masked<'l, const INSIDE_OUT: bool> {
    pub(super) raw: &'l RawLevel<'l>,
    pub(super) model: &'l Model,
    pub(super) mask: ContentFlags,
    #[cfg(feature = "prepare")]
    pub(super) prepared: Option<&'l PreparedModel>,
}

impl<'l> Masked<'l, false> {
    /// None if there is no such model.
    #[inline]
    pub(super) fn new(level: &'l Level<'_>, id: ModelId, mask: ContentFlags) -> Option<Self> {
        Some(Self {
            raw: level.as_raw(),
            model: level.models().get(id.index())?,
            mask,
            #[cfg(feature = "prepare")]
            prepared: level.prepared.model(id),
        })
    }

    pub(super) fn inside_out(self) -> Masked<'l, true> {
        Masked {
            raw: self.raw,
            model: self.model,
            mask: self.mask,
            #[cfg(feature = "prepare")]
            prepared: None,
        }
    }
}

#[inline]
pub(super) fn plane_of(node: &Node, raw: &RawLevel<'_>) -> v2::Plane {
    match usize::try_from(node.plane) {
        Ok(index) => raw.planes[index],
        Err(_) => v2::Plane {
            normal: v2::Plane::AXES[!node.plane as usize],
            distance: node.distance.into(),
        },
    }
}

impl<const INSIDE_OUT: bool> Masked<'_, INSIDE_OUT> {
    /// A link is a child as it is stored. That of a leaf is out of range here.
    #[inline]
    fn node(&self, link: Link) -> Option<(&Node, [Link; 2])> {
        let node = self
            .raw
            .nodes
            .get(link.0 as usize)
            .filter(|node| node.contents.intersects(self.mask))?;
        Some((node, node.children.map(|child| Link(child.cast_unsigned()))))
    }

    /// The triangles of a polygon, if it is a sheet that the mask matches.
    #[inline]
    fn sheets_of(&self, id: PolygonId) -> impl Iterator<Item = Sheet> {
        let polygon = &self.raw.polygons[id.index()];
        let contents = polygon.sheet & self.mask;
        let triangles = if contents.is_empty() { 0..0 } else { polygon.triangles.range() };
        self.raw.triangles[triangles].iter().map(move |triangle| Sheet {
            corners: self.raw.positions(triangle).map(widen),
            contents,
            polygon: polygon.is_drawn().then_some(id),
        })
    }

    pub(super) fn visit_all_sheets(&self, mut visit: impl FnMut(Sheet)) {
        bvh::visit_all(&self.raw.bvh, self.model.sheets, |id| {
            self.sheets_of(id).for_each(&mut visit)
        });
    }

    fn offer(&self, id: PolygonId, search: &mut FaceSearch) -> Outcome {
        let polygon = &self.raw.polygons[id.index()];
        let triangles = if polygon.is_drawn() { polygon.triangles.range() } else { 0..0 };
        self.raw.triangles[triangles].iter().try_for_each(|triangle| {
            if search
                .misses(triangle.corners.map(|corner| &self.raw.vertices[corner as usize].position))
            {
                return Outcome::Continue(());
            }
            let corners @ [a, b, c] = self.raw.positions(triangle).map(widen);
            let normal = cross(sub(b, a), sub(c, a));
            search.offer(id, (normal, dot(normal, sub(search.point, a))), corners.into_iter())
        })
    }
}

impl<const INSIDE_OUT: bool> View for Masked<'_, INSIDE_OUT> {
    type Plane = v2::Plane;
    const IS_INSIDE_OUT: bool = INSIDE_OUT;

    #[inline]
    fn root(&self) -> Link {
        Link(self.model.root.cast_unsigned())
    }

    #[inline]
    fn axial_split(&self, link: Link) -> Option<AxialSplit> {
        let (node, children) = self.node(link)?;
        let facing = Facing::along_axis(!node.plane)?;
        Some(AxialSplit { children, facing, distance: node.distance })
    }

    #[inline]
    fn split(&self, link: Link) -> Option<(v2::Plane, [Link; 2])> {
        let (node, children) = self.node(link)?;
        Some((plane_of(node, self.raw), children))
    }

    #[inline]
    fn contents(&self, link: Link) -> ContentFlags {
        match Child::from(link.0.cast_signed()) {
            Child::Leaf(leaf) => self.raw.leaves[leaf.index()].contents & self.mask,
            Child::Node(_) => ContentFlags::NONE,
        }
    }

    #[inline]
    fn blocks(&self, link: Link) -> bool {
        match INSIDE_OUT {
            false => !self.contents(link).is_empty(),
            true => self.contents(link).is_empty() && self.node(link).is_none(),
        }
    }

    fn extent(&self) -> f64 {
        2.0 * largest(widen(self.model.bounds.min)).max(largest(widen(self.model.bounds.max)))
    }

    #[inline]
    fn visit_sheets(&self, path: impl FnOnce() -> Path, mut visit: impl FnMut(&mut Path, Sheet)) {
        if INSIDE_OUT || self.model.sheets < 0 {
            return;
        }
        bvh::along(&self.raw.bvh, self.model.sheets, &mut path(), |path, id| {
            self.sheets_of(id).for_each(|sheet| visit(path, sheet));
        });
    }

    /// Polygons are not tied to the tree, so it has no short cut to them.
    fn offer_polygons_beside(&self, _: &[Link], _: &mut FaceSearch) -> Outcome {
        Outcome::Continue(())
    }

    #[inline]
    fn offer_all_polygons(&self, search: &mut FaceSearch) -> Outcome {
        let near = search.near;
        let accepts = |node: &_| bvh::children_meeting(node, &near);
        bvh::search(&self.raw.bvh, self.model.faces, accepts, |id| self.offer(id, search))
    }

    fn polygon_normal(&self, polygon: PolygonId) -> Vector {
        let triangles = &self.raw.triangles[self.raw.polygons[polygon.index()].triangles.range()];
        triangles.iter().fold([0.0; 3], |sum, triangle| {
            let [a, b, c] = self.raw.positions(triangle).map(widen);
            add(sum, cross(sub(b, a), sub(c, a)))
        })
    }

    fn tolerance(&self) -> f64 {
        self.model.bounds.tolerance()
    }

    fn material(&self, polygon: PolygonId) -> Option<MaterialId> {
        self.raw.polygons[polygon.index()].material_id()
    }
}
