//! When a moving sphere or capsule first touches something convex.
//!
//! The method is Seidel's, as for a linear programme. The first touch of a whole plane is the answer
//! if its point is on the face. If not, the answer is on the line of an edge that the point is
//! beyond, and if the touch of that line is off the edge, at its end. A capsule is a sphere whose
//! centre is free along an axis, and is held to the ends of that in the same way.
//!
//! Points are measured from the origin of the path.

use smallvec::SmallVec;

use super::simplex::Constraint;
use crate::query::math::{advance, largest, length, scale, unit};
use crate::query::path::{Contact, Path};
use crate::query::tolerance::{BOX_MARGIN, PARALLEL};
use crate::vector::{Vector, add, cross, dot, sub};

/// Each plane that is taken in makes the touch later, so stopping here can only stop the shape early.
const MAX_ACTIVE_PLANES: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Capsule {
    motion: Vector,
    /// From its centre to that of one end. It is zero for a sphere.
    axis: Vector,
    radius: f64,
    until: f64,
}

#[derive(Clone, Copy)]
struct Touch {
    travel: f64,
    point: Vector,
    /// Points at the capsule, and has any length.
    normal: Vector,
}

/// The points with `normal . p <= limit`. The normal is a unit long.
#[derive(Clone, Copy)]
struct HalfSpace {
    normal: Vector,
    limit: f64,
}

/// When a point that starts at `gap` from the origin first comes within `radius` of it, and where
/// it is then.
#[inline]
pub(in crate::query) fn enters_ball(
    gap: Vector,
    motion: Vector,
    radius: f64,
) -> Option<(f64, Vector)> {
    let (excess, closing) = (dot(gap, gap) - radius * radius, -dot(gap, motion));
    if excess < 0.0 {
        return Some((0.0, gap));
    }
    // By way of the nearest point, the discriminant keeps its digits however far the start is.
    let speed = dot(motion, motion);
    let nearest = advance(gap, motion, closing / speed);
    let depth = radius * radius - dot(nearest, nearest);
    (closing > 0.0 && depth > 0.0).then(|| {
        let root = libm::sqrt(depth * speed);
        (excess / (closing + root), advance(nearest, motion, -root / speed))
    })
}

impl Capsule {
    #[inline]
    pub(super) fn of(path: &Path) -> Self {
        Self { motion: path.motion, axis: path.half, radius: path.radius, until: path.until }
    }

    /// The edges run anticlockwise round `normal`, in the plane of the points with
    /// `normal . p = distance`. They are moved out by `growth`.
    #[inline]
    pub(super) fn meets_polygon(
        &self,
        edges: [[Vector; 2]; 4],
        normal: Vector,
        distance: f64,
        growth: f64,
    ) -> Option<Contact> {
        let size = Some(length(normal)).filter(|&size| size > 0.0)?;
        let normal = scale(normal, 1.0 / size);
        let on_plane = self.meets_plane(HalfSpace { normal, limit: distance / size })?;
        let mut grown = Self { radius: self.radius + growth, ..*self };
        let mut inward = [0.0; 4];
        for (inward, [from, to]) in inward.iter_mut().zip(edges) {
            *inward = dot(normal, cross(sub(from, on_plane.point), sub(to, on_plane.point)));
        }
        // Rounding may have left it no area, and the point in line with all of its edges.
        let (is_in_line, mut on_rim) = (inward == [0.0; 4], None);
        if !is_in_line && inward.iter().all(|&inward| inward >= 0.0) {
            return Some(self.contact(on_plane));
        }
        for (inward, [from, to]) in inward.into_iter().zip(edges) {
            let touch = match inward < 0.0 || is_in_line {
                true if from == to => grown.meets_point(from),
                true => grown.meets_segment(from, sub(to, from), [0.0, 1.0]),
                false => None,
            };
            if let Some(touch) = touch {
                (grown.until, on_rim) = (touch.travel, Some(touch));
            }
        }
        let touch = on_rim?;
        Some(self.contact(Touch { travel: touch.travel.max(on_plane.travel), ..touch }))
    }

    /// A cell that is known only by its planes. One that is broken by no more than `slack` counts
    /// as kept.
    pub(super) fn meets_cell(&self, constraints: &[Constraint], slack: f64) -> Option<Contact> {
        let mut touch = Touch { travel: 0.0, point: [0.0; 3], normal: [0.0; 3] };
        let mut active = SmallVec::<[HalfSpace; MAX_ACTIVE_PLANES]>::new();
        while active.len() < MAX_ACTIVE_PLANES {
            let sides = constraints.iter().map(|&Constraint { slope: [x, y, z, _], limit }| {
                (dot([x, y, z], touch.point) - limit, [x, y, z], limit)
            });
            let worst = sides.reduce(|worst, side| if side.0 > worst.0 { side } else { worst });
            let allowed = slack + BOX_MARGIN * largest(touch.point);
            let Some((_, normal, limit)) = worst.filter(|side| side.0 > allowed) else { break };
            let side = HalfSpace { normal: unit(normal), limit: limit / length(normal) };
            touch = self.meets_side(side, &active, slack)?;
            active.push(side);
        }
        Some(self.contact(touch))
    }

