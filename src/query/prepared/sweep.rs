//! Boxes, spheres and capsules on the fast path.
//!
//! A face's corners are rounded, so it is met twice: with its rim moved out by their error, and
//! moved in. The true contact is between the two.

use super::outline::error_unit;
use super::shortcut::{Faces, FoundFace, Shortcut, Undecided};
use crate::bvh::{Onward, Probe};
use crate::format::ContentFlags;
use crate::level::prepared::FaceKind;
use crate::query::hit::Hit;
use crate::query::math::{largest, length, unit};
use crate::query::path::{Contact, Path};
use crate::query::plane::Plane;
use crate::query::shape::{Hull, Trace};
use crate::query::sweep::{self, Facet, Met, Obstacle, Sweep};
use crate::query::tolerance::{BOX_ALIGNMENT, FACE_PREFERENCE, FLUSH, LEAST_LEVER, SWEEP_DOUBT};
use crate::query::view::View;
use crate::vector::{add, cross, dot, sub};

/// A face of a volume that is touched, with its rim moved out.
#[derive(Clone, Copy)]
struct Touched<'a> {
    found: FoundFace<'a>,
    facet: Facet,
    contact: Contact,
    /// The travel by which its true rim is touched, if that is touched at all.
    latest: f64,
    /// Whether another is touched at the same time, with another normal or other contents.
    is_contested: bool,
}

impl<'a> Faces<'a> {
    /// None if a volume's face has blocking contents on both sides.
    #[inline(always)]
    fn facet(&self, found: FoundFace<'_>, path: &Path) -> Option<Facet> {
        let [front, back] = self.sides(found);
        (front.is_empty() || back.is_empty()).then(|| {
            let (plane, at) = (self.plane(found), |n| sub(self.corner(found, n), path.origin));
            let (corners, distance) =
                ([at(0), at(1), at(2), at(3)], -plane.signed_distance(path.origin));
            Facet { corners, normal: plane.normal, distance }
        })
    }

    #[inline]
    fn error(&self, found: FoundFace<'_>) -> f64 {
        f64::from(found.item().error) * error_unit(self.model.size)
    }

    /// A shape that is thinner than the margin follows rules that only the tree has.
    #[inline(always)]
    fn probe_of(&self, trace: Trace, sweep: &Sweep) -> Result<Probe, Undecided> {
        let probe = self.probe(&sweep.path)?;
        let is_thick = sweep.path.bounding_half().iter().all(|&half| half > probe.margin.into());
        if is_thick && trace.is_finite() { Ok(probe) } else { Err(Undecided) }
    }

    /// Finds the `first` face of a volume that is touched, and the first sheet.
    #[inline(always)]
    fn find_first(
        &self,
        sweep: &Sweep,
        probe: &Probe,
        first: &mut Option<Touched<'a>>,
        on_sheet: &mut Option<Met>,
    ) {
        let mut path = sweep.path;
        self.model.bvh.along_shape(probe, &mut |found| {
            if found.item().kind == FaceKind::Sheet {
                sweep.try_sheet(&self.sheet(found), &mut path, on_sheet);
            } else if let Some(facet) = self.facet(found, &path)
                && let Some(contact) = facet.met_by(&path, self.error(found))
            {
                let early_by = 2.0 * self.error(found) * length(contact.normal);
                let latest = contact.travel * (1.0 + FACE_PREFERENCE)
                    + early_by.min(SWEEP_DOUBT * self.model.size);
                let next = Touched { found, facet, contact, latest, is_contested: false };
                match first {
                    Some(first) => first.weigh(next, sweep, self.mask),
                    None => *first = Some(next),
                }
                path.until = path.until.min(latest);
                if contact.travel == 0.0 {
                    return Onward::Break(());
                }
            }
            Onward::Continue(path.until as f32)
        });
    }

    /// The contact with a volume, unless the rounding of the face's corners could have made it.
    /// Also whether the shape surely came from the open.
    fn confirm(&self, sweep: &Sweep, touched: &Touched<'_>) -> Result<(Met, bool), Undecided> {
        let (Touched { found, facet, contact, .. }, error) = (touched, self.error(touched.found));
        let until = sweep.path.until.min(contact.travel + SWEEP_DOUBT * self.model.size);
        if touched.is_contested
            || found.item().kind == FaceKind::Thin
            || error > 0.0
                && !(touched.has_true_normal(&sweep.path, error)
                    && facet.met_by(&Path { until, ..sweep.path }, -error).is_some())
        {
            return Err(Undecided);
        }
        let ([front, back], reach) = (self.sides(*found), sweep.reach() + error);
        let contact = facet.located(&sweep.path, *contact, reach);
        let alignment = dot(unit(facet.normal), unit(contact.normal));
        let faces_it = (if front.is_empty() { alignment } else { -alignment }) > BOX_ALIGNMENT;
        let point = add(sweep.path.centre_after(contact.travel), contact.offset);
        let polygon =
            faces_it.then(|| self.polygon_at(*found, point, front.is_empty(), -2.0 * reach as f32));
        let met =
            Met { contact, contents: front | back, obstacle: Obstacle::Face(polygon.flatten()) };
        Ok((
            met,
            faces_it && touched.is_on_face() && facet.surrounds(&sweep.path, &contact, 4.0 * reach),
        ))
    }

