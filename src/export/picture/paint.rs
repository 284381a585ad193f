//! Puts polygons on a canvas.

use glam::{DVec2, DVec3};

use super::camera::Camera;
use super::raster::Canvas;
use super::shade::Shader;
use crate::UpAxis;
use crate::export::drawing::{Drawing, Subject};
use crate::format::{Bounds, PolygonId};
use crate::vector::dvec3;

/// Behind this many blended polygons, the last counts as opaque.
const MAX_LAYERS: usize = 5;
/// Two polygons whose depths differ by less than this fraction are one layer.
const SAME_DEPTH: f32 = 1e-5;

/// An overview of the polygons that it `shows`, and of some further `points`.
pub fn frame(
    level: &impl Drawing,
    shows: impl Fn(PolygonId) -> bool,
    points: &[DVec3],
    up: UpAxis,
    samples: [usize; 2],
) -> Camera {
    let polygons = level.polygons().filter(|&id| shows(id));
    let corners: Vec<_> = polygons
        .flat_map(|id| level.corners(id))
        .map(dvec3)
        .chain(points.iter().copied())
        .collect();
    Camera::framing(&corners, up, samples)
}

/// The nearest polygon at each sample, of those that it `shows`. By the painter's algorithm if the
/// subject has an order for it, and otherwise with a depth buffer.
pub fn paint(
    subject: &impl Subject,
    camera: &Camera,
    samples: [usize; 2],
    shows: impl Fn(PolygonId) -> bool,
) -> Canvas {
    let Some(order) = subject.back_to_front(camera.eye.as_vec3().into()) else {
        return peel(subject.drawing(), camera, samples, &shows, |_, _, _, _| true).0;
    };
    let mut canvas = Canvas::new(samples);
    each_outline(subject.drawing(), order.filter(|&id| shows(id)), camera, |id, outline| {
        canvas.fill(outline, id)
    });
    canvas
}

/// The same, with holes where images are cut out, and then what is behind the blended polygons,
/// layer by layer. This is depth peeling.
pub fn paint_layers(
    subject: &impl Subject,
    shader: &Shader<'_>,
    samples: [usize; 2],
    shows: impl Fn(PolygonId) -> bool,
) -> Vec<Canvas> {
    if !shader.is_textured() {
        return vec![paint(subject, shader.camera, samples, shows)];
    }
    let (mut layers, mut above) = (Vec::<Canvas>::new(), Canvas::filled([1, 1], f32::INFINITY));
    while layers.len() < MAX_LAYERS
        && layers.last().is_none_or(|last| last.polygons().any(|id| shader.is_blended(id)))
    {
        let counts = |id, x, y, nearness| {
            nearness < above.at(x, y) * (1.0 - SAME_DEPTH)
                && layers
                    .last()
                    .is_none_or(|last| last.get(x, y).is_some_and(|id| shader.is_blended(id)))
                && shader.covers(id, x, y)
        };
        let (layer, depths) = peel(subject.drawing(), shader.camera, samples, &shows, counts);
        layers.push(layer);
        above = depths;
    }
    layers
}

/// The nearest polygon that `counts` at each sample, and its nearness, which is one over its depth.
fn peel(
    level: &impl Drawing,
    camera: &Camera,
    samples: [usize; 2],
    shows: &impl Fn(PolygonId) -> bool,
    counts: impl Fn(PolygonId, usize, usize, f32) -> bool,
) -> (Canvas, Canvas<f32>) {
    let (mut canvas, mut depths) = (Canvas::new(samples), Canvas::filled(samples, 0.0));
    each_outline(level, level.polygons().filter(|&id| shows(id)), camera, |id, outline| {
        let (normal, to_eye) = (level.area_normal(id), camera.eye - level.anchor(id));
        let nearness = |at| -normal.dot(camera.ray(at)) / normal.dot(to_eye);
        let step = nearness(DVec2::X) - nearness(DVec2::ZERO);
        canvas.each_run(outline, |run, left, y| {
            let first = nearness(DVec2::new(left as f64, y as f64) + 0.5);
            for (offset, (sample, best)) in
                run.iter_mut().zip(&mut depths.row(y)[left..]).enumerate()
            {
                let here = (first + step * offset as f64) as f32;
                if here > *best && counts(id, left + offset, y, here) {
                    (*sample, *best) = (id, here);
                }
            }
        });
    });
    (canvas, depths)
}

/// What is on the canvas of each triangle that faces the eye, or is two-sided.
fn each_outline(
    level: &impl Drawing,
    polygons: impl Iterator<Item = PolygonId>,
    camera: &Camera,
    mut visit: impl FnMut(PolygonId, &[DVec2]),
) {
    let materials = level.materials();
    let is_two_sided = |id| {
        level.material(id).is_some_and(|material| materials[material.index()].flags.is_two_sided())
    };
    for id in polygons {
        if level.area_normal(id).dot(camera.eye - level.anchor(id)) > 0.0 || is_two_sided(id) {
            for triangle in level.triangles(id) {
                visit(id, &camera.project(triangle.map(|corner| dvec3(corner.position))));
            }
        }
    }
}

/// The lowest and highest corners of the level, or of a unit box if it has no polygon.
pub fn extent(level: &impl Drawing) -> [DVec3; 2] {
    let Bounds { min, max } = level.bounds().unwrap_or(Bounds { min: [-1.0; 3], max: [1.0; 3] });
    [min, max].map(dvec3)
}
