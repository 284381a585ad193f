//! A floor plan.

use glam::{DVec2, Vec3};

use super::{camera::compass, paint::extent};
use crate::UpAxis;
use crate::export::drawing::Subject;

const SOLID: Vec3 = Vec3::new(0.16, 0.19, 0.26);
const EMPTY: Vec3 = Vec3::new(0.96, 0.95, 0.91);
const FILL: f64 = 0.94;

/// North is at the top, and the level is centred.
pub fn sampler<'a>(
    subject: &'a impl Subject,
    height: f32,
    up: UpAxis,
    size: [usize; 2],
) -> impl Fn(usize, usize) -> Vec3 + 'a {
    let [east, north, up] = compass(up);
    let [low, high] = extent(subject.drawing());
    let size = DVec2::from(size.map(|side| side as f64));
    let step = (DVec2::new((high - low).dot(east), (high - low).dot(north)).abs() / size)
        .max_element()
        / FILL;
    let middle = low.midpoint(high).reject_from_normalized(up) + up * f64::from(height);
    move |x, y| {
        let offset = (DVec2::new(x as f64, y as f64) + 0.5 - size / 2.0) * step;
        let point = middle + east * offset.x - north * offset.y;
        if subject.is_solid(point.as_vec3().into(), step as f32) { SOLID } else { EMPTY }
    }
}
