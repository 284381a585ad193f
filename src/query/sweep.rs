//! Boxes, moving and still.
//!
//! A walk with each plane shifted by the box's extent finds the blocking leaves that the box might
//! touch. Near a sharp edge that finds too many, so [`first_contact`] says of each leaf whether and
//! when the box really does.

use core::array;
use smallvec::SmallVec;

use super::contact::{Constraint, Contact, first_contact};
use super::face_search::FaceSearch;
use super::hit::Hit;
use super::math::{advance, all_finite, each_way, largest, narrow, scale, unit};
use super::point::leaf_at;
use super::ray::cast_ray;
use super::rounding::to_free_side;
use super::sheet::{Path, Sheet};
use super::tolerance::{
    ALONG_SURFACE, AT_START, BESIDE, BOX_ALIGNMENT, CELL_SHRINK, CLEARANCE, FLAT_BOX, FLUSH,
    GRAZING, SLOP, SOLVER_SLACK,
};
use super::view::{Link, Plane, View};
use super::{edge, far};
use crate::format::{ContentFlags, PolygonId};
use crate::vector::{Vector, add, dot, sub, widen};

struct Sweep {
    origin: Vector,
    /// The motion, scaled so that its largest component is 1, or zero.
    heading: Vector,
    /// The motion in lengths of `heading`.
    distance: f64,
    /// The half-extents, less the slop.
    half: Vector,
    slop: Vector,
    /// How much each cell is shrunk.
    shrink: f64,
}

/// A subtree, and the part of the way in which the box may be in it.
#[derive(Clone, Copy)]
struct Visit {
    link: Link,
    span: [f64; 2],
    /// How many of the constraints so far are on the path to it.
    constraints: usize,
    /// The node just above it, if the box straddles that node's plane.
    straddled: Option<(Constraint, Link)>,
}

#[derive(Clone, Copy)]
enum Obstacle {
    Leaf(Link),
    Sheet(Sheet),
}

type Links = SmallVec<[Link; 64]>;

pub(super) fn sweep_box(
    view: &impl View,
    start: [f32; 3],
    end: [f32; 3],
    half: [f32; 3],
) -> Option<Hit> {
    if !all_finite(&[start, end, half]) {
        return Some(Hit::stuck_at(start, ContentFlags::SOLID));
    }
    if half == [0.0; 3] {
        return cast_ray(view, start, end);
    }
    let extent = view.extent() + 2.0 * largest(widen(half));
    far::in_two_parts([start, end], extent, |start, end| sweep_finite(view, start, end, half))
}

fn sweep_finite(view: &impl View, start: [f32; 3], end: [f32; 3], half: [f32; 3]) -> Option<Hit> {
    let sweep = Sweep::new(start, end, half, view.extent());
    let mut nodes = Links::new();
    let (contact, obstacle) = sweep.nearest_contact(view, &mut nodes)?;
    let contents = match obstacle {
        Obstacle::Leaf(leaf) => view.contents(leaf),
        Obstacle::Sheet(sheet) => sheet.contents,
    };
    if sweep.is_at_start(&contact) && (start == end || overlaps_box(view, start, half)) {
        return Some(Hit::stuck_at(start, contents));
    }
    let (travel, normal) = (sweep.undo_slop(view, &contact), unit(contact.normal));
    let (normal, polygon) = match obstacle {
        Obstacle::Sheet(Sheet { polygon: drawn @ Some(_), .. }) => (normal, drawn),
        _ => {
            let touched = add(sweep.centre_after(contact.travel), contact.offset);
            let reach = view.tolerance() + largest(sweep.slop);
            let search = &mut FaceSearch::new(touched, normal, BOX_ALIGNMENT, reach);
            nodes.reverse();
            // The point is often on the rim of a polygon, and any that the box touches will do.
            let polygon = (view.offer_polygons_beside(&nodes, search).break_value())
                .or_else(|| search.runner_up_that_faces())
                .or_else(|| view.offer_all_polygons(search).break_value())
                .or_else(|| search.runner_up());
            // A normal along an axis is that of the box's own side.
            let is_doubtful = matches!(obstacle, Obstacle::Leaf(_))
                && largest(normal) < FLUSH
                && dot(unit(search.facing), normal).abs() < FLUSH;
            let face = is_doubtful.then(|| sweep.face_at_corner(view, &contact, reach));
            face.flatten().unwrap_or((normal, polygon))
        }
    };
    let mut centre = narrow(sweep.centre_after(travel));
    // A flat box has no slop to take up the rounding.
    if sweep.half.contains(&0.0) {
        centre = to_free_side(centre, normal, start, |centre| !overlaps_box(view, centre, half));
    }
    Some(Hit::new(view, travel / sweep.distance, [widen(centre), normal], polygon, contents))
}

pub(super) fn overlaps_box(view: &impl View, centre: [f32; 3], half: [f32; 3]) -> bool {
    if !all_finite(&[centre, half]) {
        return true;
    }
    if half == [0.0; 3] {
        return view.blocks(leaf_at(view, centre));
    }
    Sweep::new(centre, centre, half, view.extent())
        .nearest_contact(view, &mut Links::new())
        .is_some()
}

impl Sweep {
    /// Beyond `extent` a box touches nothing, so a start far out there needs no more slop.
    fn new(start: [f32; 3], end: [f32; 3], half_extents: [f32; 3], extent: f64) -> Self {
        let origin = widen(start);
        let motion = sub(widen(end), origin);
        let distance = largest(motion);
        let heading = if distance > 0.0 { motion.map(|value| value / distance) } else { motion };
        let whole = widen(half_extents).map(f64::abs);
        let slop = array::from_fn(|axis| {
            whole[axis].min(SLOP * (origin[axis].abs().min(extent) + largest(whole)))
        });
        let shrink = CELL_SHRINK * (largest(origin) + largest(whole));
        Self { origin, heading, distance, half: sub(whole, slop), slop, shrink }
    }

