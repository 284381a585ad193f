//! A collider, and how it asks its several models as one.

use super::masked::Masked;
use super::placed::Placed;
use super::placement::Placement;
use crate::UpAxis;
use crate::format::{Bounds, ModelId, TOLERANCE};
use crate::query::hit::{BodyId, Hit};
use crate::query::math::{largest, unit};
use crate::query::rounding::to_free_side;
use crate::query::sheet::Path;
use crate::query::view::View;
use crate::query::{far, ray, sweep};
use crate::vector::{dot, sub, widen};

/// One model of a [`Level`](crate::Level), any [others](Self::with_models) that are placed beside it, and a mask
/// of the contents that block. It is free to make and to copy.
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
    /// The model that is asked where the editor shows it.
    pub(super) fixed: Masked<'l, false>,
    pub(super) fixed_id: ModelId,
    pub(super) placed: &'l [Placement],
    pub(super) left_out: LeftOut,
}

/// What a character leaves out, while it works out how one model moves it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LeftOut {
    Nothing,
    Fixed,
    Placed(usize),
}

impl<'l> Collider<'l> {
    pub(in crate::query) fn up_axis(self) -> UpAxis {
        self.fixed.raw.settings[0].up_axis()
    }

    /// Restricts box queries to this model; rays still hit the world.
    pub(in crate::query) fn only(self, model: &'l Placement) -> Self {
        Self { placed: core::slice::from_ref(model), left_out: LeftOut::Fixed, ..self }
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

    pub(in crate::query) fn without(self, index: Option<usize>) -> Self {
        Self { left_out: index.map_or(LeftOut::Nothing, LeftOut::Placed), ..self }
    }

    /// The placements of one model, with their indices.
    pub(in crate::query) fn copies_of(
        self,
        model: ModelId,
    ) -> impl Iterator<Item = (usize, &'l Placement)> {
        self.placed.iter().enumerate().filter(move |(_, placement)| placement.model() == model)
    }

    pub(in crate::query) fn placement_of(self, body: BodyId) -> Option<Placement> {
        match body {
            BodyId::Fixed => None,
            BodyId::Placed(index) => self.placed.get(index).copied(),
        }
    }

    pub(in crate::query) fn fixed_model(self) -> ModelId {
        self.fixed_id
    }

    pub(super) fn has_fixed(&self) -> bool {
        self.left_out != LeftOut::Fixed
    }

    pub(super) fn view_of(&self, model: ModelId) -> Option<Masked<'l, false>> {
        Some(Masked { model: self.fixed.raw.models.get(model.index())?, ..self.fixed })
    }

    /// The placed models whose bounds a box comes to, on its way from a start to an end. Each has
    /// its index.
    pub(super) fn placed_near(
        self,
        way: [[f32; 3]; 3],
    ) -> impl Iterator<Item = (usize, Placed<Masked<'l, false>>)> {
        let path = (!self.placed.is_empty()).then(|| path_of(way));
        let near = self.placed.iter().enumerate().filter(move |&(index, placement)| {
            path.as_ref().is_some_and(|path| comes_near(path, placement.bounds()))
                && self.left_out != LeftOut::Placed(index)
        });
        near.filter_map(move |(index, placement)| {
            Some((index, Placed::new(self.view_of(placement.model())?, placement)))
        })
    }

    pub(super) fn model_of(&self, body: BodyId) -> ModelId {
        match body {
            BodyId::Fixed => self.fixed_id,
            BodyId::Placed(index) => self.placed[index].model(),
        }
    }

    fn on(&self, body: BodyId, hit: Hit) -> Hit {
        Hit { model: self.model_of(body), body, ..hit }
    }

    /// The nearest of the hit on the fixed model and those on the placed ones.
    #[inline]
    pub(super) fn nearest(&self, fixed: Option<Hit>, way: [[f32; 3]; 3]) -> Option<Hit> {
        let fixed = fixed.map(|hit| self.on(BodyId::Fixed, hit));
        if self.placed.is_empty() { fixed } else { self.nearest_of_all(fixed, way) }
    }

