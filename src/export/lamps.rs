//! The entities that are lights, as lamps of glTF.

use glam::Vec3;
use serde_json::{Value, json};
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use crate::level::EntityRef;

/// The illuminance that shows a texture as it is.
const LUX: f32 = 683.0 * PI;

/// A lamp, and the way that it shines if its entity's facing does not say. `origin_of` finds a `targetname`.
pub fn of(
    entity: EntityRef<'_>,
    origin_of: impl Fn(&[u8]) -> Option<Vec3>,
) -> Option<(Value, Option<Vec3>)> {
    match entity.text("light_type") {
        Some(kind) => Some((from_gltf(entity, &kind)?, None)),
        None => from_map(entity, origin_of),
    }
}

fn number(entity: EntityRef<'_>, key: &str) -> Option<f32> {
    crate::keys::numbers(entity.value(key)?).map(|[number]| number)
}

/// glTF has no colour above 1, and no spot that is wider than a hemisphere.
fn lamp(
    kind: &str,
    colour: Vec3,
    intensity: f32,
    range: Option<f32>,
    [inner, outer]: [f32; 2],
) -> Option<Value> {
    let brightest = colour.max_element().max(1.0);
    let intensity = Some(intensity * brightest).filter(|it| it.is_finite() && *it >= 0.0)?;
    let mut lamp = json!({"type": kind, "color": (colour / brightest).max(Vec3::ZERO).to_array(), "intensity": intensity});
    if let Some(range) =
        range.filter(|&range| range.is_normal() && range > 0.0 && kind != "directional")
    {
        lamp["range"] = range.into();
    }
    if kind == "spot" {
        let outer = outer.clamp(1e-3, FRAC_PI_2.next_down());
        lamp["spot"] =
            json!({"innerConeAngle": inner.clamp(0.0, outer.next_down()), "outerConeAngle": outer});
    }
    Some(lamp)
}

fn from_gltf(entity: EntityRef<'_>, kind: &str) -> Option<Value> {
    let angles = [
        number(entity, "light_inner_angle").unwrap_or(0.0),
        number(entity, "light_outer_angle").unwrap_or(FRAC_PI_4),
    ];
    let (colour, intensity) = (
        entity.vector("light_color").unwrap_or([1.0; 3]),
        number(entity, "light_intensity").unwrap_or(1.0),
    );
    lamp(kind, colour.into(), intensity, number(entity, "light_range"), angles)
        .filter(|_| matches!(kind, "point" | "spot" | "directional"))
}

/// No real lamp fades as Quake's do. This one is as bright half-way to the end of a linear light's reach.
fn from_map(
    entity: EntityRef<'_>,
    origin_of: impl Fn(&[u8]) -> Option<Vec3>,
) -> Option<(Value, Option<Vec3>)> {
    let is_on = |key: &str| number(entity, key).is_some_and(|flag| flag > 0.0);
    let is_template =
        entity.value("_surface").is_some() || is_on("_sunlight2") || is_on("_sunlight3");
    if !entity.class().starts_with("light") || is_template {
        return None;
    }
    let with_colour =
        entity.value("_light").or(entity.value("light")).and_then(crate::keys::numbers::<f32, 4>);
    let level = with_colour
        .map(|all| all[3])
        .or(number(entity, "light"))
        .or(number(entity, "_light"))
        .unwrap_or(300.0);
    let colour = entity
        .vector("_color")
        .or(with_colour.map(|[r, g, b, _]| [r, g, b]))
        .map_or(Vec3::ONE, Vec3::from)
        .max(Vec3::ZERO);
    let colour = (colour / if colour.max_element() > 1.0 { 255.0 } else { 1.0 }).powf(2.2);
    let mangle = entity.vector("mangle").map(|[yaw, pitch, _]| {
        (glam::Vec2::from_angle(yaw.to_radians()) * pitch.to_radians().cos())
            .extend(pitch.to_radians().sin())
    });
    let origin = Vec3::from(entity.vector("origin").unwrap_or_default());
    let way = entity
        .value("target")
        .and_then(origin_of)
        .map(|target| target - origin)
        .or(mangle)
        .and_then(Vec3::try_normalize);
    let lux = |level: f32| (level / 255.0).powf(2.2) * LUX;
    let reach = level / number(entity, "wait").filter(|&wait| wait > 0.0).unwrap_or(1.0);
    let outer = number(entity, "angle").filter(|&angle| angle > 0.0).unwrap_or(40.0);
    let angles = [number(entity, "_softangle").unwrap_or(outer), outer]
        .map(|width| (width / 2.0).to_radians());
    let (kind, intensity) = match way {
        Some(_) if is_on("_sun") => ("directional", lux(level)),
        _ => {
            (if way.is_some() { "spot" } else { "point" }, lux(level / 2.0) * (reach / 2.0).powi(2))
        }
    };
    Some((lamp(kind, colour, intensity, Some(reach).filter(|_| !is_on("delay")), angles)?, way))
}
