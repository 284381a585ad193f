//! The planes of a convex solid, with an index for when there are thousands.
//!
//! A plane is four numbers, and its distance from a point is their dot product with four of the
//! point's. So planes can be kept in a hierarchy of oriented boxes in four dimensions, each of
//! which says how far a point can be in front of any plane in it.

use glam::{DVec3, DVec4};
use smallvec::SmallVec;

use super::{aabb::Aabb, plane::Plane, winding::Winding};

/// Up to this many planes are all tried, in their own order.
const FEW: usize = 64;
const LEAF_SIZE: usize = 8;
/// With more corners than this, clipping by a plane costs no more than asking the index.
const MANY_CORNERS: usize = 16;

#[derive(Clone)]
pub struct HalfSpaces {
    planes: Vec<Plane>,
    /// Node `n` has the children `2n + 1` and `2n + 2`, which halve its planes.
    nodes: Vec<OrientedBox>,
}

impl HalfSpaces {
    pub fn new(mut planes: Vec<Plane>) -> Self {
        let mut nodes = Vec::new();
        if planes.len() > FEW {
            let leaves = planes.len().div_ceil(LEAF_SIZE).next_power_of_two();
            nodes.resize(2 * leaves - 1, OrientedBox::default());
            arrange(&mut nodes, 0, &mut planes);
        }
        Self { planes, nodes }
    }

    /// Whether no point is more than `slack` in front of any plane.
    pub fn hold(&self, points: impl Iterator<Item = DVec3> + Clone, slack: f64) -> bool {
        let holds =
            |plane: &Plane| points.clone().all(|point| plane.signed_distance(point) <= slack);
        if self.nodes.is_empty() {
            return self.planes.iter().all(holds);
        }
        let mut search = Search::of(self);
        while let Some(planes) = search.next(|node| node.reach(points.clone()) - slack) {
            if !planes.iter().all(holds) {
                return false;
            }
        }
        true
    }

    /// The part of a polygon in the plane `own` that is behind or on all the other planes.
    pub fn clip(&self, mut winding: Winding, own: &Plane, slack: f64) -> Option<Winding> {
        let mut search = Search::of(self);
        while let Some(planes) = search.next(|node| match winding.len() > MANY_CORNERS {
            true => f64::INFINITY,
            false => node.reach(winding.points()) - slack,
        }) {
            winding = winding.behind(planes.iter().copied().filter(|plane| plane != own), slack)?;
        }
        Some(winding)
    }
}

/// The depth is at most 32.
fn arrange(nodes: &mut [OrientedBox], node: usize, planes: &mut [Plane]) {
    nodes[node] = OrientedBox::round(planes);
    if 2 * node + 1 < nodes.len() {
        let axis = Aabb::of_points(planes.iter().map(|plane| plane.normal)).size().max_position();
        let middle = planes.len() / 2;
        planes.select_nth_unstable_by(middle, |a, b| a.normal[axis].total_cmp(&b.normal[axis]));
        let (low, high) = planes.split_at_mut(middle);
        arrange(nodes, 2 * node + 1, low);
        arrange(nodes, 2 * node + 2, high);
    }
}

struct Search<'a> {
    nodes: &'a [OrientedBox],
    pending: SmallVec<[(usize, &'a [Plane]); 32]>,
}

impl<'a> Search<'a> {
    fn of(all: &'a HalfSpaces) -> Self {
        Self { nodes: &all.nodes, pending: SmallVec::from_slice(&[(0, &all.planes[..])]) }
    }

    /// The planes of the next leaf that has an `excess` above 0. The greater of two goes first.
    fn next(&mut self, excess: impl Fn(&OrientedBox) -> f64) -> Option<&'a [Plane]> {
        loop {
            let (node, planes) = self.pending.pop()?;
            if self.nodes.get(node).is_some_and(|node| excess(node) <= 0.0) {
                continue;
            }
            let Some([low, high]) = self.nodes.get(2 * node + 1..2 * node + 3) else {
                return Some(planes);
            };
            let halves = planes.split_at(planes.len() / 2);
            let [one, other] = [(2 * node + 1, halves.0), (2 * node + 2, halves.1)];
            self.pending.extend(if excess(low) < excess(high) {
                [one, other]
            } else {
                [other, one]
            });
        }
    }
}

/// Each of its planes is `origin`, plus an amount of each axis, plus at most `rest` of each number.
#[derive(Clone, Copy, Default)]
struct OrientedBox {
    origin: DVec4,
    /// Each with its least and its greatest amount.
    axes: [(DVec4, [f64; 2]); 3],
    rest: DVec4,
}

impl OrientedBox {
    /// Each axis points to the plane that the axes so far fit worst.
    fn round(planes: &[Plane]) -> Self {
        // Distances count in this unit, so that they weigh as much as normals.
        let unit =
            planes.iter().fold(f64::MIN_POSITIVE, |most, plane| most.max(plane.distance.abs()));
        let numbers = |plane: &Plane| plane.normal.extend(-plane.distance / unit);
        let origin = numbers(&planes[0]);
        let mut rests: Vec<_> = planes.iter().map(|plane| numbers(plane) - origin).collect();
        let axes = [(); 3].map(|()| {
            let worst =
                rests.iter().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
            let (axis, mut range) =
                (worst.map_or(DVec4::ZERO, |rest| rest.normalize_or_zero()), [0.0_f64; 2]);
            for rest in &mut rests {
                let amount = rest.dot(axis);
                *rest -= axis * amount;
                range = [range[0].min(amount), range[1].max(amount)];
            }
            (axis, range)
        });
        let rest = rests.iter().fold(DVec4::ZERO, |most, rest| most.max(rest.abs()));
        let unscaled = |numbers: DVec4| numbers.with_w(numbers.w * unit);
        Self {
            origin: unscaled(origin),
            axes: axes.map(|(axis, range)| (unscaled(axis), range)),
            rest: unscaled(rest + 16.0 * f64::EPSILON),
        }
    }

    /// None of the points is farther than this in front of any of its planes.
    fn reach(&self, points: impl Iterator<Item = DVec3>) -> f64 {
        let of_point = |point: DVec4| {
            let along = self.axes.iter().map(|(axis, [low, high])| {
                let rate = axis.dot(point);
                rate * if rate < 0.0 { low } else { high }
            });
            self.origin.dot(point) + along.sum::<f64>() + self.rest.dot(point.abs())
        };
        points.map(|point| of_point(point.extend(1.0))).fold(f64::NEG_INFINITY, f64::max)
    }
}
