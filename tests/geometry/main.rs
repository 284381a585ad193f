//! The compiler, the queries and the pictures, against brute force.

mod actors;
mod boxes;
mod brushes;
mod capsule_character;
mod character;
mod colours;
mod cones;
mod contents;
mod copies;
mod corners;
mod crossings;
mod edges;
mod export;
mod fill;
mod floor_plans;
mod hit_points;
mod level_meshes;
mod level_surface;
mod levels;
mod levels_sight;
mod levels_v2;
mod mesh_structure;
mod meshes;
mod pictures;
mod placed;
mod prepared;
mod quake_brushes;
mod random_walk;
mod reference;
mod round_shapes;
mod slivers;
mod traces;
mod triangles;
mod upgrade;
mod visibility;

use absp::compile::{Brush, Options, Scene, compile, compile_level};
use absp::format::Version;
use absp::{Level, Map, import};
use absp_test_support::{records, scenes};
use scenes::audit::{assert_none_wrong, assert_sound};
use scenes::vector::{V, norm};

/// Compiles with no warning to a file with no fault, in which each drawn polygon splits once.
#[track_caller]
fn build(scene: &Scene) -> Map<'static> {
    let compiled = compile(scene, &Options::default()).unwrap();
    assert_eq!(compiled.warnings, []);
    assert_sound(&compiled.map);
    compiled.map
}

/// The same for version 2, with no T-junction and no triangle without area.
#[track_caller]
fn build_level(scene: &Scene) -> Level<'static> {
    let compiled = compile_level(scene, &Options::default()).unwrap();
    assert_eq!(compiled.warnings, []);
    assert_eq!(Level::check(&compiled.level.to_bytes()), []);
    assert_none_wrong(&scenes::level_audit::surface_faults(&compiled.level));
    compiled.level
}

fn for_version_2() -> import::Options {
    let mut options = import::Options::default();
    options.version = Version::V2;
    options
}

fn sample_for_version_2() -> Scene {
    let source = include_bytes!("../../examples/courtyard.map");
    import::from_bytes(source, import::Format::Map, &for_version_2()).unwrap().scene
}

fn sample_as_version_2() -> Level<'static> {
    build_level(&sample_for_version_2())
}

/// A source in the folder `cases`.
fn case(name: &str) -> Scene {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/geometry/cases");
    import::from_path(path.join(name), &for_version_2()).unwrap().scene
}

fn brush_scene(brushes: impl IntoIterator<Item = Brush>) -> Scene {
    let mut scene = Scene::default();
    scene.brushes.extend(brushes);
    scene
}

fn mesh_scene(triangles: impl IntoIterator<Item = [V; 3]>) -> Scene {
    let mut scene = Scene::default();
    scene.meshes.push(scenes::shapes::mesh_of(triangles));
    scene
}

fn sample_level() -> Scene {
    let source = include_bytes!("../../examples/courtyard.map");
    import::from_bytes(source, import::Format::Map, &import::Options::default()).unwrap().scene
}

fn drawn_area(map: &Map<'_>) -> f64 {
    map.polygons()
        .iter()
        .filter(|polygon| polygon.is_drawn())
        .map(|polygon| norm(polygon.plane_normal()) / 2.0)
        .sum()
}
