//! What is drawn over a picture: a path, and the point that visibility is shown from.

use glam::{DVec2, DVec3, Vec3};

use super::raster::Canvas;
use crate::export::Options;
use crate::vector::dvec3;

const INK: Vec3 = Vec3::new(1.0, 0.10, 0.15);
/// Half the width of a line, and of the dot at its start, as fractions of the picture's height.
const LINE: f64 = 1.0 / 500.0;
const DOT: f64 = 1.0 / 120.0;

/// `project` gives what is on the canvas of a segment. The result puts the ink over a sample's colour.
pub fn ink(
    options: &Options,
    size: [usize; 2],
    project: &dyn Fn([DVec3; 2]) -> Option<[DVec2; 2]>,
) -> impl Fn(usize, usize, Vec3) -> Vec3 + use<> {
    let dots = options.path.first().into_iter().chain(&options.pvs).map(|&dot| ([dot; 2], DOT));
    let lines = options.path.windows(2).map(|ends| ([ends[0], ends[1]], LINE));
    let mut canvas = None;
    for (ends, radius) in lines.chain(dots) {
        if let Some(ends) = project(ends.map(dvec3)) {
            canvas.get_or_insert_with(|| Canvas::filled(size, false)).stroke(
                ends,
                radius * size[1] as f64,
                true,
            );
        }
    }
    move |x, y, colour| {
        if canvas.as_ref().is_some_and(|canvas| canvas.at(x, y)) { INK } else { colour }
    }
}

/// The colour of what cannot be seen from the eye.
pub fn dimmed(colour: Vec3) -> Vec3 {
    Vec3::splat(0.08 + 0.08 * colour.element_sum())
}
