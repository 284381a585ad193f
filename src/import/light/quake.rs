//! The lights of Quake, as ericw-tools has them.

use glam::Vec3;

use super::keys::{Keys, fraction};
use super::{Reading, suns};
use crate::scene::lighting::{Cone, Emitter, Falloff, Glow, Lamp};

/// The distance at which a light that fades by a power has its own value.
const SCALE: f32 = 128.0;
const MAX_SAMPLES: f32 = 256.0;

/// The formulas that `delay` names or numbers.
#[derive(Clone, Copy, PartialEq)]
enum Formula {
    Linear,
    Inverse,
    InverseSquare,
    Infinite,
    LocalMinimum,
    SoftInverseSquare,
}

const FORMULAS: [(&str, Formula); 6] = [
    ("linear", Formula::Linear),
    ("inverse", Formula::Inverse),
    ("inverse2", Formula::InverseSquare),
    ("infinite", Formula::Infinite),
    ("localmin", Formula::LocalMinimum),
    ("inverse2a", Formula::SoftInverseSquare),
];

pub fn read(reading: &mut Reading<'_>) {
    // They are supported, even in a map that has no lamp to read them.
    reading.world_keys.text("dist|spotlightautofalloff");
    reading.lamps().for_each(|keys| add(reading, keys, 40.0));
}

/// `beam` is the width of a spotlight that does not give its own, in degrees.
pub fn add(reading: &mut Reading<'_>, keys: &Keys<'_>, beam: f32) {
    let world = reading.world;
    let (level, tint) = match keys.numbers("light", 1).as_deref() {
        Some(&[r, g, b, level]) => (level, fraction(Vec3::new(r, g, b))),
        Some(&[r, g, b]) => (300.0, fraction(Vec3::new(r, g, b))),
        Some(&[level, ..]) => (level, Vec3::ONE),
        _ => (300.0, Vec3::ONE),
    };
    let colour = keys.colour("color").unwrap_or(tint) * level * world.unit;
    let lamp = Lamp {
        style: keys.style(),
        angle_scale: keys
            .number("anglescale|anglesense")
            .filter(|scale| (0.0..=1.0).contains(scale))
            .unwrap_or(world.angle_scale),
        has_dirt: keys.switch("dirt").unwrap_or(world.has_dirt),
        ..Lamp::sun([0.0; 3], colour.into())
    };
    let (aim, mangle, deviance) =
        (reading.aim(keys), keys.mangle("mangle"), keys.positive("deviance"));
    let (formula, samples) =
        (formula(keys), keys.positive("samples").unwrap_or(16.0).clamp(1.0, MAX_SAMPLES).floor());
    let pace =
        keys.positive("wait").unwrap_or(1.0) * reading.world_keys.positive("dist").unwrap_or(1.0);
    let width = keys
        .positive("cone")
        .map(|half| 2.0 * half)
        .or(keys.text("angle").and_then(crate::keys::numbers).map(|[angle]: [f32; 1]| angle));
    let width = width.filter(|&width| width != 0.0).unwrap_or(beam);
    let core = keys.positive("softangle").filter(|&core| core <= width).unwrap_or(width);
    // Only the cosine counts, so an angle that is negative or past a turn is some other.
    let half = |degrees: f32| (degrees / 2.0).to_radians().cos().acos();
    let cone = |way: Vec3| Cone::new(way.into(), half(core), half(width));
    let to_target = reading
        .world_keys
        .is_on("spotlightautofalloff")
        .then_some(aim)
        .flatten()
        .map(|way| way.length() * (1.0 + half(width).tan()));
    let reach = keys.positive("falloff").or(to_target).unwrap_or(level.abs() / pace);
    let offset = keys.number("surface_offset").filter(|&offset| offset != 0.0).unwrap_or(2.0);
    let (follows_normal, texture) = (keys.is_on("surface_spotlight"), keys.text("surface"));

    match ["nostaticlight", "sun", "sunlight2", "sunlight3"].map(|name| keys.is_on(name)) {
        [true, ..] => return,
        [_, true, ..] => {
            return reading.add(suns::soft(
                lamp,
                aim.or(mangle).unwrap_or(-keys.origin()),
                deviance.unwrap_or(0.0),
            ));
        }
        [.., true, _] => return reading.add(suns::dome(lamp, 1.0)),
        [.., true] => return reading.add(suns::dome(lamp, -1.0)),
        _ => {}
    }
    let Some(formula) = formula else { return };
    let by_square =
        |offset: f32| Falloff::InverseSquare { offset, radius: 0.0, reach: f32::INFINITY };
    let (falloff, gain) = match formula {
        Formula::Linear => (Falloff::Linear { reach }, 1.0),
        Formula::Inverse => (Falloff::Inverse, SCALE / pace),
        Formula::InverseSquare => (by_square(0.0), (SCALE / pace).powi(2)),
        Formula::SoftInverseSquare => (by_square(SCALE / pace), (SCALE / pace).powi(2)),
        Formula::Infinite | Formula::LocalMinimum => (Falloff::None, 1.0),
    };
    let samples = if deviance.is_some() { samples } else { 1.0 };
    // Each copy of a linear light is as bright as the whole, and maps are lit to suit that.
    let gain = if matches!(formula, Formula::Linear | Formula::LocalMinimum) {
        gain
    } else {
        gain / samples
    };
    let cone = aim.or(mangle).or(follows_normal.then_some(Vec3::Z)).map(cone);
    let at = |position: Vec3, copies: f32| Lamp {
        emitter: Emitter::Point { position: position.into(), falloff, cone },
        colour: (colour * gain * copies).into(),
        is_minimum: formula == Formula::LocalMinimum,
        ..lamp
    };
    match texture {
        Some(texture) => {
            let lamp = at(Vec3::ZERO, if formula == Formula::LocalMinimum { 1.0 } else { samples });
            reading.add_glow(texture, Glow::Lamps { lamp, spacing: 128.0, offset, follows_normal });
        }
        None => reading.add(
            (0..samples as u16)
                .map(|number| at(keys.origin() + scatter(number) * deviance.unwrap_or(0.0), 1.0)),
        ),
    }
}

/// None for one that is not known, which gives no light.
fn formula(keys: &Keys<'_>) -> Option<Formula> {
    let Some(text) = keys.text("delay") else { return Some(Formula::Linear) };
    let numbered = crate::keys::numbers(text)
        .filter(|[number]: &[f32; 1]| *number >= 0.0)
        .and_then(|[number]| FORMULAS.get(number as usize));
    let found =
        numbered.or(FORMULAS.iter().find(|known| text.eq_ignore_ascii_case(known.0.as_bytes())));
    if found.is_none() {
        keys.warn(format!(
            "\"delay\" is {}, so the light is left out; expected 0 to 5",
            crate::scene::quote(text)
        ));
    }
    Some(found?.1)
}

/// Points that are spread evenly over a cube from -1 to 1, starting at its middle.
fn scatter(number: u16) -> Vec3 {
    (Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5) * f32::from(number) + 0.5).fract() * 2.0 - 1.0
}