    /// The part of the plane of `side` that is within `others`.
    fn meets_side(&self, side: HalfSpace, others: &[HalfSpace], slack: f64) -> Option<Touch> {
        let mut touch = self.meets_plane(side)?;
        for (index, other) in others.iter().enumerate() {
            let slack = slack + BOX_MARGIN * largest(touch.point);
            let excess = dot(other.normal, touch.point) - other.limit;
            if excess <= slack {
                continue;
            }
            let edge = Some(cross(side.normal, other.normal)).filter(|&e| largest(e) > PARALLEL)?;
            let (edge, across) = (unit(edge), cross(unit(edge), side.normal));
            let on_edge = advance(touch.point, across, -excess / dot(other.normal, across));
            let mut span = [f64::NEG_INFINITY, f64::INFINITY];
            for end in &others[..index] {
                let room = end.limit + slack / 2.0 - dot(end.normal, on_edge);
                match dot(end.normal, edge) {
                    rate if rate > 0.0 => span[1] = span[1].min(room / rate),
                    rate if rate < 0.0 => span[0] = span[0].max(room / rate),
                    _ if room < 0.0 => return None,
                    _ => {}
                }
            }
            touch = self.meets_segment(on_edge, edge, Some(span).filter(|[a, b]| a <= b)?)?;
        }
        Some(touch)
    }

    /// From either side.
    #[inline]
    fn meets_plane(&self, HalfSpace { normal, limit }: HalfSpace) -> Option<Touch> {
        let (normal, height) = (scale(normal, -limit.signum()), limit.abs());
        let (tilt, closing) = (dot(normal, self.axis), -dot(normal, self.motion));
        let gap = height - tilt.abs() - self.radius;
        let travel = if gap < 0.0 { 0.0 } else { Some(gap / closing).filter(|_| closing > 0.0)? };
        if travel > self.until {
            return None;
        }
        let height = height - closing * travel;
        let along = if tilt == 0.0 { 0.0 } else { (-height / tilt).clamp(-1.0, 1.0) };
        let nearest = advance(scale(self.motion, travel), self.axis, along);
        Some(Touch { travel, point: advance(nearest, normal, -height - along * tilt), normal })
    }

    /// The points `from + edge * u`, for `u` in `span`.
    #[inline]
    fn meets_segment(&self, from: Vector, edge: Vector, [low, high]: [f64; 2]) -> Option<Touch> {
        let touch = self.meets_line(from, edge)?;
        match dot(sub(touch.point, from), edge) / dot(edge, edge) {
            along if along < low => self.meets_point(advance(from, edge, low)),
            along if along > high => self.meets_point(advance(from, edge, high)),
            _ => Some(touch),
        }
    }

    #[inline]
    fn meets_line(&self, from: Vector, edge: Vector) -> Option<Touch> {
        let (across, mut end) = (cross(self.axis, edge), [0.0; 3]);
        if largest(across) > PARALLEL * largest(self.axis) * largest(edge) {
            let per_size = 1.0 / dot(across, across);
            let touch = self.ball_meets(end, from, |v| scale(across, dot(v, across) * per_size))?;
            let along = dot(cross(sub(from, touch.point), edge), across) * per_size;
            if along.abs() <= 1.0 {
                return Some(Touch { point: advance(touch.point, self.axis, along), ..touch });
            }
            end = scale(self.axis, along.signum());
        }
        let per_size = 1.0 / dot(edge, edge);
        self.ball_meets(end, from, |v| advance(v, edge, -dot(v, edge) * per_size))
    }

    #[inline]
    fn meets_point(&self, point: Vector) -> Option<Touch> {
        let (axis, mut end) = (self.axis, [0.0; 3]);
        if axis != [0.0; 3] {
            let per_size = 1.0 / dot(axis, axis);
            let touch =
                self.ball_meets(end, point, |v| advance(v, axis, -dot(v, axis) * per_size))?;
            let along = dot(sub(point, touch.point), axis) * per_size;
            if along.abs() <= 1.0 {
                return Some(Touch { point, ..touch });
            }
            end = scale(axis, along.signum());
        }
        Some(Touch { point, ..self.ball_meets(end, point, |v| v)? })
    }

    /// A ball that starts at `centre`, against a point, line or plane through `point`. `across`
    /// keeps the part of a vector that is at right angles to that.
    #[inline]
    fn ball_meets(
        &self,
        centre: Vector,
        point: Vector,
        across: impl Fn(Vector) -> Vector,
    ) -> Option<Touch> {
        let (travel, gap) =
            enters_ball(across(sub(centre, point)), across(self.motion), self.radius)?;
        let point = sub(add(centre, scale(self.motion, travel)), gap);
        (travel <= self.until).then_some(Touch { travel, point, normal: gap })
    }

    #[inline]
    fn contact(&self, Touch { travel, point, normal }: Touch) -> Contact {
        let closing =
            (-dot(normal, self.motion)).max(PARALLEL * largest(normal)).max(f64::MIN_POSITIVE);
        Contact {
            travel,
            offset: advance(point, self.motion, -travel),
            normal: scale(normal, 1.0 / closing),
        }
    }
}
