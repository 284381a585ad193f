//! The emitter of version 2.
//!
//! Each model is compiled alone. Its walls give a [`tree`], and the faces that are drawn or are
//! sheets give [`polygons`], which the tree does not touch. [`records`] puts the models together.

mod polygons;
mod records;
mod spatial_order;
mod tree;
mod triangulate;
mod welded;

use rayon::prelude::*;

use super::partition::Draft;
use super::report::{CompileError, Summary};
use super::surface::{self, FaceUse, Input};
use crate::format::{Bounds, ContentFlags};
use crate::level::Level;
use crate::scene::{Brush, Place, Scene, Substance, Warning};
use records::CompiledModel;

pub(super) fn compile(
    scene: &Scene,
    warnings: &mut Vec<Warning>,
    progress: &(dyn Fn(f32) + Sync),
) -> Result<(Level<'static>, Summary), CompileError> {
    if scene.is_read_for_version_1 {
        let message = "the source was read for version 1, and so without its entities; set the `version` of the importer's options";
        warnings.push(Warning::new(Place::Unknown, message));
    }
    let world = Input { brushes: &scene.brushes, meshes: &scene.meshes, scene, contents_of };
    let mut inputs = vec![(world, [0.0; 3])];
    for (number, entity) in scene.entities.iter().enumerate() {
        if let Some(model) = &entity.model {
            if !model.origin.iter().all(|value| value.is_finite()) {
                return Err(CompileError::Origin(number));
            }
            inputs.push((
                Input { brushes: &model.brushes, meshes: &model.meshes, ..world },
                model.origin,
            ));
        }
    }
    // The world is nearly all of the work, so its progress stands for the whole.
    let compile = |(number, (input, origin))| {
        let mut warnings = Vec::new();
        let model = compile_model(
            input,
            origin,
            &mut warnings,
            if number == 0 { progress } else { &|_| {} },
        );
        model.map(|model| (model, warnings))
    };
    let compiled: Vec<_> = inputs.into_par_iter().enumerate().map(compile).collect();

    let (mut models, mut summary) = (Vec::new(), Summary::default());
    for outcome in compiled {
        let ((model, own_summary), own_warnings) = outcome?;
        summary.add(&own_summary);
        warnings.extend(own_warnings);
        models.push(model);
    }
    if summary.brushes + summary.triangles == 0 {
        return Err(CompileError::NoGeometry(std::mem::take(warnings)));
    }
    Ok((records::write(scene, models)?, summary))
}

fn compile_model(
    input: Input<'_>,
    origin: [f32; 3],
    warnings: &mut Vec<Warning>,
    progress: &(dyn Fn(f32) + Sync),
) -> Result<(CompiledModel, Summary), CompileError> {
    let Some((surface, mut faces, volumes)) = surface::build(input, FaceUse::Separate, warnings)?
    else {
        let (tree, bounds) = (Draft::default(), Bounds::default());
        progress(1.0);
        return Ok((
            CompiledModel { tree, mesh: Default::default(), bounds, origin },
            Summary::default(),
        ));
    };
    let walls = std::mem::take(&mut faces.walls);
    let (tree, mesh) = rayon::join(
        || tree::build(&surface, walls, volumes, progress),
        || polygons::build(&surface, faces),
    );
    let corners = [surface.bounds.min, surface.bounds.max]
        .map(|corner| surface.tolerances.rounded(corner).into());
    let bounds = mesh.vertices.iter().map(|vertex| Bounds::at(vertex.position));
    let bounds = bounds.fold(Bounds { min: corners[0], max: corners[1] }, Bounds::union);
    Ok((CompiledModel { tree: tree?, mesh, bounds, origin }, surface.summary))
}

fn contents_of(brush: &Brush) -> ContentFlags {
    brush.contents.unwrap_or(match brush.substance {
        Substance::Opaque => ContentFlags::SOLID,
        Substance::SeeThrough => ContentFlags::WINDOW,
        Substance::Passable => ContentFlags::NONE,
    })
}
