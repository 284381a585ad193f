use std::borrow::Cow;

use crate::level::{Light, StyleValues};
use crate::textures::{ImageSearch, Images};
use crate::{Level, Map, UpAxis};

/// What is exported or drawn. A reference to a [`Map`] or to a [`Level`] converts to it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Input<'a> {
    /// Version 1.
    Map(&'a Map<'a>),
    /// Version 2.
    Level(&'a Level<'a>),
}

impl<'a> From<&'a Map<'_>> for Input<'a> {
    fn from(map: &'a Map<'_>) -> Self {
        Self::Map(map)
    }
}

impl<'a> From<&'a Level<'_>> for Input<'a> {
    fn from(level: &'a Level<'_>) -> Self {
        Self::Level(level)
    }
}

/// How to export or draw.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The axis that is up, in place of the level's own. A map has none, and gets Z.
    pub up: Option<UpAxis>,
    /// A picture marks this point, and dims what cannot be seen from it. A floor plan only marks it.
    pub pvs: Option<[f32; 3]>,
    /// A picture has a line through these points, such as the path of a leak, in front of all else.
    pub path: Vec<[f32; 3]>,
    /// What a `.glb` holds, and what a picture in perspective is textured with. If there are none,
    /// the level's own are taken.
    pub images: Images,
    /// For an `.mtl`: the folder, from its own, in which the level's images are put under their
    /// [paths](super::image_paths). Without it, only loose images are referred to.
    pub image_folder: Option<String>,
    /// An [overview](super::View::Overview) keeps the roofs on.
    pub no_cutaway: bool,
    /// What a picture does with a level's baked light.
    pub light: Shading,
    /// The value of each light style, in a picture and in the lightmaps of a `.glb`. By default they
    /// are as at the time 0.
    pub styles: Option<StyleValues>,
}

/// What a picture does with a level's baked light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shading {
    /// It lights the surfaces, as in a game.
    #[default]
    Lit,
    /// Every surface is mid grey, so that the light shows alone. A light of 1 is the byte 128.
    LightOnly,
    /// It is left out.
    Plain,
}

impl Options {
    pub(super) fn styles(&self, light: &Light<'_>) -> StyleValues {
        self.styles.clone().unwrap_or_else(|| light.styles_at(0.0))
    }

    pub(super) fn images(&self, input: Input<'_>) -> Cow<'_, Images> {
        match input {
            // With no path to read, the search cannot fail.
            Input::Level(level) if self.images.is_empty() => {
                Cow::Owned(Images::find(level, &ImageSearch::default()).unwrap_or_default())
            }
            _ => Cow::Borrowed(&self.images),
        }
    }

    pub(super) fn up(&self, input: Input<'_>) -> UpAxis {
        self.up.unwrap_or(match input {
            Input::Map(_) => UpAxis::Z,
            Input::Level(level) => level.up_axis(),
        })
    }
}
