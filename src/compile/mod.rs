//! Builds a map from a [`Scene`] of brushes and meshes.
//!
//! ```
//! use absp::compile::{Brush, Options, Scene, compile};
//! use absp::format::Material;
//!
//! let mut scene = Scene::default();
//! let stone = scene.add_material(Material::new("stone")?);
//! scene.brushes.push(Brush::cuboid([-64.0, -64.0, -16.0], [64.0, 64.0, 0.0], Some(stone)));
//!
//! let map = compile(&scene, &Options::default())?.map;
//! assert_eq!(map.polygons().len(), 6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The map is right for any reader of the format: no point or ray is misjudged farther from a
//! surface than the level's [tolerance](crate::Bounds::tolerance). The same scene gives the same
//! bytes, on any number of threads.

mod geometry;
mod partition;
mod report;
mod surface;
mod tolerance;
mod v1;

use std::num::NonZeroUsize;

pub use report::{CompileError, Summary};

pub use crate::scene::{
    Body, Brush, Mesh, Place, Scene, Side, Substance, Texturing, Triangle, Warning,
};

use crate::{Map, scene::MAX_COORDINATE};

/// How to compile.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The depth of the solid behind the faces of open meshes. By default it is 1/1000 of the
    /// level's size, and it is never less than 0.4 of the tolerance.
    pub thickness: Option<f64>,
    /// How many threads to use. By default, those of the current `rayon` pool: one for each core.
    pub threads: Option<NonZeroUsize>,
}

/// The result of [`compile`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// The map.
    pub map: Map<'static>,
    /// The brushes and faces that were left out or altered.
    pub warnings: Vec<Warning>,
    /// What the scene turned out to hold.
    pub summary: Summary,
}

/// Builds the tree of a scene. A bad brush or face is a warning, and the rest is compiled.
///
/// # Errors
/// When nothing usable is left, a limit is passed, or an option is out of range.
pub fn compile(scene: &Scene, options: &Options) -> Result<Compiled, CompileError> {
    compile_with_progress(scene, options, |_| {})
}

/// Like [`compile`], and tells `progress` from time to time how much is done, from 0 to 1.
///
/// # Errors
/// As for [`compile`].
pub fn compile_with_progress(
    scene: &Scene,
    options: &Options,
    progress: impl Fn(f32) + Sync,
) -> Result<Compiled, CompileError> {
    if let Some(thickness) = options.thickness.filter(|t| !(*t > 0.0 && *t <= MAX_COORDINATE)) {
        return Err(CompileError::Thickness(thickness));
    }
    let run = || {
        let mut warnings = Vec::new();
        let (map, summary) = v1::compile(scene, options.thickness, &mut warnings, &progress)?;
        Ok(Compiled { map, warnings, summary })
    };
    match options.threads {
        None => run(),
        Some(threads) => rayon::ThreadPoolBuilder::new()
            .num_threads(threads.get())
            .build()
            .map_err(|error| CompileError::Threads(error.to_string()))?
            .install(run),
    }
}
