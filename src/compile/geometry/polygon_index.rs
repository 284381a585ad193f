use glam::DVec3;
use std::cell::Cell;

use super::{aabb::Aabb, bvh::Bvh, plane::Plane, taper::Taper};

/// Finds which of many polygons are near something, even where thousands meet in one point.
pub struct PolygonIndex {
    bvh: Bvh,
    /// For the nodes that are bundles of thin polygons.
    tapers: Vec<Option<Box<Taper>>>,
}

impl PolygonIndex {
    pub fn new<'a>(count: usize, polygon: impl Fn(usize) -> &'a [DVec3] + Copy) -> Self {
        let bvh =
            Bvh::new((0..count).map(|number| Aabb::of_points(polygon(number).iter().copied())));
        let tapers = bvh.summarise(
            |numbers| Taper::round(numbers.iter().map(|&number| polygon(number))).map(Box::new),
            |a, b| a.as_ref()?.union(b.as_ref()?).map(Box::new),
        );
        Self { bvh, tapers }
    }

    /// Roughly the middle of the polygons at a point, if there are a great many.
    pub fn middle_of_crowd(&self, point: DVec3, margin: f64) -> Option<DVec3> {
        self.bvh.middle_of_crowd(&Aabb::at(point).grown(margin))
    }

    /// Visits each polygon that may reach into `region` behind all of `planes`, until `visit` is
    /// false. Returns whether it never was.
    pub fn search(
        &self,
        region: &Aabb,
        planes: &[Plane],
        mut visit: impl FnMut(usize) -> bool,
    ) -> bool {
        let goes_on = Cell::new(true);
        let may_touch = |bounds: &Aabb| {
            bounds.overlaps(region)
                && planes.iter().all(|plane| plane.range_over_box(bounds).0 <= 0.0)
        };
        let bundle_may_touch = |node: usize| {
            goes_on.get()
                && self.tapers[node].as_ref().is_none_or(|taper| taper.touches(region, planes))
        };
        self.bvh.search_nodes(may_touch, bundle_may_touch, |number| {
            goes_on.set(goes_on.get() && visit(number))
        });
        goes_on.get()
    }
}
