//! A game's own components, filled from the keys of a class.

use absp::level::EntityRef;
use bevy::prelude::*;
use bevy::reflect::Typed;
use bevy::reflect::structs::Struct;
use std::sync::{Arc, PoisonError, RwLock};

use crate::{LoadError, key::Key, space::Space};

/// On a bound component or a field of it, as `#[reflect(@Help("…"))]`: what the editor says of it.
#[derive(Reflect, Clone, Copy, Debug)]
pub struct Help(pub &'static str);

/// On an `f32` or a `Vec3`, as `#[reflect(@Length)]`: the key is in the level's units and axes, and the
/// field and its default are in Bevy's.
#[derive(Reflect, Clone, Copy, Debug)]
pub struct Length;

/// Binds classes to components.
///
/// Each field is read from the key of its name, and keeps its default if there is none. A field is a
/// `bool`, a number, a `String`, a `Vec3`, a `Color`, an `Option` of one of those, or an enum whose
/// variants have no fields. Leave any other out with `#[reflect(ignore)]`.
///
/// # Panics
/// When a field is of another type, or the class has more than letters, digits and underscores.
pub trait BindClass {
    /// Gives each entity of a class a `T`. For the editor, a class that absp does not know is a point.
    fn bind_class<T: Component + Struct + Typed + Default>(&mut self, class: &str) -> &mut Self;
    /// The same for a class that is made of brushes.
    fn bind_brush_class<T: Component + Struct + Typed + Default>(
        &mut self,
        class: &str,
    ) -> &mut Self;
}

/// The classes that are bound.
#[derive(Resource, Clone, Default)]
pub struct Classes(Arc<RwLock<Vec<Binding>>>);

type Insert = Box<dyn FnOnce(EntityWorldMut<'_>)>;

#[derive(Clone)]
pub(crate) struct Binding {
    pub class: String,
    pub has_brushes: bool,
    pub help: &'static str,
    pub keys: Vec<Key>,
    read: fn(&[Key], EntityRef<'_>, &Space) -> Result<Insert, LoadError>,
}

impl BindClass for App {
    fn bind_class<T: Component + Struct + Typed + Default>(&mut self, class: &str) -> &mut Self {
        self.world_mut().get_resource_or_init::<Classes>().bind::<T>(class, false);
        self
    }

    fn bind_brush_class<T: Component + Struct + Typed + Default>(
        &mut self,
        class: &str,
    ) -> &mut Self {
        self.world_mut().get_resource_or_init::<Classes>().bind::<T>(class, true);
        self
    }
}

impl Classes {
    fn bind<T: Component + Struct + Typed + Default>(&self, class: &str, has_brushes: bool) {
        let is_word = !class.is_empty()
            && class.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        assert!(is_word, "the class {class:?} must be letters, digits and underscores");
        let (info, default) = (T::type_info().as_struct().expect("it is a struct"), T::default());
        let keys = info
            .iter()
            .zip(0..)
            .filter_map(|(field, index)| Some(Key::of(field, default.field_at(index)?)))
            .collect();
        let help = info.get_attribute::<Help>().map_or("", |help| help.0);
        let binding =
            Binding { class: class.to_lowercase(), has_brushes, help, keys, read: read::<T> };
        self.0.write().unwrap_or_else(PoisonError::into_inner).push(binding);
    }

    pub(crate) fn bindings(&self) -> impl std::ops::Deref<Target = Vec<Binding>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn components_for(
        &self,
        entity: EntityRef<'_>,
        space: &Space,
    ) -> Result<Vec<Insert>, LoadError> {
        let (class, bindings) = (entity.class(), self.bindings());
        let own =
            bindings.iter().filter(|binding| binding.class.eq_ignore_ascii_case(class.trim()));
        own.map(|binding| (binding.read)(&binding.keys, entity, space)).collect()
    }
}

fn read<T: Component + Struct + Default>(
    keys: &[Key],
    entity: EntityRef<'_>,
    space: &Space,
) -> Result<Insert, LoadError> {
    let mut component = T::default();
    for (index, key) in keys.iter().enumerate() {
        let text = entity.text(key.name).filter(|text| !text.is_empty());
        let Some((text, field)) = text.zip(component.field_at_mut(index)) else { continue };
        if key.fill(field, &text, space).is_none() {
            let (entity, value, expected) = (describe(entity), text.into_owned(), key.expected());
            return Err(LoadError::Key { entity, key: key.name, value, expected });
        }
    }
    Ok(Box::new(move |mut entity| _ = entity.insert(component)))
}

/// So that the mapper can find it.
fn describe(entity: EntityRef<'_>) -> String {
    let name = entity.text("targetname").or(entity.text("name")).map(|name| format!(" {name:?}"));
    let origin = entity.vector("origin").map(|[x, y, z]| format!(" at {x} {y} {z}"));
    format!(
        "entity {}, the {}{}{}",
        entity.index(),
        entity.class(),
        name.unwrap_or_default(),
        origin.unwrap_or_default()
    )
}
