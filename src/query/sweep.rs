//! Boxes, moving and still.
//!
//! Planes shifted by the box's extent find each solid cell that the box might touch, and
//! [`first_contact`] says whether and when it really does.

use core::array;
use smallvec::SmallVec;

use super::contact::{Contact, Wall, first_contact};
use super::faces::Group;
use super::plane::{advance, each_way, largest, narrow, scale, unit};
use super::prepare::{Link, Split};
use super::{Hit, Tree, all_finite};
use crate::vector::{Vector, add, dot, sub, widen};

/// The box is shrunk by this share of its coordinates, which is about ten steps of an `f32`. So a
/// box that was placed at a contact, and rounded, is not inside what it touches.
const SLOP: f64 = 1.0 / (1 << 20) as f64;
/// Cells are shrunk by this share, so that those with no volume are never touched.
const NOISE: f64 = 1e-12;
/// Contact after less than this share of the box's size is at once, and may be an overlap.
const AT_START: f64 = 1e-8;

/// A contact grazes when closing the slop takes more than this many times its length.
const GRAZING: f64 = 8.0;

struct Sweep {
    origin: Vector,
    /// The motion, scaled so that its largest component is 1, or zero.
    heading: Vector,
    /// The motion in lengths of `heading`.
    distance: f64,
    half: Vector,
    slop: Vector,
    noise: f64,
}

/// A subtree, and the part of the way in which the box may be in it.
#[derive(Clone, Copy)]
struct Visit {
    link: Link,
    span: [f64; 2],
    /// How many of the walls so far are on the path to it.
    walls: usize,
    /// The plane just above it, if the box straddles that, and its polygons.
    wall: Option<(Wall, Group)>,
}

type Groups = SmallVec<[Group; 64]>;

