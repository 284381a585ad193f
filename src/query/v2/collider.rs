//! A collider, and how it asks its several bodies as one.

use super::masked::Masked;
use super::model::Model;
use super::placed::Placed;
use super::placement::Placement;
use crate::format::{ModelId, TOLERANCE};
use crate::query::actor::Actor;
use crate::query::hit::{BodyId, Hit};
use crate::query::math::{largest, unit};
use crate::query::rounding::to_free_side;
use crate::query::shape::{Hull, Trace};
use crate::query::slide::Obstacles;
use crate::query::view::View;
use crate::query::{far, ray};
use crate::vector::{dot, sub, widen};
use crate::{Level, UpAxis};

/// One model of a [`Level`], any [other models](Self::with_models) and
/// [actors](Self::with_actors) beside it, and a mask of the contents that block. It is free to make and to copy.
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
pub struct Collider<'l> {
    pub(super) level: &'l Level<'l>,
    /// The model that is asked where the editor shows it.
    pub(super) fixed: Masked<'l, false>,
    pub(super) fixed_id: ModelId,
    pub(super) placed: &'l [Placement],
    pub(super) actors: &'l [Actor],
    pub(super) ignored: Option<BodyId>,
    /// The placement that a character leaves out, while it works out how that one moves it.
    pub(super) mover: Option<usize>,
}

impl<'l> Collider<'l> {
    pub(in crate::query) fn up_axis(self) -> UpAxis {
        self.level.up_axis()
    }

    /// This model, and no other body.
    pub(in crate::query) fn only(self, model: &'l Placement) -> Self {
        let (placed, ignored) = (core::slice::from_ref(model), Some(BodyId::Fixed));
        Self { placed, actors: &[], ignored, mover: None, ..self }
    }

    /// Where in its models is the one that moves `from` a placement `to` another, if it is there.
    pub(in crate::query) fn index_of(self, from: &Placement, to: &Placement) -> Option<usize> {
        // Copies may be in the same place, so a reference into the slice says more than its value.
        let by_address = |wanted| self.placed.iter().position(|one| core::ptr::eq(one, wanted));
        let by_value = |wanted| self.placed.iter().position(|one| one == wanted);
        (by_address(from).or_else(|| by_address(to)))
            .or_else(|| by_value(from))
            .or_else(|| by_value(to))
    }

    pub(in crate::query) fn without(self, mover: Option<usize>) -> Self {
        Self { mover, ..self }
    }

    /// The placements of one model, with their indices.
    pub(in crate::query) fn copies_of(
        self,
        model: ModelId,
    ) -> impl Iterator<Item = (usize, &'l Placement)> {
        self.placed.iter().enumerate().filter(move |(_, placement)| placement.model() == model)
    }

    pub(in crate::query) fn placement_of(self, body: BodyId) -> Option<Placement> {
        let BodyId::Placed(index) = body else { return None };
        self.placed.get(index).copied()
    }

    pub(in crate::query) fn fixed_model(self) -> ModelId {
        self.fixed_id
    }

