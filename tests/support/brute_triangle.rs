//! One triangle, by brute force.

use super::vector::{V, bounds, cross, dot, lerp, norm, sub, unit};

pub struct BruteTriangle {
    pub corners: [V; 3],
    pub bounds: [V; 2],
    pub normal: V,
}

impl BruteTriangle {
    /// None if it has no area.
    pub fn new(corners @ [a, b, c]: [V; 3]) -> Option<Self> {
        let normal = cross(sub(b, a), sub(c, a));
        (norm(normal) > 0.0).then(|| Self {
            corners,
            bounds: bounds(corners),
            normal: unit(normal),
        })
    }

    pub fn area(&self) -> f64 {
        let [a, b, c] = self.corners;
        norm(cross(sub(b, a), sub(c, a))) / 2.0
    }

    fn edges(&self) -> [(V, V); 3] {
        [0, 1, 2].map(|index| (self.corners[index], self.corners[(index + 1) % 3]))
    }

    fn height(&self, point: V) -> f64 {
        dot(self.normal, sub(point, self.corners[0]))
    }

    /// How far inside the edges a point is, seen along the normal.
    fn inset(&self, point: V) -> f64 {
        self.edges()
            .map(|(from, to)| dot(cross(self.normal, unit(sub(to, from))), sub(point, from)))
            .into_iter()
            .fold(f64::MAX, f64::min)
    }

    pub fn distance(&self, point: V) -> f64 {
        if self.inset(point) >= 0.0 {
            return self.height(point).abs();
        }
        let to_edge = |(from, to): (V, V)| {
            let share = dot(sub(point, from), sub(to, from)) / dot(sub(to, from), sub(to, from));
            norm(sub(point, lerp(from, to, share.clamp(0.0, 1.0))))
        };
        self.edges().map(to_edge).into_iter().fold(f64::MAX, f64::min)
    }

    /// Where a segment goes through it, if it does so wherever within `margin` the triangle is.
    pub fn piercing(&self, start: V, end: V, margin: f64) -> Option<V> {
        let (first, last) = (self.height(start), self.height(end));
        let at = |height: f64| lerp(start, end, (first - height) / (first - last));
        (first.min(last) < -margin
            && first.max(last) > margin
            && self.inset(at(margin)).min(self.inset(at(-margin))) > margin)
            .then(|| at(0.0))
    }

    /// Its share of the sphere round a point; positive from behind.
    pub fn winding(&self, point: V) -> f64 {
        let [a, b, c] = self.corners.map(|corner| sub(corner, point));
        let [la, lb, lc] = [a, b, c].map(norm);
        let below = la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb;
        dot(a, cross(b, c)).atan2(below) / std::f64::consts::TAU
    }
}
