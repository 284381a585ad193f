//! The sheets that a ray has come close to. Rounding may put the point of its hit behind one, and
//! keeping them saves a second search to find that out.

use smallvec::SmallVec;

use super::math::{advance, largest};
use super::plane::Plane;
use super::sheet::Sheet;
use super::tolerance::NEAR_PLANE;
use super::view::View;
use crate::vector::{Vector, dot, sub, widen};

const ROOM: usize = 8;

pub(super) struct Passed {
    start: Vector,
    motion: Vector,
    /// How far from the ray rounding can take a point.
    pub(super) margin: f64,
    sheets: SmallVec<[Sheet; ROOM]>,
}

impl Passed {
    #[inline]
    pub(super) fn new(view: &impl View, start: Vector, end: Vector) -> Self {
        let margin = Self::margin_of(view, [start, end]);
        Self { start, motion: sub(end, start), margin, sheets: SmallVec::new() }
    }

    #[inline]
    pub(super) fn margin_of(view: &impl View, [start, end]: [Vector; 2]) -> f64 {
        let size = largest(start).max(largest(end)).min(view.extent());
        NEAR_PLANE * f64::from(f32::EPSILON) * size
    }

    /// Keeps a sheet if the ray comes near its plane by the fraction `until`.
    #[inline]
    pub(super) fn note(&mut self, sheet: &Sheet, until: f64) {
        let ends = [self.start, advance(self.start, self.motion, until)];
        let [from, to] = ends.map(|end| sheet.signed_distance(end));
        let near = dot(sheet.normal().map(f64::abs), [self.margin; 3]);
        if from.min(to) <= near && from.max(to) >= -near && self.sheets.len() < ROOM {
            self.sheets.push(*sheet);
        }
    }

    /// Whether a sheet may be between the start and a point that is within the margin of the ray.
    #[inline]
    pub(super) fn may_hide(&self, point: [f32; 3]) -> bool {
        self.sheets.len() == ROOM
            || self.sheets.iter().any(|sheet| sheet.pierced_by(widen(point), self.start).is_some())
    }
}
