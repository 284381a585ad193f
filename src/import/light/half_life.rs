//! The lights of Half-Life, as its `qrad` has them.

use glam::Vec3;
use std::f32::consts::PI;

use super::keys::Keys;
use super::{Reading, heading, suns};
use crate::scene::lighting::{Cone, ConeEdge, Emitter, Falloff, Glow, Lamp};

/// What the compiler multiplies direct light by, and a glowing texture's before that.
const DIRECT_SCALE: f32 = 2.0;
const TEXTURE_SCALE: f32 = 0.1;

/// One number is grey, three are a colour, and a fourth is that colour's brightness.
fn light(numbers: &[f32]) -> Vec3 {
    match *numbers {
        [r, g, b, level] => Vec3::new(r, g, b) / 255.0 * level,
        [r, g, b] => Vec3::new(r, g, b),
        _ => Vec3::splat(numbers.first().copied().unwrap_or(0.0)),
    }
}

fn direction(keys: &Keys<'_>) -> Vec3 {
    let angles = keys.vector("angles").unwrap_or_default();
    let or_else =
        |name: &str, other: f32| keys.number(name).filter(|&angle| angle != 0.0).unwrap_or(other);
    match or_else("angle", angles.y) {
        -1.0 => Vec3::Z,
        -2.0 => Vec3::NEG_Z,
        yaw => heading(yaw, or_else("pitch", angles.x)),
    }
}

pub fn read(reading: &mut Reading<'_>) {
    let (world, unit) = (reading.world, DIRECT_SCALE * reading.world.unit);
    for keys in reading.lamps() {
        let colour = light(&keys.numbers("light", 1).unwrap_or(vec![300.0]));
        let lamp = |emitter, colour: Vec3| Lamp {
            style: keys.style(),
            angle_scale: world.angle_scale,
            has_dirt: world.has_dirt,
            ..Lamp::new(emitter, (colour * unit).into())
        };
        let (aim, inner) = (reading.aim(keys), keys.positive("cone").unwrap_or(10.0));
        let (way, outer) = (
            aim.unwrap_or_else(|| direction(keys)),
            keys.positive("cone2").unwrap_or(inner).max(inner),
        );
        if keys.class == "light_environment" || keys.is_on("sky") {
            let sun = |colour| lamp(Emitter::Sun { direction: way.into() }, colour);
            reading.add(suns::soft(sun(colour), way, keys.number("spread").unwrap_or(0.0)));
            // A floor in the open gets 0.6 of a dome's light.
            let sky = keys
                .numbers("diffuse_light", 1)
                .map_or(Vec3::ZERO, |numbers| light(&numbers) / 0.6);
            reading.add(suns::dome(sun(sky / DIRECT_SCALE), 1.0));
            continue;
        }
        let is_spot = keys.class == "light_spot" || aim.is_some();
        let cone = is_spot.then(|| Cone {
            edge: ConeEdge::Cosine,
            ..Cone::new(way.into(), inner.to_radians(), outer.to_radians())
        });
        let emitter =
            Emitter::Point { position: keys.origin().into(), falloff: Falloff::PHYSICAL, cone };
        let fade = keys.positive("fade").unwrap_or(1.0);
        reading.add([lamp(emitter, colour * colour.abs().max_element().powi(2) / 10.0 / fade)]);
    }
    for keys in reading.entities.iter().filter(|keys| keys.class == "info_texlights") {
        for (texture, numbers) in keys.numeric_pairs() {
            let colour = (light(&numbers) * PI * TEXTURE_SCALE * unit).into();
            reading.add_glow(texture, Glow::Area { colour, is_tinted: false });
        }
    }
}
