//! The level and its lighting, as every step of a bake reads them.

use glam::{Vec2, Vec3};

use super::paint::Paint;
use super::raster::blend;
use super::{Options, Quality, USUAL_TEXELS};
use crate::compile::lighting::{Lighting, SurfaceLighting};
use crate::compile::{CompiledLevel, Scene};
use crate::format::{ContentFlags, MaterialId, ModelId, Vertex};
use crate::level::VertexColours;
use crate::query::Collider;
use crate::{Bounds, Level};

/// Quake's tools take light a sixteenth of a texel in front of a surface.
const LIFT: f32 = 1.0 / 16.0;

pub struct Stage<'a> {
    pub level: &'a Level<'a>,
    pub lighting: &'a Lighting,
    /// One for each triangle, and then one for each back that is lit apart. All are called triangles here.
    pub faces: Vec<Face<'a>>,
    pub joints: Vec<Joint>,
    /// One for each stored material.
    pub paints: Vec<Paint>,
    /// For each of those, whether its emission is left to the rays that gather bounces.
    pub gathered_glow: Vec<bool>,
    colours: VertexColours<'a>,
    pub quality: Quality,
    /// Whether light is linear and has no ceiling. Then little hides the errors of a bounce.
    pub is_physical: bool,
    pub bounces: u32,
    /// As it is wanted.
    pub texel_size: f32,
    /// How far in front of a surface its rays start.
    pub lift: f32,
    /// How far rounding may move a point.
    pub margin: f32,
    /// Round all models.
    pub bounds: Bounds,
    pub diagonal: f32,
    /// Of all that is lit, with that of finer texels counted as larger.
    pub area: f64,
}

/// What a triangle is.
#[derive(Clone, Copy)]
pub struct Face<'a> {
    pub kind: FaceKind,
    pub polygon: u32,
    /// The level's triangle that it is the back of.
    pub front: Option<u32>,
    pub model: ModelId,
    pub material: Option<MaterialId>,
    pub lighting: &'a SurfaceLighting,
    pub normal: Vec3,
    pub area: f32,
    /// For each corner, whether the surface goes on in its plane past the opposite edge.
    pub goes_on: [bool; 3],
}

#[derive(Clone, Copy, PartialEq)]
pub enum FaceKind {
    Undrawn,
    Sky,
    Lit,
}

/// Two triangles with an edge that no third has.
#[derive(Clone, Copy)]
pub struct Joint {
    pub triangles: [u32; 2],
    /// Which edge of each it is.
    pub edges: [u8; 2],
    /// Whether they have the same normals along it.
    pub is_smooth: bool,
}

impl<'a> Stage<'a> {
    pub fn new(scene: &'a Scene, compiled: &'a CompiledLevel, options: &Options<'_>) -> Self {
        static USUAL: std::sync::LazyLock<SurfaceLighting> =
            std::sync::LazyLock::new(SurfaceLighting::default);
        let (level, lighting) = (&compiled.level, &scene.lighting);
        let undrawn = Face {
            kind: FaceKind::Undrawn,
            polygon: 0,
            front: None,
            model: ModelId::WORLD,
            material: None,
            lighting: &USUAL,
            normal: Vec3::Z,
            area: 0.0,
            goes_on: [false; 3],
        };
        let mut faces = vec![undrawn; level.triangles().len()];
        for (model, record) in (0..).map(ModelId).zip(level.models()) {
            for index in record.polygons.range().filter(|&index| level.polygons()[index].is_drawn())
            {
                let (polygon, own) = (
                    &level.polygons()[index],
                    compiled.scene_materials.get(index).copied().flatten(),
                );
                let lighting = own
                    .and_then(|id| scene.materials.get(id.index()))
                    .map_or(&*USUAL, |one| &one.lighting);
                let material = polygon.material_id();
                let is_sky = material
                    .and_then(|id| level.material(id))
                    .is_some_and(|one| one.flags.is_sky());
                let kind = if is_sky { FaceKind::Sky } else { FaceKind::Lit };
                for triangle in polygon.triangles.range() {
                    let [a, b, c] = level
                        .as_raw()
                        .positions(&level.triangles()[triangle])
                        .map(crate::vector::dvec3);
                    let across = (b - a).cross(c - a);
                    let (normal, area) = (
                        across.normalize_or(glam::DVec3::Z).as_vec3(),
                        (across.length() / 2.0) as f32,
                    );
                    faces[triangle] = Face {
                        kind,
                        polygon: index as u32,
                        front: None,
                        model,
                        material,
                        lighting,
                        normal,
                        area,
                        goes_on: [false; 3],
                    };
                }
            }
        }
        let bounds = level
            .models()
            .iter()
            .map(|model| model.bounds)
            .reduce(Bounds::union)
            .unwrap_or_default();
        let [low, high] = [bounds.min, bounds.max].map(Vec3::from);
        let margin = 8.0 * f32::EPSILON * low.abs().max(high.abs()).max_element().max(1e-20);
        let lit = || faces.iter().filter(|face| face.kind == FaceKind::Lit);
        let suiting = || {
            ((lit().map(|face| f64::from(face.area)).sum::<f64>() / USUAL_TEXELS).log2() / 2.0)
                .round()
                .exp2() as f32
        };
        let fine = lighting
            .texel_size
            .filter(|size| size.is_normal() && *size > 0.0)
            .unwrap_or_else(suiting)
            .max(64.0 * margin);
        let area = lit()
            .map(|face| f64::from(face.area) / f64::from(face.texel_scale(fine)).powi(2))
            .sum();
        let is_fast = options.quality == Quality::Fast;
        let bounces = if is_fast { 0 } else { lighting.bounce.count };
        Self {
            level,
            colours: level.vertex_colours().unwrap_or_default(),
            is_physical: lighting.tone.exponent == 1.0 && lighting.tone.ceiling == f32::INFINITY,
            lighting,
            paints: Paint::of_all(level, lighting, &faces, options.images, bounces),
            faces,
            joints: Vec::new(),
            gathered_glow: Vec::new(),
            quality: options.quality,
            bounces,
            texel_size: if is_fast { 2.0 * fine } else { fine },
            lift: (LIFT * fine).min(low.distance(high) / 1024.0).max(4.0 * margin),
            margin,
            bounds,
            diagonal: low.distance(high),
            area,
        }
    }

