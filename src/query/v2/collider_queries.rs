//! The public queries of a collider.

use core::fmt;

use super::collider::{Collider, LeftOut, comes_near, path_of};
use super::masked::Masked;
use super::placement::Placement;
use crate::Level;
use crate::format::{ContentFlags, ModelId, TOLERANCE};
use crate::level::EntityRef;
use crate::query::hit::{BodyId, Hit};
use crate::query::math::{advance, all_finite, largest, narrow};
use crate::query::rounding::to_free_side;
use crate::query::slide::{self, Obstacles, Slide};
use crate::query::view::View;
use crate::query::{point, ray, sweep};
use crate::vector::widen;

/// How often [`Collider::find_exit`] follows a ray back into a model that it has left. The limit
/// keeps its time linear in the level.
const MAX_REENTRIES: usize = 64;

impl Level<'_> {
    /// The world, under the mask of [what stops a player](ContentFlags::PLAYER).
    pub fn world(&self) -> Collider<'_> {
        Collider {
            fixed: Masked {
                raw: self.as_raw(),
                model: &self.models()[0],
                mask: ContentFlags::PLAYER,
            },
            fixed_id: ModelId::WORLD,
            placed: &[],
            left_out: LeftOut::Nothing,
        }
    }

    /// A model alone, where the editor shows it and under the same mask; none if there is no such
    /// model.
    pub fn collider(&self, model: ModelId) -> Option<Collider<'_>> {
        let world = self.world();
        Some(Collider { fixed: world.view_of(model)?, fixed_id: model, ..world })
    }

    /// The entities whose triggers a box reaches into, where the editor shows them. For those that
    /// have moved, there is [`Collider::models_touching`].
    pub fn triggers_touching(
        &self,
        centre: [f32; 3],
        half_extents: [f32; 3],
    ) -> impl Iterator<Item = EntityRef<'_>> {
        let reach = path_of([centre, centre, half_extents]);
        let is_touched = move |model: ModelId| {
            let trigger = self.collider(model)?.with_mask(ContentFlags::TRIGGER);
            Some(
                comes_near(&reach, trigger.fixed.model.bounds)
                    && trigger.overlaps_box(centre, half_extents),
            )
        };
        let entities = self.entities().filter(move |_| all_finite(&[centre, half_extents]));
        entities.filter(move |entity| entity.model().and_then(&is_touched) == Some(true))
    }
}

impl<'l> Collider<'l> {
    /// The same models, in which whatever has any kind of `mask` blocks.
    pub fn with_mask(self, mask: ContentFlags) -> Self {
        Self { fixed: Masked { mask, ..self.fixed }, ..self }
    }

    /// The same, with these models beside it in place of any others. Every query then asks them
    /// all, and a [`Hit`] names its model.
    ///
    /// A placed model is asked only when the query comes to its bounds. One that this level lacks is
    /// passed over. A model may be placed many times: a hit's [`body`](Hit::body) says which copy it met.
    pub fn with_models(self, models: &'l [Placement]) -> Self {
        Self { placed: models, ..self }
    }

    /// What blocks.
    pub fn mask(self) -> ContentFlags {
        self.fixed.mask
    }

    /// Every kind of contents at `point`, whatever the mask. A point exactly on a plane of the
    /// tree counts as in front of it. A sheet has no inside, so no point is in one.
    pub fn contents(self, point: [f32; 3]) -> ContentFlags {
        if !all_finite(&[point]) {
            return ContentFlags::SOLID;
        }
        let all = self.with_mask(ContentFlags::ALL);
        let fixed = all.fixed.contents(point::leaf_at(&all.fixed, point));
        let placed = all.placed_near([point, point, [0.0; 3]]);
        placed.fold(fixed, |found, (_, view)| found | view.contents(point::leaf_at(&view, point)))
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
        self.nearest(ray::cast_ray(&self.fixed, start, end), [start, end, [0.0; 3]])
    }

