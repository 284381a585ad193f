use glam::DVec3;

use super::{aabb::Aabb, plane::Plane};

/// The convex hull of two boxes. It fits a fan of long thin polygons, whose own boxes all overlap.
#[derive(Clone, Copy)]
pub struct Taper([Aabb; 2]);

impl Taper {
    /// None unless the corners of each polygon lie in two bunches, the same two for all.
    pub fn round<'a>(polygons: impl Iterator<Item = &'a [DVec3]> + Clone) -> Option<Self> {
        let first = polygons.clone().next()?;
        let farthest = |from: DVec3| {
            let corners = first.iter().copied();
            corners.max_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from)))
        };
        let one = farthest(*first.first()?)?;
        let seeds = [one, farthest(one)?];
        let mut ends = [Aabb::EMPTY; 2];
        for &corner in polygons.flatten() {
            let [to_one, to_other] = seeds.map(|seed| seed.distance_squared(corner));
            let end = &mut ends[usize::from(to_other < to_one)];
            *end = end.union(Aabb::at(corner));
        }
        Self(ends).if_slender()
    }

    pub fn union(&self, Self([c, d]): &Self) -> Option<Self> {
        let Self([a, b]) = self;
        let pairings = [[a.union(*c), b.union(*d)], [a.union(*d), b.union(*c)]].map(Self);
        pairings.into_iter().min_by(|a, b| a.width().total_cmp(&b.width()))?.if_slender()
    }

    fn width(&self) -> f64 {
        self.0[0].size().max(self.0[1].size()).max_element()
    }

    fn if_slender(self) -> Option<Self> {
        let length = self.0[0].union(self.0[1]).size().max_element();
        (self.0[1].min.is_finite() && 4.0 * self.width() < length).then_some(self)
    }

    /// Whether any box on the way from one end to the other reaches into `region`, and behind each
    /// of `planes`.
    pub fn touches(&self, region: &Aabb, planes: &[Plane]) -> bool {
        let [low, high] =
            [self.0.map(|end| end.min - region.max), self.0.map(|end| region.min - end.max)];
        let from_region = (0..3).flat_map(|axis| [low, high].map(|gaps| gaps.map(|gap| gap[axis])));
        let from_planes = planes.iter().map(|plane| self.0.map(|end| plane.range_over_box(&end).0));
        let closed = |[from, to]: [f64; 2], [start, end]: [f64; 2]| {
            let span = match (start > 0.0, end > 0.0) {
                (true, true) => return None,
                (true, false) => [from.max(start / (start - end)), to],
                (false, true) => [from, to.min(start / (start - end))],
                (false, false) => [from, to],
            };
            (span[0] <= span[1] + 4.0 * f64::EPSILON).then_some(span)
        };
        from_region.chain(from_planes).try_fold([0.0, 1.0], closed).is_some()
    }
}
