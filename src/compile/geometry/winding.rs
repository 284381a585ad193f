use glam::DVec3;
use smallvec::SmallVec;
use std::ops::Deref;

use super::{Aabb, Plane};

/// The corners of a convex polygon, anticlockwise from the front.
#[derive(Default)]
pub struct Winding(SmallVec<[DVec3; 4]>);

/// Where a polygon is in relation to a plane.
#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    Front,
    Back,
    On,
    Across,
}

impl Position {
    /// From the least and greatest height. A polygon that crosses by `slack` or less does not cross.
    #[inline]
    pub fn of((low, high): (f64, f64), slack: f64) -> Self {
        match (high > slack, low < -slack) {
            (true, false) => Self::Front,
            (false, true) => Self::Back,
            (false, false) => Self::On,
            (true, true) => Self::Across,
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
        self.points().zip(self.points().skip(1).chain(self.points().take(1)))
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
        Position::of(plane.span(self.points()), slack)
    }

    /// The parts in front of and behind a plane that the polygon is [across](Position::Across).
    /// A corner within `slack` of the plane goes into both.
    pub fn split(&self, plane: &Plane, slack: f64) -> [Self; 2] {
        let [mut front, mut back] = [SmallVec::new(), SmallVec::new()];
        let axis = plane.axis();
        for (from, to) in self.edges() {
            let (here, next) = (plane.height(from), plane.height(to));
            if here >= -slack {
                front.push(from);
            }
            if here <= slack {
                back.push(from);
            }
            if here.min(next) < -slack && here.max(next) > slack {
                // From the front end, so that both polygons along an edge get the same point.
                let mut crossing = match here > 0.0 {
                    true => from + (to - from) * (here / (here - next)),
                    false => to + (from - to) * (next / (next - here)),
                };
                if let Some(axis) = axis {
                    crossing[axis] = plane.distance * plane.normal[axis];
                }
                front.push(crossing);
                back.push(crossing);
            }
        }
        [Self(front), Self(back)]
    }

    /// The part that is behind or on all of `planes`, if there is one.
    pub fn behind(mut self, planes: impl IntoIterator<Item = Plane>, slack: f64) -> Option<Self> {
        for plane in planes {
            match self.position(&plane, slack) {
                Position::Front => return None,
                Position::Across => [_, self] = self.split(&plane, slack),
                Position::Back | Position::On => {}
            }
        }
        Some(self)
    }

    /// The distance to `point`. `normal` is the polygon's unit normal.
    pub fn distance(&self, normal: DVec3, point: DVec3) -> f64 {
        if self.edges().all(|(from, to)| normal.cross(to - from).dot(point - from) > 0.0) {
            return normal.dot(point - self[0]).abs();
        }
        let to_edge = |(from, to): (DVec3, DVec3)| {
            let share =
                (point - from).dot(to - from) / (to - from).length_squared().max(f64::MIN_POSITIVE);
            point.distance_squared(from.lerp(to, share.clamp(0.0, 1.0)))
        };
        self.edges().map(to_edge).fold(f64::INFINITY, f64::min).sqrt()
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
