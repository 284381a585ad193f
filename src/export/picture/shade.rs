//! Colours a painted canvas.

use glam::{DMat3, DVec2, DVec3, Vec2, Vec3, Vec4};
use std::rc::Rc;

use super::camera::{Camera, compass};
use super::detail;
use super::mipmaps::Mipmaps;
use super::raster::Canvas;
use crate::UpAxis;
use crate::export::drawing::{Appearance, Drawing, normalised};
use crate::format::v2::{MaterialFlags, Opacity};
use crate::format::{MaterialId, PolygonId};
use crate::textures::Images;
use crate::vector::dvec3;

pub const BACKGROUND: Vec3 = Vec3::new(0.11, 0.12, 0.15);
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
/// A level has no light maps, and its images are made to be lit brighter than they are.
const OVERBRIGHT: f32 = 1.25;
/// The sky is a flattened dome, on which its image repeats this often from the zenith to the horizon.
const SKY_FLATNESS: f64 = 3.0;
const SKY_REPEATS: f64 = 3.0;

struct Face {
    material: Option<MaterialId>,
    light: f32,
    normal: DVec3,
    /// Of the eye from its plane.
    distance: f64,
}

struct Look {
    /// What multiplies the image, or stands in for it.
    colour: Vec4,
    image: Option<Rc<Mipmaps>>,
    flags: MaterialFlags,
}

pub struct Shader<'a> {
    pub camera: &'a Camera,
    up: UpAxis,
    faces: Vec<Face>,
    looks: Vec<Look>,
    /// For each face, what takes a ray from the eye to texture coordinates that are still to be
    /// divided by the third. Empty if there are no images.
    mappings: Vec<DMat3>,
}

impl<'a> Shader<'a> {
    /// If there are images, each polygon must be one triangle.
    pub fn new(level: &impl Drawing, camera: &'a Camera, images: &Images, up: UpAxis) -> Self {
        let light =
            compass(up).into_iter().zip(LIGHT).map(|(axis, weight)| axis * weight).sum::<DVec3>();
        let face = |id: PolygonId| {
            let (normal, to_eye) =
                (level.area_normal(id).normalize_or_zero(), camera.eye - level.anchor(id));
            // A two-sided face may be seen from behind.
            let normal = if normal.dot(to_eye) < 0.0 { -normal } else { normal };
            let light = 0.68 + 0.34 * normal.dot(light) as f32;
            Face { material: level.material(id), light, normal, distance: normal.dot(to_eye) }
        };
        let loaded = detail::load(level, camera, images);
        let look = |(number, material): (usize, &Appearance<'_>)| {
            let image = loaded[number].clone();
            let tint = Vec4::from(material.tint());
            let colour =
                if image.is_some() { tint } else { colour((number, material)).extend(tint.w) };
            Look { colour, image, flags: material.flags }
        };
        let mapping = |id| {
            let corners = level.triangles(id).next().unwrap_or_default();
            let [a, b, c] = corners.map(|corner| dvec3(corner.position) - camera.eye);
            let uvs = corners.map(|corner| Vec2::from(corner.uv).as_dvec2().extend(1.0).to_array());
            DMat3::from_cols_array_2d(&uvs)
                * DMat3::from_cols(b.cross(c), c.cross(a), a.cross(b)).transpose()
        };
        Self {
            camera,
            up,
            faces: level.polygons().map(face).collect(),
            looks: level.materials().iter().enumerate().map(look).collect(),
            mappings: level.polygons().filter(|_| !images.is_empty()).map(mapping).collect(),
        }
    }

    pub fn has_images(&self) -> bool {
        !self.mappings.is_empty()
    }

    pub fn is_blended(&self, id: PolygonId) -> bool {
        self.look(id).is_some_and(|look| look.flags.opacity() == Opacity::Blended)
    }

    /// Whether a polygon has no hole at a sample.
    pub fn covers(&self, id: PolygonId, x: usize, y: usize) -> bool {
        self.look(id).is_none_or(|look| look.flags.opacity() != Opacity::CutOut)
            || self.surface(id, x, y).w >= 0.5
    }

    /// None where nothing is painted. The `layers` run from near to far.
    pub fn colour(&self, layers: &[Canvas], x: usize, y: usize) -> Option<Vec3> {
        let nearest = layers[0].get(x, y)?;
        if !self.has_images() {
            let others = [layers[0].get(x + 1, y), layers[0].get(x, y + 1)];
            let is_outline =
                others.into_iter().flatten().any(|other| self.is_edge([nearest, other], x, y));
            return Some(
                self.surface(nearest, x, y).truncate() * if is_outline { OUTLINE } else { 1.0 },
            );
        }
        let polygons = layers.iter().rev().filter_map(|layer| layer.get(x, y));
        Some(polygons.fold(BACKGROUND, |behind, id| {
            let colour = self.surface(id, x, y);
            behind.lerp(
                colour.truncate().min(Vec3::ONE),
                if self.is_blended(id) { colour.w } else { 1.0 },
            )
        }))
    }

    fn look(&self, id: PolygonId) -> Option<&Look> {
        self.faces[id.index()].material.map(|material| &self.looks[material.index()])
    }

    /// The lit colour of a polygon at a sample, and its alpha.
    fn surface(&self, id: PolygonId, x: usize, y: usize) -> Vec4 {
        let lit = |colour: Vec4, light: f32| (colour * light).with_w(colour.w);
        let light = self.faces[id.index()].light;
        let Some(Look { colour, image, flags }) = self.look(id) else {
            return lit(NO_MATERIAL.extend(1.0), light);
        };
        let Some(image) = image else { return lit(*colour, light) };
        let at = DVec2::new(x as f64, y as f64) + 0.5;
        if flags.is_sky() {
            let [east, north, up] = compass(self.up).map(|axis| axis.dot(self.camera.ray(at)));
            let on_dome = DVec3::new(east, north, up * SKY_FLATNESS).normalize_or_zero();
            return image.sample_sky(on_dome.truncate() * SKY_REPEATS) * colour;
        }
        let [here, right, below] = [at, at + DVec2::X, at + DVec2::Y].map(|at| {
            let uv = self.mappings[id.index()] * self.camera.ray(at);
            uv.truncate() / uv.z
        });
        // The mean of the two steps keeps a floor sharp that is seen at a low angle.
        let footprint = ((right - here).abs() + (below - here).abs()) / 2.0;
        lit(image.sample(here, footprint) * colour, light * OVERBRIGHT)
    }

    /// Whether two neighbours meet at a crease, or one passes before the other.
    fn is_edge(&self, ids: [PolygonId; 2], x: usize, y: usize) -> bool {
        ids[0] != ids[1] && {
            let (faces, ray) = (
                ids.map(|id| &self.faces[id.index()]),
                self.camera.ray(DVec2::new(x as f64, y as f64) + 0.5),
            );
            let [near, far] = faces.map(|face| face.distance / face.normal.dot(ray));
            faces[0].normal.dot(faces[1].normal) < CREASE
                || (near - far).abs() > 6.0 * self.camera.sample_angle() * near.abs()
        }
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
