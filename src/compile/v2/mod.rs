//! The emitter of version 2.
//!
//! Each model is compiled alone. Its walls give a [`tree`], and the faces that are drawn or are
//! sheets give [`polygons`], which the tree does not touch. The [`world`] also has its [`outside`]
//! filled and its [`visibility`] found. [`records`] puts the models together, and
//! [`extensions`] adds how they look.

mod cap;
mod extensions;
mod hierarchy;
mod outside;
mod phong;
mod polygons;
mod pool;
mod records;
mod sight;
mod space;
mod tree;
mod visibility;
mod world;

use rayon::prelude::*;

use super::report::{CompileError, Summary};
use super::starts;
use super::surface::{self, FaceUse, Faces, Input, MeshUse, OPAQUE, Surface, Volumes};
use super::{CompiledLevel, Enclosure, Options};
use crate::Level;
use crate::format::{Bounds, ContentFlags};
use crate::scene::{Brush, Model, Place, Scene, Substance, Warning};
use polygons::IndexedMesh;
use records::CompiledModel;
use space::Space;
use tree::{Tree, TreeInput};
use world::{Clusters, Task};

/// One model, and what was found on the way.
#[derive(Default)]
struct Outcome {
    model: CompiledModel,
    summary: Summary,
    warnings: Vec<Warning>,
    /// For the world of a level that has [pools](pool): where it is not opaque.
    open_space: Option<Space>,
}

pub(super) fn compile(
    scene: &Scene,
    options: &Options,
    progress: &(dyn Fn(f32) + Sync),
) -> Result<CompiledLevel, CompileError> {
    let mesh_use = if options.all_sheets { MeshUse::AllSheets } else { MeshUse::Contents };
    let input =
        Input { brushes: &scene.brushes, meshes: &scene.meshes, scene, contents_of, mesh_use };
    let owned = scene.entities.iter().enumerate();
    let owned = owned.filter_map(|(number, entity)| Some((number, entity.model.as_ref()?)));
    let (pools, others): (Vec<_>, Vec<_>) = owned.partition(|(_, model)| pool::is_pool(model));
    let compile_all = |models: &[(usize, &Model)], world| -> Vec<_> {
        let one = |&(number, model): &(usize, &Model)| {
            let input = Input { brushes: &model.brushes, meshes: &model.meshes, ..input };
            match model.origin.iter().all(|value| value.is_finite()) {
                true => (number, compile_model(input, model.origin, world)),
                false => (number, Err(CompileError::Origin(number))),
            }
        };
        models.par_iter().map(one).collect()
    };
    // The world is nearly all of the work, so its progress stands for the whole.
    let (world, mut others) = rayon::join(
        || compile_world(input, options, !pools.is_empty(), progress),
        || compile_all(&others, None),
    );
    let (mut world, enclosure, clusters) = world?;
    let open_space = world.open_space.take();
    others.extend(compile_all(&pools, open_space.as_ref()));
    others.sort_by_key(|model| model.0);
    progress(1.0);

    let (mut models, mut summary) = (Vec::new(), Summary::default());
    let mut warnings = scene.v2_warnings.clone();
    for outcome in [Ok(world)].into_iter().chain(others.into_iter().map(|model| model.1)) {
        let outcome = outcome?;
        summary.add(&outcome.summary);
        warnings.extend(outcome.warnings);
        models.push(outcome.model);
    }
    if summary.brushes + summary.triangles == 0 {
        return Err(CompileError::NoGeometry(warnings));
    }
    let is_filled = enclosure == Enclosure::Sealed && !options.no_fill;
    let polygons = models.iter().flat_map(|model| &model.mesh.polygons);
    let scene_materials = polygons.map(|polygon| polygon.material_id()).collect();
    models.par_iter_mut().for_each(|model| phong::smooth(&mut model.mesh, &scene.materials));
    let level = records::write(scene, models, is_filled, clusters)?;
    warnings.extend(starts_in_solid(scene, &level, summary.tolerance));
    Ok(CompiledLevel { level, warnings, summary, enclosure, scene_materials })
}