    pub fn set_joints(&mut self, joints: Vec<Joint>) {
        for &Joint { triangles: [a, b], edges, .. } in &joints {
            let is_flat = self.faces[a as usize].normal.dot(self.faces[b as usize].normal) > 0.9999;
            for (triangle, edge) in [a, b].into_iter().zip(edges) {
                self.faces[triangle as usize].goes_on[usize::from(edge + 2) % 3] = is_flat;
            }
        }
        self.joints = joints;
    }

    pub fn add_back(&mut self, triangle: u32) {
        let face = self.faces[triangle as usize];
        self.area += f64::from(face.area) / f64::from(self.texel_size_of(&face, 1.0)).powi(2);
        self.faces.push(Face {
            front: Some(triangle),
            normal: -face.normal,
            goes_on: [false; 3],
            ..face
        });
    }

    /// The numbers of its vertices, anticlockwise from the side that it is.
    #[inline]
    pub fn vertex_numbers(&self, triangle: u32) -> [u32; 3] {
        match self.level.triangles().get(triangle as usize) {
            Some(front) => front.corners,
            None => {
                let [a, b, c] = self.level.triangles()
                    [self.faces[triangle as usize].front.unwrap_or(0) as usize]
                    .corners;
                [c, b, a]
            }
        }
    }

    /// Those that shade its corners.
    #[inline]
    pub fn normals(&self, triangle: u32) -> [Vec3; 3] {
        let sign = if self.faces[triangle as usize].front.is_some() { -1.0 } else { 1.0 };
        self.vertices(triangle).map(|vertex| Vec3::from(vertex.normal) * sign)
    }

    /// The side of a face's texels, in a level whose own have been made `texel_size`.
    pub fn texel_size_of(&self, face: &Face<'_>, texel_size: f32) -> f32 {
        let fine = self.texel_size / if self.quality == Quality::Fast { 2.0 } else { 1.0 };
        texel_size * face.texel_scale(fine)
    }

    #[inline]
    fn vertices(&self, triangle: u32) -> [&Vertex; 3] {
        let [a, b, c] = self.vertex_numbers(triangle);
        let vertices = self.level.vertices();
        [&vertices[a as usize], &vertices[b as usize], &vertices[c as usize]]
    }

    #[inline]
    pub fn corners(&self, triangle: u32) -> [Vec3; 3] {
        let [a, b, c] = self.vertices(triangle);
        [a.position.into(), b.position.into(), c.position.into()]
    }

    pub fn paint_of(&self, triangle: u32) -> &Paint {
        static PLAIN: Paint = Paint::PLAIN;
        self.faces[triangle as usize].material.map_or(&PLAIN, |id| &self.paints[id.index()])
    }

    /// The barycentric weights of a point that is in or near a triangle's plane.
    fn weights_at(&self, triangle: u32, point: Vec3) -> Vec3 {
        let ([a, b, c], normal) = (
            self.corners(triangle).map(|corner| corner - point),
            self.faces[triangle as usize].normal,
        );
        let weights =
            Vec3::new(normal.dot(b.cross(c)), normal.dot(c.cross(a)), normal.dot(a.cross(b)));
        weights / weights.element_sum()
    }

    pub fn uv_at(&self, triangle: u32, point: Vec3) -> Vec2 {
        let (weights, [a, b, c]) = (
            self.weights_at(triangle, point),
            self.vertices(triangle).map(|vertex| Vec2::from(vertex.uv)),
        );
        a * weights.x + b * weights.y + c * weights.z
    }

    /// That of its material, its image and its vertices.
    pub fn colour_at(&self, triangle: u32, point: Vec3) -> Vec3 {
        let colour = self.paint_of(triangle).colour_at(|| self.uv_at(triangle, point));
        if self.colours.as_slice().is_empty() {
            return colour;
        }
        let corners = self
            .vertex_numbers(triangle)
            .map(|vertex| Vec3::from_slice(&self.colours.get(vertex).to_linear()));
        colour * blend(corners, self.weights_at(triangle, point)).max(Vec3::ZERO).min(Vec3::ONE)
    }

    /// The world's contents that no light is in.
    pub fn opaque(&self) -> Collider<'a> {
        self.level.world().with_mask(ContentFlags::SOLID | ContentFlags::SKY)
    }

    /// Whether a point is in those, or in the solid of a model.
    pub fn is_buried(&self, point: Vec3, model: ModelId) -> bool {
        let own = || {
            self.level
                .collider(model)
                .is_some_and(|own| own.with_mask(ContentFlags::SOLID).blocks(point.into()))
        };
        self.opaque().blocks(point.into()) || model != ModelId::WORLD && own()
    }
}

impl Face<'_> {
    fn texel_scale(&self, usual: f32) -> f32 {
        self.lighting
            .texel_size
            .filter(|size| *size > 0.0)
            .map_or(1.0, |size| (size / usual).clamp(1.0 / 64.0, 64.0))
    }
}
