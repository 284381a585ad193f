//! A floor plan.

use glam::{DVec2, DVec3, Vec3};

use super::{camera::compass, paint::extent};
use crate::UpAxis;
use crate::export::drawing::Subject;

const SOLID: Vec3 = Vec3::new(0.16, 0.19, 0.26);
const EMPTY: Vec3 = Vec3::new(0.96, 0.95, 0.91);
const FILL: f64 = 0.94;

/// North is at the top, and the level is centred.
pub struct Plan {
    east: DVec3,
    north: DVec3,
    /// The point in the middle of the canvas, and where that is on it.
    middle: DVec3,
    centre: DVec2,
    /// The length that one sample spans.
    step: f64,
}

impl Plan {
    pub fn new(subject: &impl Subject, height: f32, up: UpAxis, size: [usize; 2]) -> Self {
        let [east, north, up] = compass(up);
        let [low, high] = extent(subject.drawing());
        let size = DVec2::from(size.map(|side| side as f64));
        let step = (DVec2::new((high - low).dot(east), (high - low).dot(north)).abs() / size)
            .max_element()
            / FILL;
        let middle = low.midpoint(high).reject_from_normalized(up) + up * f64::from(height);
        Self { east, north, middle, centre: size / 2.0, step }
    }

    pub fn sample(&self, subject: &impl Subject, x: usize, y: usize) -> Vec3 {
        let offset = (DVec2::new(x as f64, y as f64) + 0.5 - self.centre) * self.step;
        let point = self.middle + self.east * offset.x - self.north * offset.y;
        if subject.is_solid(point.as_vec3().into(), self.step as f32) { SOLID } else { EMPTY }
    }

    /// Where a point is on the canvas, whatever its height.
    pub fn project(&self, point: DVec3) -> DVec2 {
        let offset = point - self.middle;
        self.centre + DVec2::new(offset.dot(self.east), -offset.dot(self.north)) / self.step
    }
}
