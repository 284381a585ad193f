//! Each material, ready to be sampled. Pictures are shaded in sRGB.

use glam::{DVec2, Vec3, Vec4};
use std::rc::Rc;

use super::camera::Camera;
use super::detail;
use super::mipmaps::Mipmaps;
use crate::export::drawing::{Appearance, Drawing, normalised};
use crate::format::MaterialId;
use crate::format::images::Wrap;
use crate::format::v2::MaterialFlags;
use crate::level::TextureRef;
use crate::srgb;
use crate::textures::Images;

/// What a designer looks for first keeps a colour that says what it is.
const FAMILIAR: [(&str, Vec3); 4] = [
    ("water", Vec3::new(0.35, 0.62, 0.92)),
    ("lava", Vec3::new(0.98, 0.50, 0.22)),
    ("slime", Vec3::new(0.45, 0.80, 0.30)),
    ("sky", Vec3::new(0.72, 0.86, 1.0)),
];

pub struct Look {
    /// What multiplies the image, or stands in for it.
    pub colour: Vec4,
    pub base: Option<Texture>,
    /// Linear.
    emission: Vec3,
    glow: Option<Texture>,
    is_full_bright: bool,
    pub cutoff: f32,
    pub flags: MaterialFlags,
}

pub struct Texture {
    pub image: Rc<Mipmaps>,
    wrap: [Wrap; 2],
}

/// Where a sample is in a face's images, and how many repeats it spans.
pub type Spot = [DVec2; 2];

impl Texture {
    pub fn sample(&self, [uv, footprint]: Spot) -> Vec4 {
        self.image.sample(uv, footprint, self.wrap)
    }
}

impl Look {
    /// `is_painted` says of each material whether any of its vertices has a colour.
    pub fn of_all(
        level: &impl Drawing,
        camera: &Camera,
        images: &Images,
        is_painted: &[bool],
    ) -> Vec<Self> {
        let look = |(number, (material, [base, glow])): (usize, (Appearance<'_>, [_; 2]))| {
            let texture = |image: Option<_>, stored: Option<TextureRef<'_>>| {
                Some(Texture { image: image?, wrap: stored?.sampler.wrap() })
            };
            let emission =
                Vec3::from(images.factors(MaterialId(number as u32), &material.look).emission);
            let (base, tint) = (texture(base, material.look.base), Vec4::from(material.tint()));
            let has_own = base.is_some() || is_painted[number] || emission != Vec3::ZERO;
            Self {
                colour: if has_own { tint } else { colour((number, &material)).extend(tint.w) },
                base,
                emission,
                glow: texture(glow, material.look.emission),
                is_full_bright: material.look.flags.is_full_bright(),
                cutoff: material.look.cutoff,
                flags: material.flags,
            }
        };
        level
            .materials()
            .into_iter()
            .zip(detail::load(level, camera, images))
            .enumerate()
            .map(look)
            .collect()
    }

    pub fn glows(&self) -> bool {
        self.emission != Vec3::ZERO
    }

    /// A `lit` colour with the emission, both linear. A glow that passes white keeps its hue.
    pub fn with_emission(&self, lit: Vec3, spot: impl FnOnce() -> Spot) -> Vec3 {
        if !self.glows() {
            return lit;
        }
        let emission = self.emission
            * self.glow.as_ref().map_or(Vec3::ONE, |glow| decoded(glow.sample(spot()).truncate()));
        let lit = lit.min(Vec3::ONE);
        let shown = if self.is_full_bright { lit.max(emission) } else { lit + emission };
        shown / shown.max_element().max(1.0)
    }
}

/// From sRGB to linear.
pub fn decoded(colour: Vec3) -> Vec3 {
    colour.map(|channel| srgb::to_linear(channel.into()) as f32)
}

/// From linear to sRGB.
pub fn encoded(colour: Vec3) -> Vec3 {
    colour.map(|channel| srgb::from_linear(channel.into()) as f32)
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