    fn nearest_of_all(
        &self,
        mut nearest: Option<Hit>,
        way @ [start, end, half]: [[f32; 3]; 3],
    ) -> Option<Hit> {
        let mut is_among_others = false;
        for (index, view) in self.placed_near(way) {
            let bounds = self.placed[index].bounds();
            let starts_near = || comes_near(&path_of([start, start, half]), bounds);
            is_among_others = true;
            if let Some(hit) = sweep::sweep_box(&view, start, end, half)
                && (!hit.start_solid || starts_near())
            {
                let hit = self.on(BodyId::Placed(index), hit);
                nearest = Some(nearest.map_or(hit, |other| earlier(other, hit, [start, end])));
            }
        }
        let hit = nearest?;
        // A box has slop to take up the rounding, unless it is flat.
        let may_be_in_another = is_among_others && !hit.start_solid && half.contains(&0.0);
        Some(if may_be_in_another { self.clear_of_all(hit, start, half) } else { hit })
    }

    /// Where models meet, a point that was rounded out of one may be in another.
    fn clear_of_all(&self, hit: Hit, start: [f32; 3], half: [f32; 3]) -> Hit {
        let extent = self.fixed.extent().max(2.0 * largest(widen(hit.point)));
        let start = far::waypoint([start, hit.point], extent).map_or(start, |(near, _)| near);
        let is_free = |point| {
            if half != [0.0; 3] {
                return !self.overlaps_box(point, half);
            }
            // The model that was hit has passed its own point.
            let is_known = |body| body == hit.body && point == hit.point;
            let mut placed = self.placed_near([point, point, [0.0; 3]]);
            (!self.has_fixed()
                || is_known(BodyId::Fixed)
                || ray::is_free(&self.fixed, point, start))
                && placed.all(|(index, view)| {
                    is_known(BodyId::Placed(index)) || ray::is_free(&view, point, start)
                })
        };
        Hit { point: to_free_side(hit.point, widen(hit.normal), start, is_free), ..hit }
    }

    /// Where a ray leaves the first of the models that it starts in. The point is just inside.
    pub(super) fn exit_of_one(self, start: [f32; 3], end: [f32; 3]) -> Option<Hit> {
        let inside_out = |Masked { raw, model, mask }| Masked::<true> { raw, model, mask };
        let mut placed = self.placed_near([start, start, [0.0; 3]]);
        let (body, hit) = match placed.find(|(_, view)| sweep::overlaps_box(view, start, [0.0; 3]))
        {
            Some((index, _)) => {
                let placement = &self.placed[index];
                let view = Placed::new(inside_out(self.view_of(placement.model())?), placement);
                (BodyId::Placed(index), ray::cast_ray(&view, start, end))
            }
            None => (BodyId::Fixed, ray::cast_ray(&inside_out(self.fixed), start, end)),
        };
        let hit = self.on(body, hit.filter(|hit| !hit.start_solid)?);
        let contents = self.contents(start) & self.mask();
        Some(Hit { normal: hit.normal.map(|value| 0.0 - value), contents, ..hit })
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

pub(super) fn path_of([start, end, half]: [[f32; 3]; 3]) -> Path {
    let origin = widen(start);
    Path { origin, motion: sub(widen(end), origin), half: widen(half).map(f64::abs), until: 1.0 }
}

/// A model's surfaces may be outside its bounds by its tolerance.
#[inline]
pub(super) fn comes_near(path: &Path, Bounds { min, max }: Bounds) -> bool {
    let size = (0..3).fold(0.0_f32, |size, axis| size.max(max[axis]).max(-min[axis]));
    let margin = 2.0 * TOLERANCE as f32 * size;
    let grown = Bounds { min: min.map(|low| low - margin), max: max.map(|high| high + margin) };
    path.meets(&grown)
}
