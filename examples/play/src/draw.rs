//! Draws what may be seen.

use absp::format::images::{Role, Sampler};
use absp::format::{MaterialId, TriangleId, v2::Opacity};
use absp::level::{DrawCall, TriangleSide, VertexColours};
use absp::query::{Frustum, VisibleSet};
use absp::textures::{Image, Images};
use absp::{ContentFlags, Level};
use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, CullFace, Equation};
use macroquad::prelude::*;
use std::error::Error;

use crate::game::Game;
use crate::lightmaps::Lightmaps;

/// What fits in one of macroquad's meshes.
const TRIANGLES_PER_MESH: usize = 1600;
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
    lightmaps: Option<Lightmaps<'l>>,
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
            MaterialParams {
                pipeline_params,
                uniforms,
                textures: vec!["Glow".into(), "Lightmap".into()],
            },
        )?;
        let colours = level.vertex_colours().unwrap_or_else(|fault| {
            eprintln!("warning: the vertex colours are left out: {fault}");
            VertexColours::default()
        });
        let white = Texture2D::from_rgba8(1, 1, &[u8::MAX; 4]);
        let light =
            level.light().inspect_err(|fault| eprintln!("warning: the light is left out: {fault}"));
        let lightmaps = light.ok().flatten().map(Lightmaps::new);
        Ok(Self {
            level,
            visible: VisibleSet::new(level),
            looks,
            colours,
            lightmaps,
            white,
            shader,
        })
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
        self.lightmaps.iter_mut().for_each(|maps| maps.update(game.signals.now, &game.switched));
        for run in calls.chunk_by(|a, b| a.0.material == b.0.material) {
            let look = self.look(&run[0].0);
            let mut faces: Vec<_> =
                run.iter().flat_map(|(call, matrix)| self.faces(call, matrix, game)).collect();
            faces.sort_by_key(|face| face.0);
            for faces in faces.chunk_by(|a, b| a.0 == b.0) {
                self.bind(look, faces[0].0);
                for faces in faces.chunks(TRIANGLES_PER_MESH) {
                    let vertices: Vec<_> = faces.iter().flat_map(|face| face.1).collect();
                    draw_mesh(&Mesh {
                        indices: (0..vertices.len() as u16).collect(),
                        vertices,
                        texture: look.texture.clone(),
                    });
                }
                // macroquad keeps one `Glow` and one `Lightmap` for all that is waiting, and this draws that.
                set_camera(&camera);
            }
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

    fn bind(&self, look: &Look, page: Option<usize>) {
        let lightmap = self.lightmaps.as_ref().zip(page).map(|(maps, page)| &maps.pages[page].1);
        self.shader.set_texture("Lightmap", lightmap.unwrap_or(&self.white).clone());
        self.shader.set_texture("Glow", look.glow.as_ref().unwrap_or(&self.white).clone());
        self.shader.set_uniform("Emission", look.emission);
        self.shader.set_uniform("Wraps", look.wraps);
        self.shader.set_uniform("Cutoff", look.cutoff);
    }

    /// Each side that is drawn of a call's triangles, with its page of lightmaps. With a graphics API of
    /// its own, a game would upload the level's buffers once, as they are.
    fn faces(
        &self,
        call: &DrawCall,
        matrix: &Mat4,
        game: &Game<'_>,
    ) -> Vec<(Option<usize>, [Vertex; 3])> {
        let (look, eye, light) =
            (self.look(call), game.camera().0, self.lightmaps.as_ref().map(|maps| &maps.light));
        let vertex = |index: u32, second_uv: Option<[f32; 2]>| {
            let stored = self.level.vertices()[index as usize];
            let position = matrix.transform_point3(stored.position.into());
            let facing = game.space.bearing(matrix.transform_vector3(stored.normal.into()));
            let shade = if second_uv.is_some() { 1.0 } else { 0.66 + 0.34 * facing.dot(LIGHT) };
            let paint = encoded(self.colours.get(index).to_linear().into());
            let color = Color::from_vec(look.tint * paint * Vec3::splat(shade).extend(1.0)).into();
            let extra = match second_uv {
                _ if matches!(look.style, Style::Sky | Style::LayeredSky) => {
                    game.space.bearing(position - eye)
                }
                Some([u, v]) => vec3(u, v, 1.0),
                None => Vec3::ZERO,
            };
            Vertex {
                position,
                uv: stored.uv.into(),
                color,
                normal: extra.extend(look.style as u8 as f32),
            }
        };
        let face = |(id, side): (TriangleId, TriangleSide)| {
            let page = light.and_then(|light| light.page_of(id, side));
            let second_uv = |corner: usize| {
                Some(light?.vertices()[light?.corners(id, side)?[corner] as usize].uv)
            };
            let order = if side == TriangleSide::Front { [0, 1, 2] } else { [2, 1, 0] };
            (
                page,
                order.map(|corner| {
                    vertex(
                        self.level.triangles()[id.index()].corners[corner],
                        page.and(second_uv(corner)),
                    )
                }),
            )
        };
        let sides =
            &[TriangleSide::Front, TriangleSide::Back][..1 + usize::from(look.is_two_sided)];
        let triangles = call.indices.start / 3..call.indices.end / 3;
        triangles
            .flat_map(|id| sides.iter().map(move |&side| (TriangleId(id), side)))
            .map(face)
            .collect()
    }
}
