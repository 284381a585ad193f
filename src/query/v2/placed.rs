//! A model that has been moved and turned.
//!
//! Its planes and triangles are brought to the query, and not the query to them. A box then keeps
//! its sides along the level's axes, and is as exact against a turned model as against the world.

use super::placement::Placement;
use crate::format::{Bounds, ContentFlags, MaterialId, PolygonId, v2};
use crate::query::face_search::{FaceSearch, Outcome};
use crate::query::frame::Frame;
use crate::query::math::largest;
use crate::query::path::Path;
use crate::query::sheet::Sheet;
use crate::query::view::{AxialSplit, Link, View};
use crate::vector::{Vector, widen};

pub(super) struct Placed<V> {
    pub(super) stored: V,
    pub(super) frame: Frame,
    pub(super) bounds: Bounds,
}

impl<V> Placed<V> {
    pub(super) fn new(stored: V, placement: &Placement) -> Self {
        Self { stored, frame: placement.frame(), bounds: placement.bounds() }
    }
}

impl<V: View<Plane = v2::Plane>> View for Placed<V> {
    type Plane = v2::Plane;
    const IS_INSIDE_OUT: bool = V::IS_INSIDE_OUT;

    fn root(&self) -> Link {
        self.stored.root()
    }

    fn axial_split(&self, _: Link) -> Option<AxialSplit> {
        None
    }

    #[inline]
    fn split(&self, link: Link) -> Option<(v2::Plane, [Link; 2])> {
        let (plane, children) = self.stored.split(link)?;
        Some((self.frame.plane(plane), children))
    }

    fn blocks(&self, link: Link) -> bool {
        self.stored.blocks(link)
    }

    fn contents(&self, leaf: Link) -> ContentFlags {
        self.stored.contents(leaf)
    }

    fn extent(&self) -> f64 {
        2.0 * largest(widen(self.bounds.min)).max(largest(widen(self.bounds.max)))
    }

    fn visit_sheets(&self, path: impl FnOnce() -> Path, mut visit: impl FnMut(&mut Path, Sheet)) {
        let (frame, mut path) = (&self.frame, path());
        let stored_path = frame.stored_path(&path);
        self.stored.visit_sheets(
            || stored_path,
            |stored_path, sheet| {
                let corners = sheet.corners.map(|corner| frame.point(corner));
                visit(&mut path, Sheet { corners, ..sheet });
                stored_path.until = path.until;
            },
        );
    }

    fn offer_polygons_beside(&self, _: &[Link], _: &mut FaceSearch) -> Outcome {
        Outcome::Continue(())
    }

    fn offer_all_polygons(&self, search: &mut FaceSearch) -> Outcome {
        let contact =
            [self.frame.stored_point(search.point), self.frame.stored_direction(search.normal)];
        let turn_back = |direction| self.frame.direction(direction);
        search.in_frame(contact, turn_back, |search| self.stored.offer_all_polygons(search))
    }

    fn polygon_normal(&self, polygon: PolygonId) -> Vector {
        self.frame.direction(self.stored.polygon_normal(polygon))
    }

    fn tolerance(&self) -> f64 {
        self.stored.tolerance()
    }

    fn material(&self, polygon: PolygonId) -> Option<MaterialId> {
        self.stored.material(polygon)
    }
}