    /// Where a ray that starts in the mask's contents first leaves them, such as at the surface of
    /// water. The normal points out of them, and the point is rounded to the outside. None if it
    /// does not start in them, or never leaves.
    ///
    /// Where models overlap, it follows the ray from one into the next: once for each placed model,
    /// and up to 64 times more.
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
        let mut exit = self.exit_of_one(start, end)?;
        for _ in 0..MAX_REENTRIES + self.placed.len() {
            let (inside, normal) = (exit.point, widen(exit.normal));
            let step = TOLERANCE * largest(widen(inside)).max(self.fixed.extent()) / 4.0;
            let beyond = narrow(advance(widen(inside), normal, step.max(f32::MIN_POSITIVE.into())));
            let point = to_free_side(inside, normal, beyond, |point| !self.blocks(point));
            // The ray may leave one model's contents and be in another's, or come out in a crack
            // that is too narrow to hold a point.
            if !self.blocks(if self.placed.is_empty() { point } else { beyond }) {
                return Some(Hit { point, ..exit });
            }
            let Some(next) = self.exit_of_one(beyond, end) else {
                return (!self.blocks(end)).then_some(Hit { fraction: 1.0, point: end, ..exit });
            };
            exit = Hit { fraction: exit.fraction + (1.0 - exit.fraction) * next.fraction, ..next };
        }
        Some(exit)
    }

    /// Whether [`cast_ray`](Self::cast_ray) would find nothing. It is quicker, as it looks for no
    /// polygon.
    pub fn line_of_sight(self, from: [f32; 3], to: [f32; 3]) -> bool {
        ray::line_of_sight(&self.fixed, from, to)
            && self.nearest(None, [from, to, [0.0; 3]]).is_none()
    }

    /// The first thing that blocks a box as its centre moves from `start` to `end`.
    ///
    /// The box has its sides along the axes and reaches `half_extents` from its centre; their
    /// signs are ignored. Edges and corners are exact. Touching is not a hit: a box that rests on
    /// a floor can slide along it, and one placed at [`Hit::point`] overlaps nothing. A box of no
    /// size is a [ray](Self::cast_ray).
    pub fn sweep_box(self, start: [f32; 3], end: [f32; 3], half_extents: [f32; 3]) -> Option<Hit> {
        let fixed =
            self.has_fixed().then(|| sweep::sweep_box(&self.fixed, start, end, half_extents));
        self.nearest(fixed.flatten(), [start, end, half_extents])
    }

    /// Whether a box reaches into anything that blocks, or through a sheet that does. Touching
    /// does not count.
    pub fn overlaps_box(self, centre: [f32; 3], half_extents: [f32; 3]) -> bool {
        self.bodies_touching(centre, half_extents).next().is_some()
    }

    /// Each model that a box [overlaps](Self::overlaps_box).
    pub fn models_touching(
        self,
        centre: [f32; 3],
        half_extents: [f32; 3],
    ) -> impl Iterator<Item = ModelId> {
        self.bodies_touching(centre, half_extents).map(move |body| self.model_of(body))
    }

    /// The same as [`models_touching`](Self::models_touching), but says which placements they are.
    pub fn bodies_touching(
        self,
        centre: [f32; 3],
        half_extents: [f32; 3],
    ) -> impl Iterator<Item = BodyId> {
        let fixed = self.has_fixed() && sweep::overlaps_box(&self.fixed, centre, half_extents);
        let placed = self.placed_near([centre, centre, half_extents]);
        let placed =
            placed.filter(move |(_, view)| sweep::overlaps_box(view, centre, half_extents));
        fixed
            .then_some(BodyId::Fixed)
            .into_iter()
            .chain(placed.map(|(index, _)| BodyId::Placed(index)))
    }

    /// Moves a box from `start` towards `end`, sliding along whatever blocks, as
    /// [`Tree::move_and_slide`](crate::query::Tree::move_and_slide) does.
    pub fn move_and_slide(self, start: [f32; 3], end: [f32; 3], half_extents: [f32; 3]) -> Slide {
        slide::move_and_slide(&self, [start, end, half_extents], |normal| normal)
    }
}

impl Obstacles for Collider<'_> {
    fn sweep(&self, start: [f32; 3], end: [f32; 3], half: [f32; 3]) -> Option<Hit> {
        self.sweep_box(start, end, half)
    }

    fn overlaps(&self, centre: [f32; 3], half: [f32; 3]) -> bool {
        self.overlaps_box(centre, half)
    }
}

impl fmt::Debug for Collider<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Collider")
            .field("model", &self.fixed_id)
            .field("placed", &self.placed)
            .field("mask", &self.fixed.mask)
            .finish()
    }
}