/// Of the models, only walls count. A game moves the others before the player comes.
fn starts_in_solid(scene: &Scene, level: &Level<'_>, tolerance: f64) -> Vec<Warning> {
    let walls =
        ["func_wall", "func_static"].into_iter().flat_map(|class| level.entities_of_class(class));
    let walls: Vec<_> = walls.filter_map(|wall| level.place(wall.model()?)).collect();
    starts::in_solid(scene, tolerance, |point| level.world().with_models(&walls).blocks(point))
}

fn compile_world(
    input: Input<'_>,
    options: &Options,
    has_pools: bool,
    progress: &(dyn Fn(f32) + Sync),
) -> Result<(Outcome, Enclosure, Option<Clusters>), CompileError> {
    let mut outcome = Outcome::default();
    let warnings = &mut outcome.warnings;
    let Some((mut surface, faces, volumes)) =
        surface::build(input, FaceUse::SeparateWithStructure, warnings)?
    else {
        return Ok((outcome, Enclosure::NoStructure, None));
    };
    let world = Task { scene: input.scene, options, warnings, progress }.build(
        &mut surface,
        faces,
        volumes,
    )?;
    outcome.open_space = has_pools.then(|| Space::new(&world.tree, OPAQUE, surface.tolerances));
    outcome.finish(surface, world.tree, world.mesh);
    Ok((outcome, world.enclosure, world.clusters))
}

/// A pool is given the `world`'s open space.
fn compile_model(
    input: Input<'_>,
    origin: [f32; 3],
    world: Option<&Space>,
) -> Result<Outcome, CompileError> {
    let mut outcome = Outcome::default();
    outcome.model.origin = origin;
    if let Some((surface, mut faces, volumes)) =
        surface::build(input, FaceUse::Separate, &mut outcome.warnings)?
    {
        if let Some(world) = world {
            let up = starts::up_vector(input.scene.up).as_dvec3();
            faces.visuals = pool::exposed(faces.visuals, &surface, world, up);
        }
        let (tree, mesh) = build_unfilled(&surface, faces, volumes, &|_| {})?;
        outcome.finish(surface, tree, mesh);
    }
    Ok(outcome)
}

fn build_unfilled(
    surface: &Surface<'_>,
    mut faces: Faces,
    volumes: Volumes,
    progress: &(dyn Fn(f32) + Sync),
) -> Result<(Tree, IndexedMesh), CompileError> {
    let source =
        TreeInput { walls: faces.take_walls(), volumes, void: None, is_of_structure: false };
    let (tree, mesh) = rayon::join(
        || tree::build(surface, source, progress),
        || polygons::build(surface, faces, None),
    );
    Ok((tree?.merge_leaves(None), mesh))
}

impl Outcome {
    fn finish(&mut self, surface: Surface<'_>, tree: Tree, mesh: IndexedMesh) {
        if mesh.has_t_junctions {
            let message = "so many sheets overlap along one line that the T-junctions of all the model's sheets were left open, and thin cracks may show";
            self.warnings.push(Warning::new(Place::Unknown, message));
        }
        let [min, max] = [surface.bounds.min, surface.bounds.max]
            .map(|corner| surface.tolerances.rounded(corner).into());
        let bounds = mesh.vertices.iter().map(|vertex| Bounds::at(vertex.position));
        let bounds = bounds.fold(Bounds { min, max }, Bounds::union);
        self.model = CompiledModel { tree: tree.draft, mesh, bounds, origin: self.model.origin };
        self.summary = surface.summary;
    }
}

fn contents_of(brush: &Brush) -> ContentFlags {
    brush.contents.unwrap_or(match brush.substance {
        Substance::Opaque => ContentFlags::SOLID,
        Substance::SeeThrough => ContentFlags::WINDOW,
        Substance::Passable => ContentFlags::NONE,
    })
}
