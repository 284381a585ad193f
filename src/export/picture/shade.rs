//! Colours a painted canvas.

use glam::{DMat3, DVec2, DVec3, Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::camera::{Camera, compass};
use super::look::{Look, Spot, decoded, encoded};
use super::raster::Canvas;
use crate::UpAxis;
use crate::export::drawing::Drawing;
use crate::export::{Options, Shading};
use crate::format::colours::Colour;
use crate::format::v2::Opacity;
use crate::format::{MaterialId, PolygonId, TriangleId};
use crate::level::{Light, StyleValues, TriangleSide};
use crate::textures::Images;
use crate::vector::dvec3;

pub const BACKGROUND: Vec3 = Vec3::new(0.11, 0.12, 0.15);
const NO_MATERIAL: Vec3 = Vec3::new(0.80, 0.77, 0.70);
/// Towards the light: east, north and up.
const LIGHT: [f64; 3] = [0.22, -0.48, 0.85];
/// How dark a line is drawn where faces meet at more than this cosine, or one passes another.
const OUTLINE: f32 = 0.55;
const CREASE: f64 = 0.8;
/// With no baked light, images need this, as they are made to be lit brighter than they are.
const OVERBRIGHT: f32 = 1.25;
const MID_GREY: Vec3 = Vec3::splat(128.0 / 255.0);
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

/// The colours of a face's corners, and what takes a ray from the eye to their weights, unscaled.
struct Paint {
    colours: [Vec4; 3],
    weights: DMat3,
}

/// A level's light, with each face's triangle and what takes a ray to the weights of its corners.
struct Baked<'a> {
    light: Light<'a>,
    values: StyleValues,
    triangles: Vec<(TriangleId, TriangleSide, DMat3)>,
    is_alone: bool,
}

/// Whether a picture shows surfaces as they look, in place of flat colours with outlines.
pub fn is_textured(level: &impl Drawing, images: &Images) -> bool {
    !images.is_empty() || level.colours().is_some()
}

pub struct Shader<'a> {
    pub camera: &'a Camera,
    up: UpAxis,
    faces: Vec<Face>,
    looks: Vec<Look>,
    /// For each face, what takes a ray from the eye to texture coordinates that are still to be
    /// divided by the third. Empty unless it [is textured](is_textured).
    mappings: Vec<DMat3>,
    paints: FxHashMap<PolygonId, Paint>,
    baked: Option<Baked<'a>>,
}

impl<'a> Shader<'a> {
    /// If it [is textured](is_textured) or lit, each polygon must be one triangle.
    pub fn new(
        level: &'a impl Drawing,
        camera: &'a Camera,
        (images, options): (&Images, &Options),
        up: UpAxis,
    ) -> Self {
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
        let corners = |id| level.triangles(id).next().unwrap_or_default();
        let weights = |id| {
            let [a, b, c] = corners(id).map(|corner| dvec3(corner.position) - camera.eye);
            DMat3::from_cols(b.cross(c), c.cross(a), a.cross(b)).transpose()
        };
        let mapping = |id| {
            let uvs =
                corners(id).map(|corner| Vec2::from(corner.uv).as_dvec2().extend(1.0).to_array());
            DMat3::from_cols_array_2d(&uvs) * weights(id)
        };
        let (mut paints, mut is_painted) =
            (FxHashMap::default(), vec![false; level.materials().len()]);
        if let Some(colours) = level.colours() {
            for id in level
                .polygons()
                .filter(|&id| level.is_drawn(id) && colours(id, 0) != [Colour::WHITE; 3])
            {
                let colours = colours(id, 0).map(|colour| colour.to_linear().into());
                paints.insert(id, Paint { colours, weights: weights(id) });
                level
                    .material(id)
                    .into_iter()
                    .for_each(|material| is_painted[material.index()] = true);
            }
        }
        let side = |id| match level.area_normal(id).dot(camera.eye - level.anchor(id)) < 0.0 {
            true => TriangleSide::Back,
            false => TriangleSide::Front,
        };
        let baked = level.light().map(|light| Baked {
            values: options.styles(&light),
            light,
            triangles: level
                .polygons()
                .map(|id| (level.first_triangle(id), side(id), weights(id)))
                .collect(),
            is_alone: options.light == Shading::LightOnly,
        });
        let is_textured = is_textured(level, images) || baked.is_some();
        Self {
            camera,
            up,
            faces: level.polygons().map(face).collect(),
            looks: Look::of_all(level, camera, images, &is_painted),
            mappings: level.polygons().filter(|_| is_textured).map(mapping).collect(),
            paints,
            baked,
        }
    }

    pub fn is_textured(&self) -> bool {
        !self.mappings.is_empty()
    }

