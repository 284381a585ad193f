//! Draws what may be seen.

use absp::format::images::{Role, Sampler};
use absp::format::{MaterialId, v2::Opacity};
use absp::level::{DrawCall, VertexColours};
use absp::query::{Frustum, VisibleSet};
use absp::textures::{Image, Images};
use absp::{ContentFlags, Level};
use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, CullFace, Equation};
use macroquad::prelude::*;
use std::error::Error;

use crate::game::Game;

/// What fits in one of macroquad's meshes, with both sides.
const TRIANGLES_PER_MESH: usize = 800;
const LIGHT: Vec3 = vec3(0.22, -0.48, 0.85);

#[derive(Clone, Copy, Default, PartialEq)]
enum Style {
    #[default]
    Opaque,
    CutOut,
    Blended,
    Sky,
    /// Quake's has two layers, side by side.
    LayeredSky,
}

#[derive(Clone, Default)]
struct Look {
    texture: Option<Texture2D>,
    tint: Vec4,
    style: Style,
    is_two_sided: bool,
    glow: Option<Texture2D>,
    /// The factor of emission, and 1 if that is full-bright.
    emission: Vec4,
    /// The wrapping of `texture`, and then of `glow`.
    wraps: Vec4,
    cutoff: f32,
}

pub struct Renderer<'l> {
    level: &'l Level<'l>,
    visible: VisibleSet<'l>,
    /// For no material, and then for each.
    looks: Vec<Look>,
    colours: VertexColours<'l>,
    white: Texture2D,
    shader: Material,
}

fn upload(image: &Image) -> Result<Texture2D, Box<dyn Error>> {
    let [width, height] = image.size().map(u16::try_from);
    let texture = Texture2D::from_rgba8(width?, height?, &image.decode()?);
    texture.set_filter(FilterMode::Nearest);
    Ok(texture)
}

/// Near enough, from linear to sRGB.
fn encoded(colour: Vec4) -> Vec4 {
    colour.truncate().powf(1.0 / 2.2).extend(colour.w)
}

impl<'l> Renderer<'l> {
    pub fn new(level: &'l Level<'l>, images: &Images) -> Result<Self, Box<dyn Error>> {
        let mut looks = vec![Look { tint: Vec4::splat(0.6), ..Look::default() }];
        let stored = level.looks().unwrap_or_else(|_| level.plain_looks());
        for ((material, look), id) in
            level.materials().zip(stored.iter()).zip((0..).map(MaterialId))
        {
            let texture = images.get(id, Role::Base).map(upload).transpose()?;
            let is_wide =
                texture.as_ref().is_some_and(|image| image.width() == 2.0 * image.height());
            let style = match material.flags.opacity() {
                _ if material.flags.is_sky() => {
                    if is_wide {
                        Style::LayeredSky
                    } else {
                        Style::Sky
                    }
                }
                Opacity::CutOut => Style::CutOut,
                Opacity::Blended => Style::Blended,
                _ => Style::Opaque,
            };
            let brightness = if texture.is_some() { 1.0 } else { 0.6 };
            let tint = Vec4::from(material.diffuse.map(f32::from)) / 255.0
                * Vec3::splat(brightness).extend(1.0);
            let wraps = [look.base, look.emission]
                .map(|it| it.map_or(Sampler::default(), |it| it.sampler).wrap());
            looks.push(Look {
                texture,
                tint: if style == Style::CutOut { tint.with_w(1.0) } else { tint },
                style,
                is_two_sided: material.flags.is_two_sided(),
                glow: images.get(id, Role::Emission).map(upload).transpose()?,
                emission: Vec3::from(images.factors(id, &look).emission)
                    .extend(look.flags.is_full_bright().into()),
                wraps: Vec4::from_slice(
                    wraps.map(|wrap| wrap.map(|it| f32::from(it as u8))).as_flattened(),
                ),
                cutoff: look.cutoff,
            });
        }
        let alpha = BlendValue::SourceAlpha;
        let pipeline_params = PipelineParams {
            cull_face: CullFace::Back,
            depth_test: Comparison::LessOrEqual,
            depth_write: true,
            color_blend: Some(BlendState::new(
                Equation::Add,
                BlendFactor::Value(alpha),
                BlendFactor::OneMinusValue(alpha),
            )),
            ..PipelineParams::default()
        };
        let source = ShaderSource::Glsl {
            vertex: include_str!("level.vert"),
            fragment: include_str!("level.frag"),
        };
        let uniforms = [
            ("Emission", UniformType::Float4),
            ("Wraps", UniformType::Float4),
            ("Cutoff", UniformType::Float1),
        ];
        let uniforms = uniforms.map(|(name, kind)| UniformDesc::new(name, kind)).into();
        let shader = load_material(
            source,
            MaterialParams { pipeline_params, uniforms, textures: vec!["Glow".into()] },
        )?;
        let colours = level.vertex_colours().unwrap_or_else(|fault| {
            eprintln!("warning: the vertex colours are left out: {fault}");
            VertexColours::default()
        });
        let white = Texture2D::from_rgba8(1, 1, &[u8::MAX; 4]);
        Ok(Self { level, visible: VisibleSet::new(level), looks, colours, white, shader })
    }