    /// The fixed model, unless it is ignored.
    #[inline]
    pub(super) fn fixed(&self) -> Option<&Masked<'l, false>> {
        (self.ignored != Some(BodyId::Fixed)).then_some(&self.fixed)
    }

    #[inline]
    pub(super) fn is_alone(&self) -> bool {
        self.placed.is_empty() && self.actors.is_empty() && self.ignored.is_none()
    }

    /// Its hits then need no renaming. Copying one takes a tenth of a short ray's time.
    #[inline]
    pub(super) fn is_only_the_world(&self) -> bool {
        self.is_alone() && self.fixed_id == ModelId::WORLD
    }

    /// The placed models that are not left out, and that are `wanted`.
    pub(super) fn placed_where(
        self,
        wanted: impl Fn(&Placement) -> bool,
    ) -> impl Iterator<Item = (BodyId, Placed<Masked<'l, false>>)> {
        self.placed.iter().enumerate().filter_map(move |(index, placement)| {
            let body = BodyId::Placed(index);
            if !wanted(placement) || self.mover == Some(index) || self.ignored == Some(body) {
                return None;
            }
            let stored = Masked::new(self.level, placement.model(), self.fixed.mask)?;
            Some((body, Placed::new(stored, placement)))
        })
    }

    /// Those whose bounds a trace comes to.
    pub(super) fn placed_near(
        self,
        trace: Trace,
    ) -> impl Iterator<Item = (BodyId, Placed<Masked<'l, false>>)> {
        let path = trace.path();
        self.placed_where(move |placement| path.comes_near(placement.bounds()))
    }

    /// The actors that block.
    pub(super) fn blocking_actors(self) -> impl Iterator<Item = (BodyId, &'l Actor)> {
        let all =
            self.actors.iter().enumerate().map(|(index, actor)| (BodyId::Actor(index), actor));
        all.filter(move |&(body, actor)| {
            actor.contents.intersects(self.fixed.mask) && self.ignored != Some(body)
        })
    }

    /// Those that a shape overlaps.
    pub(super) fn actors_touching(
        self,
        centre: [f32; 3],
        hull: Hull,
    ) -> impl Iterator<Item = (BodyId, &'l Actor)> {
        self.blocking_actors().filter(move |(_, actor)| {
            actor.against(hull, self.up_axis()).is_some_and(|keepout| keepout.holds(centre))
        })
    }

    pub(super) fn hit_on_actor(&self, actor: &Actor, trace: Trace) -> Option<Hit> {
        actor.against(trace.hull, self.up_axis())?.hit(trace, actor.contents & self.fixed.mask)
    }

    pub(super) fn touched_by(self, centre: [f32; 3], hull: Hull) -> impl Iterator<Item = BodyId> {
        let fixed =
            self.fixed().filter(|fixed| fixed.overlaps(centre, hull)).map(|_| BodyId::Fixed);
        let placed =
            self.placed_near(hull.at(centre)).filter(move |(_, view)| view.overlaps(centre, hull));
        (fixed.into_iter().chain(placed.map(|(body, _)| body)))
            .chain(self.actors_touching(centre, hull).map(|(body, _)| body))
    }

    #[inline]
    pub(super) fn model_of(&self, body: BodyId) -> ModelId {
        match body {
            BodyId::Fixed => self.fixed_id,
            BodyId::Placed(index) => self.placed[index].model(),
            BodyId::Actor(_) => ModelId::WORLD,
        }
    }

    #[inline]
    pub(super) fn on(&self, body: BodyId, hit: Hit) -> Hit {
        Hit { model: self.model_of(body), body, ..hit }
    }

    /// The nearest of a hit on the fixed model and those on the other bodies.
    pub(super) fn nearest_of_all(&self, mut nearest: Option<Hit>, trace: Trace) -> Option<Hit> {
        let Trace { start, end, hull } = trace;
        if !trace.is_finite() {
            return Some(self.on(BodyId::Fixed, Hit::stuck_at(start, crate::ContentFlags::SOLID)));
        }
        let mut offer = |body, hit| {
            let hit = self.on(body, hit);
            nearest = Some(nearest.map_or(hit, |other| earlier(other, hit, [start, end])));
        };
        let mut is_among_others = !self.actors.is_empty();
        for (body, view) in self.placed_near(trace) {
            is_among_others = true;
            if let Some(hit) = view.trace(trace)
                && (!hit.start_solid || hull.at(start).path().comes_near(view.bounds))
            {
                offer(body, hit);
            }
        }
        for (body, actor) in self.blocking_actors() {
            self.hit_on_actor(actor, trace).into_iter().for_each(|hit| offer(body, hit));
        }
        let hit = nearest?;
        // A shape has slop to take up the rounding, unless it is flat.
        let may_be_in_another = is_among_others && !hit.start_solid && hull.is_flat();
        Some(if may_be_in_another { self.clear_of_all(hit, start, hull) } else { hit })
    }

    /// Where bodies meet, a point that was rounded out of one may be in another.
    fn clear_of_all(&self, hit: Hit, start: [f32; 3], hull: Hull) -> Hit {
        let extent = self.fixed.extent().max(2.0 * largest(widen(hit.point)));
        let start = far::waypoint([start, hit.point], extent).map_or(start, |(near, _)| near);
        let is_free = |point| {
            if hull != Hull::POINT {
                return !self.is_blocked(point, hull);
            }
            // The model that was hit has passed its own point.
            let is_known = |body| body == hit.body && point == hit.point;
            self.fixed()
                .is_none_or(|view| is_known(BodyId::Fixed) || ray::is_free(view, point, start))
                && (self.placed_near(hull.at(point)))
                    .all(|(body, view)| is_known(body) || ray::is_free(&view, point, start))
                && self.actors_touching(point, hull).next().is_none()
        };
        let point = to_free_side(hit.point, widen(hit.normal), start, is_free);
        if hull == Hull::POINT { hit.moved_to(point) } else { Hit { point, ..hit } }
    }
}

impl Obstacles for Collider<'_> {
    #[inline]
    fn trace(&self, trace: Trace) -> Option<Hit> {
        if self.is_only_the_world() {
            return self.fixed.trace(trace);
        }
        let fixed = self.fixed().and_then(|fixed| fixed.trace(trace));
        let fixed = fixed.map(|hit| self.on(BodyId::Fixed, hit));
        if self.is_alone() { fixed } else { self.nearest_of_all(fixed, trace) }
    }

    fn is_blocked(&self, centre: [f32; 3], hull: Hull) -> bool {
        match self.is_alone() {
            true => self.fixed().is_some_and(|fixed| fixed.overlaps(centre, hull)),
            false => !hull.at(centre).is_finite() || self.touched_by(centre, hull).next().is_some(),
        }
    }
}

/// The one that a trace meets first, or `first` in a tie.
fn earlier(first: Hit, second: Hit, [start, end]: [[f32; 3]; 2]) -> Hit {
    let [a, b] = [first.point, second.point].map(widen);
    let lead = dot(sub(a, b), unit(sub(widen(end), widen(start))));
    // From far away, the fractions of two hits round to the same, and only their points differ.
    let is_second = match lead.abs() > TOLERANCE * largest(a).max(largest(b)) {
        true if !first.start_solid && !second.start_solid => lead > 0.0,
        _ => (second.fraction, !second.start_solid) < (first.fraction, !first.start_solid),
    };
    Hit { fraction: first.fraction.min(second.fraction), ..if is_second { second } else { first } }
}
