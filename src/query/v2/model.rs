//! One model of a collider, where it is stored or where it is placed.

use super::masked::Masked;
use super::placed::Placed;
use crate::query::frame::Frame;
use crate::query::hit::Hit;
#[cfg(feature = "prepare")]
use crate::query::prepared::{Faces, Shortcut};
use crate::query::shape::{Hull, Trace};
use crate::query::view::View;
use crate::query::{ray, sweep};

/// Each query takes the fast path, if the model is prepared.
pub(super) trait Model: View + Sized {
    fn stored(&self) -> &Masked<'_, false>;
    fn frame(&self) -> Option<&Frame>;

    #[cfg(feature = "prepare")]
    #[inline]
    fn shortcut(&self) -> Option<Shortcut<'_, Self>> {
        let Masked { raw, mask, prepared, .. } = *self.stored();
        Some(Shortcut {
            view: self,
            faces: Faces { raw, model: prepared?, mask, frame: self.frame() },
        })
    }

    #[inline(always)]
    fn cast_ray(&self, start: [f32; 3], end: [f32; 3]) -> Option<Hit> {
        #[cfg(feature = "prepare")]
        if let Some(shortcut) = self.shortcut() {
            return shortcut.cast_ray(start, end);
        }
        ray::cast_ray(self, start, end)
    }

    #[inline]
    fn trace(&self, trace: Trace) -> Option<Hit> {
        #[cfg(feature = "prepare")]
        if let Some(shortcut) = self.shortcut() {
            return match trace.hull {
                Hull::POINT => shortcut.cast_ray(trace.start, trace.end),
                _ => shortcut.sweep(trace),
            };
        }
        sweep::sweep(self, trace)
    }

    #[inline]
    fn line_of_sight(&self, from: [f32; 3], to: [f32; 3]) -> bool {
        #[cfg(feature = "prepare")]
        if let Some(shortcut) = self.shortcut() {
            return shortcut.line_of_sight(from, to);
        }
        ray::line_of_sight(self, from, to)
    }

    #[inline]
    fn overlaps(&self, centre: [f32; 3], hull: Hull) -> bool {
        #[cfg(feature = "prepare")]
        if let Some(shortcut) = self.shortcut().filter(|_| hull != Hull::POINT) {
            return shortcut.overlaps(centre, hull);
        }
        sweep::overlaps(self, centre, hull)
    }
}

impl Model for Masked<'_, false> {
    #[inline]
    fn stored(&self) -> &Masked<'_, false> {
        self
    }

    #[inline]
    fn frame(&self) -> Option<&Frame> {
        None
    }
}

impl Model for Placed<Masked<'_, false>> {
    fn stored(&self) -> &Masked<'_, false> {
        &self.stored
    }

    fn frame(&self) -> Option<&Frame> {
        Some(&self.frame)
    }
}