    fn overlaps_any(&self, path: &Path, probe: &Probe) -> Result<bool, Undecided> {
        let mut answer = Ok(false);
        self.model.bvh.along_shape(probe, &mut |found| {
            let (kind, error) = (found.item().kind, self.error(found));
            let facet = match kind {
                FaceKind::Sheet => Some(Facet::of_triangle(self.sheet(found).corners, path.origin)),
                _ => self.facet(found, path),
            };
            if let Some(facet) = facet.filter(|facet| facet.met_by(path, error).is_some()) {
                if kind != FaceKind::Thin && (error == 0.0 || facet.met_by(path, -error).is_some())
                {
                    answer = Ok(true);
                    return Onward::Break(());
                }
                answer = Err(Undecided);
            }
            Onward::Continue(0.0)
        });
        answer
    }
}

impl Touched<'_> {
    fn is_on_face(&self) -> bool {
        let (face, contact) = (self.facet.normal, self.contact.normal);
        largest(cross(face, contact)) <= FACE_PREFERENCE * largest(face) * largest(contact)
    }

    /// Becomes the sooner of the two. In a tie, a face beats the rim of its neighbour, and one under
    /// the middle of a box beats all.
    fn weigh(&mut self, other: Self, sweep: &Sweep, mask: ContentFlags) {
        if other.latest < self.contact.travel {
            *self = other;
        } else if other.contact.travel <= self.latest {
            let rank = |one: &Self| {
                let is_sure = one.found.item().kind != FaceKind::Thin;
                (
                    is_sure,
                    one.facet.holds(&sweep.path, &one.contact, sweep.reach()),
                    one.is_on_face(),
                )
            };
            let travel = self.contact.travel.min(other.contact.travel);
            let is_contested = self.is_contested
                || (self.found.mask() ^ other.found.mask()) & mask.bits() != 0
                || dot(unit(self.contact.normal), unit(other.contact.normal)) < FLUSH;
            if rank(&other) > rank(self) {
                *self = other;
            }
            (self.contact.travel, self.is_contested) = (travel, is_contested);
        }
    }

    /// On the rim, the normal comes from rounded corners. A short edge or a small radius magnifies that.
    fn has_true_normal(&self, path: &Path, error: f64) -> bool {
        let is_long = |lever: f64| lever == 0.0 || lever > LEAST_LEVER * error;
        self.is_on_face()
            || match path.radius > 0.0 {
                true => is_long(path.radius),
                false => {
                    self.facet.edges().into_iter().all(|[from, to]| is_long(largest(sub(to, from))))
                }
            }
    }
}

impl<V: View> Shortcut<'_, V> {
    pub(in crate::query) fn sweep(&self, trace: Trace) -> Option<Hit> {
        let sweep = Sweep::new(trace, self.view.extent());
        match self.first_met(trace, &sweep) {
            Ok(met) => Some(sweep.hit(self.view, trace, met?, &[])),
            Err(Undecided) => sweep::sweep(self.view, trace),
        }
    }

    /// Undecided if the shape may start in something.
    #[inline(always)]
    fn first_met(&self, trace: Trace, sweep: &Sweep) -> Result<Option<Met>, Undecided> {
        let probe = self.faces.probe_of(trace, sweep)?;
        let (mut met, mut touched, mut is_from_the_open) = (None, None, false);
        self.faces.find_first(sweep, &probe, &mut touched, &mut met);
        let is_sooner = |touched: &&Touched<'_>| {
            met.is_none_or(|met| {
                touched.contact.travel * (1.0 + FACE_PREFERENCE) < met.contact.travel
            })
        };
        if let Some(touched) = touched.as_ref().filter(is_sooner) {
            (met, is_from_the_open) =
                self.faces.confirm(sweep, touched).map(|(met, open)| (Some(met), open))?;
        }
        let is_free = met.is_none_or(|met| !sweep.is_at_start(&met.contact))
            && (is_from_the_open || self.contents_at(trace.start, &probe).is_empty());
        if is_free { Ok(met) } else { Err(Undecided) }
    }

    pub(in crate::query) fn overlaps(&self, centre: [f32; 3], hull: Hull) -> bool {
        let sweep = Sweep::new(hull.at(centre), self.view.extent());
        if let Ok(probe) = self.faces.probe_of(hull.at(centre), &sweep)
            && let Ok(overlaps) = self.faces.overlaps_any(&sweep.path, &probe)
        {
            return overlaps || !self.contents_at(centre, &probe).is_empty();
        }
        sweep::overlaps(self.view, centre, hull)
    }
}
