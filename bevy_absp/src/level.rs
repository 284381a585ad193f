//! A loaded level, and the components that its entities get.

use absp::Level;
use absp::format::ModelId;
use absp::level::{EntityRef, Light};
use bevy::prelude::*;
use std::sync::Arc;

use crate::space::Space;

type MaybeLight<'l> = Option<Light<'l>>;

self_cell::self_cell!(
    /// Opening the light validates all of it, so that is done once.
    pub(crate) struct File {
        owner: Level<'static>,
        #[covariant]
        dependent: MaybeLight,
    }
);

impl Loaded {
    pub fn level(&self) -> &Level<'static> {
        self.file.borrow_owner()
    }

    pub fn light(&self) -> Option<&Light<'_>> {
        self.file.borrow_dependent().as_ref()
    }
}

/// What all copies of a level share.
pub(crate) struct Loaded {
    pub file: File,
    pub space: Space,
    pub named_styles: Vec<crate::styles::NamedStyle>,
    #[cfg(feature = "render")]
    pub drawing: Option<crate::render::Drawing>,
    /// For each model.
    #[cfg(feature = "avian")]
    pub bodies: Vec<crate::avian::Body>,
}

/// On the entity that all of a level's are children of. A reload replaces it, and them.
#[derive(Component, Clone, Reflect)]
#[reflect(opaque, Component, Clone)]
pub struct LevelRoot(pub(crate) Arc<Loaded>);

impl LevelRoot {
    /// The level, in its own axes and units.
    pub fn level(&self) -> &Level<'static> {
        self.0.level()
    }
}

/// On each of a level's entities, the world's too.
///
/// Its `Transform` has its origin. One with no model also faces as its keys say. A model is stored as
/// the editor shows it, and so starts unturned.
#[derive(Component, Clone)]
pub struct LevelEntity {
    pub(crate) loaded: Arc<Loaded>,
    pub(crate) index: usize,
    pub(crate) facing: Option<Quat>,
}

impl LevelEntity {
    /// Its class, keys and values. Their numbers are in the level's own axes and units.
    pub fn keys(&self) -> EntityRef<'_> {
        self.loaded.level().entity(self.index).expect("it was made from one of the level's")
    }

    /// The way that its keys point, such as that in which a door slides. None if no key says.
    pub fn facing(&self) -> Option<Dir3> {
        self.facing.map(|rotation| rotation * Dir3::NEG_Z)
    }
}

/// On an entity with geometry of its own, such as a door or a trigger. That collides wherever the
/// entity is moved or turned to. Take this off, and [`Levels`](crate::Levels) ignores it.
#[derive(Component, Clone, Debug)]
pub struct LevelModel {
    pub(crate) root: Entity,
    pub(crate) id: ModelId,
    /// Where its entity is in the editor, from the level's root.
    pub rest: Vec3,
    /// The middle of its bounds there. A door of a `.map` seldom has its origin in it.
    pub centre: Vec3,
    /// Its width, height and depth there.
    pub size: Vec3,
}
