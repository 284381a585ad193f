//! Rays on the fast path.

use core::hint::select_unpredictable;

use super::shortcut::{Faces, FoundFace, Shortcut, Undecided};
use crate::bvh::{Onward, Probe};
use crate::format::{ContentFlags, v2};
use crate::level::prepared::FaceKind;
use crate::query::face_search::FaceSearch;
use crate::query::hit::Hit;
use crate::query::math::{advance, higher, largest, lower, narrow, scale};
use crate::query::plane::Plane;
use crate::query::ray;
use crate::query::rounding::step;
use crate::query::tolerance::{FLUSH, LEAST_SINE, ON_FACE, ON_SEAM};
use crate::query::view::View;
use crate::vector::{Vector, sub, widen};

/// A face across which what blocks changes.
#[derive(Clone, Copy)]
struct Crossed<'a> {
    found: FoundFace<'a>,
    fraction: f64,
    /// The fraction from which the ray is within the margin of its plane.
    near_from: f64,
    is_from_front: bool,
}

/// What a ray has found so far.
struct Search<'a> {
    first: Option<Crossed<'a>>,
    /// A hit is clear of every other face only between these fractions.
    clear: [f64; 2],
    /// Whether it has met the rim of a face, where only the tree knows if it goes through.
    is_doubtful: bool,
    until: f32,
    /// A ray that climbs fewer margins than this from a plane only grazes it.
    least_climb: f64,
}

/// How far the start and the end of a ray are in front of a plane, and how far the margin is.
#[inline(always)]
fn heights(plane: &impl Plane, [start, end]: &[Vector; 2], margin: f32) -> [f64; 3] {
    let [x, y, z] = plane.normal();
    let margin = f64::from(margin) * (x.abs() + y.abs() + z.abs());
    [plane.signed_distance(*start), plane.signed_distance(*end), margin]
}

impl<'a> Search<'a> {
    #[inline(always)]
    fn note(&mut self, found: FoundFace<'a>, is_through: bool, [from, to, margin]: [f64; 3]) {
        let is_steep = (from - to).abs() > self.least_climb * margin;
        let is_clear_cut = is_through && is_steep && found.item().kind != FaceKind::Thin;
        if (from >= 0.0) == (to >= 0.0) || !is_clear_cut {
            return self.note_near(is_clear_cut, [from, to, margin]);
        }
        let (fraction, near_from) = (from / (from - to), (from.abs() - margin) / (from - to).abs());
        let mut later = Some(Crossed { found, fraction, near_from, is_from_front: from >= 0.0 });
        if self.first.is_none_or(|first| fraction < first.fraction) {
            (later, self.first, self.until) = (self.first, later, self.until.min(fraction as f32));
        }
        self.clear[1] = lower(self.clear[1], later.map_or(f64::INFINITY, |later| later.near_from));
    }

    /// A face that the ray does not plainly go through.
    #[inline]
    fn note_near(&mut self, is_clear_cut: bool, [from, to, margin]: [f64; 3]) {
        let (crosses, nearest) = ((from >= 0.0) != (to >= 0.0), lower(from.abs(), to.abs()));
        if margin == 0.0 || (!crosses && nearest >= margin) {
            return;
        }
        let passing = (from.abs() - margin) / (from - to).abs();
        if crosses || to.abs() < from.abs() {
            self.clear[1] = lower(self.clear[1], passing);
        } else {
            self.clear[0] = higher(self.clear[0], -passing);
        }
        // Which leaf has a point on an edge depends on planes that are no faces.
        if !is_clear_cut && (crosses || nearest <= ON_FACE * margin) {
            self.is_doubtful = true;
            self.clear[1] = if from.abs() <= ON_FACE * margin { 0.0 } else { self.clear[1] };
        }
    }
}

impl<'a> Faces<'a> {
    /// With `IS_ANY`, it is the first that is found, and not the first on the way.
    #[inline(always)]
    fn crossed<const IS_ANY: bool>(
        &self,
        probe: &Probe,
        ends: [Vector; 2],
    ) -> Result<Option<Crossed<'a>>, Undecided> {
        if probe.motion.iter().fold(true, |all, part| all & (part.abs() < probe.margin)) {
            return Err(Undecided);
        }
        let clear = [f64::NEG_INFINITY, f64::INFINITY];
        let least_climb = LEAST_SINE * largest(widen(probe.motion)) / f64::from(probe.margin);
        let mut search = Search { first: None, clear, is_doubtful: false, until: 1.0, least_climb };
        self.model.bvh.along_ray(
            probe,
            #[inline(always)]
            |found, is_through| {
                let heights = match found.item().kind {
                    FaceKind::Sheet => heights(&self.sheet(found), &ends, probe.margin),
                    _ => heights(&self.plane(found), &ends, probe.margin),
                };
                search.note(found, is_through, heights);
                match IS_ANY && search.first.is_some() {
                    true => Onward::Break(()),
                    false => Onward::Continue(search.until),
                }
            },
        );
        let Search { first, clear: [after, before], is_doubtful, .. } = search;
        match first {
            Some(Crossed { fraction, .. }) if IS_ANY || (after < fraction && fraction < before) => {
                Ok(first)
            }
            None if !is_doubtful => Ok(None),
            _ => Err(Undecided),
        }
    }
}

