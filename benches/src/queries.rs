//! Rays, points, boxes and the time to load and answer one query, on one level.

use absp::format::{Bounds, Version};
use absp::{UpAxis, query::Shape};
use std::{hint::black_box, path::Path};

use crate::peers::{Indexed, Obvhs, Parry, Segment, triangles_of_meshes};
use crate::scenes::random::Random;
use crate::scenes::vector::{add, mul, narrow, norm, sub, wide};
use crate::subject::{Subject, read};
use crate::table::Target::{Faster, Unset};
use crate::table::{duration, each, name_of, race, row, seconds};

pub const RAYS: usize = 100_000;
const POINTS: usize = 20_000;
const BOXES: usize = 5_000;

/// Rays as long as the level, in any direction, from open space in its bounds. In a level of
/// brushes they start indoors, where a drawn face is hit along each of the six ways.
pub fn rays(ours: &impl Subject, is_indoors: bool, count: usize) -> Vec<Segment> {
    let corners = [ours.extent().min, ours.extent().max].map(wide);
    let (length, mut random) = (norm(sub(corners[1], corners[0])), Random(1));
    let is_enclosed = |start: [f32; 3]| {
        (0..6).all(|way| {
            let mut end = start;
            end[way / 2] += [1.0, -1.0][way % 2] * length as f32;
            ours.ray([start, end]).is_some_and(|hit| hit.polygon.is_some())
        })
    };
    let tries = (0..1000 * count).map(|_| {
        let start = random.within(corners);
        [start, add(start, mul(random.direction(), length))].map(narrow)
    });
    let rays: Vec<_> = tries
        .filter(|&[start, _]| !ours.blocks(start) && (!is_indoors || is_enclosed(start)))
        .take(count)
        .collect();
    assert!(rays.len() == count, "the level has almost no room inside");
    rays
}

/// The half-extents of a player in a level, and of a box to scale beside a mesh.
pub fn player(bounds: Bounds, is_level: bool) -> [f32; 3] {
    let scale = if is_level { 1.0 } else { (bounds.max[0] - bounds.min[0]) / 2048.0 };
    [16.0, 16.0, 28.0].map(|units| units * scale)
}

pub fn shortened([start, end]: Segment, times: f32) -> Segment {
    [start, [0, 1, 2].map(|axis| start[axis] + (end[axis] - start[axis]) / times)]
}

/// A sixteenth of the rays whose start has room.
pub fn moves(rays: &[Segment], has_room: impl Fn([f32; 3]) -> bool) -> Vec<Segment> {
    rays.iter()
        .filter(|ray| has_room(ray[0]))
        .take(BOXES)
        .map(|&ray| shortened(ray, 16.0))
        .collect()
}

pub fn run<S: Subject>(path: &Path) {
    let (name, scene) = (name_of(path), read(path, S::VERSION));
    let (ours, is_level) = (S::compile(&scene), !scene.brushes.is_empty());
    let [for_rays, for_boxes, for_first_answer] = match (S::VERSION, is_level) {
        (Version::V1, true) => [2.0, 3.0, 2.0],
        (Version::V1, false) => [1.0, 3.0, 2.0],
        (_, true) => [3.0, 4.0, 10.0],
        (_, false) => [1.5, 1.5, 10.0],
    }
    .map(Faster);
    // The peers get a mesh as its source has it, and a level of brushes as we draw it.
    let triangles = if is_level { ours.drawn_triangles() } else { triangles_of_meshes(&scene) };
    let mesh = Indexed::new(&triangles);
    let (parry, oriented, obvhs) =
        (Parry::new(mesh.clone()), Parry::oriented(mesh.clone()), Obvhs::new(&triangles));

    let rays = rays(&ours, is_level, RAYS);
    let [by_us, by_parry, binary, wide_tree] = race([
        &mut each(&rays, |ray| ours.ray(ray)),
        &mut each(&rays, |ray| parry.cast_ray(ray)),
        &mut each(&rays, |ray| obvhs.cast_binary(ray)),
        &mut each(&rays, |ray| obvhs.cast_wide(ray)),
    ]);
    // A face that blocks nothing stops only the peers, and an invisible wall only us.
    let agrees = |&&ray: &&Segment| {
        let fractions = [ours.ray(ray).map(|hit| hit.fraction), obvhs.cast_binary(ray)];
        (fractions[0].unwrap_or(2.0) - fractions[1].unwrap_or(2.0)).abs() < 1e-3
    };
    let work =
        format!("Ray, {name} ({}% same hits)", 100 * rays.iter().filter(agrees).count() / RAYS);
    row(&work, "parry3d", [by_us, by_parry], duration, for_rays);
    let target = if is_level { Faster(1.0) } else { Unset };
    row(&format!("Ray, {name}"), "obvhs", [by_us, binary.min(wide_tree)], duration, target);

    let (bounds, mut random) = (ours.extent(), Random(2));
    let points: Vec<_> =
        (0..POINTS).map(|_| narrow(random.within([bounds.min, bounds.max].map(wide)))).collect();
    let times = race([
        &mut each(&points, |point| ours.blocks(point)),
        &mut each(&points, |point| oriented.contains(point)),
    ]);
    row(&format!("Point, {name}"), "parry3d", times, duration, Faster(10.0));

    let half = player(bounds, is_level);
    let moves = moves(&rays, |start| !ours.overlaps(start, half));
    let times = race([
        &mut each(&moves, |path| ours.sweep(path, half)),
        &mut each(&moves, |path| parry.sweep(path, Shape::Box { half_extents: half }, UpAxis::Z)),
    ]);
    row(&format!("Box sweep, {name}"), "parry3d", times, duration, for_boxes);

    let bytes = ours.bytes();
    let times =
        race([&mut || seconds(|| S::first_answer(black_box(&bytes), rays[0])), &mut || {
            let mesh = mesh.clone();
            seconds(|| Parry::new(mesh))
        }]);
    let work = format!("Loading and the first query, {name} ({:.1} MB)", bytes.len() as f64 / 1e6);
    row(&work, "parry3d's build", times, duration, for_first_answer);
}
