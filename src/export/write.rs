//! Models, from either version.

use std::io::{self, Write};

use super::options::{Input, Options};
use super::{glb, image_paths, mtl, obj};

/// Writes the drawn polygons as binary glTF: a mesh for each model that has any, with a primitive
/// for each material, the images and the lightmaps. Each entity is a named node, with its keys as
/// `extras`, and with its lamp if it is a light.
///
/// # Errors
/// The writer's error, an image that can no longer be read, or a model past the 4 GiB of a `.glb`.
pub fn write_glb<'a>(
    input: impl Into<Input<'a>>,
    options: &Options,
    out: impl Write,
) -> io::Result<()> {
    let input = input.into();
    match input {
        Input::Map(map) => glb::write(map, options, options.up(input), &options.images(input), out),
        Input::Level(level) => {
            glb::write(level, options, options.up(input), &options.images(input), out)
        }
    }
}

/// Writes the drawn polygons as Wavefront OBJ, with an object for each model that has any.
/// `library` is the file's name for what [`write_mtl`] writes.
///
/// # Errors
/// The writer's error, or a control character in `library`.
pub fn write_obj<'a>(
    input: impl Into<Input<'a>>,
    options: &Options,
    library: &str,
    out: impl Write,
) -> io::Result<()> {
    let input = input.into();
    match input {
        Input::Map(map) => obj::write(map, options.up(input), library, out),
        Input::Level(level) => obj::write(level, options.up(input), library, out),
    }
}

/// Writes the materials as a Wavefront library.
///
/// Bytes of a name that OBJ cannot hold are written as `%XX`. A loose image is named only when it is
/// plainly one, at or below the library's folder.
///
/// # Errors
/// The writer's error, or a control character in [`Options::image_folder`].
pub fn write_mtl<'a>(
    input: impl Into<Input<'a>>,
    options: &Options,
    out: impl Write,
) -> io::Result<()> {
    match (input.into(), &options.image_folder) {
        (Input::Map(map), _) => mtl::write(map, &[], out),
        (Input::Level(level), None) => mtl::write(level, &[], out),
        (Input::Level(level), Some(folder)) => {
            obj::refuse_controls(folder, "the folder of images")?;
            let paths = level.looks().map(|looks| image_paths(&looks)).unwrap_or_default();
            let paths: Vec<_> =
                paths.into_iter().map(|path| Some(format!("{folder}/{}", path?))).collect();
            mtl::write(level, &paths, out)
        }
    }
}