    pub fn is_blended(&self, id: PolygonId) -> bool {
        self.look(id).is_some_and(|look| look.flags.opacity() == Opacity::Blended)
    }

    /// Whether a polygon has no hole at a sample.
    pub fn covers(&self, id: PolygonId, x: usize, y: usize) -> bool {
        let cut_out = self.look(id).filter(|look| look.flags.opacity() == Opacity::CutOut);
        cut_out.is_none_or(|look| {
            let of_image =
                look.base.as_ref().map_or(1.0, |base| base.sample(self.spot(id, centre(x, y))).w);
            of_image * self.paint(id, centre(x, y)).map_or(1.0, |paint| paint.w) >= look.cutoff
        })
    }

    /// None where nothing is painted. The `layers` run from near to far.
    pub fn colour(&self, layers: &[Canvas], x: usize, y: usize) -> Option<Vec3> {
        let nearest = layers[0].get(x, y)?;
        if !self.is_textured() {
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
        let (at, light) = (centre(x, y), self.faces[id.index()].light);
        let paint = self.paint(id, at);
        let baked = self.baked_light(id, at);
        let lit = |colour: Vec3, light: f32| match baked {
            Some(baked) => decoded(colour) * baked,
            None => decoded((colour * light).min(Vec3::ONE)),
        };
        if baked.is_some() && self.baked.as_ref().is_some_and(|baked| baked.is_alone) {
            return encoded(lit(MID_GREY, light))
                .extend(self.look(id).map_or(1.0, |look| look.colour.w));
        }
        let Some(look) = self.look(id) else {
            let colour = paint.map_or(NO_MATERIAL, Vec4::truncate);
            return baked.map_or(colour * light, |_| encoded(lit(colour, light))).extend(1.0);
        };
        let (colour, light) = match &look.base {
            Some(base) if look.flags.is_sky() => {
                let [east, north, up] = compass(self.up).map(|axis| axis.dot(self.camera.ray(at)));
                let on_dome = DVec3::new(east, north, up * SKY_FLATNESS).normalize_or_zero();
                return base.image.sample_sky(on_dome.truncate() * SKY_REPEATS) * look.colour;
            }
            Some(base) => (base.sample(self.spot(id, at)) * look.colour, light * OVERBRIGHT),
            None => (look.colour, light),
        };
        let colour = colour * paint.unwrap_or(Vec4::ONE);
        if baked.is_none() && !look.glows() {
            return (colour.truncate() * light).extend(colour.w);
        }
        encoded(look.with_emission(lit(colour.truncate(), light), || self.spot(id, at)))
            .extend(colour.w)
    }

    fn baked_light(&self, id: PolygonId, at: DVec2) -> Option<Vec3> {
        let Baked { light, values, triangles, .. } = self.baked.as_ref()?;
        let (triangle, side, weights) = triangles[id.index()];
        let weights = weights * self.camera.ray(at);
        Some(
            light
                .on_triangle(
                    triangle,
                    side,
                    (weights / weights.element_sum()).as_vec3().into(),
                    values,
                )?
                .into(),
        )
    }

    fn spot(&self, id: PolygonId, at: DVec2) -> Spot {
        let [here, right, below] = [at, at + DVec2::X, at + DVec2::Y].map(|at| {
            let uv = self.mappings[id.index()] * self.camera.ray(at);
            uv.truncate() / uv.z
        });
        // The mean of the two steps keeps a floor sharp that is seen at a low angle.
        [here, ((right - here).abs() + (below - here).abs()) / 2.0]
    }

    /// The vertex colour in sRGB, and its alpha. None if the face has none.
    fn paint(&self, id: PolygonId, at: DVec2) -> Option<Vec4> {
        let Paint { colours: [a, b, c], weights } = self.paints.get(&id)?;
        let weights = *weights * self.camera.ray(at);
        let weights = (weights / weights.element_sum()).as_vec3();
        let colour = (a * weights.x + b * weights.y + c * weights.z).max(Vec4::ZERO).min(Vec4::ONE);
        Some(encoded(colour.truncate()).extend(colour.w))
    }

    /// Whether two neighbours meet at a crease, or one passes before the other.
    fn is_edge(&self, ids: [PolygonId; 2], x: usize, y: usize) -> bool {
        ids[0] != ids[1] && {
            let (faces, ray) =
                (ids.map(|id| &self.faces[id.index()]), self.camera.ray(centre(x, y)));
            let [near, far] = faces.map(|face| face.distance / face.normal.dot(ray));
            faces[0].normal.dot(faces[1].normal) < CREASE
                || (near - far).abs() > 6.0 * self.camera.sample_angle() * near.abs()
        }
    }
}

fn centre(x: usize, y: usize) -> DVec2 {
    DVec2::new(x as f64, y as f64) + 0.5
}
