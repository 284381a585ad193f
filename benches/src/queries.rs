//! Rays, points, boxes and the time to a first answer, on one level.

use absp::{Map, compile::Scene, query::Tree};
use std::hint::black_box;

use crate::peers::{Indexed, Obvhs, Parry, Segment};
use crate::scenes::random::Random;
use crate::scenes::vector::{add, mul, narrow, norm, sub, wide};
use crate::table::{Target::Faster, duration, race, row, seconds};

const RAYS: usize = 100_000;
const POINTS: usize = 20_000;
const BOXES: usize = 5_000;

/// The peers get a mesh as its source has it, and a level of brushes as we draw it.
fn triangles(scene: &Scene, map: &Map<'_>) -> Vec<[[f32; 3]; 3]> {
    if scene.brushes.is_empty() {
        return crate::peers::triangles_of_meshes(scene);
    }
    let polygons = map.polygons().iter();
    polygons
        .flat_map(|p| {
            p.used_indices()
                .as_chunks::<3>()
                .0
                .iter()
                .map(|t| t.map(|index| p.vertices[index as usize].position))
        })
        .collect()
}

/// Rays as long as the level, in any direction, from empty space in its bounds. In a level of
/// brushes they start indoors, where a drawn face is hit along each of the six ways.
fn rays(tree: &Tree<'_>, is_indoors: bool) -> Vec<Segment> {
    let bounds = tree.map().bounds().unwrap();
    let corners = [bounds.min, bounds.max].map(wide);
    let (length, mut random) = (norm(sub(corners[1], corners[0])), Random(1));
    let is_enclosed = |start: [f32; 3]| {
        (0..6).all(|way| {
            let mut end = start;
            end[way / 2] += [1.0, -1.0][way % 2] * length as f32;
            tree.cast_ray(start, end).is_some_and(|hit| hit.polygon.is_some())
        })
    };
    let tries = (0..1000 * RAYS).map(|_| {
        let start = random.within(corners);
        [start, add(start, mul(random.direction(), length))].map(narrow)
    });
    let rays: Vec<_> = tries
        .filter(|&[start, _]| {
            !tree.contents(start).is_solid() && (!is_indoors || is_enclosed(start))
        })
        .take(RAYS)
        .collect();
    assert!(rays.len() == RAYS, "the level has almost no room inside");
    rays
}

/// Seconds for each question.
fn each<Q: Copy, A>(questions: &[Q], ask: impl Fn(Q) -> A) -> impl FnMut() -> f64 {
    move || {
        seconds(|| questions.iter().for_each(|&question| drop(black_box(ask(question)))))
            / questions.len() as f64
    }
}

pub fn run(name: &str, scene: &Scene, map: &Map<'_>) {
    let (tree, triangles, is_level) =
        (Tree::new(map.clone()), triangles(scene, map), !scene.brushes.is_empty());
    let mesh = Indexed::new(&triangles);
    let (parry, oriented, obvhs) =
        (Parry::new(mesh.clone()), Parry::oriented(mesh.clone()), Obvhs::new(&triangles));

    let rays = rays(&tree, is_level);
    let [ours, by_parry, binary, wide_tree] = race([
        &mut each(&rays, |[start, end]| tree.cast_ray(start, end)),
        &mut each(&rays, |ray| parry.cast_ray(ray)),
        &mut each(&rays, |ray| obvhs.cast_binary(ray)),
        &mut each(&rays, |ray| obvhs.cast_wide(ray)),
    ]);
    // Liquids stop only the peers, and invisible walls only us.
    let agrees = |&&ray: &&Segment| {
        (tree.cast_ray(ray[0], ray[1]).map_or(2.0, |hit| hit.fraction)
            - obvhs.cast_binary(ray).unwrap_or(2.0))
        .abs()
            < 1e-3
    };
    let work =
        format!("Ray, {name} ({}% same hits)", 100 * rays.iter().filter(agrees).count() / RAYS);
    row(&work, "parry3d", [ours, by_parry], duration, Faster(if is_level { 2.0 } else { 1.0 }));
    if is_level {
        row(&format!("Ray, {name}"), "obvhs", [ours, binary.min(wide_tree)], duration, Faster(1.0));
    }

    let (bounds, mut random) = (map.bounds().unwrap(), Random(2));
    let points: Vec<_> =
        (0..POINTS).map(|_| narrow(random.within([bounds.min, bounds.max].map(wide)))).collect();
    let times = race([
        &mut each(&points, |point| tree.contents(point)),
        &mut each(&points, |point| oriented.contains(point)),
    ]);
    row(&format!("Point, {name}"), "parry3d", times, duration, Faster(10.0));

    // A player in a level, and a box to scale beside a mesh. It moves a sixteenth of the level.
    let half = [16.0, 16.0, 28.0].map(|units| {
        if is_level { units } else { units * (bounds.max[0] - bounds.min[0]) / 2048.0 }
    });
    let moves = rays.iter().filter(|ray| !tree.overlaps_box(ray[0], half)).take(BOXES);
    let moves: Vec<_> = moves
        .map(|&[start, end]| {
            [start, [0, 1, 2].map(|axis| start[axis] + (end[axis] - start[axis]) / 16.0)]
        })
        .collect();
    let times = race([
        &mut each(&moves, |[start, end]| tree.sweep_box(start, end, half)),
        &mut each(&moves, |sweep| parry.sweep_box(sweep, half)),
    ]);
    row(&format!("Box sweep, {name}"), "parry3d", times, duration, Faster(3.0));

    let bytes = map.to_bytes();
    let first_answer = || {
        let tree = Tree::new(Map::from_bytes(black_box(&bytes)).unwrap());
        (tree.cast_ray(rays[0][0], rays[0][1]), tree)
    };
    let times = race([&mut || seconds(first_answer), &mut || {
        let mesh = mesh.clone();
        seconds(|| Parry::new(mesh))
    }]);
    row(&format!("Bytes to first answer, {name}"), "parry3d's build", times, duration, Faster(2.0));
}
