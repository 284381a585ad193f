//! Soft suns and domes of sky, each as several suns.

use glam::Vec3;

use super::{Reading, heading};
use crate::scene::lighting::{Emitter, Lamp};

/// The directions of a dome are in rings of 16, and one more is straight down.
const RINGS: u16 = 4;

fn shared(lamp: Lamp, directions: Vec<Vec3>) -> impl Iterator<Item = Lamp> {
    let colour = (Vec3::from(lamp.colour) / directions.len() as f32).into();
    directions.into_iter().map(move |way| Lamp {
        emitter: Emitter::Sun { direction: way.into() },
        colour,
        ..lamp
    })
}

/// A sun whose yaw and pitch each spread by `penumbra` degrees either way.
pub fn soft(lamp: Lamp, direction: Vec3, penumbra: f32) -> impl Iterator<Item = Lamp> {
    let [yaw, pitch] =
        [direction.y.atan2(direction.x), direction.z.atan2(direction.truncate().length())]
            .map(f32::to_degrees);
    // A Fibonacci lattice has no two points in line, so a shadow's edge gets as many steps as there are suns.
    let (count, stride) = if penumbra <= 5.0 { (21_u16, 13) } else { (55, 34) };
    let spread = |step: u16| {
        penumbra.min(180.0) * ((2.0 * f32::from(step % count) + 1.0) / f32::from(count) - 1.0)
    };
    let lattice =
        (0..count).map(|number| heading(yaw + spread(number), pitch + spread(number * stride)));
    shared(lamp, if penumbra > 0.0 { lattice.collect() } else { vec![direction] })
}

/// Light from above, or with an `up` of -1 from below.
pub fn dome(lamp: Lamp, up: f32) -> impl Iterator<Item = Lamp> {
    let (round, rise) = (360.0 / f32::from(4 * RINGS), 90.0 / f32::from(RINGS + 1));
    let ring = |ring: f32| {
        (0..4 * RINGS).map(move |step| {
            heading(round * (f32::from(step) + ring / f32::from(RINGS)), -up * rise * (ring + 0.5))
        })
    };
    shared(lamp, (0..RINGS).map(f32::from).flat_map(ring).chain([Vec3::NEG_Z * up]).collect())
}

pub fn of_world(reading: &mut Reading<'_>) {
    let (keys, world) = (reading.world_keys, reading.world);
    let sun = |[light, colour, dirt]: [&str; 3]| Lamp {
        angle_scale: world.angle_scale,
        has_dirt: keys.switch(dirt).unwrap_or(world.has_dirt),
        ..Lamp::sun(
            [0.0; 3],
            (keys.colour(colour).unwrap_or(Vec3::ONE)
                * keys.number(light).unwrap_or(0.0)
                * world.unit)
                .into(),
        )
    };
    let penumbra = keys.number("sunlight_penumbra").unwrap_or(0.0);
    for (lamp, mangle) in [
        (
            sun(["sunlight|sun_light", "sunlight_color|sun_color", "sunlight_dirt"]),
            "sunlight_mangle|sun_mangle|sun_angle",
        ),
        (sun(["sun2", "sun2_color", "sunlight_dirt"]), "sun2_mangle"),
    ] {
        reading.add(soft(lamp, keys.mangle(mangle).unwrap_or(Vec3::NEG_Z), penumbra));
    }
    reading.add(dome(sun(["sunlight2", "sunlight2_color|sunlight_color2", "sunlight2_dirt"]), 1.0));
    reading
        .add(dome(sun(["sunlight3", "sunlight3_color|sunlight_color3", "sunlight2_dirt"]), -1.0));
}