/// What a plane's `facing` and `crossed_at` give, with no division, if its normal is one of the six
/// `way`s along the axes and it is `at` a coordinate.
#[inline(always)]
fn across_axis(
    way: usize,
    at: f32,
    is_from_front: bool,
    roughly: Vector,
) -> (Vector, Vector, [f32; 3]) {
    let outward = v2::Plane::AXES[way];
    let normal = scale(outward, select_unpredictable(is_from_front, 1.0, -1.0));
    // The plane itself counts as its front.
    let free = select_unpredictable(is_from_front, at, step(at, -outward[way % 3]));
    let with = |at: f32| {
        let part = |axis: usize| select_unpredictable(axis == way % 3, at.into(), roughly[axis]);
        [part(0), part(1), part(2)]
    };
    (normal, with(at), narrow(with(free)))
}

impl<V: View> Shortcut<'_, V> {
    #[inline]
    pub(in crate::query) fn line_of_sight(&self, from: [f32; 3], to: [f32; 3]) -> bool {
        if largest(sub(widen(to), widen(from))) >= self.faces.model.least_sight
            && let Ok(probe) = self.faces.probe_of_ray(from, to)
            && let Ok(crossed) = self.faces.crossed::<true>(&probe, [widen(from), widen(to)])
        {
            return crossed.is_none() && self.contents_at(from, &probe).is_empty();
        }
        ray::line_of_sight(self.view, from, to)
    }

    #[inline(always)]
    pub(in crate::query) fn cast_ray(&self, start: [f32; 3], end: [f32; 3]) -> Option<Hit> {
        let (Self { view, faces }, ends @ [origin, _]) = (self, [widen(start), widen(end)]);
        let by_tree = || ray::cast_ray(*view, start, end);
        let Ok(probe) = faces.probe_of_ray(start, end) else { return by_tree() };
        let Ok(crossed) = faces.crossed::<false>(&probe, ends) else { return by_tree() };
        let [here, there] = match crossed {
            Some(Crossed { found, is_from_front, .. }) if found.item().kind != FaceKind::Sheet => {
                let sides = faces.sides(found);
                [sides[usize::from(!is_from_front)], sides[usize::from(is_from_front)]]
            }
            _ => [self.contents_at(start, &probe), ContentFlags::NONE],
        };
        if !here.is_empty() {
            return Some(Hit::stuck_at(start, here));
        }
        let Crossed { found, fraction, is_from_front, .. } = crossed?;
        let roughly = advance(origin, sub(widen(end), origin), fraction);
        if found.item().kind == FaceKind::Sheet {
            let sheet = faces.sheet(found);
            let normal = sheet.facing(origin);
            let (point, rounded) = sheet.crossed_at(roughly, origin, normal);
            let polygon = ray::polygon_on_sheet(*view, &sheet, point, normal);
            return Some(Hit::new(*view, fraction, rounded, normal, polygon, sheet.contents));
        }
        let mut polygon = faces.polygon_at(found, roughly, is_from_front, probe.margin);
        let (normal, point, rounded) = match faces.axis_of(found) {
            Some(way) => across_axis(way, found.coordinate(way % 3), is_from_front, roughly),
            None => {
                let plane = faces.plane(found);
                let normal = plane.facing(origin);
                let (point, rounded) = plane.crossed_at(roughly, origin, normal);
                let [height, _, margin] = heights(&plane, &[widen(rounded); 2], probe.margin);
                // It may be on a seam between the pieces that the face was joined from.
                if height.abs() <= ON_SEAM * margin {
                    return by_tree();
                }
                (normal, point, rounded)
            }
        };
        if polygon.is_none() {
            let search = &mut FaceSearch::new(point, normal, FLUSH, view.tolerance());
            polygon = view.find_polygon(search);
            // Rounding may have turned a small polygon out of the plane.
            if polygon.is_none() && search.met_aslant {
                return by_tree();
            }
        }
        Some(Hit::new(*view, fraction, rounded, normal, polygon, there))
    }
}
