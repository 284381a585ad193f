//! Boxes, spheres and capsules, moving and still.

mod facet;
mod leaves;
mod moving;
mod round;
mod simplex;

pub(super) use facet::Facet;
pub(super) use moving::{Met, Obstacle, Sweep};
pub(super) use round::enters_ball;

use super::face_search::FaceSearch;
use super::hit::Hit;
use super::math::{advance, largest, length, narrow, unit};
use super::path::{Contact, Path};
use super::point::{leaf_at, leaf_at_wide};
use super::ray::cast_ray;
use super::rounding::to_free_side;
use super::shape::{Hull, Trace};
use super::tolerance::{ALONG_SURFACE, BESIDE, BOX_ALIGNMENT, FLUSH, GRAZING};
use super::view::{Link, View};
use super::{edge, far};
use crate::format::{ContentFlags, PolygonId};
use crate::vector::{Vector, add, dot};
use leaves::Links;

pub(super) fn sweep(view: &impl View, trace @ Trace { start, end, hull }: Trace) -> Option<Hit> {
    if !trace.is_finite() {
        return Some(Hit::stuck_at(start, ContentFlags::SOLID));
    }
    if hull == Hull::POINT {
        return cast_ray(view, start, end);
    }
    let extent = view.extent() + 2.0 * hull.size();
    far::in_two_parts([start, end], extent, |start, end| {
        sweep_finite(view, hull.moving(start, end))
    })
}

fn sweep_finite(view: &impl View, trace @ Trace { start, end, hull }: Trace) -> Option<Hit> {
    let (sweep, mut nodes) = (Sweep::new(trace, view.extent()), Links::new());
    let met = sweep.nearest_contact(view, &mut nodes)?;
    if sweep.is_at_start(&met.contact) && (start == end || overlaps(view, start, hull)) {
        return Some(Hit::stuck_at(start, met.contents));
    }
    nodes.reverse();
    Some(sweep.hit(view, trace, met, &nodes))
}

pub(super) fn overlaps(view: &impl View, centre: [f32; 3], hull: Hull) -> bool {
    if !hull.at(centre).is_finite() {
        return true;
    }
    if hull == Hull::POINT {
        return view.blocks(leaf_at(view, centre));
    }
    Sweep::new(hull.at(centre), view.extent()).nearest_contact(view, &mut Links::new()).is_some()
}

impl Sweep {
    fn nearest_contact(&self, view: &impl View, touched: &mut Links) -> Option<Met> {
        let mut nearest = self.nearest_leaf(view, touched).map(|(contact, leaf)| Met {
            contact,
            contents: view.contents(leaf),
            obstacle: Obstacle::Volume,
        });
        let until = nearest.as_ref().map_or(self.path.until, |met| met.contact.travel);
        view.visit_sheets(
            || Path { until, ..self.path },
            |path, sheet| self.try_sheet(&sheet, path, &mut nearest),
        );
        nearest
    }

