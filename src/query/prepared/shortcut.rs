//! A prepared model under a mask, where it is now.

use crate::bvh::Probe;
use crate::format::v2::{Plane, RawLevel};
use crate::format::{Bounds, ContentFlags};
use crate::level::prepared::{Drawn, Face, PreparedModel};
use crate::query::frame::Frame;
use crate::query::math::{advance, largest};
use crate::query::path::Path;
use crate::query::point::leaf_at;
use crate::query::sheet::Sheet;
use crate::query::tolerance::{BVH_MARGIN, FAR};
use crate::query::view::View;
use crate::vector::{Vector, widen};

pub(in crate::query) struct Shortcut<'a, V> {
    pub(in crate::query) view: &'a V,
    pub(in crate::query) faces: Faces<'a>,
}

/// The part of a shortcut that does not need the tree.
#[derive(Clone, Copy)]
pub(in crate::query) struct Faces<'a> {
    pub(in crate::query) raw: &'a RawLevel<'a>,
    pub(in crate::query) model: &'a PreparedModel,
    pub(in crate::query) mask: ContentFlags,
    pub(in crate::query) frame: Option<&'a Frame>,
}

/// Only the tree can answer.
pub(in crate::query) struct Undecided;

impl Faces<'_> {
    /// A path as the BVH takes it. There is none if it is not finite, or leaves the space whose faces
    /// are known, or starts so far off that `f32` could tell nothing apart.
    #[inline]
    pub(super) fn probe(&self, placed: &Path) -> Result<Probe, Undecided> {
        let path = self.frame.map_or(*placed, |frame| frame.stored_path(placed));
        let (half, size) = (path.bounding_half(), self.model.size);
        let total = |vector: Vector| vector[0].abs() + vector[1].abs() + vector[2].abs();
        let start = largest(path.origin).max(largest(placed.origin)) + largest(half);
        // A sum keeps a NaN, where a maximum would drop it.
        let is_known = total(path.origin) + total(half) + total(path.motion) * path.until
            < self.model.reach
            || (total(path.origin) + total(half) + total(path.motion) + path.until).is_finite()
                && largest(path.origin).max(largest(path.centre_after(path.until))) + largest(half)
                    < self.model.reach;
        if !is_known || start > FAR * size {
            return Err(Undecided);
        }
        let [origin, motion, half] =
            [path.origin, path.motion, half].map(|vector| vector.map(|part| part as f32));
        let margin = (BVH_MARGIN * (size + start)) as f32;
        Ok(Probe { origin, motion, half, until: path.until as f32, margin, mask: self.mask.bits() })
    }

    #[inline]
    pub(super) fn corners(&self, slot: usize) -> [Vector; 4] {
        let stored = self.model.bvh.quad(slot).map(widen);
        self.frame.map_or(stored, |frame| stored.map(|corner| frame.point(corner)))
    }

    /// The very plane that the tree has.
    #[inline]
    pub(super) fn plane(&self, slot: usize, face: &Face) -> Plane {
        let stored = match usize::try_from(face.plane) {
            Ok(index) => self.raw.planes[index],
            Err(_) => {
                let way = !face.plane as usize;
                let at = f64::from(self.model.bvh.coordinate(slot, way % 3));
                Plane { normal: Plane::AXES[way], distance: if way < 3 { at } else { -at } }
            }
        };
        self.frame.map_or(stored, |frame| frame.plane(stored))
    }

    /// What blocks in front of a volume's face, and behind it.
    #[inline]
    pub(super) fn sides(&self, slot: usize, face: &Face) -> [ContentFlags; 2] {
        let front = ContentFlags::from_bits(face.back.bits() ^ self.model.bvh.mask(slot));
        [front & self.mask, face.back & self.mask]
    }

    #[inline]
    pub(super) fn sheet(&self, slot: usize, face: &Face) -> Sheet {
        let [a, b, c, _] = self.corners(slot);
        let polygon =
            if let Drawn::Whole(polygon) = face.drawn.get() { Some(polygon) } else { None };
        let contents = ContentFlags::from_bits(self.model.bvh.mask(slot)) & self.mask;
        Sheet { corners: [a, b, c], contents, polygon }
    }
}

impl<V: View> Shortcut<'_, V> {
    /// What blocks at `start`, which is where a probe starts. No face is in its way for the time `clear`.
    #[inline]
    pub(super) fn contents_at(&self, start: [f32; 3], probe: &Probe, clear: f64) -> ContentFlags {
        if let Some((Bounds { min, max }, contents)) = self.faces.model.outside {
            let ends =
                [0.0, clear].map(|time| advance(widen(probe.origin), widen(probe.motion), time));
            let is_outside = |point: &Vector| {
                (0..3).fold(false, |is_outside, axis| {
                    let at = point[axis] as f32;
                    is_outside | (at + probe.margin < min[axis]) | (at - probe.margin > max[axis])
                })
            };
            if ends.iter().any(is_outside) {
                return contents & self.faces.mask;
            }
        }
        self.view.contents(leaf_at(self.view, start))
    }
}
