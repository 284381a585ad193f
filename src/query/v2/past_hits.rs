//! Rays that go on past a surface: out of a volume, past a hit that is rejected, or through all.

use alloc::vec::Vec;

use super::collider::Collider;
use super::model::Model;
use super::placed::Placed;
use crate::format::TOLERANCE;
use crate::query::actor::Actor;
use crate::query::crossing::{Crossing, CrossingKind, Crossings, visit_crossings};
use crate::query::hit::{BodyId, Hit};
use crate::query::math::{advance, all_finite, largest, narrow};
use crate::query::ray;
use crate::query::rounding::to_free_side;
use crate::query::shape::Hull;
use crate::query::view::View;
use crate::vector::widen;

/// How often [`Collider::find_exit`] follows a ray back into a model that it has left. The limit
/// keeps its time linear in the level.
const MAX_REENTRIES: usize = 64;

impl Collider<'_> {
    /// The first hit on the way from `start` to `end` that the caller `accepts`. Hits are offered
    /// in order, and the ray goes on through a volume or a sheet whose hit is rejected.
    ///
    /// Brushes of one kind of contents that touch are one volume. So make a fence a sheet, a model or a
    /// window, as a `{` texture does, or the ray goes on through the wall that it leans on.
    ///
    /// ```
    /// use absp::ContentFlags;
    ///
    /// # let bytes = include_bytes!("../../../spec/conformance/v2/valid/pool.absp");
    /// # let level = absp::Level::from_bytes(bytes)?;
    /// let all = level.world().with_mask(ContentFlags::ALL);
    /// let is_firm = |hit: &absp::query::Hit| hit.contents != ContentFlags::WATER;
    /// let floor = all.cast_ray_where([64.0, 64.0, 48.0], [64.0, 64.0, -16.0], is_firm).unwrap();
    /// assert_eq!(floor.point[2], 0.0);
    /// # Ok::<(), absp::Fault>(())
    /// ```
    pub fn cast_ray_where(
        self,
        start: [f32; 3],
        end: [f32; 3],
        mut accepts: impl FnMut(&Hit) -> bool,
    ) -> Option<Hit> {
        let first = self.cast_ray(start, end)?;
        if accepts(&first) {
            return Some(first);
        }
        let mut later = self.crossings_in_order(start, end);
        later.retain(|crossing| crossing.kind != CrossingKind::Exit);
        // The first hit is the first of its body.
        if let Some(index) = later.iter().position(|crossing| crossing.hit.body == first.body) {
            later.remove(index);
        }
        later.into_iter().map(|crossing| crossing.hit).find(accepts)
    }

    /// Every place at which a ray goes into or out of contents that block, or through a sheet that
    /// does, in order. Each body has its own, even where it is inside another.
    ///
    /// A ray that starts in a volume begins with an entry that has [`start_solid`](Hit::start_solid).
    /// One that ends in a volume has no exit from it.
    ///
    /// ```
    /// use absp::query::CrossingKind::{Entry, Exit};
    ///
    /// # let bytes = include_bytes!("../../../spec/conformance/v2/valid/pool.absp");
    /// # let level = absp::Level::from_bytes(bytes)?;
    /// let door = level.collider(absp::format::ModelId(1)).unwrap();
    /// let [near, far] = door.crossings([32.0, 64.0, 24.0], [288.0, 64.0, 24.0])[..] else { panic!() };
    /// assert_eq!((near.kind, far.kind), (Entry, Exit));
    /// assert_eq!((near.hit.normal, far.hit.normal), ([-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]));
    /// # Ok::<(), absp::Fault>(())
    /// ```
    pub fn crossings(self, start: [f32; 3], end: [f32; 3]) -> Vec<Crossing> {
        self.crossings_in_order(start, end).into_vec()
    }

    fn crossings_in_order(self, start: [f32; 3], end: [f32; 3]) -> Crossings {
        let (mut all, trace) = (Crossings::new(), Hull::POINT.moving(start, end));
        if !all_finite(&[start, end]) {
            let stuck = self.cast_ray(start, end);
            return stuck
                .into_iter()
                .map(|hit| Crossing { kind: CrossingKind::Entry, hit })
                .collect();
        }
        let mut push =
            |body, Crossing { kind, hit }| all.push(Crossing { kind, hit: self.on(body, hit) });
        if let Some(view) = self.fixed() {
            visit_crossings(view, start, end, |crossing| push(BodyId::Fixed, crossing));
        }
        for (body, view) in self.placed_near(trace) {
            // As for a ray, a model that has no end holds no start that is outside its bounds.
            if Hull::POINT.at(start).path().comes_near(view.bounds)
                || !view.overlaps(start, Hull::POINT)
            {
                visit_crossings(&view, start, end, |crossing| push(body, crossing));
            }
        }
        for (body, actor) in self.blocking_actors() {
            let Some(entry) = self.hit_on_actor(actor, trace) else { continue };
            push(body, Crossing { kind: CrossingKind::Entry, hit: entry });
            if let Some(exit) = self.exit_of_actor(actor, start, end) {
                let hit = Hit { fraction: exit.fraction.max(entry.fraction), ..exit };
                push(body, Crossing { kind: CrossingKind::Exit, hit });
            }
        }
        // The sort is stable, so a volume that is thinner than an `f32` is still entered first.
        all.sort_by(|a, b| a.hit.fraction.total_cmp(&b.hit.fraction));
        all
    }

    /// An actor is convex, so a ray leaves it where the ray back goes in.
    fn exit_of_actor(&self, actor: &Actor, start: [f32; 3], end: [f32; 3]) -> Option<Hit> {
        let hit = self.hit_on_actor(actor, Hull::POINT.moving(end, start))?;
        (!hit.start_solid).then_some(Hit { fraction: 1.0 - hit.fraction, ..hit })
    }

    /// Where a ray that starts in the mask's contents first leaves them, such as at the surface of
    /// water. The normal points out of them, and the point is rounded to the outside. None if it
    /// does not start in them, or never leaves.
    ///
    /// Where bodies overlap, it follows the ray from one into the next: once for each body,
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
        for _ in 0..MAX_REENTRIES + self.placed.len() + self.actors.len() {
            let (inside, normal) = (exit.point, widen(exit.normal));
            let step = TOLERANCE * largest(widen(inside)).max(self.fixed.extent()) / 4.0;
            let beyond = narrow(advance(widen(inside), normal, step.max(f32::MIN_POSITIVE.into())));
            let point = to_free_side(inside, normal, beyond, |point| !self.blocks(point));
            // The ray may leave one model's contents and be in another's, or come out in a crack
            // that is too narrow to hold a point.
            if !self.blocks(if self.is_alone() { point } else { beyond }) {
                return Some(exit.moved_to(point));
            }
            let Some(next) = self.exit_of_one(beyond, end) else {
                return (!self.blocks(end)).then_some(Hit { fraction: 1.0, ..exit.moved_to(end) });
            };
            exit = Hit { fraction: exit.fraction + (1.0 - exit.fraction) * next.fraction, ..next };
        }
        Some(exit)
    }

    /// Where a ray leaves the first of the bodies that it starts in.
    fn exit_of_one(self, start: [f32; 3], end: [f32; 3]) -> Option<Hit> {
        let contents = self.contents(start) & self.mask();
        if let Some((body, actor)) = self.actors_touching(start, Hull::POINT).next() {
            let exit = self.exit_of_actor(actor, start, end).filter(|_| all_finite(&[end]))?;
            return Some(Hit { contents, ..self.on(body, exit) });
        }
        let mut placed = self.placed_near(Hull::POINT.at(start));
        let (body, hit) = match placed.find(|(_, view)| view.overlaps(start, Hull::POINT)) {
            Some((body, Placed { stored, frame, bounds })) => {
                let view = Placed { stored: stored.inside_out(), frame, bounds };
                (body, ray::cast_ray(&view, start, end))
            }
            None => (BodyId::Fixed, ray::cast_ray(&self.fixed()?.inside_out(), start, end)),
        };
        let hit = self.on(body, hit.filter(|hit| !hit.start_solid)?);
        Some(Hit { normal: hit.normal.map(|value| 0.0 - value), contents, ..hit })
    }
}
