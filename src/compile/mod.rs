//! Builds a file from a [`Scene`] of brushes and meshes: [`compile`] one of version 1, and
//! [`compile_level`] one of version 2.
//!
//! ```
//! use absp::compile::{Brush, Material, Options, Scene, compile};
//!
//! let mut scene = Scene::default();
//! let stone = scene.add_material(Material::new("stone"));
//! scene.brushes.push(Brush::cuboid([-64.0, -64.0, -16.0], [64.0, 64.0, 0.0], Some(stone)));
//!
//! let map = compile(&scene, &Options::default())?.map;
//! assert_eq!(map.polygons().len(), 6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Either is right for any reader of the format: no point or ray is misjudged farther from a
//! surface than the level's [tolerance](crate::Bounds::tolerance). The same scene gives the same
//! bytes, on any number of threads.

mod enclosure;
mod geometry;
mod partition;
mod progress;
mod report;
mod starts;
mod surface;
mod tolerance;
mod v1;
mod v2;

use std::num::NonZeroUsize;

pub use enclosure::{Enclosure, Leak};
pub use progress::Progress;
pub use report::{CompileError, Summary};
#[cfg(feature = "import")]
pub(crate) use surface::bounds_of_brush;

pub use crate::scene::lighting;
pub use crate::scene::{
    Barrier, Body, Brush, Entity, Image, Look, Material, Mesh, MeshRole, Model, Pair, Place, Scene,
    Side, Substance, Texture, Texturing, Triangle, Warning,
};

use crate::{Level, Map, format::MaterialId, scene::MAX_COORDINATE};

/// How to compile.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The depth of the solid behind the faces of open meshes. By default it is 1/1000 of
    /// each part's size, and it is never less than 0.4 of the tolerance. Version 2 has no backing, and
    /// ignores this.
    pub thickness: Option<f64>,
    /// How many threads to use. By default, those of the current `rayon` pool: one for each core.
    pub threads: Option<NonZeroUsize>,
    /// In version 2, leave the outside of a sealed level as it is, and give no warning of a leak.
    pub no_fill: bool,
    /// In version 2, how much work goes into the potentially visible set of a sealed level.
    pub vis: Vis,
    /// In version 2, make sheets of the closed parts of meshes too, unless they block nothing, as
    /// water and triggers do. That needs no tree, and so far less time and memory.
    pub all_sheets: bool,
    /// What is told from time to time how much is done.
    pub progress: Option<Progress>,
}

impl Options {
    fn report(&self, done: f32) {
        self.progress.iter().for_each(|progress| progress.report(done));
    }
}

/// How much work goes into visibility. With any of them, nothing that can be seen is called hidden.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Vis {
    /// Follow the lines of sight through each portal.
    #[default]
    Full,
    /// Follow every portal that leads away from the first. Much more is taken as visible.
    Fast,
    /// Store no clusters, so that everything is visible.
    None,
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

/// The result of [`compile_level`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CompiledLevel {
    /// The level.
    pub level: Level<'static>,
    /// The brushes and faces that were left out or altered.
    pub warnings: Vec<Warning>,
    /// What the scene turned out to hold.
    pub summary: Summary,
    /// Whether the level is sealed, and if not, why.
    pub enclosure: Enclosure,
    /// For each polygon, which of the scene's materials it has. Several may be stored as one.
    #[cfg_attr(not(feature = "bake"), expect(dead_code))]
    pub(crate) scene_materials: Vec<Option<MaterialId>>,
}

/// Builds a map of version 1 from the world of a scene, and leaves out what that version cannot hold.
/// A bad brush or face is a warning, and the rest is compiled.
///
/// # Errors
/// When nothing usable is left, a limit is passed, or an option is out of range.
pub fn compile(scene: &Scene, options: &Options) -> Result<Compiled, CompileError> {
    if let Some(thickness) = options.thickness.filter(|t| !(*t > 0.0 && *t <= MAX_COORDINATE)) {
        return Err(CompileError::Thickness(thickness));
    }
    on_threads(options.threads, || {
        let mut warnings = Vec::new();
        let (map, summary) =
            v1::compile(scene, options.thickness, &mut warnings, &|done| options.report(done))?;
        Ok(Compiled { map, warnings, summary })
    })
}

/// Builds a level of version 2 from a scene, with its entities, their models, and every kind of
/// contents. If it is [sealed](Enclosure), its outside is made solid and its visibility is found.
/// A bad brush or face is a warning, as is a leak, and the rest is compiled.
///
/// ```
/// use absp::ContentFlags;
/// use absp::compile::{Brush, Entity, Options, Scene, Substance, compile_level};
///
/// let mut scene = Scene::default();
/// let mut pool = Brush::cuboid([-64.0, -64.0, -32.0], [64.0, 64.0, 0.0], None);
/// (pool.substance, pool.contents) = (Substance::Passable, Some(ContentFlags::WATER));
/// scene.brushes.push(pool);
/// scene.entities.push(Entity::new("info_player_start").with("origin", "0 0 24"));
///
/// let level = compile_level(&scene, &Options::default())?.level;
/// assert_eq!(level.entities().map(|entity| entity.class()).collect::<Vec<_>>(), ["worldspawn", "info_player_start"]);
/// # Ok::<(), absp::compile::CompileError>(())
/// ```
///
/// # Errors
/// When no model has anything usable, a limit is passed, or an origin is not finite.
pub fn compile_level(scene: &Scene, options: &Options) -> Result<CompiledLevel, CompileError> {
    on_threads(options.threads, || v2::compile(scene, options, &|done| options.report(done)))
}

pub(crate) fn on_threads<T: Send>(
    threads: Option<NonZeroUsize>,
    run: impl FnOnce() -> Result<T, CompileError> + Send,
) -> Result<T, CompileError> {
    let Some(threads) = threads else { return run() };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build();
    pool.map_err(|error| CompileError::Threads(error.to_string()))?.install(run)
}
