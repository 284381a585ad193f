//! The lights of Quake 2, as its `qrad3` has them.

use glam::Vec3;
use std::f32::consts::PI;

use super::{Reading, heading, hue, quake};
use crate::keys;
use crate::scene::Material;
use crate::scene::lighting::{Cone, Emitter, Falloff, Glow, Lamp};

const SURFACE_LIGHT: u32 = 1;
/// What the compiler multiplies the light of surfaces by.
const DIRECT_SCALE: f32 = 0.4;
/// A light with one of these was made for ericw-tools.
const NEWER_KEYS: &str =
    "delay|wait|falloff|mangle|sun|sunlight2|sunlight3|surface|deviance|nostaticlight";

pub fn read(reading: &mut Reading<'_>, materials: &mut [Material]) {
    let world = reading.world;
    for keys in reading.lamps() {
        if keys.text(NEWER_KEYS).is_some() {
            quake::add(reading, keys, 20.0);
            continue;
        }
        let level = keys.number("light").filter(|&level| level != 0.0).unwrap_or(300.0);
        let turned = || match keys.number("angle").unwrap_or(0.0) {
            -1.0 => Vec3::Z,
            -2.0 => Vec3::NEG_Z,
            yaw => heading(yaw, 0.0),
        };
        let half = keys.positive("cone").unwrap_or(10.0).to_radians();
        let cone = reading
            .aim(keys)
            .or_else(|| (keys.class == "light_spot").then(turned))
            .map(|way| Cone::new(way.into(), half, half));
        let emitter = Emitter::Point {
            position: keys.origin().into(),
            falloff: Falloff::Linear { reach: level.abs() },
            cone,
        };
        let colour = hue(keys.vector("color").unwrap_or(Vec3::ONE)) * level * world.unit;
        let has_dirt = keys.switch("dirt").unwrap_or(world.has_dirt);
        reading.add([Lamp {
            style: keys.style(),
            angle_scale: world.angle_scale,
            has_dirt,
            ..Lamp::new(emitter, colour.into())
        }]);
    }
    let scales = ["surflightscale", "surflightskyscale"]
        .map(|name| reading.world_keys.number(name).unwrap_or(1.0));
    for material in materials {
        let number = |name: &str| {
            let pairs = material.keys.iter().map(|(key, value)| (&key[..], &value[..]));
            keys::value(pairs, name)
                .and_then(keys::numbers)
                .map_or(0.0, |[number]: [f64; 1]| number)
        };
        let level = number("value") as f32 * world.unit;
        if number("flags") as u32 & SURFACE_LIGHT != 0 && level > 0.0 {
            let colour =
                [PI * DIRECT_SCALE * level * scales[usize::from(material.flags.is_sky())]; 3];
            material.lighting.glows.push(Glow::Area { colour, is_tinted: true });
            material.lighting.minimum = material.lighting.minimum.map(|least| least.max(level));
        }
    }
}
