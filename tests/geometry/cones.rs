//! Cones, at whose tip each cell of the tree touches every wall.

use absp::ContentFlags;
use absp::compile::{Brush, Scene, Side};
use absp::query::Tree;

use crate::scenes::audit::{Questions, compile_and_audit};
use crate::scenes::level_audit::compile_and_audit_level;
use crate::scenes::random::Random;
use crate::scenes::reference::Reference;
use crate::scenes::shapes::{cone, flipped};
use crate::scenes::vector::{V, add, cross, dot, mul, narrow, norm, sub, unit, wide};
use crate::{brush_scene, build, build_level, mesh_scene};

fn as_brush(triangles: &[[V; 3]]) -> Brush {
    let mut brush = Brush::cuboid([0.0; 3], [1.0; 3], None);
    let texturing = brush.sides[0].texturing;
    let side = |&[a, b, c]: &[V; 3]| {
        let normal = unit(cross(sub(b, a), sub(c, a)));
        Side::new(normal, dot(normal, a), texturing)
    };
    brush.sides = triangles.iter().step_by(2).chain([&triangles[1]]).map(side).collect();
    brush
}

fn moved(triangles: Vec<[V; 3]>, by: impl Fn(V) -> V) -> Vec<[V; 3]> {
    triangles.into_iter().map(|triangle| triangle.map(&by)).collect()
}

fn tilted([x, y, z]: V) -> V {
    [0.6 * x + 0.8 * z + 3.0, y - 2.0, 0.6 * z - 0.8 * x]
}

#[test]
fn every_leaf_agrees_with_brute_force() {
    let hollow = flipped(moved(cone(100, 1.0), |point| add(mul(point, 0.99), [0.0, 0.0, 0.002])));
    let floor = Brush::cuboid([-2.0, -2.0, -1.0], [2.0, 2.0, 0.0], None);
    let scenes = [
        brush_scene([as_brush(&cone(100, 8.0)), floor]),
        brush_scene([as_brush(&moved(cone(100, 0.5), tilted))]),
        mesh_scene(moved(cone(100, 1.0), tilted)),
        mesh_scene([cone(100, 1.0), hollow].concat()),
    ];
    let questions = Questions { points: 200, rays: 100, boxes: 10 };
    for scene in scenes {
        compile_and_audit(&scene, &Reference::of_scene(&scene), questions, 0..1);
        compile_and_audit_level(&scene, &[ContentFlags::PLAYER], |same| same, questions, 1);
    }
}

/// So many sides are within a fiftieth of the tolerance of a round cone, which has a formula.
#[test]
fn thousands_of_sides_are_right_at_every_distance_from_the_tip() {
    let check = |scene: Scene, height: f64| {
        let (tree, level) = (Tree::new(build(&scene)), build_level(&scene));
        let (tolerance, mut random) = (1e-5 * height.max(2.0), Random(1));
        let mut asked = [0; 2];
        for _ in 0..100_000 {
            let (way, range) = (random.direction(), 10_f64.powf(random.between(-5.0, 0.0)));
            // Half of the points hug the surface.
            let across = norm([way[0], way[1], 0.0]);
            let hugging = height * (4.0 * tolerance * way[2] - range * across);
            let below = if random.below(2) == 0 { hugging } else { range * way[2] * height };
            let point = narrow([range * way[0], range * way[1], height + below]);
            let [x, y, z] = wide(point);
            let depth = z.min((height * (1.0 - x.hypot(y)) - z) / height.hypot(1.0));
            if depth.abs() > tolerance {
                let answers = [tree.contents(point).is_solid(), level.world().blocks(point)];
                assert_eq!(answers, [depth > 0.0; 2], "{point:?} is {depth} deep");
                asked[usize::from(depth > 0.0)] += 1;
            }
        }
        assert!(asked.iter().all(|&count| count > 10_000), "{asked:?}");
    };
    check(brush_scene([as_brush(&cone(4000, 1.0))]), 1.0);
    check(mesh_scene(cone(4096, 3.0)), 3.0);
}
