//! Convex polygons in `f64`: joined where they can be, and then cut into quads in `f32`.

use smallvec::SmallVec;

use crate::bvh::Quad;
use crate::query::math::{advance, largest, length, narrow};
use crate::vector::{Vector, cross, dot, sub, widen};

/// An outline tries to join this many of the latest, and only while it has this few corners. That
/// keeps the time linear.
const MAX_TRIES: usize = 8;
const MAX_CORNERS: usize = 16;

#[derive(Clone)]
pub(super) struct Outline {
    pub(super) corners: SmallVec<[Vector; 6]>,
    /// How far its rim may be from the true one.
    error: f64,
}

/// The unit of a face's error, in a model whose largest coordinate is `size`.
#[inline]
pub(super) fn error_unit(size: f64) -> f64 {
    size * (f32::EPSILON as f64 / 4096.0)
}

impl Outline {
    /// Cuts leave corners on straight edges, and edges too short to have a direction once rounded.
    /// It drops those, while its error stays within `slack`.
    pub(super) fn new(polygon: &[Vector], slack: f64) -> Self {
        Self::straightened(polygon, 0.0, slack)
    }

    fn straightened(polygon: &[Vector], mut error: f64, slack: f64) -> Self {
        let mut corners = SmallVec::new();
        for (index, &corner) in polygon.iter().enumerate() {
            if corners.len() + polygon.len() - index > 3 {
                let before = *corners.last().unwrap_or(&polygon[polygon.len() - 1]);
                let after = polygon.get(index + 1).or(corners.first()).copied().unwrap_or(corner);
                let bend = distance_to_segment(corner, before, after);
                if error + bend <= slack {
                    error += bend;
                    continue;
                }
            }
            corners.push(corner);
        }
        Self { corners, error }
    }

    /// Adds itself to outlines that run anticlockwise round `normal`, as part of one if it can.
    pub(super) fn join_to(mut self, others: &mut Vec<Self>, normal: Vector, slack: f64) {
        while let Some((index, both)) = (others.iter().enumerate().rev().take(MAX_TRIES))
            .find_map(|(index, other)| Some((index, self.joined(other, normal, slack)?)))
        {
            others.remove(index);
            self = both;
        }
        others.push(self);
    }

    /// If the two share an edge, and are convex together.
    fn joined(&self, other: &Self, normal: Vector, slack: f64) -> Option<Self> {
        let (ours, theirs, error) = (&self.corners, &other.corners, self.error.max(other.error));
        if ours.len() + theirs.len() > MAX_CORNERS || ours.len().min(theirs.len()) < 3 {
            return None;
        }
        let (from, to, gap) = edges(ours).enumerate().find_map(|(from, [a, b])| {
            edges(theirs).enumerate().find_map(|(to, [c, d])| {
                let gap = || largest(sub(a, d)) + largest(sub(b, c));
                ((a[0] - d[0]).abs() <= slack && error + gap() <= slack).then(|| (from, to, gap()))
            })
        })?;
        let ours = ours.iter().cycle().skip(from + 1).take(ours.len());
        let theirs = theirs.iter().cycle().skip(to + 2).take(theirs.len() - 2);
        let ring: SmallVec<[Vector; MAX_CORNERS]> = ours.chain(theirs).copied().collect();
        let both = Self::straightened(&ring, error + gap, slack);
        let next = both.corners.iter().cycle().skip(2);
        let turns_left =
            |([a, b], &c): ([Vector; 2], _)| dot(normal, cross(sub(b, a), sub(c, b))) > 0.0;
        let is_convex = edges(&both.corners).zip(next).all(turns_left);
        is_convex.then_some(both)
    }

    /// Visits quads that cover it, each with how far its rim may be from the true one.
    pub(super) fn visit_quads(&self, mut visit: impl FnMut(Quad, f64)) {
        // A strip from both ends has fewer slivers than a fan.
        let (mut low, mut high) = (0, self.corners.len().saturating_sub(1));
        while !self.corners.is_empty() {
            let inner = [(low + 1).min(high), high.saturating_sub(1).max(low + 2).min(high)];
            let quad = [low, inner[0], inner[1], high].map(|index| self.corners[index]);
            let rounding =
                quad.iter().fold(0.0, |most, &at| largest(sub(at, widen(narrow(at)))).max(most));
            visit(quad.map(narrow), 2.0 * rounding + self.error);
            (low, high) = (inner[0], inner[1]);
            if high - low < 2 {
                break;
            }
        }
    }
}

#[inline]
fn edges(ring: &[Vector]) -> impl Iterator<Item = [Vector; 2]> {
    (1..=ring.len()).map(|next| [ring[next - 1], *ring.get(next).unwrap_or(&ring[0])])
}

fn distance_to_segment(point: Vector, from: Vector, to: Vector) -> f64 {
    let (edge, offset) = (sub(to, from), sub(point, from));
    let along = dot(edge, offset) / dot(edge, edge).max(f64::MIN_POSITIVE);
    length(advance(offset, edge, -along.clamp(0.0, 1.0)))
}
