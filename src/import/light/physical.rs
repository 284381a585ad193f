//! The lamps of glTF, from the keys in which their entities keep them.

use glam::{Quat, Vec3};
use std::f32::consts::{FRAC_PI_4, PI};

use super::Reading;
use crate::scene::lighting::{Cone, ConeEdge, Emitter, Falloff, Lamp};
use crate::scene::quote;

/// The illuminance that shows a texture as it is, as in Blender.
const LUX: f32 = 683.0 * PI;

pub fn read(reading: &mut Reading<'_>) {
    let mut exposure = reading.world_keys.number("exposure").unwrap_or(1.0);
    if exposure <= 0.0 {
        let message = format!("\"_exposure\" is {exposure}, and is ignored; expected more than 0");
        reading.world_keys.warn(message);
        exposure = 1.0;
    }
    reading.lighting.sky = reading.world_keys.vector("sky_color").unwrap_or_default().into();
    for keys in reading.lamps() {
        let Some(kind) = keys.text("light_type") else { continue };
        let rotation = keys
            .numbers("rotation", 1)
            .filter(|parts| parts.len() == 4)
            .map_or(Quat::IDENTITY, |parts| Quat::from_slice(&parts));
        let (position, direction) =
            (keys.origin().into(), (rotation.normalize() * Vec3::NEG_Z).into());
        let falloff = Falloff::InverseSquare {
            offset: 0.0,
            radius: 0.0,
            reach: keys.positive("light_range").unwrap_or(f32::INFINITY),
        };
        let (inner, outer) = (
            keys.number("light_inner_angle").unwrap_or(0.0),
            keys.number("light_outer_angle").unwrap_or(FRAC_PI_4),
        );
        let emitter = match kind {
            b"point" => Emitter::Point { position, falloff, cone: None },
            b"spot" => Emitter::Point {
                position,
                falloff,
                cone: Some(Cone { direction, inner, outer, edge: ConeEdge::Squared }),
            },
            b"directional" => Emitter::Sun { direction },
            _ => {
                keys.warn(format!(
                    "the lamp's type is {}, so it is left out; expected point, spot or directional",
                    quote(kind)
                ));
                continue;
            }
        };
        let colour = keys.vector("light_color").unwrap_or(Vec3::ONE)
            * keys.number("light_intensity").unwrap_or(1.0)
            * exposure
            / LUX;
        reading.add([Lamp {
            style: keys.style(),
            has_dirt: reading.world.has_dirt,
            ..Lamp::new(emitter, colour.into())
        }]);
    }
}
