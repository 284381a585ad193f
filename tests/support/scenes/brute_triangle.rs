//! One triangle, by brute force.

use super::vector::{AXES, V, bounds, cross, dot, lerp, mean, mul, norm, sub, unit};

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

    pub fn centre(&self) -> V {
        mean(&self.corners)
    }

    pub fn edges(&self) -> [(V, V); 3] {
        [0, 1, 2].map(|index| (self.corners[index], self.corners[(index + 1) % 3]))
    }

    pub fn height(&self, point: V) -> f64 {
        dot(self.normal, sub(point, self.corners[0]))
    }

    /// How far inside the edges a point is, seen along the normal.
    pub fn inset(&self, point: V) -> f64 {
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

    /// Where a segment is at a height above its plane.
    pub fn crossing(&self, start: V, end: V, height: f64) -> Option<V> {
        let share = (self.height(start) - height) / (self.height(start) - self.height(end));
        (0.0..=1.0).contains(&share).then(|| lerp(start, end, share))
    }

    /// The fractions between which a moving box meets it, by separating axes, when it is grown by
    /// `grow`. With a `depth`, it takes in all that is behind it and no farther away than that.
    pub fn span(&self, start: V, end: V, half: V, depth: f64, grow: f64) -> Option<(f64, f64)> {
        let bevels = self.edges().into_iter().flat_map(|(from, to)| {
            [AXES[0], AXES[1], AXES[2], self.normal].map(|axis| cross(unit(sub(to, from)), axis))
        });
        let axes = [self.normal]
            .into_iter()
            .chain(AXES)
            .chain(bevels.filter(|&bevel| norm(bevel) > 1e-9).map(unit));
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for direction in axes.flat_map(|axis| [axis, mul(axis, -1.0)]) {
            let corners = self.corners.map(|corner| dot(direction, corner));
            // A half ball reaches forwards only with its rim.
            let backing = if dot(direction, self.normal) > 0.0 {
                norm(cross(direction, self.normal))
            } else {
                1.0
            };
            let reach = corners.into_iter().fold(f64::MIN, f64::max)
                + depth * backing
                + grow
                + dot(direction.map(f64::abs), half);
            let (first, last) = (dot(direction, start) - reach, dot(direction, end) - reach);
            match (first > 0.0, last > 0.0) {
                (true, true) => return None,
                (true, false) => enter = enter.max(first / (first - last)),
                (false, true) => leave = leave.min(first / (first - last)),
                (false, false) => {}
            }
        }
        (enter <= leave).then_some((enter, leave))
    }

    /// The middle of the piece of it that is in a box, which may be flat.
    pub fn point_in_box(&self, centre: V, half: V) -> Option<V> {
        let slack = 1e-12 * (norm(centre) + norm(half));
        let mut piece = self.corners.to_vec();
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let excess = |point: V| sign * (point[axis] - centre[axis]) - half[axis] - slack;
            let clip = |(&from, &to): (&V, &V)| {
                let (here, there) = (excess(from), excess(to));
                let cut =
                    ((here > 0.0) != (there > 0.0)).then(|| lerp(from, to, here / (here - there)));
                (here <= 0.0).then_some(from).into_iter().chain(cut)
            };
            piece = piece.iter().zip(piece.iter().cycle().skip(1)).flat_map(clip).collect();
        }
        (!piece.is_empty()).then(|| mean(&piece))
    }

    /// Its share of the sphere round a point; positive from behind.
    pub fn winding(&self, point: V) -> f64 {
        let [a, b, c] = self.corners;
        let [a, b, c] = [sub(a, point), sub(b, point), sub(c, point)];
        let [la, lb, lc] = [norm(a), norm(b), norm(c)];
        let below = la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb;
        dot(a, cross(b, c)).atan2(below) / std::f64::consts::TAU
    }
}
