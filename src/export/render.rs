//! Pictures, from either version.

use super::drawing::Drawing;
use super::flat_faces::FlatFaces;
use super::options::{Input, Options, Shading};
use super::picture::{Picture, RenderError, View, is_textured};
use crate::query::{Tree, VisibleSet};
use crate::{Level, UpAxis};

impl Picture {
    /// Draws a map, or a level with all its models, at a width and height in pixels.
    ///
    /// # Errors
    /// When the size or the view is unusable.
    pub fn render<'a>(
        input: impl Into<Input<'a>>,
        options: &Options,
        view: View,
        size: [u32; 2],
    ) -> Result<Self, RenderError> {
        if !options.path.iter().chain(&options.pvs).flatten().all(|value| value.is_finite()) {
            return Err(RenderError::View);
        }
        let input = input.into();
        let up = options.up(input);
        // Only a plain picture can be painted in the order of version 1's tree.
        let is_plain = options.images.is_empty()
            && options.pvs.is_none()
            && !matches!(view, View::Slice { .. });
        match input {
            Input::Map(map) if is_plain => Self::in_perspective(
                &Tree::new(map.clone()),
                view,
                options,
                &options.images,
                None,
                up,
                size,
            ),
            Input::Map(map) => {
                let level = Level::upgrade(map, up).map_err(|_| RenderError::TooLarge)?;
                Self::of_level(&level, options, view, up, size)
            }
            Input::Level(level) => Self::of_level(level, options, view, up, size),
        }
    }

    fn of_level(
        level: &Level<'_>,
        options: &Options,
        view: View,
        up: UpAxis,
        size: [u32; 2],
    ) -> Result<Self, RenderError> {
        if let View::Slice { height } = view {
            return Self::floor_plan(level, height, options, up, size);
        }
        let images = &options.images(level.into());
        let faces = FlatFaces::of(
            level,
            is_textured(level, images),
            options.light != Shading::Plain && Drawing::light(level).is_some(),
        );
        let is_seen: Option<Vec<_>> = options.pvs.map(|eye| {
            let is_seen = seen_from(eye, level);
            faces.polygons().map(|face| is_seen[faces.polygon_of(face).index()]).collect()
        });
        let picture =
            Self::in_perspective(&faces, view, options, images, is_seen.as_deref(), up, size)?;
        Ok(picture.renamed(|face| faces.polygon_of(face)))
    }
}

/// For each polygon of every model, whether it may be seen.
fn seen_from(eye: [f32; 3], level: &Level<'_>) -> Vec<bool> {
    let (mut is_seen, mut world) = (vec![false; level.polygons().len()], VisibleSet::new(level));
    world.update(eye, None);
    world.polygons().iter().for_each(|id| is_seen[id.index()] = true);
    for model in &level.models()[1..] {
        is_seen[model.polygons.range()].fill(level.may_see_box(eye, model.bounds));
    }
    is_seen
}
