use glam::DVec3;

use super::aabb::Aabb;

/// The points with `normal . p = distance`. The normal is a unit long, and points to the front.
#[derive(Clone, Copy, PartialEq)]
pub struct Plane {
    pub normal: DVec3,
    pub distance: f64,
}

impl Plane {
    /// None when `normal` has no direction.
    pub fn through(point: DVec3, normal: DVec3) -> Option<Self> {
        let length = normal.length();
        // Dividing keeps a normal along an axis exact; multiplying by the inverse would not.
        let normal = normal / length;
        (length > 0.0 && length.is_finite()).then(|| Self { normal, distance: normal.dot(point) })
    }

    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, distance: -self.distance }
    }

    /// Moved `offset` to the front.
    pub fn shifted(self, offset: f64) -> Self {
        Self { distance: self.distance + offset, ..self }
    }

    /// The distance of `point` in front of the plane.
    #[inline]
    pub fn signed_distance(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.distance
    }

    /// The least and the greatest signed distance of some points.
    #[inline]
    pub fn range_over(&self, points: impl IntoIterator<Item = DVec3>) -> (f64, f64) {
        let distances = points.into_iter().map(|point| self.signed_distance(point));
        distances.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), next| {
            (if next < low { next } else { low }, if next > high { next } else { high })
        })
    }

    /// The least and the greatest signed distance in a box.
    #[inline]
    pub fn range_over_box(&self, bounds: &Aabb) -> (f64, f64) {
        let (middle, reach) =
            (self.signed_distance(bounds.centre()), 0.5 * self.normal.abs().dot(bounds.size()));
        (middle - reach, middle + reach)
    }

    /// The axis that the normal lies exactly along, if any.
    #[inline]
    pub fn axis(&self) -> Option<usize> {
        let nonzero = self.normal.cmpne(DVec3::ZERO).bitmask();
        nonzero.is_power_of_two().then(|| nonzero.trailing_zeros() as usize)
    }

    /// Moves `point` onto the plane, along the axis nearest the normal.
    pub fn lift(&self, mut point: DVec3) -> DVec3 {
        let axis = self.normal.abs().max_position();
        point[axis] = 0.0;
        point[axis] = -self.signed_distance(point) / self.normal[axis];
        point
    }
}
