//! Puts polygons on a canvas.

use glam::DVec3;

use super::camera::Camera;
use super::raster::Canvas;
use crate::UpAxis;
use crate::export::drawing::{Drawing, Subject, widen};
use crate::format::{Bounds, PolygonId};

/// An overview of the polygons that are `shown`, and of some further `points`.
pub fn frame(
    level: &impl Drawing,
    shown: &[bool],
    points: &[DVec3],
    up: UpAxis,
    samples: [usize; 2],
) -> Camera {
    let polygons = level.polygons().filter(|id| shown[id.index()]);
    let corners: Vec<_> = polygons
        .flat_map(|id| level.corners(id))
        .map(widen)
        .chain(points.iter().copied())
        .collect();
    Camera::framing(&corners, up, samples)
}

/// By the painter's algorithm if the subject has an order for it, and otherwise with a depth buffer.
pub fn paint(
    subject: &impl Subject,
    camera: &Camera,
    samples: [usize; 2],
    shows: impl Fn(PolygonId) -> bool,
) -> Canvas {
    let (level, order) = (subject.drawing(), subject.back_to_front(camera.eye.as_vec3().into()));
    let mut canvas = Canvas::new(samples);
    let mut depths = order.is_none().then(|| canvas.depth_buffer());
    let materials = level.materials();
    let draw = |id: PolygonId| {
        let (normal, to_eye) = (level.area_normal(id), camera.eye - level.anchor(id));
        let is_two_sided = level
            .material(id)
            .is_some_and(|material| materials[material.index()].flags.is_two_sided());
        if shows(id) && (normal.dot(to_eye) > 0.0 || is_two_sided) {
            let nearness = |at| -normal.dot(camera.ray(at)) / normal.dot(to_eye);
            for triangle in level.triangles(id) {
                let outline = camera.project(triangle.map(|corner| widen(corner.position)));
                match &mut depths {
                    Some(depths) => canvas.fill_if_nearer(&outline, id, nearness, depths),
                    None => canvas.fill(&outline, id),
                }
            }
        }
    };
    match order {
        Some(order) => order.for_each(draw),
        None => level.polygons().for_each(draw),
    }
    canvas
}

/// The lowest and highest corners of the level, or of a unit box if it has no polygon.
pub fn extent(level: &impl Drawing) -> [DVec3; 2] {
    let Bounds { min, max } = level.bounds().unwrap_or(Bounds { min: [-1.0; 3], max: [1.0; 3] });
    [min, max].map(widen)
}
