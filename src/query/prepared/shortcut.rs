//! A prepared model under a mask, where it is now.

use crate::bvh::{Found, Probe};
use crate::format::ContentFlags;
use crate::format::v2::{Plane, RawLevel};
use crate::level::prepared::{Drawn, Face, PreparedModel};
use crate::query::frame::Frame;
use crate::query::math::{largest, narrow};
use crate::query::path::Path;
use crate::query::point::leaf_below;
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

pub(super) type FoundFace<'a> = Found<'a, Face>;

/// The very plane that the tree has, for a volume's face.
#[inline(always)]
pub(super) fn stored_plane(raw: &RawLevel<'_>, found: FoundFace<'_>) -> Plane {
    match usize::try_from(found.item().plane) {
        Ok(index) => raw.planes[index],
        Err(_) => {
            let way = !found.item().plane as usize;
            let (normal, at) = (Plane::AXES[way], f64::from(found.coordinate(way % 3)));
            Plane { normal, distance: at * normal[way % 3] }
        }
    }
}

impl Faces<'_> {
    #[inline(always)]
    pub(super) fn probe_of_ray(&self, start: [f32; 3], end: [f32; 3]) -> Result<Probe, Undecided> {
        if self.frame.is_some() {
            return self.probe(&Path::of_ray([widen(start), widen(end)], 0.0, 1.0));
        }
        let motion = [end[0] - start[0], end[1] - start[1], end[2] - start[2]];
        self.checked(Probe { origin: start, motion, until: 1.0, ..Probe::default() }, 0.0)
    }

    #[inline(always)]
    pub(super) fn probe(&self, placed: &Path) -> Result<Probe, Undecided> {
        let turned = self.frame.map(|frame| frame.stored_path(placed));
        let path = turned.as_ref().unwrap_or(placed);
        let probe = Probe {
            origin: narrow(path.origin),
            motion: narrow(path.motion),
            half: narrow(path.half),
            radius: path.radius as f32,
            until: path.until as f32,
            ..Probe::default()
        };
        self.checked(probe, largest(placed.origin) as f32)
    }

    /// Gives a probe its margin and its mask. There is none if it is not finite, or leaves the space
    /// whose faces are known, or starts so far off that `f32` could tell nothing apart. `placed` is
    /// the largest coordinate of its start in the level.
    #[inline(always)]
    fn checked(&self, probe: Probe, placed: f32) -> Result<Probe, Undecided> {
        let higher = |a: f32, b: f32| if a > b { a } else { b };
        let largest = |[x, y, z]: [f32; 3]| higher(higher(x.abs(), y.abs()), z.abs());
        let Probe { origin: [a, b, c], motion: [d, e, f], half: [g, h, i], .. } = probe;
        // A sum keeps a NaN, where a maximum would drop it.
        let is_finite = ((a + b + c) + (d + e + f) + (g + h + i)).is_finite();
        let start = higher(largest(probe.origin), placed) + largest(probe.half) + probe.radius;
        let (farthest, size) =
            (start + largest(probe.motion) * probe.until, self.model.size as f32);
        if is_finite && farthest < self.model.reach as f32 && start <= FAR as f32 * size {
            let margin = BVH_MARGIN as f32 * (size + start);
            Ok(Probe { margin, mask: self.mask.bits(), ..probe })
        } else {
            Err(Undecided)
        }
    }

    #[inline(always)]
    pub(super) fn corner(&self, found: FoundFace<'_>, corner: usize) -> Vector {
        let stored = widen(found.corner(corner));
        if let Some(frame) = self.frame { frame.point(stored) } else { stored }
    }

    #[inline(always)]
    pub(super) fn plane(&self, found: FoundFace<'_>) -> Plane {
        let stored = stored_plane(self.raw, found);
        if let Some(frame) = self.frame { frame.plane(stored) } else { stored }
    }

    /// Which of the six ways along the axes a volume's face looks, if it does and is not placed.
    #[inline(always)]
    pub(super) fn axis_of(&self, found: FoundFace<'_>) -> Option<usize> {
        Some(!found.item().plane as usize).filter(|&way| way < 6 && self.frame.is_none())
    }

    /// What blocks in front of a volume's face, and behind it.
    #[inline(always)]
    pub(super) fn sides(&self, found: FoundFace<'_>) -> [ContentFlags; 2] {
        let back = found.item().back;
        [ContentFlags::from_bits(back.bits() ^ found.mask()) & self.mask, back & self.mask]
    }

    #[inline(always)]
    pub(super) fn sheet(&self, found: FoundFace<'_>) -> Sheet {
        let corners = [self.corner(found, 0), self.corner(found, 1), self.corner(found, 2)];
        let polygon =
            if let Drawn::Whole(polygon) = found.item().drawn.get() { Some(polygon) } else { None };
        Sheet { corners, contents: ContentFlags::from_bits(found.mask()) & self.mask, polygon }
    }
}

impl<V: View> Shortcut<'_, V> {
    /// What blocks at `start`, which is where a probe starts.
    #[inline(always)]
    pub(super) fn contents_at(&self, start: [f32; 3], probe: &Probe) -> ContentFlags {
        let link = self.faces.model.grid.link_at(probe);
        self.view.contents(leaf_below(self.view, link, widen(start)))
    }
}
