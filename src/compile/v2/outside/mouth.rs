//! Where on the path of a leak the hole is.

use glam::DVec3;
use std::f64::consts::TAU;

use crate::compile::v2::space::Space;

/// How many points are tried along a path as long as the level.
const SAMPLES: f64 = 512.0;
/// How many rays look for wall round a point.
const RAYS: u32 = 32;
/// Turns those rays off the diagonals, along which they would slip between brushes that share only an edge.
const FIRST_ANGLE: f64 = 0.0618;
/// Each halves the distance between the last point that is walled in and the first that is not.
const BISECTIONS: usize = 24;

/// The last point of a path that is walled in, or else its start.
pub fn find_mouth(space: &Space, path: &[DVec3]) -> DVec3 {
    let along = path.windows(2).flat_map(|ends| {
        let steps = (ends[0].distance(ends[1]) / space.tolerances.size).min(1.0) * SAMPLES + 1.0;
        (0..steps as u32).map(move |step| ends[0].lerp(ends[1], f64::from(step) / steps))
    });
    let samples: Vec<_> = along.chain(path.last().copied()).collect();
    let Some(&[mut inside, mut outside]) =
        samples.windows(2).rfind(|pair| is_walled_in(space, pair[0]))
    else {
        return path[0];
    };
    for _ in 0..BISECTIONS {
        let middle = inside.midpoint(outside);
        *(if is_walled_in(space, middle) { &mut inside } else { &mut outside }) = middle;
    }
    // Digits below the tolerance would only be noise in a message.
    let step = space.tolerances.accuracy.log10().ceil();
    (inside / 10_f64.powf(step)).round() * 10_f64.powf(step)
}

/// Whether there is wall all round a point, in some plane across an axis. That holds in a room with
/// a wall missing and in the hole itself, and ends just outside.
fn is_walled_in(space: &Space, point: DVec3) -> bool {
    let is_ringed = |axis: usize| {
        let [u, v] = [1, 2].map(|step| DVec3::AXES[(axis + step) % 3]);
        (0..RAYS).all(|ray| {
            let (sin, cos) = (FIRST_ANGLE + TAU * f64::from(ray) / f64::from(RAYS)).sin_cos();
            space.distance_to(|leaf| leaf.is_none(), point, u * cos + v * sin).is_some()
        })
    };
    (0..3).any(is_ringed)
}
