//! What a material does to light: its holes, its colours and its emission, each at a size that suffices.

use glam::{Vec2, Vec3, Vec4};

use super::stage::Face;
use crate::compile::lighting::{Glow, Lighting};
use crate::format::MaterialId;
use crate::format::images::{Role, Wrap};
use crate::format::v2::Opacity;
use crate::level::LookRef;
use crate::textures::Images;
use crate::{Level, srgb};

const COLOUR_SIDE: u32 = 64;
const HOLES_SIDE: u32 = 512;

pub struct Paint {
    /// Whether light goes through all of it.
    pub is_clear: bool,
    holes: Option<Picture<bool>>,
    /// As the scene's light adds up: linear, or in gamma space.
    colour: Vec3,
    colours: Option<Picture<Vec3>>,
    emission: Vec3,
    emissions: Option<Picture<Vec3>>,
    pub warnings: Vec<String>,
}

struct Picture<T> {
    size: [u32; 2],
    wrap: [Wrap; 2],
    pixels: Vec<T>,
}

impl<T: Copy> Picture<T> {
    /// Each of its pixels is made from the mean of some of an image's, each of which goes through `decode`.
    fn reduced(
        image: &Picture<[u8; 4]>,
        side: u32,
        decode: &[f32; 256],
        finish: impl Fn(Vec4) -> T,
    ) -> Self {
        let size = image.size.map(|whole| whole.min(side));
        let cell = |index: u32, axis: usize| {
            let [low, high] = [index, index + 1]
                .map(|at| u64::from(at) * u64::from(image.size[axis]) / u64::from(size[axis]));
            (low as usize..high as usize).step_by((high - low).div_ceil(8) as usize)
        };
        let mean = |index: u32| {
            let rows = cell(index / size[0], 1).map(|row| row * image.size[0] as usize);
            let pixels = rows.flat_map(|row| {
                cell(index % size[0], 0).map(move |column| image.pixels[row + column])
            });
            let (sum, count) = pixels.fold((Vec4::ZERO, 0.0), |(sum, count), [r, g, b, a]| {
                let colour = Vec3::from([r, g, b].map(|byte| decode[usize::from(byte)]));
                (sum + colour.extend(f32::from(a) / 255.0), count + 1.0)
            });
            finish(sum / count)
        };
        Self { size, wrap: image.wrap, pixels: (0..size[0] * size[1]).map(mean).collect() }
    }

    fn at(&self, uv: Vec2) -> T {
        let [x, y] = [0, 1].map(|axis| {
            let along = match self.wrap[axis] {
                Wrap::Clamp => uv[axis],
                Wrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
                _ => uv[axis] - uv[axis].floor(),
            };
            ((along * self.size[axis] as f32) as u32).min(self.size[axis] - 1)
        });
        self.pixels[(y * self.size[0] + x) as usize]
    }
}

impl Paint {
    /// That of a face with no material.
    pub const PLAIN: Self = Self {
        is_clear: false,
        holes: None,
        colour: Vec3::splat(0.5),
        colours: None,
        emission: Vec3::ZERO,
        emissions: None,
        warnings: Vec::new(),
    };