impl Tree<'_> {
    /// The first solid that a box meets as its centre moves from `start` to `end`.
    ///
    /// The box has its sides along the axes and reaches `half_extents` from its centre; their
    /// signs are ignored. Edges and corners are exact. Touching is not a hit: a box that rests on
    /// a floor can slide along it, and one placed at [`Hit::point`] is not in solid. A box of no
    /// size is a [ray](Self::cast_ray).
    ///
    /// ```
    /// # let bytes = include_bytes!("../../spec/conformance/valid/room.absp");
    /// # let tree = absp::query::Tree::new(absp::Map::from_bytes(bytes)?);
    /// let hit = tree.sweep_box([64.0, 64.0, 40.0], [64.0, 64.0, -24.0], [16.0, 16.0, 8.0]).unwrap();
    /// assert_eq!(hit.point, [64.0, 64.0, 8.0]);
    /// assert!(!tree.overlaps_box(hit.point, [16.0, 16.0, 8.0]));
    /// # Ok::<(), absp::Fault>(())
    /// ```
    pub fn sweep_box(&self, start: [f32; 3], end: [f32; 3], half_extents: [f32; 3]) -> Option<Hit> {
        if !all_finite(&[start, end, half_extents]) {
            return Some(Hit::stuck_at(start));
        }
        if half_extents == [0.0; 3] {
            return self.cast_ray(start, end);
        }
        let sweep = Sweep::new(start, end, half_extents, self.reach);
        let mut groups = Groups::new();
        let contact = self.nearest_contact(&sweep, &mut groups)?;
        if sweep.is_at_start(&contact) && (start == end || self.overlaps_box(start, half_extents)) {
            return Some(Hit::stuck_at(start));
        }
        let travel = self.settle(&sweep, &contact);
        let normal = unit(contact.normal);
        let touched = add(advance(sweep.origin, sweep.heading, contact.travel), contact.offset);
        groups.reverse();
        let polygon = self.polygon_under_box(touched, normal, sweep.slop, &groups);
        Some(self.hit(
            travel / sweep.distance,
            advance(sweep.origin, sweep.heading, travel),
            normal,
            polygon,
        ))
    }

    /// Whether a box reaches into solid. Touching does not count; see [`sweep_box`](Self::sweep_box).
    pub fn overlaps_box(&self, centre: [f32; 3], half_extents: [f32; 3]) -> bool {
        if half_extents == [0.0; 3] {
            return self.contents(centre).is_solid();
        }
        !all_finite(&[centre, half_extents])
            || self
                .nearest_contact(
                    &Sweep::new(centre, centre, half_extents, self.reach),
                    &mut Groups::new(),
                )
                .is_some()
    }

    /// The travel at which the whole box touches, which is a little before the shrunk one does.
    fn settle(&self, sweep: &Sweep, contact: &Contact) -> f64 {
        let lead = dot(contact.normal.map(f64::abs), sweep.slop);
        let before = |lead: f64| (contact.travel - lead).clamp(0.0, sweep.distance);
        let longest = GRAZING * largest(sweep.slop);
        // At a grazing angle, that may be so long before that the surface has not yet begun.
        let is_beside_surface = || {
            let grown = sweep.half.map(|half| half + 3.0 * largest(sweep.slop));
            self.overlaps_box(
                narrow(advance(sweep.origin, sweep.heading, before(lead))),
                narrow(grown),
            )
        };
        match lead {
            _ if sweep.is_at_start(contact) => 0.0,
            _ if lead <= longest || is_beside_surface() => before(lead),
            _ => before(longest),
        }
    }

    /// Leaves the polygons of the touched cell's walls in `touched`.
    fn nearest_contact(&self, sweep: &Sweep, touched: &mut Groups) -> Option<Contact> {
        let mut walls = SmallVec::<[Wall; 64]>::new();
        let mut groups = Groups::new();
        let mut pending = SmallVec::<[Visit; 64]>::new();
        pending.push(Visit { link: self.root, span: [0.0, sweep.distance], walls: 0, wall: None });
        let mut nearest = None;
        let mut horizon = sweep.distance.next_up();
        'visits: while let Some(mut visit) = pending.pop() {
            visit.span[1] = visit.span[1].min(horizon);
            walls.truncate(visit.walls);
            groups.truncate(visit.walls);
            while visit.span[0] <= visit.span[1] {
                if let Some((wall, group)) = visit.wall.take() {
                    walls.push(wall);
                    groups.push(group);
                }
                visit.link = self.skip_clear_splits(sweep, visit.link, visit.span);
                if visit.link.split() < self.splits.len() {
                    self.descend(sweep, &mut visit, walls.len(), |far| pending.push(far));
                    continue;
                }
                if visit.link == Link::SOLID
                    && let Some(contact) =
                        first_contact(&walls, sweep.half, horizon, sweep.noise / 4.0)
                {
                    if sweep.is_at_start(&contact) {
                        return Some(contact);
                    }
                    horizon = contact.travel;
                    nearest = Some(contact);
                    touched.clone_from(&groups);
                }
                continue 'visits;
            }
        }
        nearest
    }

    /// Goes down past the splits that the box stays clear of for the whole of `span`.
    #[inline]
    fn skip_clear_splits(&self, sweep: &Sweep, mut link: Link, span: [f64; 2]) -> Link {
        let ends = span.map(|travel| advance(sweep.origin, sweep.heading, travel));
        let half = sweep.half.map(|half| half + 4.0 * sweep.noise);
        let (first, last) = (each_way(ends[0]), each_way(ends[1]));
        loop {
            let ([front, back], first, last, radius) =
                if let Some(brief) = self.briefs.get(link.brief()) {
                    let (way, level) = (brief.facing as usize, f64::from(brief.level));
                    (brief.children, first[way] - level, last[way] - level, half[way % 3])
                } else if let Some(Split { plane, children, .. }) = self.splits.get(link.split()) {
                    (
                        *children,
                        plane.height(ends[0]),
                        plane.height(ends[1]),
                        dot(plane.normal().map(f64::abs), half),
                    )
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

    /// Moves `visit` to the side of its split that the box is on first, and defers the other.
    #[inline]
    fn descend(
        &self,
        sweep: &Sweep,
        visit: &mut Visit,
        walls: usize,
        mut defer: impl FnMut(Visit),
    ) {
        let split = &self.splits[visit.link.split()];
        let normal = split.plane.normal();
        let magnitudes = normal.map(f64::abs);
        let size = magnitudes[0] + magnitudes[1] + magnitudes[2];
        let (height, climb) = (split.plane.height(sweep.origin), dot(normal, sweep.heading));
        let (radius, noise) = (dot(magnitudes, sweep.half), sweep.noise * size);
        let span = visit.span;
        let side = |is_back: bool| {
            // A box that is flat along the normal follows the rule for points: on the plane is front.
            let margin = if is_back || radius > 2.0 * noise { noise } else { -noise };
            let outward = if is_back { 1.0 } else { -1.0 };
            let (limit, rate) = (-outward * height - margin, outward * climb);
            let crossing = (limit + radius) / rate;
            let span = match rate {
                _ if rate > 0.0 => [span[0], span[1].min(crossing)],
                _ if rate < 0.0 => [span[0].max(crossing), span[1]],
                _ if limit + radius >= 0.0 => span,
                _ => [1.0, 0.0],
            };
            let shrink = 1.0 / size;
            let [x, y, z] = scale(normal, outward * shrink);
            let wall = Wall { slope: [x, y, z, rate * shrink], limit: limit * shrink };
            Visit {
                link: split.children[usize::from(is_back)],
                span,
                walls,
                wall: Some((wall, split.group)),
            }
        };
        let starts_behind = climb > 0.0;
        let far = side(!starts_behind);
        let may_be_solid = far.link == Link::SOLID || far.link.split() < self.splits.len();
        if may_be_solid && far.span[0] <= far.span[1] {
            defer(far);
        }
        *visit = side(starts_behind);
    }
}

impl Sweep {
    /// Beyond `reach` a box touches nothing, so a start far out there needs no more slop.
    fn new(start: [f32; 3], end: [f32; 3], half_extents: [f32; 3], reach: f64) -> Self {
        let origin = widen(start);
        let motion = sub(widen(end), origin);
        let distance = largest(motion);
        let heading = if distance > 0.0 { motion.map(|value| value / distance) } else { motion };
        let whole = widen(half_extents).map(f64::abs);
        let slop = array::from_fn(|axis| {
            whole[axis].min(SLOP * (origin[axis].abs().min(reach) + largest(whole)))
        });
        let noise = NOISE * (largest(origin) + largest(whole));
        Self { origin, heading, distance, half: sub(whole, slop), slop, noise }
    }

    fn is_at_start(&self, contact: &Contact) -> bool {
        contact.travel <= AT_START * largest(self.half)
    }
}