    #[inline]
    fn centre_after(&self, travel: f64) -> Vector {
        advance(self.origin, self.heading, travel)
    }

    fn is_at_start(&self, contact: &Contact) -> bool {
        contact.travel <= AT_START * largest(self.half)
    }

    /// The face that a corner of the box has met, if a corner is what touches. As with a ray, the
    /// plane that stops it on an edge may be no face.
    fn face_at_corner(
        &self,
        view: &impl View,
        contact: &Contact,
        reach: f64,
    ) -> Option<(Vector, Option<PolygonId>)> {
        let corner = [add(self.centre_after(contact.travel), contact.offset), unit(contact.normal)];
        // In a box that is smaller than the reach, a corner cannot be told from a side.
        if largest(self.half) <= reach
            || (0..3).any(|axis| self.half[axis] - contact.offset[axis].abs() > reach)
            || edge::is_surface(view, corner, self.heading, reach)
        {
            return None;
        }
        let (face, polygon) = edge::face_at(view, corner, self.heading, reach);
        let depth = dot(face.map(f64::abs), self.half) + dot(face, contact.offset);
        (polygon.is_some() && depth <= reach && dot(face, self.heading) < -ALONG_SURFACE)
            .then_some((face, polygon))
    }

    /// The travel at which the whole box touches, which is a little before the shrunk one does.
    fn undo_slop(&self, view: &impl View, contact: &Contact) -> f64 {
        let lead = dot(contact.normal.map(f64::abs), self.slop);
        let before = |lead: f64| (contact.travel - lead).clamp(0.0, self.distance);
        let longest = GRAZING * largest(self.slop);
        // At a grazing angle, that may be so long before that the surface has not yet begun.
        let is_beside_surface = || {
            let grown = self.half.map(|half| half + BESIDE * largest(self.slop));
            overlaps_box(view, narrow(self.centre_after(before(lead))), narrow(grown))
        };
        match lead {
            _ if self.is_at_start(contact) => 0.0,
            _ if lead <= longest || is_beside_surface() => before(lead),
            _ => before(longest),
        }
    }

    /// Leaves in `touched` the nodes whose planes the box straddles where it meets a leaf.
    fn nearest_contact(
        &self,
        view: &impl View,
        touched: &mut Links,
    ) -> Option<(Contact, Obstacle)> {
        let mut nearest = self.nearest_leaf(view, touched);
        let until = nearest.as_ref().map_or(self.distance, |(contact, _)| contact.travel);
        view.visit_sheets(
            || Path { origin: self.origin, motion: self.heading, half: self.half, until },
            |path, sheet| {
                if let Some((travel, normal)) = sheet.met_by(path)
                    && nearest.as_ref().is_none_or(|(contact, _)| travel < contact.travel)
                {
                    path.until = travel;
                    let leading = |axis: usize| {
                        if normal[axis] == 0.0 {
                            0.0
                        } else {
                            -self.half[axis].copysign(normal[axis])
                        }
                    };
                    nearest = Some((
                        Contact { travel, offset: array::from_fn(leading), normal },
                        Obstacle::Sheet(sheet),
                    ));
                }
            },
        );
        nearest
    }

    fn nearest_leaf(&self, view: &impl View, touched: &mut Links) -> Option<(Contact, Obstacle)> {
        let mut constraints = SmallVec::<[Constraint; 64]>::new();
        let mut nodes = Links::new();
        let mut pending = SmallVec::<[Visit; 64]>::new();
        let span = [0.0, self.distance];
        pending.push(Visit { link: view.root(), span, constraints: 0, straddled: None });
        let mut nearest = None;
        let mut horizon = self.distance.next_up();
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
                if let Some(contact) =
                    first_contact(&constraints, self.half, horizon, self.shrink * SOLVER_SLACK)
                {
                    if self.is_at_start(&contact) {
                        return Some((contact, Obstacle::Leaf(visit.link)));
                    }
                    horizon = contact.travel;
                    nearest = Some((contact, Obstacle::Leaf(visit.link)));
                    touched.clone_from(&nodes);
                }
                break;
            }
        }
        // The solver rounds differently for a box that moves, and a sweep must start in solid
        // whenever the still box overlaps it.
        if may_start_inside && self.distance > 0.0 {
            let still = Self { heading: [0.0; 3], distance: 0.0, ..*self };
            return still.nearest_leaf(view, touched).or(nearest);
        }
        nearest
    }

    /// Goes down past the planes that the box stays clear of for the whole of `span`.
    #[inline]
    fn skip_clear_splits(&self, view: &impl View, mut link: Link, span: [f64; 2]) -> Link {
        let ends = span.map(|travel| self.centre_after(travel));
        let half = self.half.map(|half| half + CLEARANCE * self.shrink);
        let (first, last) = (each_way(ends[0]), each_way(ends[1]));
        loop {
            let ([front, back], [first, last], radius) = if let Some(split) = view.axial_split(link)
            {
                let (way, distance) = (split.facing as usize, f64::from(split.distance));
                (split.children, [first[way] - distance, last[way] - distance], half[way % 3])
            } else if let Some((plane, children)) = view.split(link) {
                let radius = dot(plane.normal().map(f64::abs), half);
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

    /// The side of a node that the box is on first, then the other.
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
        let (distance, climb) = (plane.signed_distance(self.origin), dot(normal, self.heading));
        let (radius, shrink) = (dot(magnitudes, self.half), self.shrink * size);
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