    /// It decodes only the images that the bake will use, one at a time.
    pub fn of_all(
        level: &Level<'_>,
        lighting: &Lighting,
        faces: &[Face<'_>],
        images: Option<&Images>,
        bounces: u32,
    ) -> Vec<Self> {
        let looks = level.looks().unwrap_or_else(|_| level.plain_looks());
        let mut wants_colours =
            vec![bounces > 0 && lighting.bounce.colour_share > 0.0; looks.iter().len()];
        for face in faces {
            let is_tinted = |glow: &Glow| matches!(glow, Glow::Area { is_tinted: true, .. });
            if let Some(id) = face.material.filter(|_| face.lighting.glows.iter().any(is_tinted)) {
                wants_colours[id.index()] = true;
            }
        }
        let all = looks.iter().zip(wants_colours).zip((0..).map(MaterialId));
        all.map(|((look, wants_colours), id)| {
            Self::new(level, id, &look, lighting, images, wants_colours)
        })
        .collect()
    }

    fn new(
        level: &Level<'_>,
        id: MaterialId,
        look: &LookRef<'_>,
        lighting: &Lighting,
        images: Option<&Images>,
        wants_colours: bool,
    ) -> Self {
        let Some(material) = level.material(id) else { return Self::PLAIN };
        let mut warnings = Vec::new();
        let mut decoded = |role: Role| {
            let image = images?.get(id, role)?;
            let pixels = image.decode().map_err(|error| warnings.push(error.to_string())).ok()?;
            let wrap =
                look.texture(role).map_or([Wrap::Repeat; 2], |texture| texture.sampler.wrap());
            Some(Picture { size: image.size(), wrap, pixels: pixels.as_chunks().0.to_vec() })
                .filter(|picture| {
                    !picture.pixels.is_empty()
                        && picture.pixels.len() as u64
                            == u64::from(picture.size[0]) * u64::from(picture.size[1])
                })
        };
        let decode = &std::array::from_fn(|byte| match lighting.tone.exponent < 1.5 {
            true => srgb::to_linear(byte as f64 / 255.0) as f32,
            false => byte as f32 / 255.0,
        });
        let is_cut_out = material.flags.opacity() == Opacity::CutOut;
        let base = (is_cut_out || wants_colours).then(|| decoded(Role::Base)).flatten();
        let glows = lighting.emission_is_light
            && !look.flags.is_full_bright()
            && look.factors.emission != [0.0; 3];
        let emissions = glows.then(|| decoded(Role::Emission)).flatten();
        let is_lost = look.emission.is_some() && emissions.is_none();
        let colours =
            |image: &Picture<_>| Picture::reduced(image, COLOUR_SIDE, decode, Vec4::truncate);
        let holes = base.as_ref().filter(|_| is_cut_out);
        let holes = holes
            .map(|image| Picture::reduced(image, HOLES_SIDE, decode, |mean| mean.w < look.cutoff));
        let [r, g, b, _] = material.diffuse.map(|byte| decode[usize::from(byte)]);
        // An image that is not at hand is taken as mid grey, where white would reflect everything.
        let unknown = if base.is_none() && look.base.is_some() { decode[128] } else { 1.0 };
        Self {
            is_clear: material.flags.opacity() == Opacity::Blended || is_cut_out && holes.is_none(),
            holes,
            colour: Vec3::new(r, g, b) * unknown,
            colours: base.as_ref().filter(|_| wants_colours).map(colours),
            emission: if glows && !is_lost { look.factors.emission.into() } else { Vec3::ZERO },
            emissions: emissions.as_ref().map(colours),
            warnings,
        }
    }

    pub fn has_holes(&self) -> bool {
        self.holes.is_some()
    }

    pub fn is_hole(&self, uv: Vec2) -> bool {
        self.holes.as_ref().is_some_and(|holes| holes.at(uv))
    }

    pub fn colour_at(&self, uv: impl FnOnce() -> Vec2) -> Vec3 {
        self.colours.as_ref().map_or(self.colour, |colours| self.colour * colours.at(uv()))
    }

    /// Its mean colour, made as bright as it can be.
    pub fn hue(&self) -> Vec3 {
        let mean = self.colour
            * self.colours.as_ref().map_or(Vec3::ONE, |colours| colours.pixels.iter().sum());
        if mean.max_element() > 0.0 { mean / mean.max_element() } else { Vec3::ONE }
    }

    pub fn glows(&self) -> bool {
        self.emission != Vec3::ZERO
    }

    pub fn emission_at(&self, uv: impl FnOnce() -> Vec2) -> Vec3 {
        self.emissions
            .as_ref()
            .map_or(self.emission, |emissions| self.emission * emissions.at(uv()))
    }
}
