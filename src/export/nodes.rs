//! A level's entities and models, as the nodes of a scene.

use glam::{Quat, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value, json};

use super::drawing::{Object, with_y_up};
use super::lamps;
use crate::format::ModelId;
use crate::level::{EntityRef, Facing};
use crate::{Level, UpAxis};

/// The world comes first. No two have one name.
pub fn objects(level: &Level<'_>, up: UpAxis) -> Vec<Object> {
    let mut is_free = vec![true; level.models().len()];
    let mut owners = Vec::new();
    for entity in level.entities() {
        let model = entity.model().inspect(|model| is_free[model.index()] = false);
        owners.push((Some(entity), model));
    }
    let unowned = (0..).zip(is_free).filter(|model| model.1);
    owners.extend(unowned.map(|(model, _)| (None, Some(ModelId(model)))));
    owners.sort_by_key(|owner| owner.1 != Some(ModelId::WORLD));

    let named = level.entities().filter_map(|entity| {
        Some((entity.value("targetname")?, Vec3::from(entity.vector("origin")?)))
    });
    let targets: FxHashMap<_, _> = named.collect();
    let mut taken = FxHashSet::default();
    let object = |(number, (entity, model))| {
        let mut name = name(entity, model);
        while !taken.insert(name.clone()) {
            name = format!("{name}_{number}");
        }
        let mut object = Object { name: Some(name), ..Object::default() };
        match (model, entity) {
            (Some(model), _) => place_model(&mut object, level, model, up),
            (None, Some(entity)) => {
                place_point(&mut object, entity, up);
                add_lamp(
                    &mut object,
                    entity,
                    lamps::of(entity, |name| targets.get(name).copied()),
                    up,
                );
            }
            (None, None) => {}
        }
        let extras: Map<_, _> = entity
            .into_iter()
            .flat_map(EntityRef::text_pairs)
            .map(|(key, value)| (key.into(), value.into()))
            .collect();
        object.node.extend((!extras.is_empty()).then(|| ("extras".into(), Value::Object(extras))));
        object
    };
    owners.into_iter().enumerate().map(object).collect()
}

fn name(entity: Option<EntityRef<'_>>, model: Option<ModelId>) -> String {
    match (entity, model) {
        (_, Some(ModelId::WORLD)) => "world".into(),
        (None, _) => format!("model_{}", model.map_or(0, |model| model.0)),
        (Some(entity), _) => {
            let key = |key| entity.text(key).filter(|value| !value.is_empty()).map(String::from);
            let class = key("classname").unwrap_or_else(|| "entity".into());
            key("name")
                .or_else(|| key("targetname"))
                .unwrap_or_else(|| format!("{class}_{}", entity.index()))
        }
    }
}

/// A model with nothing to draw, such as a trigger, becomes a cube from -1 to 1 that fills its bounds.
fn place_model(object: &mut Object, level: &Level<'_>, id: ModelId, up: UpAxis) {
    let model = &level.models()[id.index()];
    (object.polygons, object.origin) = (model.polygons.range(), model.origin);
    if id != ModelId::WORLD && level.draw_calls(id).next().is_none() {
        let [low, high] =
            [model.bounds.min, model.bounds.max].map(|corner| Vec3::from(corner) / 2.0);
        object.origin = (low + high).into();
        object.node.insert("scale".into(), json!(with_y_up((high - low).into(), up).map(f32::abs)));
    }
}

/// The node's -Z points the way that the entity faces, as that of a camera does.
fn place_point(object: &mut Object, entity: EntityRef<'_>, up: UpAxis) {
    object.origin = entity.vector("origin").unwrap_or_default();
    if let Some(Facing { forward, right, up: top }) = Facing::of(entity, up) {
        let [x, y, ahead] = [right, top, forward].map(|axis| Vec3::from(with_y_up(axis, up)));
        let rotation = Quat::from_rotation_axes(x, y, -ahead).normalize();
        object.node.insert("rotation".into(), json!(rotation.to_array().map(|part| part + 0.0)));
    }
}

/// A lamp shines along its node's -Z.
fn add_lamp(
    object: &mut Object,
    entity: EntityRef<'_>,
    lamp: Option<(Value, Option<Vec3>)>,
    up: UpAxis,
) {
    let Some((lamp, way)) = lamp else { return };
    object.lamp = Some(lamp);
    let facing = entity.facing().map(|facing| Vec3::from(facing.forward));
    if let Some(way) = way.filter(|way| facing.is_none_or(|facing| facing.dot(*way) < 0.9999)) {
        let rotation =
            Quat::from_rotation_arc(Vec3::NEG_Z, with_y_up(way.into(), up).into()).normalize();
        object.node.insert("rotation".into(), json!(rotation.to_array().map(|part| part + 0.0)));
    }
}
