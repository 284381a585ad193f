//! What is drawn over a picture: what may be seen from a point, and a path.

use glam::{DVec2, DVec3, Vec3};

use super::raster::Canvas;
use crate::format::PolygonId;

const INK: Vec3 = Vec3::new(1.0, 0.10, 0.15);
/// Half the width of a line, and of the dot at its start, as fractions of the picture's height.
const LINE: f64 = 1.0 / 500.0;
const DOT: f64 = 1.0 / 120.0;

#[derive(Default)]
pub struct Overlay {
    /// An eye, and for each polygon whether it may be seen from there.
    pub sight: Option<(DVec3, Vec<bool>)>,
    pub path: Vec<DVec3>,
}

impl Overlay {
    /// Draws the path and the eye, in front of everything. `project` gives what is on the canvas of
    /// a segment. The result puts them over a sample's colour.
    pub fn ink(
        &self,
        size: [usize; 2],
        project: &dyn Fn([DVec3; 2]) -> Option<[DVec2; 2]>,
    ) -> impl Fn(usize, usize, Vec3) -> Vec3 + use<> {
        let dots = self.path.first().into_iter().chain(self.sight.as_ref().map(|sight| &sight.0));
        let lines = self.path.windows(2).map(|ends| ([ends[0], ends[1]], LINE));
        let mut canvas = None;
        for (ends, radius) in lines.chain(dots.map(|&dot| ([dot; 2], DOT))) {
            let Some([from, to]) = project(ends) else { continue };
            let along = (to - from).normalize_or(DVec2::X) * (radius * size[1] as f64).max(1.0);
            let outline = [
                from - along,
                from + along.perp(),
                to + along.perp(),
                to + along,
                to - along.perp(),
                from - along.perp(),
            ];
            canvas.get_or_insert_with(|| Canvas::new(size)).fill(&outline, PolygonId(0));
        }
        move |x, y, colour| {
            if canvas.as_ref().is_some_and(|canvas| canvas.get(x, y).is_some()) {
                INK
            } else {
                colour
            }
        }
    }
}

/// The colour of what cannot be seen from the eye.
pub fn dimmed(colour: Vec3) -> Vec3 {
    Vec3::splat(0.08 + 0.08 * colour.element_sum())
}
