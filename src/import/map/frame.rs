//! Where an entity puts the geometry that is measured from its origin.

use glam::{DAffine3, DMat3, DVec3};

use super::syntax::Entity;
use crate::keys::numbers;
use crate::scene::{Side, Texturing, quote};

/// Where a Doom 3 entity puts its brushes. The world itself is never moved.
pub fn frame_of(entity: &Entity<'_>) -> Option<DAffine3> {
    entity.value("classname").filter(|class| !class.eq_ignore_ascii_case(b"worldspawn"))?;
    // A door with no `movedir` moves along its angle, as in Quake, and is not turned by it.
    let is_door =
        entity.value("classname").is_some_and(|class| class.eq_ignore_ascii_case(b"func_door"));
    let angle = entity
        .value("angle")
        .and_then(numbers)
        .filter(|_| !is_door || entity.value("movedir").is_some());
    let rotation =
        entity.value("rotation").and_then(numbers).map(|axes| DMat3::from_cols_array(&axes));
    let rotation =
        rotation.or(angle.map(|[degrees]: [f64; 1]| DMat3::from_rotation_z(degrees.to_radians())));
    let rotation = rotation.unwrap_or(DMat3::IDENTITY);
    Some(DAffine3::from_mat3_translation(
        rotation,
        entity.value("origin").and_then(numbers::<f64, 3>).unwrap_or_default().into(),
    ))
}

/// Scales, then rolls, pitches and yaws, then moves to the origin, as qbsp and q3map2 do. Of each two
/// keys, the first has three numbers and counts over the second, which has one.
pub fn placement(
    entity: &Entity<'_>,
    [angles, yaw, scales, scale]: [&str; 4],
    faults: &mut Vec<String>,
) -> Option<DAffine3> {
    let given = |key: &str| entity.value(key).filter(|value| !key.is_empty() && !value.is_empty());
    let mut read = |[three, one]: [&str; 2], spread: fn(f64) -> DVec3| {
        let found = given(three).and_then(numbers).map(DVec3::from_array);
        let single = given(one).and_then(numbers).map(|[number]| spread(number));
        let faulty = [
            (three, found.is_none() && (three != one || single.is_none()), "three numbers"),
            (one, single.is_none() && three != one, "a number"),
        ];
        for (key, _, expected) in faulty.into_iter().filter(|key| key.1) {
            faults.extend(given(key).map(|value| {
                format!("{key:?} is {}, and is ignored; expected {expected}", quote(value))
            }));
        }
        found.or(single)
    };
    let [pitch, yaw, roll] = read([angles, yaw], |yaw| DVec3::Y * yaw)
        .unwrap_or_default()
        .to_array()
        .map(f64::to_radians);
    let scale = read([scales, scale], |scale| DVec3::splat(if scale == 0.0 { 1.0 } else { scale }))
        .unwrap_or(DVec3::ONE);
    if !scale.element_product().is_normal() {
        faults.push("its scale leaves it no volume, so it is left out".into());
        return None;
    }
    let turn =
        DMat3::from_rotation_z(yaw) * DMat3::from_rotation_y(pitch) * DMat3::from_rotation_x(roll);
    // A right angle must leave a wall exactly along an axis.
    let exact = turn.to_cols_array().map(|part| if part.abs() < 1e-12 { 0.0 } else { part });
    let origin = entity.value("origin").and_then(numbers::<f64, 3>).unwrap_or_default();
    Some(DAffine3::from_mat3_translation(
        DMat3::from_cols_array(&exact) * DMat3::from_diagonal(scale),
        origin.into(),
    ))
}

pub fn moved(side: Side, frame: &DAffine3) -> Side {
    let for_planes = frame.matrix3.inverse().transpose();
    let carry = |[x, y, z, offset]: [f64; 4]| {
        let direction = for_planes * DVec3::new(x, y, z);
        direction.extend(offset - direction.dot(frame.translation)).to_array()
    };
    let [x, y, z, offset] = carry(DVec3::from(side.normal).extend(-side.distance).into());
    let texturing = side
        .texturing
        .map(|texturing| Texturing::new(texturing.material, texturing.projection.map(carry)));
    Side::new([x, y, z], -offset, texturing)
}
