use glam::DVec3;
use smallvec::SmallVec;
use std::ops::Deref;

use super::{aabb::Aabb, plane::Plane};

/// The corners of a convex polygon, anticlockwise from the front.
#[derive(Default)]
pub struct Winding(SmallVec<[DVec3; 4]>);

/// Where a polygon is in relation to a plane.
#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    On,
    Front,
    Back,
    Across,
}

impl Position {
    /// From the least and greatest signed distance. A polygon that crosses by `slack` or less does not cross.
    #[inline]
    pub fn of((low, high): (f64, f64), slack: f64) -> Self {
        // This compiles to no branch, where a match on the pair would be mispredicted.
        match u8::from(high > slack) | u8::from(low < -slack) << 1 {
            0 => Self::On,
            1 => Self::Front,
            2 => Self::Back,
            _ => Self::Across,
        }
    }
}

impl Winding {
    /// A quadrilateral in `plane` that covers all of it within `bounds`.
    pub fn covering(plane: &Plane, bounds: &Aabb) -> Self {
        let axis = plane.normal.abs().max_position();
        let (mut u, mut v) = ((axis + 1) % 3, (axis + 2) % 3);
        if plane.normal[axis] < 0.0 {
            (u, v) = (v, u);
        }
        let (low, high) = (bounds.min, bounds.max);
        let corner = |(along_u, along_v): (DVec3, DVec3)| {
            let mut point = along_u;
            point[v] = along_v[v];
            point[u] = along_u[u];
            plane.lift(point)
        };
        [(low, low), (high, low), (high, high), (low, high)].into_iter().map(corner).collect()
    }

    pub fn points(&self) -> impl Iterator<Item = DVec3> + Clone + '_ {
        self.0.iter().copied()
    }

    /// Each corner with the next.
    pub fn edges(&self) -> impl Iterator<Item = (DVec3, DVec3)> + '_ {
        let points: &[DVec3] = self;
        (0..points.len()).map(|index| (points[index], *points.get(index + 1).unwrap_or(&points[0])))
    }

    /// The planes through its edges, which face outwards. `normal` is the way that it faces.
    pub fn sides(&self, normal: DVec3) -> impl Iterator<Item = Plane> + '_ {
        self.edges().filter_map(move |(from, to)| Plane::through(from, (to - from).cross(normal)))
    }

    pub fn moved(&self, offset: DVec3) -> Self {
        self.points().map(|point| point + offset).collect()
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::of_points(self.points())
    }

    /// The mean of the corners.
    pub fn centre(&self) -> DVec3 {
        self.points().sum::<DVec3>() / self.len() as f64
    }

    /// The normal, twice the area long.
    pub fn area_normal(&self) -> DVec3 {
        self.windows(2).skip(1).map(|pair| (pair[0] - self[0]).cross(pair[1] - self[0])).sum()
    }

    /// Within a factor of two, the size across the narrow way.
    pub fn width(&self) -> f64 {
        self.area_normal().length() / self.bounds().size().length().max(f64::MIN_POSITIVE)
    }

    #[inline]
    pub fn position(&self, plane: &Plane, slack: f64) -> Position {
        Position::of(plane.range_over(self.points()), slack)
    }

    /// The parts in front of and behind a plane that the polygon is [across](Position::Across).
    /// A corner within `slack` of the plane goes into both.
    pub fn split(&self, plane: &Plane, slack: f64) -> [Self; 2] {
        [plane.flipped(), *plane].map(|plane| {
            let mut part = SmallVec::new();
            clip(self, &plane, slack, |point| part.push(point));
            Self(part)
        })
    }

    /// The part that is behind or on all of `planes`, if there is one.
    pub fn behind(&self, planes: impl IntoIterator<Item = Plane>, slack: f64) -> Option<Self> {
        self.with_part_behind(planes, slack, |part| Self(SmallVec::from_slice(part)))
    }

    /// Like [`behind`](Self::behind), but lends the part to `look`, which usually takes no allocation.
    #[inline]
    pub fn with_part_behind<T>(
        &self,
        planes: impl IntoIterator<Item = Plane>,
        slack: f64,
        look: impl FnOnce(&[DVec3]) -> T,
    ) -> Option<T> {
        let (mut part, mut spare) =
            (&mut SmallVec::<[DVec3; 16]>::new(), &mut SmallVec::<[DVec3; 16]>::new());
        for plane in planes {
            let points: &[DVec3] = if part.is_empty() { self } else { part };
            match Position::of(plane.range_over(points.iter().copied()), slack) {
                Position::Front => return None,
                Position::Across => {
                    spare.clear();
                    clip(points, &plane, slack, |point| spare.push(point));
                    std::mem::swap(&mut part, &mut spare);
                }
                Position::Back | Position::On => {}
            }
        }
        Some(look(if part.is_empty() { self } else { part }))
    }

    /// Its point that is nearest to `point`. `normal` is the polygon's unit normal.
    pub fn nearest(&self, normal: DVec3, point: DVec3) -> DVec3 {
        if self.edges().all(|(from, to)| normal.cross(to - from).dot(point - from) > 0.0) {
            return point - normal * normal.dot(point - self[0]);
        }
        let on_edge = |(from, to): (DVec3, DVec3)| {
            let fraction =
                (point - from).dot(to - from) / (to - from).length_squared().max(f64::MIN_POSITIVE);
            from.lerp(to, fraction.clamp(0.0, 1.0))
        };
        let nearer = |a: DVec3, b: DVec3| {
            if point.distance_squared(b) < point.distance_squared(a) { b } else { a }
        };
        self.edges().map(on_edge).fold(self[0], nearer)
    }
}

/// Hands on the corners of the part of a polygon that is behind a plane.
#[inline]
fn clip(points: &[DVec3], plane: &Plane, slack: f64, mut keep: impl FnMut(DVec3)) {
    let Some(&last) = points.last() else { return };
    let (mut from, mut here) = (last, plane.signed_distance(last));
    for &to in points {
        let next = plane.signed_distance(to);
        if (here > slack && next < -slack) || (here < -slack && next > slack) {
            // Swapping the ends or the sides changes no bit of this, so neighbours get one point.
            let mut crossing = (to * here - from * next) / (here - next);
            crossing = DVec3::select(from.cmpeq(to), from, crossing);
            if let Some(axis) = plane.axis() {
                crossing[axis] = plane.distance * plane.normal[axis];
            }
            keep(crossing);
        }
        if next <= slack {
            keep(to);
        }
        (from, here) = (to, next);
    }
}

/// The derived one would clone corner by corner.
impl Clone for Winding {
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }
}

impl Deref for Winding {
    type Target = [DVec3];

    #[inline]
    fn deref(&self) -> &[DVec3] {
        &self.0
    }
}

impl FromIterator<DVec3> for Winding {
    fn from_iter<I: IntoIterator<Item = DVec3>>(points: I) -> Self {
        Self(points.into_iter().collect())
    }
}
