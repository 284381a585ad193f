//! Making a collider, and its queries of points, rays and shapes.

use core::fmt;

use super::collider::Collider;
use super::masked::Masked;
use super::model::Model;
use super::placement::Placement;
use crate::Level;
use crate::format::{ContentFlags, ModelId};
use crate::level::EntityRef;
use crate::query::actor::Actor;
use crate::query::hit::{BodyId, Hit};
use crate::query::math::all_finite;
use crate::query::point;
use crate::query::shape::{Hull, Shape};
use crate::query::slide::{self, Obstacles, Slide};
use crate::query::view::View;

impl Level<'_> {
    /// The world, under the mask of [what stops a player](ContentFlags::PLAYER).
    #[inline]
    pub fn world(&self) -> Collider<'_> {
        self.collider(ModelId::WORLD).expect("a valid level has a world")
    }

    /// A model alone, where the editor shows it and under the same mask; none if there is no such
    /// model.
    #[inline]
    pub fn collider(&self, model: ModelId) -> Option<Collider<'_>> {
        Some(Collider {
            level: self,
            fixed: Masked::new(self, model, ContentFlags::PLAYER)?,
            fixed_id: model,
            placed: &[],
            actors: &[],
            ignored: None,
            mover: None,
        })
    }

    /// The entities whose triggers a box reaches into, where the editor shows them. For those that
    /// have moved, there is [`Collider::models_touching`].
    pub fn triggers_touching(
        &self,
        centre: [f32; 3],
        half_extents: [f32; 3],
    ) -> impl Iterator<Item = EntityRef<'_>> {
        let reach = Hull::of_box(half_extents).at(centre).path();
        let is_touched = move |model: ModelId| {
            let trigger = self.collider(model)?.with_mask(ContentFlags::TRIGGER);
            Some(
                reach.comes_near(trigger.fixed.model.bounds)
                    && trigger.overlaps_box(centre, half_extents),
            )
        };
        let entities = self.entities().filter(move |_| all_finite(&[centre, half_extents]));
        entities.filter(move |entity| entity.model().and_then(&is_touched) == Some(true))
    }
}

impl<'l> Collider<'l> {
    /// The same models, in which whatever has any kind of `mask` blocks.
    #[inline]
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

    /// The same, with these actors beside it in place of any others. Each blocks as a model does,
    /// and costs every query one test.
    pub fn with_actors(self, actors: &'l [Actor]) -> Self {
        Self { actors, ..self }
    }

    /// The same, with one body left out in place of any other: the actor that asks, or that fired
    /// the shot. The others keep their numbers.
    pub fn ignoring(self, body: BodyId) -> Self {
        Self { ignored: Some(body), ..self }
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
        let fixed = all.fixed().map(|view| view.contents(point::leaf_at(view, point)));
        let placed = all.placed_near(Hull::POINT.at(point));
        let placed = placed.map(|(_, view)| view.contents(point::leaf_at(&view, point)));
        let actors = all.actors_touching(point, Hull::POINT).map(|(_, actor)| actor.contents);
        placed.chain(actors).fold(fixed.unwrap_or_default(), ContentFlags::union)
    }

    /// Whether the contents at `point` block.
    pub fn blocks(self, point: [f32; 3]) -> bool {
        self.is_blocked(point, Hull::POINT)
    }

    /// The first thing that blocks on the way from `start` to `end`, if anything does.
    ///
    /// A ray that only touches an edge or a corner of a volume, and goes on, does not hit. One that
    /// ends in a volume always does. A sheet stops a ray from either side, up to its very edge.
    pub fn cast_ray(self, start: [f32; 3], end: [f32; 3]) -> Option<Hit> {
        match self.is_only_the_world() {
            true => self.fixed.cast_ray(start, end),
            false => self.trace(Hull::POINT.moving(start, end)),
        }
    }

    /// Whether [`cast_ray`](Self::cast_ray) would find nothing. It is quicker, as it looks for no
    /// polygon.
    pub fn line_of_sight(self, from: [f32; 3], to: [f32; 3]) -> bool {
        self.fixed().is_none_or(|fixed| fixed.line_of_sight(from, to))
            && (self.is_alone()
                || self.nearest_of_all(None, Hull::POINT.moving(from, to)).is_none())
    }

