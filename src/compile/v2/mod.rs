//! The emitter of version 2.
//!
//! Each model is compiled alone. Its walls give a [`tree`], and the faces that are drawn or are
//! sheets give [`polygons`], which the tree does not touch. The [`world`] also has its [`outside`]
//! filled and its [`visibility`] found. [`records`] puts the models together.

mod cap;
mod hierarchy;
mod outside;
mod polygons;
mod records;
mod sight;
mod space;
mod tree;
mod visibility;
mod world;

use rayon::prelude::*;

use super::report::{CompileError, Summary};
use super::surface::{self, FaceUse, Faces, Input, MeshUse, Surface, Volumes};
use super::{CompiledLevel, Enclosure, Options};
use crate::format::{Bounds, ContentFlags};
use crate::scene::{Brush, Place, Scene, Substance, Warning};
use polygons::IndexedMesh;
use records::CompiledModel;
use tree::{Source, Tree};
use world::{Clusters, Task};

/// One model, and what was found on the way.
#[derive(Default)]
struct Outcome {
    model: CompiledModel,
    summary: Summary,
    warnings: Vec<Warning>,
}

pub(super) fn compile(
    scene: &Scene,
    options: &Options,
    progress: &(dyn Fn(f32) + Sync),
) -> Result<CompiledLevel, CompileError> {
    let mesh_use = if options.all_sheets { MeshUse::AllSheets } else { MeshUse::Contents };
    let input =
        Input { brushes: &scene.brushes, meshes: &scene.meshes, scene, contents_of, mesh_use };
    let of_entity = |(number, entity): (usize, &crate::scene::Entity)| {
        let model = entity.model.as_ref()?;
        Some(match model.origin.iter().all(|value| value.is_finite()) {
            true => compile_model(
                Input { brushes: &model.brushes, meshes: &model.meshes, ..input },
                model.origin,
            ),
            false => Err(CompileError::Origin(number)),
        })
    };
    // The world is nearly all of the work, so its progress stands for the whole.
    let (world, others): (_, Vec<_>) = rayon::join(
        || compile_world(input, options, progress),
        || scene.entities.par_iter().enumerate().filter_map(of_entity).collect(),
    );
    let (world, enclosure, clusters) = world?;
    progress(1.0);

    let (mut models, mut summary, mut warnings) = (Vec::new(), Summary::default(), Vec::new());
    if scene.is_read_for_version_1 {
        let message = "the source was read for version 1, and so without entities, contents or whole materials; set the `version` of the importer's options";
        warnings.push(Warning::new(Place::Unknown, message));
    }
    for outcome in [Ok(world)].into_iter().chain(others) {
        let outcome = outcome?;
        summary.add(&outcome.summary);
        warnings.extend(outcome.warnings);
        models.push(outcome.model);
    }
    if summary.brushes + summary.triangles == 0 {
        return Err(CompileError::NoGeometry(warnings));
    }
    let is_filled = enclosure == Enclosure::Sealed && !options.no_fill;
    let level = records::write(scene, models, is_filled, clusters)?;
    Ok(CompiledLevel { level, warnings, summary, enclosure })
}

fn compile_world(
    input: Input<'_>,
    options: &Options,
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
    outcome.finish(surface, world.tree, world.mesh);
    Ok((outcome, world.enclosure, world.clusters))
}

fn compile_model(input: Input<'_>, origin: [f32; 3]) -> Result<Outcome, CompileError> {
    let mut outcome = Outcome::default();
    outcome.model.origin = origin;
    if let Some((surface, faces, volumes)) =
        surface::build(input, FaceUse::Separate, &mut outcome.warnings)?
    {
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
    let source = Source { walls: faces.take_walls(), volumes, void: None };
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
