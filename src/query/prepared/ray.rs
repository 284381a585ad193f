//! Rays on the fast path.

use smallvec::SmallVec;

use super::drawn::polygon_at;
use super::shortcut::{Faces, Shortcut, Undecided};
use crate::bvh::Probe;
use crate::format::{ContentFlags, PolygonId};
use crate::level::prepared::{Face, FaceKind};
use crate::query::face_search::FaceSearch;
use crate::query::hit::Hit;
use crate::query::math::advance;
use crate::query::path::Path;
use crate::query::plane::Plane;
use crate::query::ray::polygon_on_sheet;
use crate::query::tolerance::{FLUSH, ON_FACE};
use crate::query::view::View;
use crate::vector::{Vector, dot, sub, widen};

/// The first face across which what blocks changes.
#[derive(Clone, Copy)]
struct Crossed {
    slot: usize,
    fraction: f64,
    is_from_front: bool,
}

/// How far the start and the end of a ray are in front of a face's plane, and the size of its normal.
#[derive(Clone, Copy)]
struct Heights {
    from: f64,
    to: f64,
    size: f64,
}

impl Heights {
    #[inline]
    fn over(plane: &impl Plane, [start, end]: [Vector; 2]) -> Self {
        let size = dot(plane.normal().map(f64::abs), [1.0; 3]);
        Self { from: plane.signed_distance(start), to: plane.signed_distance(end), size }
    }
}

impl Faces<'_> {
    /// Undecided if, by then, the ray comes near the rim of any face, or if another is near that place.
    fn first_crossed(
        &self,
        probe: &Probe,
        ends: [Vector; 2],
    ) -> Result<Option<Crossed>, Undecided> {
        let (mut first, mut doubt) = (None::<(Crossed, usize)>, f64::INFINITY);
        let (mut near, mut until) = (SmallVec::<[Heights; 8]>::new(), 1.0_f32);
        let margin = f64::from(probe.margin);
        self.model.bvh.along_ray(
            probe,
            #[inline(always)]
            |slot, is_through| {
                let face = &self.model.faces[slot];
                let heights @ Heights { from, to, size } = match face.kind {
                    FaceKind::Sheet => Heights::over(&self.sheet(slot, face), ends),
                    _ => Heights::over(&self.plane(slot, face), ends),
                };
                let is_clear_cut = is_through && face.kind != FaceKind::Thin;
                if (from >= 0.0) != (to >= 0.0) {
                    let fraction = from / (from - to);
                    if !is_clear_cut {
                        doubt = doubt.min(fraction);
                    } else if first.is_none_or(|(first, _)| fraction < first.fraction) {
                        first = Some((
                            Crossed { slot, fraction, is_from_front: from >= 0.0 },
                            near.len(),
                        ));
                    }
                    until = until.min(fraction as f32);
                }
                // Which leaf has a point on an edge depends on planes that are no faces.
                if !is_clear_cut
                    && from.abs().min(to.abs()) <= ON_FACE * margin * size
                    && size > 0.0
                {
                    doubt =
                        doubt.min(if from.abs() <= ON_FACE * margin * size { 0.0 } else { 1.0 });
                }
                near.push(heights);
                until
            },
        );
        let Some((crossed @ Crossed { fraction, .. }, own)) = first else {
            return if doubt <= 1.0 { Err(Undecided) } else { Ok(None) };
        };
        let is_apart = |(index, Heights { from, to, size }): (usize, &Heights)| {
            index == own || (from + (to - from) * fraction).abs() >= margin * size
        };
        if fraction < doubt && near.iter().enumerate().all(is_apart) {
            Ok(Some(crossed))
        } else {
            Err(Undecided)
        }
    }
}

impl<V: View> Shortcut<'_, V> {
    #[inline]
    fn search(
        &self,
        start: [f32; 3],
        end: [f32; 3],
    ) -> Result<(Probe, Option<Crossed>), Undecided> {
        let ends = [widen(start), widen(end)];
        let probe = self.faces.probe(&Path::of_ray(ends, 0.0, 1.0))?;
        if probe.motion.iter().all(|part| part.abs() < probe.margin) {
            return Err(Undecided);
        }
        let crossed = self.faces.first_crossed(&probe, ends)?;
        Ok((probe, crossed))
    }

    #[inline]
    pub(in crate::query) fn line_of_sight(
        &self,
        from: [f32; 3],
        to: [f32; 3],
    ) -> Result<bool, Undecided> {
        let (probe, crossed) = self.search(from, to)?;
        Ok(crossed.is_none() && self.contents_at(from, &probe, 1.0).is_empty())
    }

    #[inline]
    pub(in crate::query) fn cast_ray(
        &self,
        start: [f32; 3],
        end: [f32; 3],
    ) -> Result<Option<Hit>, Undecided> {
        let stuck =
            |contents: ContentFlags| (!contents.is_empty()).then(|| Hit::stuck_at(start, contents));
        let (probe, crossed) = self.search(start, end)?;
        let Some(Crossed { slot, fraction, is_from_front }) = crossed else {
            return Ok(stuck(self.contents_at(start, &probe, 1.0)));
        };
        let (origin, face) = (widen(start), &self.faces.model.faces[slot]);
        let roughly = advance(origin, sub(widen(end), origin), fraction);
        if face.kind == FaceKind::Sheet {
            return Ok(stuck(self.contents_at(start, &probe, fraction)).or_else(|| {
                let sheet = self.faces.sheet(slot, face);
                let normal = sheet.facing(origin);
                let (point, rounded) = sheet.crossed_at(roughly, origin, normal);
                let polygon = polygon_on_sheet(self.view, &sheet, point, normal);
                Some(Hit::new(self.view, fraction, rounded, normal, polygon, sheet.contents))
            }));
        }
        let [front, back] = self.faces.sides(slot, face);
        let (here, there) = if is_from_front { (front, back) } else { (back, front) };
        if !here.is_empty() {
            return Ok(stuck(here));
        }
        let plane = self.faces.plane(slot, face);
        let normal = plane.facing(origin);
        let (point, rounded) = plane.crossed_at(roughly, origin, normal);
        let polygon = self.polygon_on(face, point, normal, probe.margin)?;
        Ok(Some(Hit::new(self.view, fraction, rounded, normal, polygon, there)))
    }

    #[inline]
    fn polygon_on(
        &self,
        face: &Face,
        point: Vector,
        normal: Vector,
        margin: f32,
    ) -> Result<Option<PolygonId>, Undecided> {
        let Faces { raw, model, frame, .. } = self.faces;
        let stored = frame.map_or([point, normal], |frame| {
            [frame.stored_point(point), frame.stored_direction(normal)]
        });
        if let Some(polygon) = polygon_at(raw, model, face, stored, margin) {
            return Ok(Some(polygon));
        }
        let search = &mut FaceSearch::new(point, normal, FLUSH, self.view.tolerance());
        match self.view.find_polygon(search) {
            // Rounding may have turned a small polygon out of the plane.
            None if search.met_aslant => Err(Undecided),
            polygon => Ok(polygon),
        }
    }
}
