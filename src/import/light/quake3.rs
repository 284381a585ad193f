//! The lights of Quake 3, and those of its shaders, as q3map2 has them.

use glam::Vec3;

use super::{Reading, heading, hue, suns};
use crate::encoding::lower_case;
use crate::scene::Material;
use crate::scene::lighting::{Cone, Emitter, Falloff, Glow, Lamp};
use crate::textures::catalog::Catalog;

/// What the compiler multiplies a light by, a linear one by after that, and a surface's by.
const POINT_SCALE: f32 = 7500.0;
const LINEAR_SCALE: f32 = 1.0 / 8000.0;
const AREA_SCALE: f32 = 0.75;
const LINEAR: u32 = 1;
const NO_ANGLE: u32 = 2;
const UNNORMALISED: u32 = 32;

pub fn read(reading: &mut Reading<'_>, materials: &mut [Material], catalog: &Catalog) {
    let (world, of_world) = (reading.world, reading.world_keys);
    let tint = of_world.colour("color").filter(|&tint| tint != Vec3::ZERO).unwrap_or(Vec3::ONE);
    reading.lighting.ambient =
        (tint * of_world.number("ambient").unwrap_or(0.0) * world.unit).into();
    reading.lighting.minimum = (tint * Vec3::from(reading.lighting.minimum)).into();
    let lamp = |colour: Vec3| Lamp {
        angle_scale: world.angle_scale,
        has_dirt: world.has_dirt,
        ..Lamp::sun([0.0; 3], (colour * world.unit).into())
    };
    // A `lightJunior` is only for things that move.
    for keys in reading.lamps().filter(|keys| keys.class != "lightjunior") {
        let or_else = |name: &str, usual: f32| {
            keys.number(name).filter(|&number| number != 0.0).unwrap_or(usual)
        };
        let colour = keys
            .colour("color")
            .map_or(Vec3::ONE, |own| if keys.has_flag(UNNORMALISED) { own } else { hue(own) });
        let (level, aim, style) =
            (or_else("light", 300.0) * or_else("scale", 1.0), reading.aim(keys), keys.style());
        if let Some(way) = aim.filter(|_| keys.is_on("sun")) {
            let deviance = keys.number("deviance").unwrap_or(0.0);
            reading.add(suns::soft(Lamp { style, ..lamp(colour * level) }, way, deviance));
            continue;
        }
        // The beam is 16 units wider at its target than it says, and fades over the last 32.
        let radius = or_else("radius", 64.0) + 16.0;
        let cone = aim.map(|way| {
            Cone::new(
                way.into(),
                (radius - 32.0).max(0.0).atan2(way.length()),
                radius.atan2(way.length()),
            )
        });
        let is_linear = keys.has_flag(LINEAR) && aim.is_none();
        let (falloff, level) = match level * POINT_SCALE {
            photons if is_linear => (
                Falloff::Linear { reach: photons.abs() * LINEAR_SCALE / or_else("fade", 1.0) },
                photons * LINEAR_SCALE,
            ),
            photons => (Falloff::PHYSICAL, photons),
        };
        let angle_scale = if is_linear || keys.has_flag(NO_ANGLE) && aim.is_none() {
            0.0
        } else {
            world.angle_scale
        };
        let emitter = Emitter::Point { position: keys.origin().into(), falloff, cone };
        reading.add([Lamp { emitter, style, angle_scale, ..lamp(colour * level) }]);
    }
    let mut skies = Vec::new();
    for material in materials {
        let name = lower_case(&material.name);
        let Some(shader) = catalog.shader(&name) else { continue };
        let (light, own) = (&shader.light, &mut material.lighting);
        own.smooth_degrees = own.smooth_degrees.max(light.smooth_degrees);
        if light.surface > 0.0 {
            let colour = light.colour.map_or(Vec3::ONE, |colour| hue(colour.into()))
                * light.surface
                * AREA_SCALE
                * world.unit;
            own.glows.push(Glow::Area { colour: colour.into(), is_tinted: light.colour.is_none() });
        }
        // The game draws such a face as its image is, or adds a stage that glows.
        if light.surface > 0.0
            || shader.parameters.iter().any(|parameter| parameter == "nolightmap")
        {
            own.minimum = own.minimum.map(|least| least.max(1.0));
        }
        if !skies.contains(&name) && (light.sky > 0.0 || !light.suns.is_empty()) {
            for &[r, g, b, level, yaw, pitch, deviance] in &light.suns {
                reading.add(suns::soft(
                    lamp(hue(Vec3::new(r, g, b)) * level),
                    -heading(yaw, pitch),
                    deviance,
                ));
            }
            reading.add(suns::dome(
                lamp(light.colour.map_or(Vec3::ONE, |colour| hue(colour.into())) * light.sky),
                1.0,
            ));
            skies.push(name);
        }
    }
}
