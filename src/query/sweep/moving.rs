//! A trace as the solvers take it: with a shape that is a hair smaller, so that touching is no hit.

use core::array;

use super::facet::Facet;
use crate::format::{ContentFlags, PolygonId};
use crate::query::math::{largest, lower, narrow};
use crate::query::path::{Contact, Path};
use crate::query::shape::{Hull, Trace};
use crate::query::sheet::Sheet;
use crate::query::tolerance::{AT_START, CELL_SHRINK, FACE_PREFERENCE, SLOP};
use crate::vector::{Vector, sub};

#[derive(Clone, Copy)]
pub(in crate::query) struct Sweep {
    /// Its shape is smaller by the slop. The largest component of its motion is 1, or all are zero.
    pub(in crate::query) path: Path,
    pub(super) slop: Vector,
    /// How much each cell is shrunk.
    pub(super) shrink: f64,
}

/// A contact, and what it is with.
#[derive(Clone, Copy)]
pub(in crate::query) struct Met {
    pub(in crate::query) contact: Contact,
    pub(in crate::query) contents: ContentFlags,
    pub(in crate::query) obstacle: Obstacle,
}

#[derive(Clone, Copy)]
pub(in crate::query) enum Obstacle {
    Volume,
    /// A volume, where the fast path has found the place that is touched, and perhaps its polygon.
    #[cfg_attr(not(feature = "prepare"), expect(dead_code))]
    Face(Option<PolygonId>),
    /// With its polygon, if that is drawn.
    Sheet(Facet, Option<PolygonId>),
}

impl Sweep {
    /// Beyond `extent` a shape touches nothing, so a start far out there needs no more slop.
    #[inline(always)]
    pub(in crate::query) fn new(trace: Trace, extent: f64) -> Self {
        let (Path { origin, motion, half, radius, .. }, size) = (trace.path(), trace.hull.size());
        let until = largest(motion);
        let motion = if until > 0.0 { motion.map(|value| value / until) } else { motion };
        let slop_at = |coordinate: f64| SLOP * (lower(coordinate.abs(), extent) + size);
        let (round_slop, whole) = (slop_at(largest(origin)), trace.hull.bounding_half());
        // A radius that is lost in the slop leaves a box.
        let (half, radius, slop) = if radius > round_slop {
            (half, radius - round_slop, [round_slop; 3])
        } else {
            let slop = array::from_fn(|axis| lower(whole[axis], slop_at(origin[axis])));
            (sub(whole, slop), 0.0, slop)
        };
        let path = Path { origin, motion, half, radius, until };
        Self { path, slop, shrink: CELL_SHRINK * (largest(origin) + size) }
    }

    #[inline]
    pub(in crate::query) fn is_at_start(&self, contact: &Contact) -> bool {
        contact.travel <= AT_START * largest(self.path.bounding_half())
    }

    pub(super) fn hull_grown_by(&self, growth: f64) -> Hull {
        let Path { half, radius, .. } = self.path;
        match radius > 0.0 {
            true => Hull { half: narrow(half), radius: (radius + growth) as f32 },
            false => Hull::of_box(narrow(half.map(|half| half + growth))),
        }
    }

    /// Makes a sheet the `nearest` if it is met sooner, and shortens the path to it. Of those that
    /// are met at once, as the triangles of a floor are, the one under the middle of a box counts.
    #[inline]
    pub(in crate::query) fn try_sheet(
        &self,
        sheet: &Sheet,
        path: &mut Path,
        nearest: &mut Option<Met>,
    ) {
        let facet = Facet::of_triangle(sheet.corners, path.origin);
        let Some(mut contact) = facet.met_by(path, 0.0) else { return };
        if let Some(Met { contact: other, obstacle, .. }) = nearest {
            let is_tie = (contact.travel - other.travel).abs() <= FACE_PREFERENCE * other.travel;
            let wins = match obstacle {
                Obstacle::Sheet(..) if is_tie => facet.holds(path, &contact, largest(self.slop)),
                _ => contact.travel < other.travel,
            };
            contact.travel = contact.travel.min(other.travel);
            other.travel = contact.travel;
            if !wins {
                return;
            }
        }
        path.until = path.until.min(contact.travel * (1.0 + FACE_PREFERENCE));
        let obstacle = Obstacle::Sheet(facet, sheet.polygon);
        *nearest = Some(Met { contact, contents: sheet.contents, obstacle });
    }
}