    /// The first thing that blocks a box as its centre moves from `start` to `end`.
    ///
    /// The box has its sides along the axes and reaches `half_extents` from its centre; their
    /// signs are ignored. Edges and corners are exact. Touching is not a hit: a box that rests on
    /// a floor can slide along it, and one placed at [`Hit::point`] overlaps nothing. A box of no
    /// size is a [ray](Self::cast_ray).
    pub fn sweep_box(self, start: [f32; 3], end: [f32; 3], half_extents: [f32; 3]) -> Option<Hit> {
        self.trace(Hull::of_box(half_extents).moving(start, end))
    }

    /// Whether a box reaches into anything that blocks, or through a sheet that does. Touching
    /// does not count.
    pub fn overlaps_box(self, centre: [f32; 3], half_extents: [f32; 3]) -> bool {
        self.is_blocked(centre, Hull::of_box(half_extents))
    }

    /// Each model that a box [overlaps](Self::overlaps_box).
    pub fn models_touching(
        self,
        centre: [f32; 3],
        half_extents: [f32; 3],
    ) -> impl Iterator<Item = ModelId> {
        let bodies = self.touched_by(centre, Hull::of_box(half_extents));
        bodies.filter(|body| !matches!(body, BodyId::Actor(_))).map(move |body| self.model_of(body))
    }

    /// Moves a box from `start` towards `end`, sliding along whatever blocks, as
    /// [`Tree::move_and_slide`](crate::query::Tree::move_and_slide) does.
    pub fn move_and_slide(self, start: [f32; 3], end: [f32; 3], half_extents: [f32; 3]) -> Slide {
        self.slide(start, end, Shape::Box { half_extents })
    }

    /// The first thing that blocks a shape as its centre moves from `start` to `end`. The rules are
    /// those of [`sweep_box`](Self::sweep_box). The normal of a sphere or a capsule points from the
    /// [contact](Hit::contact) to the shape's centre line, so it turns smoothly round an edge.
    ///
    /// ```
    /// use absp::query::Shape;
    ///
    /// # let bytes = include_bytes!("../../../spec/conformance/v2/valid/pool.absp");
    /// # let level = absp::Level::from_bytes(bytes)?;
    /// let grenade = Shape::Sphere { radius: 4.0 };
    /// let hit = level.world().sweep([64.0, 64.0, 36.0], [64.0, 64.0, -28.0], grenade).unwrap();
    /// assert_eq!((hit.fraction, hit.point[2], hit.contact[2].round()), (0.5, 4.0, 0.0));
    /// # Ok::<(), absp::Fault>(())
    /// ```
    pub fn sweep(self, start: [f32; 3], end: [f32; 3], shape: Shape) -> Option<Hit> {
        self.trace(shape.hull(self.up_axis()).moving(start, end))
    }

    /// Whether a shape reaches into anything that blocks, or through a sheet that does. Touching
    /// does not count.
    pub fn overlaps(self, centre: [f32; 3], shape: Shape) -> bool {
        self.is_blocked(centre, shape.hull(self.up_axis()))
    }

    /// Each body that a shape [overlaps](Self::overlaps), such as all that a blast reaches.
    pub fn overlapping(self, centre: [f32; 3], shape: Shape) -> impl Iterator<Item = BodyId> {
        self.touched_by(centre, shape.hull(self.up_axis()))
    }

    /// [`move_and_slide`](Self::move_and_slide), for any shape.
    pub fn slide(self, start: [f32; 3], end: [f32; 3], shape: Shape) -> Slide {
        slide::slide(&self, shape.hull(self.up_axis()).moving(start, end))
    }
}

impl fmt::Debug for Collider<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Collider")
            .field("model", &self.fixed_id)
            .field("placed", &self.placed)
            .field("actors", &self.actors)
            .field("ignored", &self.ignored)
            .field("mask", &self.fixed.mask)
            .finish()
    }
}
