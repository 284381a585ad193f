//! The first blocking leaf that a moving shape touches.
//!
//! A walk with each plane shifted by the shape's extent finds the blocking leaves that it might
//! touch. Near a sharp edge that finds too many, so a solver says of each leaf whether and when it
//! really does.

use smallvec::SmallVec;

use super::moving::Sweep;
use super::round::Capsule;
use super::simplex::{Constraint, first_contact};
use crate::query::math::{each_way, length, scale};
use crate::query::path::{Contact, Path};
use crate::query::plane::Plane;
use crate::query::tolerance::{CLEARANCE, FLAT_BOX, SOLVER_SLACK};
use crate::query::view::{Link, View};
use crate::vector::{Vector, dot};

pub(super) type Links = SmallVec<[Link; 64]>;

/// A subtree, and the part of the way in which the shape may be in it.
#[derive(Clone, Copy)]
struct Visit {
    link: Link,
    span: [f64; 2],
    /// How many of the constraints so far are on the path to it.
    constraints: usize,
    /// The node just above it, if the shape straddles that node's plane.
    straddled: Option<(Constraint, Link)>,
}

impl Sweep {
    /// Leaves in `touched` the nodes whose planes the shape straddles where it meets the leaf.
    pub(super) fn nearest_leaf(
        &self,
        view: &impl View,
        touched: &mut Links,
    ) -> Option<(Contact, Link)> {
        let mut constraints = SmallVec::<[Constraint; 64]>::new();
        let mut nodes = Links::new();
        let mut pending = SmallVec::<[Visit; 64]>::new();
        let span = [0.0, self.path.until];
        pending.push(Visit { link: view.root(), span, constraints: 0, straddled: None });
        let mut nearest = None;
        let mut horizon = self.path.until.next_up();
        let mut may_start_inside = false;
        while let Some(mut visit) = pending.pop() {
            visit.span[1] = visit.span[1].min(horizon);
            constraints.truncate(visit.constraints);
            nodes.truncate(visit.constraints);
            while visit.span[0] <= visit.span[1] {
                if let Some((constraint, node)) = visit.straddled.take() {
                    constraints.push(constraint);
                    nodes.push(node);
                }
                visit.link = self.skip_clear_splits(view, visit.link, visit.span);
                if let Some(split) = view.split(visit.link) {
                    let [near, far] = self.sides(&visit, split, constraints.len());
                    if far.span[0] <= far.span[1]
                        && (view.blocks(far.link) || view.split(far.link).is_some())
                    {
                        pending.push(far);
                    }
                    visit = near;
                    continue;
                }
                if !view.blocks(visit.link) {
                    break;
                }
                may_start_inside |= visit.span[0] == 0.0;
                if let Some(contact) = self.meets_cell(&constraints, horizon) {
                    if self.is_at_start(&contact) {
                        return Some((contact, visit.link));
                    }
                    horizon = contact.travel;
                    nearest = Some((contact, visit.link));
                    touched.clone_from(&nodes);
                }
                break;
            }
        }
        // The solver rounds differently for a shape that moves, and a sweep must start in solid
        // whenever the still shape overlaps it.
        if may_start_inside && self.path.until > 0.0 {
            let still = Self { path: Path { motion: [0.0; 3], until: 0.0, ..self.path }, ..*self };
            return still.nearest_leaf(view, touched).or(nearest);
        }
        nearest
    }

    fn meets_cell(&self, constraints: &[Constraint], horizon: f64) -> Option<Contact> {
        let slack = self.shrink * SOLVER_SLACK;
        match self.path.radius > 0.0 {
            true => {
                Capsule::of(&Path { until: horizon, ..self.path }).meets_cell(constraints, slack)
            }
            false => first_contact(constraints, self.path.half, horizon, slack),
        }
    }

    /// How far the shape reaches along a normal, in lengths of it, with `margin` on every side.
    #[inline]
    fn reach_along(&self, normal: Vector, margin: f64) -> f64 {
        let of_box = dot(normal.map(f64::abs), self.path.half.map(|half| half + margin));
        if self.path.radius > 0.0 { of_box + self.path.radius * length(normal) } else { of_box }
    }

    /// Goes down past the planes that the shape stays clear of for the whole of `span`.
    #[inline]
    fn skip_clear_splits(&self, view: &impl View, mut link: Link, span: [f64; 2]) -> Link {
        let ends = span.map(|travel| self.path.centre_after(travel));
        let half = self.path.bounding_half().map(|half| half + CLEARANCE * self.shrink);
        let (first, last) = (each_way(ends[0]), each_way(ends[1]));
        loop {
            let ([front, back], [first, last], radius) = if let Some(split) = view.axial_split(link)
            {
                let (way, distance) = (split.facing as usize, f64::from(split.distance));
                (split.children, [first[way] - distance, last[way] - distance], half[way % 3])
            } else if let Some((plane, children)) = view.split(link) {
                let radius = self.reach_along(plane.normal(), CLEARANCE * self.shrink);
                (children, [plane.signed_distance(ends[0]), plane.signed_distance(ends[1])], radius)
            } else {
                return link;
            };
            if first > radius && last > radius {
                link = front;
            } else if first < -radius && last < -radius {
                link = back;
            } else {
                return link;
            }
        }
    }

    /// The side of a node that the shape is on first, then the other.
    #[inline]
    fn sides(
        &self,
        visit: &Visit,
        (plane, children): (impl Plane, [Link; 2]),
        constraints: usize,
    ) -> [Visit; 2] {
        let normal = plane.normal();
        let magnitudes = normal.map(f64::abs);
        let size = magnitudes[0] + magnitudes[1] + magnitudes[2];
        let (distance, climb) =
            (plane.signed_distance(self.path.origin), dot(normal, self.path.motion));
        let (radius, shrink) = (self.reach_along(normal, 0.0), self.shrink * size);
        let span = visit.span;
        let side = |is_back: bool| {
            let margin = if is_back || radius > FLAT_BOX * shrink { shrink } else { -shrink };
            let outward = if is_back { 1.0 } else { -1.0 };
            let (limit, rate) = (-outward * distance - margin, outward * climb);
            let crossing = (limit + radius) / rate;
            let span = match rate {
                _ if rate > 0.0 => [span[0], span[1].min(crossing)],
                _ if rate < 0.0 => [span[0].max(crossing), span[1]],
                _ if limit + radius >= 0.0 => span,
                _ => [1.0, 0.0],
            };
            let per_size = 1.0 / size;
            let [x, y, z] = scale(normal, outward * per_size);
            let constraint =
                Constraint { slope: [x, y, z, rate * per_size], limit: limit * per_size };
            let link = children[usize::from(is_back)];
            Visit { link, span, constraints, straddled: Some((constraint, visit.link)) }
        };
        let starts_behind = climb > 0.0;
        [side(starts_behind), side(!starts_behind)]
    }
}
