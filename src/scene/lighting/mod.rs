//! What lights a [`Scene`](super::Scene): its lamps, and the rules by which their light adds up.
//!
//! Importers fill it in from each game's own keys. The defaults are physical, and a colour of 1 shows
//! a texture as it is.

mod lamp;
mod surface;

pub use lamp::{Cone, ConeEdge, Emitter, Falloff, Lamp};
pub use surface::{Glow, Shadow, SurfaceLighting};

use std::collections::BTreeMap;

/// The light of a whole scene.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lighting {
    /// The lamps and the suns.
    pub lamps: Vec<Lamp>,
    /// The light on a surface that sees only the sky, or nothing, all round.
    pub sky: [f32; 3],
    /// Light that is added everywhere.
    pub ambient: [f32; 3],
    /// The least light anywhere.
    pub minimum: [f32; 3],
    /// Light that comes by way of other surfaces.
    pub bounce: Bounce,
    /// Ambient occlusion, for the lamps that have it.
    pub dirt: Dirt,
    /// How the sum of all that becomes linear light.
    pub tone: Tone,
    /// Whether a material's emission lights other surfaces.
    pub emission_is_light: bool,
    /// Whether a sun shines only through faces of sky, and not through gaps too.
    pub suns_need_sky: bool,
    /// Whether solid that is not drawn casts shadows.
    pub solid_casts_shadows: bool,
    /// The side of a texel. By default it suits the area of the level.
    pub texel_size: Option<f32>,
    /// The [pattern](crate::format::light::Style::pattern) of each style that is not simply on. One that
    /// is not valid is stored as `m`.
    pub patterns: BTreeMap<u8, String>,
}

/// Indirect light.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bounce {
    /// How many times light may bounce. It stops sooner when hardly any is left.
    pub count: u32,
    /// Multiplies the light at each bounce.
    pub scale: f32,
    /// At 1 a surface reflects its own colours, and at 0 it reflects half of all light.
    pub colour_share: f32,
    /// A surface that is nearer than this gives less, by the square of its distance.
    pub near: f32,
}

/// Ambient occlusion, as Quake's tools have it: 1 less the mean distance to what is round a point,
/// as a fraction of `depth`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dirt {
    /// How far it looks.
    pub depth: f32,
    /// How far from the normal it looks.
    pub degrees: f32,
    /// The occlusion is raised to this power.
    pub exponent: f32,
    /// Then it is multiplied by this, and that share of the light is taken away.
    pub scale: f32,
    /// Whether it darkens bounced light.
    pub is_on_bounce: bool,
    /// Whether it darkens the least light.
    pub is_on_minimum: bool,
}

/// A sum of light is dimmed to `ceiling` with its hue kept, raised to `exponent`, and multiplied by `gain`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tone {
    /// The most that a channel may be.
    pub ceiling: f32,
    /// It is 2.2 where light adds in gamma space.
    pub exponent: f32,
    /// The factor.
    pub gain: f32,
}

impl Lighting {
    /// Whether it has any light of its own, without that of surfaces.
    #[doc(hidden)]
    pub fn has_lamps(&self) -> bool {
        let colours = self.lamps.iter().map(|lamp| &lamp.colour).chain([
            &self.sky,
            &self.ambient,
            &self.minimum,
        ]);
        colours.flatten().any(|&channel| channel > 0.0)
    }
}

impl Default for Lighting {
    fn default() -> Self {
        Self {
            lamps: Vec::new(),
            sky: [0.0; 3],
            ambient: [0.0; 3],
            minimum: [0.0; 3],
            bounce: Bounce { count: 100, scale: 1.0, colour_share: 1.0, near: 0.0 },
            dirt: Dirt {
                depth: 128.0,
                degrees: 88.0,
                exponent: 1.0,
                scale: 1.0,
                is_on_bounce: false,
                is_on_minimum: false,
            },
            tone: Tone { ceiling: f32::INFINITY, exponent: 1.0, gain: 1.0 },
            emission_is_light: true,
            suns_need_sky: false,
            solid_casts_shadows: false,
            texel_size: None,
            patterns: BTreeMap::new(),
        }
    }
}
