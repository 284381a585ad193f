//! Asking the several models of a collider as one.

use super::collider::Collider;
use super::masked::Masked;
use super::placed::Placed;
use super::placement::Placement;
use crate::UpAxis;
use crate::format::{Bounds, ModelId, TOLERANCE};
use crate::query::hit::Hit;
use crate::query::sheet::Path;
use crate::query::{ray, sweep};
use crate::vector::{sub, widen};

/// What a character leaves out, while it works out how one model moves it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LeftOut {
    Nothing,
    Fixed,
    Placed(ModelId),
}

impl<'l> Collider<'l> {
    pub(in crate::query) fn up_axis(self) -> UpAxis {
        self.fixed.raw.settings[0].up_axis()
    }

    /// Only boxes heed this.
    pub(in crate::query) fn only(self, model: &'l Placement) -> Self {
        Self { placed: core::slice::from_ref(model), left_out: LeftOut::Fixed, ..self }
    }

    pub(in crate::query) fn without(self, model: ModelId) -> Self {
        Self { left_out: LeftOut::Placed(model), ..self }
    }

    pub(super) fn has_fixed(&self) -> bool {
        self.left_out != LeftOut::Fixed
    }

    pub(super) fn view_of(&self, model: ModelId) -> Option<Masked<'l, false>> {
        Some(Masked { model: self.fixed.raw.models.get(model.index())?, ..self.fixed })
    }

    /// The placed models whose bounds a box comes to, on its way from a start to an end.
    pub(super) fn placed_near(
        self,
        way: [[f32; 3]; 3],
    ) -> impl Iterator<Item = (&'l Placement, Placed<Masked<'l, false>>)> {
        let path = (!self.placed.is_empty()).then(|| path_of(way));
        let near = self.placed.iter().filter(move |placement| {
            path.as_ref().is_some_and(|path| comes_near(path, placement.bounds()))
                && self.left_out != LeftOut::Placed(placement.model())
        });
        near.filter_map(move |placement| {
            Some((placement, Placed::new(self.view_of(placement.model())?, placement)))
        })
    }

    /// The nearest of the hit on the fixed model and those on the placed ones.
    #[inline]
    pub(super) fn nearest(
        &self,
        fixed: Option<Hit>,
        way @ [start, end, half]: [[f32; 3]; 3],
    ) -> Option<Hit> {
        let mut nearest = fixed.map(|hit| Hit { model: self.fixed_id, ..hit });
        if self.placed.is_empty() {
            return nearest;
        }
        for (placement, view) in self.placed_near(way) {
            let starts_near = || comes_near(&path_of([start, start, half]), placement.bounds());
            let order = |hit: &Hit| (hit.fraction, !hit.start_solid);
            if let Some(hit) = sweep::sweep_box(&view, start, end, half)
                && (!hit.start_solid || starts_near())
                && nearest.is_none_or(|nearest| order(&hit) < order(&nearest))
            {
                nearest = Some(Hit { model: placement.model(), ..hit });
            }
        }
        nearest
    }

    /// Where a ray leaves the first of the models that it starts in.
    pub(super) fn exit_of_one(self, start: [f32; 3], end: [f32; 3]) -> Option<Hit> {
        let inside_out = |Masked { raw, model, mask }| Masked::<true> { raw, model, mask };
        let mut placed = self.placed_near([start, start, [0.0; 3]]);
        let (model, hit) = match placed.find(|(_, view)| sweep::overlaps_box(view, start, [0.0; 3]))
        {
            Some((placement, _)) => {
                let view = Placed::new(inside_out(self.view_of(placement.model())?), placement);
                (placement.model(), ray::cast_ray(&view, start, end))
            }
            None => (self.fixed_id, ray::cast_ray(&inside_out(self.fixed), start, end)),
        };
        let hit = hit.filter(|hit| !hit.start_solid)?;
        let contents = self.contents(start) & self.mask();
        Some(Hit { normal: hit.normal.map(|value| 0.0 - value), contents, model, ..hit })
    }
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
