//! Exporting and drawing a map of version 1.

use glam::DVec3;
use std::io::{self, Write};

use super::drawing::{Appearance, Drawing, Object, Subject};
use super::picture::{Picture, RenderError, View};
use super::{Images, Options, glb, obj};
use crate::format::v2::MaterialFlags;
use crate::format::{Bounds, Material, MaterialId, PolygonId, Vertex};
use crate::query::{Hit, Tree};
use crate::{Level, Map, UpAxis};

/// Writes the drawn polygons as binary glTF: one mesh, with a primitive for each material.
///
/// A texture's name becomes its material's name. No image is referred to.
///
/// # Errors
/// The writer's error, or a model past the 4 GiB of a `.glb`.
pub fn write_glb(map: &Map<'_>, up: UpAxis, out: impl Write) -> io::Result<()> {
    glb::write(map, up, &Images::default(), out)
}

/// The same, with the images in it. They are [found](Images::find) for the map as a [`Level`].
///
/// # Errors
/// The writer's error, or a model past the 4 GiB of a `.glb`.
pub fn write_glb_with_images(
    map: &Map<'_>,
    up: UpAxis,
    images: &Images,
    out: impl Write,
) -> io::Result<()> {
    glb::write(map, up, images, out)
}

/// Writes the drawn polygons as Wavefront OBJ. `library` is the file's name for what [`write_mtl`]
/// writes.
///
/// # Errors
/// The writer's error, or a control character in `library`.
pub fn write_obj(map: &Map<'_>, up: UpAxis, library: &str, out: impl Write) -> io::Result<()> {
    obj::write(map, up, library, out)
}

/// Writes the materials as a Wavefront library.
///
/// Bytes of a name that OBJ cannot hold are written as `%XX`. A name is also given as an image
/// only when it is plainly one, at or below the library's folder.
///
/// # Errors
/// The writer's error.
pub fn write_mtl(map: &Map<'_>, out: impl Write) -> io::Result<()> {
    obj::write_library(map, out)
}

impl Picture {
    /// Draws a map of version 1, at a width and height in pixels.
    ///
    /// # Errors
    /// When the size or the view is unusable.
    pub fn render(
        tree: &Tree<'_>,
        view: View,
        up: UpAxis,
        size: [u32; 2],
    ) -> Result<Self, RenderError> {
        let options = Options::default();
        if let View::Slice { .. } = view {
            let level = Level::upgrade(tree.map(), up).map_err(|_| RenderError::TooLarge)?;
            return Self::render_level(&level, &options, view, size);
        }
        Self::in_perspective(tree, view, &options, None, up, size)
    }
}

impl Drawing for Map<'_> {
    const HAS_T_JUNCTIONS: bool = true;

    fn polygons(&self) -> impl Iterator<Item = PolygonId> + Clone {
        (0..self.polygons().len() as u32).map(PolygonId)
    }

    fn objects(&self, _: UpAxis) -> Vec<Object> {
        vec![Object { polygons: 0..self.polygons().len(), ..Object::default() }]
    }

    fn triangles(&self, polygon: PolygonId) -> impl Iterator<Item = [Vertex; 3]> + Clone {
        let polygon = &self.polygons()[polygon.index()];
        let triangles = polygon.used_indices().as_chunks::<3>().0.iter();
        triangles.map(|indices| indices.map(|index| polygon.vertices[index as usize]))
    }

    fn corners(&self, polygon: PolygonId) -> impl Iterator<Item = [f32; 3]> + Clone {
        self.polygons()[polygon.index()].used_vertices().iter().map(|vertex| vertex.position)
    }

    fn area_normal(&self, polygon: PolygonId) -> DVec3 {
        self.polygons()[polygon.index()].plane_normal().into()
    }

    fn material(&self, polygon: PolygonId) -> Option<MaterialId> {
        self.polygons()[polygon.index()].material_id()
    }

    fn materials(&self) -> Vec<Appearance<'_>> {
        self.materials().iter().map(appearance).collect()
    }

    fn bounds(&self) -> Option<Bounds> {
        self.bounds()
    }
}

fn appearance(material: &Material) -> Appearance<'_> {
    let [diffuse, ambient, specular] = material.colours();
    Appearance {
        name: material.name(),
        image: material.name(),
        diffuse,
        ambient,
        specular,
        flags: MaterialFlags::of_alpha(diffuse[3]),
    }
}

impl Subject for Tree<'_> {
    fn drawing(&self) -> &impl Drawing {
        self.map()
    }

    fn back_to_front(&self, eye: [f32; 3]) -> Option<impl Iterator<Item = PolygonId>> {
        Some(self.back_to_front(eye))
    }

    fn depth(&self) -> usize {
        self.map().depth()
    }

    fn cast_ray(&self, start: [f32; 3], end: [f32; 3]) -> Option<Hit> {
        self.cast_ray(start, end)
    }
}
