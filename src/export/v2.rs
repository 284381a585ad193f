//! Exporting and drawing a level of version 2.

use std::io::{self, Write};

use super::drawing::{Appearance, Drawing, Object};
use super::flat_faces::FlatFaces;
use super::picture::{Picture, RenderError, View};
use super::{Images, glb, nodes, obj};
use crate::format::{Bounds, MaterialId, PolygonId, Vertex};
use crate::level::MaterialRef;
use crate::query::VisibleSet;
use crate::{Level, UpAxis};

/// How to export or draw a [`Level`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The axis that is up, in place of the level's own.
    pub up: Option<UpAxis>,
    /// A picture marks this point, and dims what cannot be seen from it. A floor plan only marks it.
    pub pvs: Option<[f32; 3]>,
    /// A picture has a line through these points, such as the path of a leak, in front of all else.
    pub path: Vec<[f32; 3]>,
    /// What a `.glb` holds, and what a picture in perspective is textured with.
    pub images: Images,
    /// An [overview](View::Overview) keeps the roofs on.
    pub no_cutaway: bool,
}

impl Options {
    fn up(&self, level: &Level<'_>) -> UpAxis {
        self.up.unwrap_or(level.up_axis())
    }
}

/// Writes the drawn polygons as binary glTF: a mesh for each model that has any, with a primitive
/// for each material. Each entity is a named node, with its keys as `extras`.
///
/// # Errors
/// The writer's error, or a model past the 4 GiB of a `.glb`.
pub fn write_level_glb(level: &Level<'_>, options: &Options, out: impl Write) -> io::Result<()> {
    glb::write(level, options.up(level), &options.images, out)
}

/// Writes the drawn polygons as Wavefront OBJ, with an object for each model that has any.
/// `library` is the file's name for what [`write_level_mtl`] writes.
///
/// # Errors
/// The writer's error, or a control character in `library`.
pub fn write_level_obj(
    level: &Level<'_>,
    options: &Options,
    library: &str,
    out: impl Write,
) -> io::Result<()> {
    obj::write(level, options.up(level), library, out)
}

/// Writes the materials as a Wavefront library, as [`write_mtl`](super::write_mtl) does.
///
/// # Errors
/// The writer's error.
pub fn write_level_mtl(level: &Level<'_>, out: impl Write) -> io::Result<()> {
    obj::write_library(level, out)
}

impl Picture {
    /// Draws a level with all its models, at a width and height in pixels.
    ///
    /// # Errors
    /// When the size or the view is unusable.
    pub fn render_level(
        level: &Level<'_>,
        options: &Options,
        view: View,
        size: [u32; 2],
    ) -> Result<Self, RenderError> {
        if !options.path.iter().chain(&options.pvs).flatten().all(|value| value.is_finite()) {
            return Err(RenderError::View);
        }
        if let View::Slice { height } = view {
            return Self::floor_plan(level, height, options, options.up(level), size);
        }
        let faces = FlatFaces::of(level, !options.images.is_empty());
        let is_seen: Option<Vec<_>> = options.pvs.map(|eye| {
            let is_seen = seen_from(eye, level);
            faces.polygons().map(|face| is_seen[faces.polygon_of(face).index()]).collect()
        });
        let picture = Self::in_perspective(
            &faces,
            view,
            options,
            is_seen.as_deref(),
            options.up(level),
            size,
        )?;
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

impl Drawing for Level<'_> {
    const HAS_T_JUNCTIONS: bool = false;

    fn polygons(&self) -> impl Iterator<Item = PolygonId> + Clone {
        (0..self.polygons().len() as u32).map(PolygonId)
    }

    fn objects(&self, up: UpAxis) -> Vec<Object> {
        nodes::objects(self, up)
    }

    fn triangles(&self, polygon: PolygonId) -> impl Iterator<Item = [Vertex; 3]> + Clone {
        let polygon = &self.polygons()[polygon.index()];
        let triangles =
            &self.triangles()[if polygon.is_drawn() { polygon.triangles.range() } else { 0..0 }];
        triangles
            .iter()
            .map(|triangle| triangle.corners.map(|corner| self.vertices()[corner as usize]))
    }

    fn material(&self, polygon: PolygonId) -> Option<MaterialId> {
        self.polygons()[polygon.index()].material_id()
    }

    fn materials(&self) -> Vec<Appearance<'_>> {
        let appearance = |MaterialRef { name, image, diffuse, ambient, specular, flags }| {
            Appearance { name, image, diffuse, ambient, specular, flags }
        };
        self.materials().map(appearance).collect()
    }

    fn bounds(&self) -> Option<Bounds> {
        self.bounds()
    }
}
