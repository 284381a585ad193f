//! The keys of the world that serve for every game. They are those of ericw-tools.

use glam::Vec3;
use std::f32::consts::PI;

use super::keys::Keys;
use crate::import::Game;
use crate::scene::lighting::{Bounce, Lighting, Tone};

/// What the world says of each lamp.
#[derive(Clone, Copy)]
pub struct World {
    /// What a `light` of 1 is, in the sum of light.
    pub unit: f32,
    pub angle_scale: f32,
    pub has_dirt: bool,
}

/// None for a game whose lights are not read.
pub fn defaults(game: Option<Game>) -> Option<Lighting> {
    let physical = Lighting::default();
    let Some(game) = game else { return Some(physical) };
    // These games add light in gamma space, and show at most twice a texture's own bytes.
    let quake = Lighting {
        tone: Tone { ceiling: 2.0, exponent: 2.2, gain: 1.0 },
        bounce: Bounce { count: 0, ..physical.bounce },
        emission_is_light: false,
        suns_need_sky: true,
        texel_size: Some(16.0),
        ..physical
    };
    Some(match game {
        // Each face gives back half of what it gets, with no division by pi.
        Game::Quake => Lighting {
            bounce: Bounce { count: 0, scale: PI / 2.0, colour_share: 0.0, near: 128.0 },
            // Its compiler rounds each byte down, which takes half a step off the light of lamps.
            ambient: [-0.5 / 127.5; 3],
            ..quake
        },
        Game::Quake2 => Lighting { bounce: Bounce { count: 8, ..quake.bounce }, ..quake },
        // Its compiler adds linear light, and stores the square root.
        Game::HalfLife => Lighting {
            tone: Tone { ceiling: 4.0, exponent: 1.1, gain: 1.0 },
            bounce: Bounce { count: 1, colour_share: 0.0, ..quake.bounce },
            ..quake
        },
        Game::Quake3 => Lighting { solid_casts_shadows: true, ..quake },
        Game::Doom3 => return None,
    })
}

/// What a `light` of 1 is, before `_range`.
pub fn unit(game: Option<Game>) -> f32 {
    match game {
        None => 1.0,
        Some(Game::Quake) => 0.5 / 127.5,
        Some(Game::Quake2) => 1.0 / 127.5,
        Some(_) => 1.0 / 63.75,
    }
}

/// The least light that the world or a brush entity asks for.
pub fn minimum(keys: &Keys<'_>, names: &str, game: Option<Game>, unit: f32) -> Vec3 {
    let level = keys.positive(names).unwrap_or(0.0);
    // Quake 2's own key is a fraction of a lightmap's middle value.
    let scale = if game == Some(Game::Quake2) && level <= 2.0 { 128.0 } else { 1.0 };
    keys.colour("minlight_color|mincolor").unwrap_or(Vec3::ONE) * level * scale * unit
}

pub fn range(keys: &Keys<'_>) -> f32 {
    keys.number("range").map_or(1.0, |range| 2.0 * range.clamp(0.0, 100.0))
}

impl World {
    pub fn read(keys: &Keys<'_>, game: Option<Game>, lighting: &mut Lighting) -> Self {
        let unit = unit(game) * game.map_or(1.0, |_| range(keys));
        let within = |names: &str, [least, most]: [f32; 2], usual: f32| {
            keys.number(names).map_or(usual, |number| number.clamp(least, most))
        };
        let Lighting { bounce, dirt, tone, .. } = lighting;
        bounce.count = within("bounce", [0.0, 100.0], bounce.count as f32) as u32;
        bounce.scale *= within("bouncescale", [0.0, 100.0], 1.0);
        bounce.colour_share = within("bouncecolorscale", [0.0, 1.0], bounce.colour_share);
        let has_dirt = keys.is_on("dirt|dirty");
        dirt.depth =
            keys.positive("dirtdepth").unwrap_or(if game.is_some() { dirt.depth } else { 2.0 });
        dirt.scale = within("dirtscale", [0.0, 100.0], dirt.scale);
        dirt.exponent = within("dirtgain", [0.0, 100.0], dirt.exponent);
        dirt.degrees = within("dirtangle", [1.0, 90.0], dirt.degrees);
        (dirt.is_on_bounce, dirt.is_on_minimum) =
            (has_dirt, keys.number("minlight_dirt").map_or(has_dirt, |flag| flag > 0.0));
        if game.is_some() {
            // The brightest light stays as it is.
            let brightest = tone.ceiling.powf(tone.exponent);
            tone.exponent /= keys.positive("gamma").map_or(1.0, |gamma| gamma.clamp(0.1, 10.0));
            tone.gain = brightest / tone.ceiling.powf(tone.exponent);
            tone.ceiling = keys
                .positive("maxlight")
                .map_or(tone.ceiling, |most| tone.ceiling.min(2.0 * most * unit));
        }
        lighting.minimum =
            minimum(keys, if game.is_some() { "light|minlight" } else { "minlight" }, game, unit)
                .into();
        match keys.number("world_units_per_luxel|lightmap_scale").filter(|&size| size != 0.0) {
            Some(size) if size < 0.0 => keys.warn(format!(
                "\"_world_units_per_luxel\" is {size}, and is ignored; expected more than 0"
            )),
            size => lighting.texel_size = size.or(lighting.texel_size),
        }
        // These are for the world's own brushes, which have read them.
        game.inspect(|_| super::surface::spend(keys));
        let angle_scale = game.map_or(1.0, |game| {
            within("anglescale|anglesense", [0.0, 1.0], if game == Game::Quake { 0.5 } else { 1.0 })
        });
        Self { unit, angle_scale, has_dirt }
    }
}
