//! The audit of a whole level of version 2: each model under each mask, and the surface.

use absp::compile::{Options, Scene, compile_level};
use absp::{ContentFlags, Level};
use std::collections::HashMap;

use super::audit::{Questions, assert_none_wrong, wrong_answers, wrong_leaves};
use super::reference::Reference;
use super::scene_text;
use super::subject::Subject;
use super::vector::{V, add, cross, dot, mul, norm, sub, wide};

/// A scene compiles to a sound level, whose world agrees with brute force under each mask. If it
/// does not, the scene is printed, ready to be stored.
#[track_caller]
pub fn compile_and_audit_level(
    scene: &Scene,
    masks: &[ContentFlags],
    adjust: fn(Reference) -> Reference,
    questions: Questions,
    seed: u64,
) {
    let level = compile_level(scene, &Options::default()).unwrap().level;
    let file = level.to_bytes();
    assert_eq!(Level::check(&file), []);
    let mut wrong = surface_faults(&level);
    for &mask in masks {
        let reference = adjust(Reference::of_model(&scene.brushes, &scene.meshes, mask));
        let subject = Subject::version_2(&file, 0, mask);
        let faults = wrong_leaves(&subject, &reference, seed).into_iter();
        let faults = faults.chain(wrong_answers(&subject, &reference, questions, seed));
        wrong.extend(faults.map(|fault| format!("under {mask}: {fault}")));
    }
    if !wrong.is_empty() {
        eprintln!("# Questions from the seed {seed}\n{}", scene_text::write(scene));
    }
    assert_none_wrong(&wrong);
}

/// The corners of each triangle of a model, or only of the drawn ones.
pub fn triangles_of(level: &Level<'_>, model: usize, only_drawn: bool) -> Vec<[V; 3]> {
    let polygons = level.polygons()[level.models()[model].polygons.range()].iter();
    let polygons = polygons.filter(|polygon| polygon.is_drawn() || !only_drawn);
    let position = |corner: u32| wide(level.vertices()[corner as usize].position);
    polygons
        .flat_map(|polygon| &level.triangles()[polygon.triangles.range()])
        .map(|triangle| triangle.corners.map(position))
        .collect()
}

pub fn area(&[a, b, c]: &[V; 3]) -> f64 {
    norm(cross(sub(b, a), sub(c, a))) / 2.0
}

pub fn drawn_area(level: &Level<'_>, model: usize) -> f64 {
    triangles_of(level, model, true).iter().map(area).sum()
}

/// Triangles without area, and T-junctions.
pub fn surface_faults(level: &Level<'_>) -> Vec<String> {
    let mut faults = Vec::new();
    for model in 0..level.models().len() {
        let triangles = triangles_of(level, model, false);
        let flat = triangles.iter().filter(|triangle| area(triangle) == 0.0);
        faults.extend(flat.map(|triangle| format!("model {model}: {triangle:?} has no area")));
        faults.extend(t_junctions(&triangles).into_iter().map(|(point, edge)| {
            format!("model {model}: {point:?} is in the middle of the edge {edge:?}")
        }));
    }
    faults
}

/// Vertices that lie on an edge as nearly as an `f32` can, clear of its ends, where no run of
/// slivers along that edge joins them to it.
fn t_junctions(triangles: &[[V; 3]]) -> Vec<(V, [V; 2])> {
    let key = |point: V| point.map(f64::to_bits);
    let mut points = triangles.as_flattened().to_vec();
    points.sort_by(|a, b| a.partial_cmp(b).unwrap());
    points.dedup();
    let size = points.as_flattened().iter().fold(0.0, |size, value| value.abs().max(size));
    let (on_edge, clear) = (size * f64::from(f32::EPSILON) / 2.0, size * 1e-5);
    let turns = |&[a, b, c]: &[V; 3]| [[a, b, c], [b, c, a], [c, a, b]];
    let mut across = HashMap::<_, Vec<V>>::new();
    for [a, b, c] in triangles.iter().flat_map(turns) {
        [[a, b], [b, a]].iter().for_each(|edge| across.entry(edge.map(key)).or_default().push(c));
    }

    let mut found = Vec::new();
    for [from, to, _] in triangles.iter().flat_map(turns) {
        let (along, length) = (sub(to, from), norm(sub(to, from)));
        let first = points.partition_point(|p| p[0] < from[0].min(to[0]) - on_edge);
        let is_beside = |point: V, from_ends: f64, aside: f64| {
            let distance = dot(sub(point, from), along) / length;
            let foot = add(from, mul(along, distance / length));
            (from_ends..length - from_ends).contains(&distance) && norm(sub(point, foot)) <= aside
        };
        let near = points[first..].iter().take_while(|p| p[0] <= from[0].max(to[0]) + on_edge);
        let on_it: Vec<_> = near.filter(|&&point| is_beside(point, clear, on_edge)).collect();
        let (mut joined, mut edges) = (vec![from, to], vec![[from, to]]);
        while let Some([a, b]) = edges.pop().filter(|_| !on_it.is_empty()) {
            for &corner in &across[&[a, b].map(key)] {
                if !joined.contains(&corner) && is_beside(corner, 0.0, clear) {
                    joined.push(corner);
                    edges.extend([[a, corner], [corner, b]]);
                }
            }
        }
        let loose = on_it.into_iter().filter(|point| !joined.contains(point));
        found.extend(loose.map(|&point| (point, [from, to])));
    }
    found
}
