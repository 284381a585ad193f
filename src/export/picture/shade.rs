//! Colours a painted canvas.

use glam::{DVec2, DVec3, Vec3};

use super::camera::{Camera, compass};
use super::raster::Canvas;
use crate::UpAxis;
use crate::export::drawing::{Appearance, Drawing, normalised};
use crate::format::PolygonId;

const BACKGROUND: Vec3 = Vec3::new(0.11, 0.12, 0.15);
const NO_MATERIAL: Vec3 = Vec3::new(0.80, 0.77, 0.70);
/// What a designer looks for first keeps a colour that says what it is.
const FAMILIAR: [(&str, Vec3); 4] = [
    ("water", Vec3::new(0.35, 0.62, 0.92)),
    ("lava", Vec3::new(0.98, 0.50, 0.22)),
    ("slime", Vec3::new(0.45, 0.80, 0.30)),
    ("sky", Vec3::new(0.72, 0.86, 1.0)),
];
/// Towards the light: east, north and up.
const LIGHT: [f64; 3] = [0.22, -0.48, 0.85];
/// How dark a line is drawn where faces meet at more than this cosine, or one passes another.
const OUTLINE: f32 = 0.55;
const CREASE: f64 = 0.8;

struct Face {
    colour: Vec3,
    normal: DVec3,
    /// Of the eye from its plane.
    distance: f64,
}

pub fn sampler<'a, D: Drawing>(
    level: &D,
    canvas: &'a Canvas,
    camera: &'a Camera,
    up: UpAxis,
) -> impl Fn(usize, usize) -> Vec3 + use<'a, D> {
    let light =
        compass(up).into_iter().zip(LIGHT).map(|(axis, weight)| axis * weight).sum::<DVec3>();
    let colours: Vec<_> = level.materials().iter().enumerate().map(colour).collect();
    let face = |id: PolygonId| {
        let (normal, to_eye) =
            (level.area_normal(id).normalize_or_zero(), camera.eye - level.anchor(id));
        // A two-sided face may be seen from behind.
        let normal = if normal.dot(to_eye) < 0.0 { -normal } else { normal };
        let base = level.material(id).map_or(NO_MATERIAL, |id| colours[id.index()]);
        let distance = normal.dot(to_eye);
        Face { colour: base * (0.68 + 0.34 * normal.dot(light) as f32), normal, distance }
    };
    let faces: Vec<_> = level.polygons().map(face).collect();
    move |x, y| {
        let Some(here) = canvas.get(x, y) else { return BACKGROUND };
        let face = &faces[here.index()];
        let is_edge = |other: Option<PolygonId>| {
            other.filter(|&other| other != here).is_some_and(|other| {
                let (other, ray) =
                    (&faces[other.index()], camera.ray(DVec2::new(x as f64, y as f64) + 0.5));
                let [near, far] = [face, other].map(|face| face.distance / face.normal.dot(ray));
                face.normal.dot(other.normal) < CREASE
                    || (near - far).abs() > 6.0 * camera.sample_angle() * near.abs()
            })
        };
        let is_outline = is_edge(canvas.get(x + 1, y)) || is_edge(canvas.get(x, y + 1));
        face.colour * if is_outline { OUTLINE } else { 1.0 }
    }
}

/// A material that is plain white or all zero has no colour of its own. It gets a muted hue, a
/// golden angle on from the one before.
fn colour((number, material): (usize, &Appearance<'_>)) -> Vec3 {
    let is_plain = |colour: [u8; 4]| colour[..3] == [255; 3];
    if material.diffuse != [0; 4] && !(is_plain(material.diffuse) && is_plain(material.ambient)) {
        return Vec3::from_slice(&normalised(material.diffuse));
    }
    let name = String::from_utf8_lossy(material.name).to_lowercase();
    if let Some((_, colour)) = FAMILIAR.iter().find(|(word, _)| name.contains(word)) {
        return *colour * (1.0 - 0.03 * (number % 7) as f32);
    }
    let hue = 0.6 + number as f32 * 2.399_963;
    let wave =
        Vec3::from([0.0, 1.0, 2.0].map(|third| (hue - third * std::f32::consts::TAU / 3.0).cos()));
    wave * 0.12 + Vec3::new(0.02, 0.01, -0.04) + [0.80, 0.68, 0.74][number % 3]
}
