//! Finding what to draw from an eye: version 2's index ranges, beside version 1's walk of its tree.

use absp::Level;
use absp::format::Version;
use absp::query::{Frustum, Tree, VisibleSet};
use std::{f64::consts::TAU, hint::black_box, path::Path};

use crate::queries::rays;
use crate::scenes::random::Random;
use crate::scenes::vector::{V, add, dot, mul, narrow, wide};
use crate::subject::{Subject, read};
use crate::table::{Target::Faster, duration, each, name_of, race, row};

const EYES: usize = 500;

pub fn run(path: &Path) {
    let level = Level::compile(&read(path, Version::V2));
    let (tree, mut visible) = (Tree::compile(&read(path, Version::V1)), VisibleSet::new(&level));
    let mut random = Random(3);
    let views = rays(&level, true, EYES).into_iter();
    let views: Vec<_> =
        views.map(|[eye, _]| (eye, frustum(wide(eye), random.between(0.0, TAU)))).collect();
    let times = race([
        &mut each(&views, |(eye, frustum)| {
            visible.update(eye, Some(&frustum));
            visible.draw_calls().map(black_box).count()
        }),
        &mut each(&views, |(eye, frustum)| {
            tree.front_to_back(eye).within(frustum).map(black_box).count()
        }),
    ]);
    let work = format!("Index ranges to draw from an eye, {}", name_of(path));
    row(&work, "version 1's walk", times, duration, Faster(20.0));
}

/// Level, 90 degrees wide, on a screen of 4 by 3, and with no far plane.
fn frustum(eye: V, yaw: f64) -> Frustum {
    let (sin, cos) = yaw.sin_cos();
    let (ahead, left, up) = ([cos, sin, 0.0], [-sin, cos, 0.0], [0.0, 0.0, 4.0 / 3.0]);
    let inward = [left, mul(left, -1.0), up, mul(up, -1.0), [0.0; 3], mul(ahead, -1.0)];
    Frustum::from_planes(inward.map(|way| {
        let normal = add(ahead, way);
        let [a, b, c] = narrow(normal);
        [a, b, c, -dot(normal, eye) as f32]
    }))
}