    /// Returns how many triangles it drew.
    pub fn draw(&mut self, game: &Game<'_>) -> usize {
        let ((position, ahead), unit) = (game.camera(), game.space.unit);
        let camera = Camera3D {
            position,
            target: position + ahead * 100.0 * unit,
            up: game.space.up,
            fovy: 70_f32.to_radians(),
            z_near: 2.0 * unit,
            z_far: 16384.0 * unit,
            ..Camera3D::default()
        };
        // Frozen, it has all that the player might see by turning round.
        let frustum = Frustum::from_view_projection(camera.matrix().to_cols_array_2d());
        let eye = game.eye().into();
        self.visible.update(eye, game.free_camera.is_none().then_some(&frustum));
        let mut calls: Vec<_> =
            self.visible.draw_calls().map(|call| (call, Mat4::IDENTITY)).collect();
        for model in game.placed.iter().filter(|model| self.level.may_see_box(eye, model.bounds()))
        {
            let matrix = Mat4::from_cols_array_2d(&model.matrix());
            calls.extend(self.level.draw_calls(model.model()).map(|call| (call, matrix)));
        }
        calls.sort_by_key(|(call, _)| (self.look(call).style == Style::Blended, call.material));

        clear_background(BLACK);
        set_camera(&camera);
        gl_use_material(&self.shader);
        for run in calls.chunk_by(|a, b| a.0.material == b.0.material) {
            self.bind(self.look(&run[0].0));
            run.iter().for_each(|(call, matrix)| self.draw_call(call, matrix, game));
            // macroquad keeps one `Glow` for all that is waiting, and this draws that.
            set_camera(&camera);
        }
        gl_use_default_material();
        set_default_camera();

        if game.solids().contents(position.into()).intersects(ContentFlags::LIQUID) {
            draw_rectangle(
                0.0,
                0.0,
                screen_width(),
                screen_height(),
                Color::new(0.1, 0.3, 0.5, 0.5),
            );
        }
        let drawn = calls.iter().map(|(call, _)| call.indices.len() / 3).sum();
        let frozen = if game.free_camera.is_some() { ", PVS frozen" } else { "" };
        draw_text(
            format!("{drawn} of {} triangles{frozen}", self.level.triangles().len()),
            12.0,
            24.0,
            24.0,
            WHITE,
        );
        drawn
    }

    fn look(&self, call: &DrawCall) -> &Look {
        &self.looks[call.material.map_or(0, |id| id.index() + 1)]
    }

    fn bind(&self, look: &Look) {
        self.shader.set_texture("Glow", look.glow.as_ref().unwrap_or(&self.white).clone());
        self.shader.set_uniform("Emission", look.emission);
        self.shader.set_uniform("Wraps", look.wraps);
        self.shader.set_uniform("Cutoff", look.cutoff);
    }

    /// With a graphics API of its own, a game would upload the level's buffers once, as they are.
    fn draw_call(&self, call: &DrawCall, matrix: &Mat4, game: &Game<'_>) {
        let (look, eye) = (self.look(call), game.camera().0);
        let vertex = |index: u32| {
            let stored = self.level.vertices()[index as usize];
            let position = matrix.transform_point3(stored.position.into());
            let light = 0.66
                + 0.34
                    * game.space.bearing(matrix.transform_vector3(stored.normal.into())).dot(LIGHT);
            let paint = encoded(self.colours.get(index).to_linear().into());
            let color = Color::from_vec(look.tint * paint * Vec3::splat(light).extend(1.0)).into();
            let normal = game.space.bearing(position - eye).extend(look.style as u8 as f32);
            Vertex { position, uv: stored.uv.into(), color, normal }
        };
        let triangles =
            &self.level.triangles()[call.indices.start as usize / 3..call.indices.end as usize / 3];
        for triangles in triangles.chunks(TRIANGLES_PER_MESH) {
            let vertices: Vec<_> =
                triangles.iter().flat_map(|triangle| triangle.corners.map(vertex)).collect();
            let fronts = 0..vertices.len() as u16;
            let indices =
                fronts.clone().chain(fronts.rev().filter(|_| look.is_two_sided)).collect();
            draw_mesh(&Mesh { vertices, indices, texture: look.texture.clone() });
        }
    }
}
