//! Boxes, spheres and capsules on the fast path.
//!
//! A face's corners are rounded, so it is met twice: with its rim moved out by their error, and
//! moved in. The true contact is between the two.

use super::quads::error_unit;
use super::shortcut::{Faces, Shortcut, Undecided};
use crate::bvh::Probe;
use crate::format::ContentFlags;
use crate::level::prepared::{Face, FaceKind};
use crate::query::hit::Hit;
use crate::query::math::largest;
use crate::query::path::{Contact, Path};
use crate::query::plane::Plane;
use crate::query::shape::{Hull, Trace};
use crate::query::sweep::{Facet, Met, Obstacle, Sweep};
use crate::query::tolerance::{FACE_PREFERENCE, LEAST_LEVER, SWEEP_DOUBT};
use crate::query::view::View;
use crate::vector::{cross, sub};

/// A face of a volume that is surely touched.
#[derive(Clone, Copy)]
struct Touched {
    facet: Facet,
    contents: ContentFlags,
    error: f64,
    /// With its rim moved out.
    soonest: Contact,
    /// The travel with its rim moved in.
    latest: f64,
}

impl Faces<'_> {
    /// A face that has blocking contents on one side alone, with those contents and its error.
    #[inline]
    fn facet(&self, slot: usize, face: &Face, path: &Path) -> Option<(Facet, ContentFlags, f64)> {
        let [front, back] = self.sides(slot, face);
        (front.is_empty() || back.is_empty()).then(|| {
            let plane = self.plane(slot, face);
            let corners = self.corners(slot).map(|corner| sub(corner, path.origin));
            let facet = Facet {
                corners,
                normal: plane.normal,
                distance: -plane.signed_distance(path.origin),
            };
            (facet, front | back, f64::from(face.error) * error_unit(self.model.size))
        })
    }

    /// A shape that is thinner than the margin follows rules that only the tree has.
    #[inline]
    fn probe_of(&self, Sweep { path, .. }: &Sweep) -> Result<Probe, Undecided> {
        let probe = self.probe(path)?;
        let is_thick = path.bounding_half().iter().all(|&half| half > probe.margin.into());
        if is_thick { Ok(probe) } else { Err(Undecided) }
    }

    /// The first contact of a shape that starts in no volume.
    fn first_met(&self, sweep: &Sweep, probe: &Probe) -> Result<Option<Met>, Undecided> {
        let (mut path, mut on_sheet, mut touched) = (sweep.path, None, None::<Touched>);
        let mut soonest_of_all = f64::INFINITY;
        self.model.bvh.along_box(probe, &mut |slot| {
            let face = &self.model.faces[slot];
            if face.kind == FaceKind::Sheet {
                sweep.try_sheet(&self.sheet(slot, face), &mut path, &mut on_sheet);
            } else if let Some((facet, contents, error)) = self.facet(slot, face, &path)
                && let Some(soonest) = facet.met_by(&path, error)
            {
                soonest_of_all = soonest_of_all.min(soonest.travel);
                let latest = match face.kind {
                    FaceKind::Thin => None,
                    _ if error == 0.0 => Some(soonest),
                    _ => facet.met_by(&path, -error),
                };
                if let Some(Contact { travel: latest, .. }) = latest {
                    let next = Touched { facet, contents, error, soonest, latest };
                    touched = Some(touched.filter(|best| !next.beats(best)).unwrap_or(next));
                    path.until = path.until.min(latest * (1.0 + FACE_PREFERENCE));
                }
            }
            // A shape that overlaps something at its start is left to the tree.
            if soonest_of_all == 0.0 { -1.0 } else { path.until as f32 }
        });
        if on_sheet
            .is_some_and(|met| met.contact.travel <= soonest_of_all * (1.0 + FACE_PREFERENCE))
            || soonest_of_all == f64::INFINITY
        {
            return Ok(on_sheet);
        }
        let touched = touched.ok_or(Undecided)?;
        if touched.latest - soonest_of_all > SWEEP_DOUBT * self.model.size
            || !touched.has_true_normal(&path)
        {
            return Err(Undecided);
        }
        let contact = touched.facet.located(&path, touched.soonest, sweep.reach() + touched.error);
        let contact = Contact { travel: soonest_of_all, ..contact };
        Ok(Some(Met { contact, contents: touched.contents, obstacle: Obstacle::Volume }))
    }

    fn overlaps_any(&self, sweep: &Sweep, probe: &Probe) -> Result<bool, Undecided> {
        let (path, mut answer) = (&sweep.path, Ok(false));
        self.model.bvh.along_box(probe, &mut |slot| {
            let face = &self.model.faces[slot];
            let found = match face.kind {
                FaceKind::Sheet => {
                    Some((Facet::of_triangle(self.sheet(slot, face).corners, path.origin), 0.0))
                }
                _ => self.facet(slot, face, path).map(|(facet, _, error)| (facet, error)),
            };
            if let Some((facet, error)) = found
                && facet.met_by(path, error).is_some()
            {
                if face.kind != FaceKind::Thin && facet.met_by(path, -error).is_some() {
                    answer = Ok(true);
                    return -1.0;
                }
                answer = Err(Undecided);
            }
            0.0
        });
        answer
    }
}

impl Touched {
    fn is_on_face(&self) -> bool {
        let Self { facet, soonest, .. } = self;
        largest(cross(facet.normal, soonest.normal))
            <= FACE_PREFERENCE * largest(facet.normal) * largest(soonest.normal)
    }

    /// In a tie, a face beats the rim of its neighbour.
    fn beats(&self, other: &Self) -> bool {
        match (self.latest - other.latest).abs() <= FACE_PREFERENCE * other.latest {
            true => self.is_on_face() && !other.is_on_face(),
            false => self.latest < other.latest,
        }
    }

    /// On the rim, the normal comes from rounded corners. A short edge or a small radius magnifies that.
    fn has_true_normal(&self, path: &Path) -> bool {
        let is_long = |lever: f64| lever == 0.0 || lever > LEAST_LEVER * self.error;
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
    pub(in crate::query) fn sweep(&self, trace: Trace) -> Result<Option<Hit>, Undecided> {
        let sweep = Sweep::new(trace, self.view.extent());
        let probe =
            self.faces.probe_of(&sweep).ok().filter(|_| trace.is_finite()).ok_or(Undecided)?;
        let met = self.faces.first_met(&sweep, &probe)?;
        let clear = met.map_or(sweep.path.until, |met| met.contact.travel);
        if met.is_some_and(|met| sweep.is_at_start(&met.contact))
            || !self.contents_at(trace.start, &probe, clear).is_empty()
        {
            return Err(Undecided);
        }
        Ok(met.map(|met| sweep.hit(self.view, trace, met, &[])))
    }

    pub(in crate::query) fn overlaps(
        &self,
        centre: [f32; 3],
        hull: Hull,
    ) -> Result<bool, Undecided> {
        let sweep = Sweep::new(hull.at(centre), self.view.extent());
        let probe = self
            .faces
            .probe_of(&sweep)
            .ok()
            .filter(|_| hull.at(centre).is_finite())
            .ok_or(Undecided)?;
        Ok(self.faces.overlaps_any(&sweep, &probe)?
            || !self.contents_at(centre, &probe, 0.0).is_empty())
    }
}
