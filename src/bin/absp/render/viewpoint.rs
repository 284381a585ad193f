//! Where a camera stands when it is put at an entity.

use absp::level::{EntityRef, Facing};
use absp::{ContentFlags, Level, UpAxis};
use glam::Vec3;
use std::collections::BTreeSet;

/// How far a player's eyes are above its start: in Quake's units, and in metres from the feet.
const EYES_WITH_Z_UP: f32 = 22.0;
const EYES_WITH_Y_UP: f32 = 1.6;

/// The eye, and a point ahead of it.
pub fn of_entity(level: &Level<'_>, name: &str, up: UpAxis) -> Result<[[f32; 3]; 2], String> {
    let entity = find(level, name)?;
    let origin = position(level, entity)
        .ok_or_else(|| format!("entity {} has no origin to stand at", entity.index()))?;
    let mut eye = origin;
    let class = entity.class().to_lowercase();
    if class.starts_with("info_player") || class.starts_with("info_teleport") {
        let rise =
            if up == UpAxis::Y { Vec3::Y * EYES_WITH_Y_UP } else { Vec3::Z * EYES_WITH_Z_UP };
        let ceiling = level
            .world()
            .with_mask(ContentFlags::SHOT)
            .cast_ray((origin + rise).into(), origin.into());
        eye += if ceiling.is_some_and(|hit| hit.start_solid) { rise / 4.0 } else { rise };
    }
    let target =
        entity.value("target").and_then(|target| level.entities_with("targetname", target).next());
    let to_target = target.and_then(|target| (position(level, target)? - eye).try_normalize());
    let facing =
        Facing::of(entity, up).map(|facing| facing.forward.into()).or(to_target).unwrap_or(Vec3::X);
    // Far enough ahead that rounding does not turn the camera.
    Ok([eye, eye + facing * eye.abs().max_element().max(1.0)].map(Into::into))
}

fn find<'l>(level: &'l Level<'_>, name: &str) -> Result<EntityRef<'l>, String> {
    let by_name =
        || ["targetname", "name"].into_iter().find_map(|key| level.entities_with(key, name).next());
    let found = level
        .entities_of_class(name)
        .next()
        .or_else(by_name)
        .or_else(|| level.entity(name.parse().ok()?));
    found.ok_or_else(|| {
        let classes: BTreeSet<_> = level
            .entities()
            .map(EntityRef::class)
            .filter(|class| class.starts_with("info_"))
            .collect();
        let advice = match Vec::from_iter(classes.into_iter().take(8)).join(", ") {
            _ if level.entities().len() == 0 => "it has none, as only --format 2 keeps them".into(),
            classes if classes.is_empty() => "absp entities lists them".into(),
            classes => format!("it has {classes}, and absp entities lists them all"),
        };
        format!("no entity has the class, name or number {name:?}; {advice}")
    })
}

fn position(level: &Level<'_>, entity: EntityRef<'_>) -> Option<Vec3> {
    let bounds = entity.model().map(|model| level.models()[model.index()].bounds);
    let middle = bounds.map(|bounds| Vec3::from(bounds.min).midpoint(bounds.max.into()));
    middle.or_else(|| entity.vector("origin").map(Vec3::from))
}
