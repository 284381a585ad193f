//! Sources that are read for version 2, compiled, and read back from their bytes.

mod contents;
mod entities;
mod faces;
mod marks;
mod materials;
mod models;
mod nodes;
mod props;
mod shaders;
mod structure;

use absp::format::ModelId;
use absp::import::{self, Format, Game, Imported, Options};
use absp::{ContentFlags, Level, Version, compile};

use crate::map_text::{cube, entity};
use crate::scenes::vector::{V, cross, norm, sub, wide};

/// Inside the cube at x = 0.
const CENTRE: [f32; 3] = [32.0; 3];
/// Of one face of a cube.
const FACE: f64 = 4096.0;

fn options() -> Options {
    let mut options = Options::default();
    options.version = Version::V2;
    options
}

fn options_of(game: Game) -> Options {
    let mut options = options();
    options.game = Some(game);
    options
}

#[track_caller]
fn compiled(imported: &Imported) -> Level<'static> {
    let compiled = compile::compile_level(&imported.scene, &compile::Options::default()).unwrap();
    let bytes = compiled.level.to_bytes();
    assert_eq!(Level::check(&bytes), []);
    Level::from_bytes(&bytes).unwrap().into_owned()
}

/// Those of the importer, and then those of the compiler.
fn warnings_of(imported: &Imported) -> Vec<String> {
    let mut options = compile::Options::default();
    options.no_fill = true;
    let compiled = compile::compile_level(&imported.scene, &options).unwrap();
    imported.warnings.iter().chain(&compiled.warnings).map(ToString::to_string).collect()
}

#[track_caller]
fn level_with(source: impl AsRef<[u8]>, options: &Options) -> Level<'static> {
    compiled(&import::from_bytes(source.as_ref(), Format::Map, options).unwrap())
}

#[track_caller]
fn level(source: impl AsRef<[u8]>) -> Level<'static> {
    level_with(source, &options())
}

/// An entity with a model, for the end of a source whose other brushes may all be left out.
fn ballast() -> String {
    entity("func_wall", &[], &cube(1024, "ballast"))
}

fn contents(level: &Level<'_>, model: u32, point: [f32; 3]) -> ContentFlags {
    level.collider(ModelId(model)).unwrap().contents(point)
}

fn drawn_triangles(level: &Level<'_>, model: u32) -> Vec<[V; 3]> {
    let indices = level.draw_calls(ModelId(model)).flat_map(|call| call.indices.step_by(3));
    let position = |corner: u32| wide(level.vertices()[corner as usize].position);
    indices.map(|index| level.triangles()[index as usize / 3].corners.map(position)).collect()
}

/// The area of some triangles, in faces of a cube.
fn faces_in(triangles: impl IntoIterator<Item = [V; 3]>) -> f64 {
    let area = |[a, b, c]: [V; 3]| norm(cross(sub(b, a), sub(c, a))) / 2.0;
    triangles.into_iter().map(area).sum::<f64>() / FACE
}

fn drawn_faces(level: &Level<'_>, model: u32) -> f64 {
    faces_in(drawn_triangles(level, model))
}

fn classes(level: &Level<'_>) -> Vec<String> {
    level.entities().map(|entity| entity.class().into_owned()).collect()
}
