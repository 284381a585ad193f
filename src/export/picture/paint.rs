//! Puts polygons on a canvas.

use glam::DVec3;

use super::camera::Camera;
use super::raster::Canvas;
use crate::UpAxis;
use crate::export::drawing::{Drawing, Subject, widen};
use crate::format::{Bounds, PolygonId};

/// An overview of the polygons that are `shown`.
pub fn frame(level: &impl Drawing, shown: &[bool], up: UpAxis, samples: [usize; 2]) -> Camera {
    let polygons = level.polygons().filter(|id| shown[id.index()]);
    let corners: Vec<_> = polygons.flat_map(|id| level.corners(id)).map(widen).collect();
    Camera::framing(&corners, up, samples)
}

/// The painter's algorithm: back to front, with no depth buffer.
pub fn paint(
    subject: &impl Subject,
    camera: &Camera,
    samples: [usize; 2],
    shows: impl Fn(PolygonId) -> bool,
) -> Canvas {
    let (level, mut canvas) = (subject.drawing(), Canvas::new(samples));
    for id in subject.back_to_front(camera.eye.as_vec3().into()).filter(|&id| shows(id)) {
        if level.area_normal(id).dot(camera.eye - level.anchor(id)) > 0.0 {
            for triangle in level.triangles(id) {
                canvas.fill(&camera.project(triangle.map(|corner| widen(corner.position))), id);
            }
        }
    }
    canvas
}

/// The lowest and highest corners of the level, or of a unit box if it has no polygon.
pub fn extent(level: &impl Drawing) -> [DVec3; 2] {
    let Bounds { min, max } = level.bounds().unwrap_or(Bounds { min: [-1.0; 3], max: [1.0; 3] });
    [min, max].map(widen)
}
