//! Shapes that a game puts among the models, such as monsters and players.
//!
//! Each shape is a box grown by a radius, and so is the Minkowski sum of two. A sweep against an
//! actor is therefore a ray against one rounded box.

use core::array;
use smallvec::SmallVec;

use super::hit::Hit;
use super::math::{advance, largest, length, narrow, unit};
use super::path::times_within;
use super::rounding::to_free_side;
use super::shape::{Hull, Shape, Trace};
use super::sweep::enters_ball;
use super::tolerance::SLOP;
use crate::UpAxis;
use crate::format::ContentFlags;
use crate::vector::{Vector, add, sub, widen};

/// A shape that blocks beside a level's models: a monster, another player, a crate.
///
/// ```
/// use absp::query::{Actor, BodyId, Shape};
///
/// # let bytes = include_bytes!("../../spec/conformance/v2/valid/pool.absp");
/// # let level = absp::Level::from_bytes(bytes)?;
/// let monsters = [Actor::new([128.0, 64.0, 32.0], Shape::Sphere { radius: 16.0 })];
/// let hit = level.world().with_actors(&monsters).cast_ray([32.0, 64.0, 32.0], [192.0, 64.0, 32.0]).unwrap();
/// assert_eq!((hit.body, hit.point[0]), (BodyId::Actor(0), 112.0));
/// # Ok::<(), absp::Fault>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Actor {
    /// Where it is. One whose centre or size is not finite is nowhere.
    pub centre: [f32; 3],
    /// Its shape.
    pub shape: Shape,
    /// It blocks under a mask that has any of these.
    pub contents: ContentFlags,
}

impl Actor {
    /// A solid one.
    pub fn new(centre: [f32; 3], shape: Shape) -> Self {
        Self { centre, shape, contents: ContentFlags::SOLID }
    }

    /// The places at which the centre of `other` overlaps it.
    #[inline]
    pub(super) fn against(&self, other: Hull, up: UpAxis) -> Option<Keepout> {
        let own = self.shape.hull(up);
        let whole = RoundedBox {
            half: add(widen(own.half), widen(other.half)),
            radius: f64::from(own.radius) + f64::from(other.radius),
        };
        let centre = widen(self.centre);
        let size = largest(centre) + largest(whole.half) + whole.radius;
        let slop = if other == Hull::POINT { 0.0 } else { SLOP * size };
        let shrunk = RoundedBox {
            half: whole.half.map(|half| (half - (slop - whole.radius).max(0.0)).max(0.0)),
            radius: (whole.radius - slop).max(0.0),
        };
        own.at(self.centre).is_finite().then_some(Keepout { centre, own, whole, shrunk })
    }
}

/// An actor, grown by the shape that is tested against it.
pub(super) struct Keepout {
    centre: Vector,
    /// The actor alone.
    own: Hull,
    whole: RoundedBox,
    /// Smaller by the slop, so that touching is no hit.
    shrunk: RoundedBox,
}

impl Keepout {
    #[inline]
    pub(super) fn holds(&self, point: [f32; 3]) -> bool {
        self.shrunk.holds(sub(widen(point), self.centre))
    }

    /// The hit has no body yet.
    #[inline]
    pub(super) fn hit(&self, trace: Trace, contents: ContentFlags) -> Option<Hit> {
        let stuck = Hit::stuck_at(trace.start, contents);
        if self.holds(trace.start) {
            return Some(stuck);
        }
        let (start, motion) = (sub(widen(trace.start), self.centre), trace.path().motion);
        let (fraction, normal) = match self.shrunk.entered(start, motion) {
            Some(entry) => entry,
            // Rounding may lose a way that ends just inside.
            None => self.holds(trace.end).then(|| (1.0, motion.map(|part| -part)))?,
        };
        // The normal is the shrunk one's, as the whole may be touched first where the shape slides past.
        let fraction =
            self.whole.entered(start, motion).map_or(fraction, |whole| whole.0.min(fraction));
        let (normal, offset) = (unit(normal), advance(start, motion, fraction));
        let point = to_free_side(narrow(add(self.centre, offset)), normal, trace.start, |point| {
            !self.holds(point)
        });
        let contact = match trace.hull {
            Hull::POINT => point,
            other => narrow(add(self.centre, self.contact(offset, normal, other))),
        };
        let (fraction, normal) = (fraction as f32, narrow(normal));
        Some(Hit { fraction, point, contact, normal, start_solid: false, ..stuck })
    }

    /// The middle of where the actor touches `other`, whose centre is at `offset` from its own.
    fn contact(&self, offset: Vector, normal: Vector, other: Hull) -> Vector {
        let on_core = array::from_fn(|axis| {
            let (own, other) = (f64::from(self.own.half[axis]), f64::from(other.half[axis]));
            let [low, high] = [-other, other].map(|side| (offset[axis] + side).clamp(-own, own));
            low.midpoint(high)
        });
        advance(on_core, normal, self.own.radius.into())
    }
}

/// The points within `radius` of a box round the origin. It does not hold its own surface.
struct RoundedBox {
    half: Vector,
    radius: f64,
}

impl RoundedBox {
    #[inline]
    fn holds(&self, point: Vector) -> bool {
        let beyond = sub(point.map(f64::abs), self.half);
        beyond.iter().all(|&part| part < self.radius)
            && (self.radius == 0.0 || length(beyond.map(|part| part.max(0.0))) < self.radius)
    }

    /// The fraction at which a segment goes in, and the normal there, of any length.
    #[inline]
    fn entered(&self, start: Vector, motion: Vector) -> Option<(f64, Vector)> {
        let (mut enter, mut leave, mut normal) = (f64::NEG_INFINITY, 1.0_f64, [0.0; 3]);
        for axis in 0..3 {
            let reach = self.half[axis] + self.radius;
            let [first, last] =
                times_within([-reach - start[axis], reach - start[axis]], motion[axis])
                    .filter(|_| motion[axis] != 0.0 || start[axis].abs() < reach)?;
            if first > enter {
                (enter, normal) = (first, [0.0; 3]);
                normal[axis] = -motion[axis].signum();
            }
            leave = leave.min(last);
        }
        let enter = Some(enter.max(0.0)).filter(|&enter| enter < leave)?;
        if self.radius == 0.0 {
            Some((enter, normal))
        } else {
            self.rounding_entered(start, motion, [enter, leave])
        }
    }

    /// Between the times at which the segment passes the planes of the box, one side, edge or corner
    /// is nearest.
    fn rounding_entered(
        &self,
        start: Vector,
        motion: Vector,
        span: [f64; 2],
    ) -> Option<(f64, Vector)> {
        let passes = (0..3).flat_map(|axis| {
            [-1.0, 1.0].map(|side| (side * self.half[axis] - start[axis]) / motion[axis])
        });
        let mut times: SmallVec<[f64; 8]> =
            passes.filter(|&time| span[0] < time && time < span[1]).chain(span).collect();
        times.sort_unstable_by(f64::total_cmp);
        times.windows(2).find_map(|window| {
            let [first, middle] =
                [window[0], window[0].midpoint(window[1])].map(|time| advance(start, motion, time));
            let (mut gap, mut closing) = ([0.0; 3], [0.0; 3]);
            for axis in (0..3).filter(|&axis| middle[axis].abs() >= self.half[axis]) {
                (gap[axis], closing[axis]) =
                    (first[axis] - self.half[axis].copysign(middle[axis]), motion[axis]);
            }
            let (time, normal) = enters_ball(gap, closing, self.radius)?;
            (window[0] + time < window[1]).then_some((window[0] + time, normal))
        })
    }
}
