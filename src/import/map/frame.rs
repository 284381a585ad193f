//! Doom 3 measures an entity's brushes from its origin.

use glam::{DAffine3, DMat3, DVec3};

use super::syntax::Entity;
use crate::keys::numbers;
use crate::scene::{Side, Texturing};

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
