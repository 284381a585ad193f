use core::fmt;

use super::masked::Masked;
use crate::Level;
use crate::format::{ContentFlags, ModelId};
use crate::query::hit::Hit;
use crate::query::math::all_finite;
use crate::query::slide::{self, Slide};
use crate::query::view::View;
use crate::query::{point, ray, sweep};

/// One model of a [`Level`], and a mask of the contents that block. It is free to make and to copy.
///
/// The model is asked where the editor shows it. To ask one that has moved, move the query the
/// opposite way.
///
/// ```
/// use absp::{ContentFlags, Level};
///
/// # let bytes = include_bytes!("../../../spec/conformance/v2/valid/pool.absp");
/// // A room with its floor at z = 0, and water up to z = 16.
/// let level = Level::from_bytes(bytes)?;
/// let (above, below) = ([64.0, 64.0, 48.0], [64.0, 64.0, -16.0]);
///
/// let floor = level.world().cast_ray(above, below).unwrap();
/// assert_eq!((floor.point[2], floor.contents), (0.0, ContentFlags::SOLID));
///
/// let splash = level.world().with_mask(ContentFlags::LIQUID).cast_ray(above, below).unwrap();
/// assert_eq!((splash.point[2], splash.contents), (16.0, ContentFlags::WATER));
/// # Ok::<(), absp::Fault>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Collider<'l>(Masked<'l, false>);

impl Level<'_> {
    /// The world, under the mask of [what stops a player](ContentFlags::PLAYER).
    pub fn world(&self) -> Collider<'_> {
        Collider(Masked {
            raw: self.as_raw(),
            model: &self.models()[0],
            mask: ContentFlags::PLAYER,
        })
    }

    /// A model under the same mask; none if there is no such model.
    pub fn collider(&self, model: ModelId) -> Option<Collider<'_>> {
        Some(Collider(Masked { model: self.models().get(model.index())?, ..self.world().0 }))
    }
}

impl Collider<'_> {
    /// The same model, in which whatever has any kind of `mask` blocks.
    pub fn with_mask(self, mask: ContentFlags) -> Self {
        Self(Masked { mask, ..self.0 })
    }

    /// What blocks.
    pub fn mask(self) -> ContentFlags {
        self.0.mask
    }

    /// Every kind of contents at `point`, whatever the mask. A point exactly on a plane of the
    /// tree counts as in front of it. A sheet has no inside, so no point is in one.
    pub fn contents(self, point: [f32; 3]) -> ContentFlags {
        let view = self.with_mask(ContentFlags::ALL).0;
        if all_finite(&[point]) {
            view.contents(point::leaf_at(&view, point))
        } else {
            ContentFlags::SOLID
        }
    }

    /// Whether the contents at `point` block.
    pub fn blocks(self, point: [f32; 3]) -> bool {
        self.overlaps_box(point, [0.0; 3])
    }

    /// The first thing that blocks on the way from `start` to `end`, if anything does.
    ///
    /// A ray that only touches an edge or a corner of a volume, and goes on, does not hit. One that
    /// ends in a volume always does. A sheet stops a ray from either side, up to its very edge.
    pub fn cast_ray(self, start: [f32; 3], end: [f32; 3]) -> Option<Hit> {
        ray::cast_ray(&self.0, start, end)
    }

    /// Where a ray that starts in the mask's contents first leaves them, such as at the surface of
    /// water. The normal points out of them. None if it does not start in them, or never leaves.
    ///
    /// ```
    /// # let bytes = include_bytes!("../../../spec/conformance/v2/valid/pool.absp");
    /// # let level = absp::Level::from_bytes(bytes)?;
    /// let water = level.world().with_mask(absp::ContentFlags::WATER);
    /// let surface = water.find_exit([64.0, 64.0, 4.0], [64.0, 64.0, 52.0]).unwrap();
    /// assert_eq!((surface.point[2], surface.normal), (16.0, [0.0, 0.0, 1.0]));
    /// # Ok::<(), absp::Fault>(())
    /// ```
    pub fn find_exit(self, start: [f32; 3], end: [f32; 3]) -> Option<Hit> {
        let Masked { raw, model, mask } = self.0;
        let hit = ray::cast_ray(&Masked::<true> { raw, model, mask }, start, end)
            .filter(|hit| !hit.start_solid)?;
        Some(Hit {
            normal: hit.normal.map(|value| 0.0 - value),
            contents: self.contents(start) & mask,
            ..hit
        })
    }

    /// Whether [`cast_ray`](Self::cast_ray) would find nothing. It is quicker, as it looks for no
    /// polygon.
    pub fn line_of_sight(self, from: [f32; 3], to: [f32; 3]) -> bool {
        ray::line_of_sight(&self.0, from, to)
    }

    /// The first thing that blocks a box as its centre moves from `start` to `end`.
    ///
    /// The box has its sides along the axes and reaches `half_extents` from its centre; their
    /// signs are ignored. Edges and corners are exact. Touching is not a hit: a box that rests on
    /// a floor can slide along it, and one placed at [`Hit::point`] overlaps nothing. A box of no
    /// size is a [ray](Self::cast_ray).
    pub fn sweep_box(self, start: [f32; 3], end: [f32; 3], half_extents: [f32; 3]) -> Option<Hit> {
        sweep::sweep_box(&self.0, start, end, half_extents)
    }

    /// Whether a box reaches into anything that blocks, or through a sheet that does. Touching
    /// does not count.
    pub fn overlaps_box(self, centre: [f32; 3], half_extents: [f32; 3]) -> bool {
        sweep::overlaps_box(&self.0, centre, half_extents)
    }

    /// Moves a box from `start` towards `end`, sliding along whatever blocks, as
    /// [`Tree::move_and_slide`](crate::query::Tree::move_and_slide) does.
    pub fn move_and_slide(self, start: [f32; 3], end: [f32; 3], half_extents: [f32; 3]) -> Slide {
        slide::move_and_slide(&self.0, start, end, half_extents)
    }
}

impl fmt::Debug for Collider<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Collider").field("model", self.0.model).field("mask", &self.0.mask).finish()
    }
}
