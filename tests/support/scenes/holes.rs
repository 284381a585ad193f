//! Overlapping closed meshes whose faces nearly coincide, which must leave no hole in what is drawn.

use absp::compile::{Options, Scene, compile, compile_level};
use absp::query::Tree;

use super::audit::assert_none_wrong;
use super::random::Random;
use super::scene_text;
use super::shapes::{cuboid, mesh_of};
use super::vector::{V, add, bounds, cross, dot, lerp, mul, narrow, norm, sub, unit, wide};

/// Boxes on one grid, tilted together, and written with 4 or 5 decimals as an exporter would.
pub fn rounded_boxes(choose: &mut dyn FnMut(usize) -> usize) -> Scene {
    let axis = unit([(); 3].map(|()| choose(200) as f64 - 99.5));
    let (sin, cos) = (0.1 + choose(250) as f64 / 100.0).sin_cos();
    let turn =
        |v| add(add(mul(v, cos), mul(cross(axis, v), sin)), mul(axis, dot(axis, v) * (1.0 - cos)));
    let (steps, cell) = ([1e4, 1e5][choose(2)], [0.25, 1.0, 6.0, 40.0][choose(4)]);
    let rounded = |point: V| turn(mul(point, cell)).map(|value| (value * steps).round() / steps);
    let mut scene = Scene::default();
    for _ in 0..2 + choose(14) {
        let low = [(); 3].map(|()| choose(3) as f64);
        let high = add(low, [(); 3].map(|()| [1.5, 1.5, 1.0, 2.0][choose(4)]));
        scene.meshes.push(mesh_of(cuboid(low, high).into_iter().map(|face| face.map(rounded))));
    }
    scene
}

/// In both versions, every ray from outside that hits names a drawn polygon. The scene must be drawn
/// objects alone.
#[track_caller]
pub fn assert_no_holes(scene: &Scene, rays: usize, seed: u64) {
    let tree = Tree::new(compile(scene, &Options::default()).unwrap().map);
    let level = compile_level(scene, &Options::default()).unwrap().level;
    let corners =
        scene.meshes.iter().flat_map(|mesh| &mesh.vertices).map(|vertex| wide(vertex.position));
    let (random, [low, high]) = (&mut Random(seed), bounds(corners));
    let (mut wrong, mut hits) = (Vec::new(), 0);
    for _ in 0..rays {
        let mesh = &scene.meshes[random.below(scene.meshes.len())];
        let [a, b, c] = random
            .pick(&mesh.triangles)
            .corners
            .map(|corner| wide(mesh.vertices[corner as usize].position));
        let aim = lerp(lerp(a, b, random.between(0.0, 1.0)), c, random.between(0.0, 1.0));
        let start = add(lerp(low, high, 0.5), mul(random.direction(), norm(sub(high, low))));
        let [start, end] = [start, lerp(start, aim, 1.1)].map(narrow);
        for (version, hit) in
            [(1, tree.cast_ray(start, end)), (2, level.world().cast_ray(start, end))]
        {
            hits += usize::from(hit.is_some());
            if hit.is_some_and(|hit| hit.polygon.is_none()) {
                wrong.push(format!("version {version}: {start:?} to {end:?} gives {hit:?}"));
            }
        }
    }
    if !wrong.is_empty() {
        eprintln!("{}", scene_text::write(scene));
    }
    assert_none_wrong(&wrong);
    assert!(hits > rays);
}