    /// The hit of a trace whose start is free. Its polygon is looked for beside `nodes` first.
    pub(super) fn hit(&self, view: &impl View, trace: Trace, met: Met, nodes: &[Link]) -> Hit {
        let Met { contact, contents, obstacle } = met;
        let (contact, contents) = match obstacle {
            Obstacle::Volume => self.under_middle(view, contact).unwrap_or((contact, contents)),
            Obstacle::Face(_) => (contact, contents),
            Obstacle::Sheet(facet, _) => {
                (facet.located(&self.path, contact, self.reach()), contents)
            }
        };
        let (travel, normal) = (self.undo_slop(view, &contact), unit(contact.normal));
        let touched = add(self.path.centre_after(contact.travel), contact.offset);
        let (normal, polygon) = match obstacle {
            Obstacle::Sheet(_, drawn @ Some(_)) | Obstacle::Face(drawn @ Some(_)) => {
                (normal, drawn)
            }
            _ => {
                let reach = view.tolerance() + largest(self.slop);
                let search = &mut FaceSearch::new(touched, normal, BOX_ALIGNMENT, reach);
                // The point is often on the rim of a polygon, and any that the shape touches will do.
                let polygon = (view.offer_polygons_beside(nodes, search).break_value())
                    .or_else(|| search.runner_up_that_faces())
                    .or_else(|| view.find_polygon(search));
                // A normal along an axis is that of a box's own side. A round shape has its own too.
                let is_doubtful = !matches!(obstacle, Obstacle::Sheet(..))
                    && self.path.radius == 0.0
                    && largest(normal) < FLUSH
                    && dot(unit(search.facing), normal).abs() < FLUSH;
                let face = is_doubtful.then(|| self.face_at_corner(view, &contact, reach));
                face.flatten().unwrap_or((normal, polygon))
            }
        };
        let mut centre = narrow(self.path.centre_after(travel));
        // A flat box has no slop to take up the rounding.
        if self.path.bounding_half().contains(&0.0) {
            centre = to_free_side(centre, normal, trace.start, |centre| {
                !overlaps(view, centre, trace.hull)
            });
        }
        let hit = Hit::new(view, travel / self.path.until, centre, normal, polygon, contents);
        Hit { contact: narrow(touched), ..hit }
    }

    /// How far apart two things may be that touch.
    #[inline]
    pub(super) fn reach(&self) -> f64 {
        largest(self.slop)
    }

    /// A box that lies flat against a volume touches it in many places. If the middle of its side or
    /// edge is one, that is the contact, so a character stands on what is under its centre.
    fn under_middle(&self, view: &impl View, contact: Contact) -> Option<(Contact, ContentFlags)> {
        let offset = facet::leading_middle(self.path.half, contact.normal);
        if self.path.radius > 0.0 || !offset.contains(&0.0) {
            return None;
        }
        let middle = add(self.path.centre_after(contact.travel), offset);
        let leaf = leaf_at_wide(view, advance(middle, unit(contact.normal), -self.reach()));
        view.blocks(leaf).then(|| (Contact { offset, ..contact }, view.contents(leaf)))
    }

    /// The face that a corner of the box has met, if a corner is what touches. As with a ray, the
    /// plane that stops it on an edge may be no face.
    fn face_at_corner(
        &self,
        view: &impl View,
        contact: &Contact,
        reach: f64,
    ) -> Option<(Vector, Option<PolygonId>)> {
        let corner =
            [add(self.path.centre_after(contact.travel), contact.offset), unit(contact.normal)];
        // In a box that is smaller than the reach, a corner cannot be told from a side.
        if largest(self.path.half) <= reach
            || (0..3).any(|axis| self.path.half[axis] - contact.offset[axis].abs() > reach)
            || edge::is_surface(view, corner, self.path.motion, reach)
        {
            return None;
        }
        let (face, polygon) = edge::face_at(view, corner, self.path.motion, reach);
        let depth = dot(face.map(f64::abs), self.path.half) + dot(face, contact.offset);
        (polygon.is_some() && depth <= reach && dot(face, self.path.motion) < -ALONG_SURFACE)
            .then_some((face, polygon))
    }

    /// The travel at which the whole shape touches, which is a little before the shrunk one does.
    fn undo_slop(&self, view: &impl View, contact: &Contact) -> f64 {
        let lead = match self.path.radius > 0.0 {
            true => length(contact.normal) * self.reach(),
            false => dot(contact.normal.map(f64::abs), self.slop),
        };
        let before = |lead: f64| (contact.travel - lead).clamp(0.0, self.path.until);
        let longest = GRAZING * self.reach();
        // At a grazing angle, that may be so long before that the surface has not yet begun.
        let is_beside_surface = || {
            let centre = narrow(self.path.centre_after(before(lead)));
            overlaps(view, centre, self.hull_grown_by(BESIDE * self.reach()))
        };
        match lead {
            _ if self.is_at_start(contact) => 0.0,
            _ if lead <= longest || is_beside_surface() => before(lead),
            _ => before(longest),
        }
    }
}
