//! Scenes made of what troubles a compiler: brushes that touch, overlap and nearly coincide.

use absp::compile::{Brush, Scene, Side, Substance};
use absp::format::Material;

use super::vector::{V, add, cross, dot, mul, unit};

/// `choose(n)` gives a number below `n`, so that a generator or a fuzzer can drive it.
pub fn random_scene(choose: &mut dyn FnMut(usize) -> usize) -> Scene {
    let mut scene = Scene::default();
    let materials = ["a", "b"].map(|name| scene.add_material(Material::new(name).unwrap()));
    let origin = [[0.0; 3], [0.0; 3], [1024.0, -512.0, 64.0], [-30000.0, 32768.0, 0.0]][choose(4)];
    let common_turn = turn(choose);
    for number in 0..=choose(10) {
        let low = [(); 3].map(|()| 16.0 * choose(8) as f64 - 64.0);
        let size = [(); 3].map(|()| [16.0, 32.0, 48.0, 128.0, 1.0][choose(5)]);
        let mut brush = Brush::cuboid(low, add(low, size), Some(materials[choose(2)]));
        let centre = add(low, mul(size, 0.5));
        for _ in 0..choose(3) {
            let normal = [(); 3].map(|()| [0.0, 1.0, -1.0, 2.0, 0.37, -0.003][choose(6)]);
            if normal != [0.0; 3] {
                let distance = dot(unit(normal), centre) + [0.0, 0.3, 4.0][choose(3)];
                // Every cut keeps the same point, so the brush keeps a volume.
                let kept = dot(unit(normal), add(centre, [0.11, 0.07, 0.13]));
                brush.sides.push(Side::new(
                    unit(normal),
                    distance.max(kept + 0.1),
                    brush.sides[0].texturing,
                ));
            }
        }
        let own_turn = turn(choose);
        let nudge = [0.0, 0.0, 1e-6, 1e-4, 1e-2][choose(5)];
        let is_invisible = choose(8) == 7;
        for side in &mut brush.sides {
            side.normal = common_turn(own_turn(side.normal));
            side.distance += dot(side.normal, origin) + nudge;
            side.texturing = side.texturing.filter(|_| !is_invisible);
        }
        if number > 0 {
            brush.substance =
                [Substance::Opaque, Substance::Opaque, Substance::SeeThrough, Substance::Passable]
                    [choose(4)];
        }
        scene.brushes.push(brush);
    }
    scene
}

/// Often no turn, and otherwise one that may be too slight to see.
fn turn(choose: &mut dyn FnMut(usize) -> usize) -> impl Fn(V) -> V + use<> {
    let angle: f64 =
        [0.0, 0.0, 0.0, 0.0, 1e-7, 1e-5, 1e-3, 0.5, std::f64::consts::FRAC_PI_4][choose(9)];
    let axis = unit([[0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [0.3, -0.5, 0.8]][choose(3)]);
    let (sin, cos) = angle.sin_cos();
    move |v| add(add(mul(v, cos), mul(cross(axis, v), sin)), mul(axis, dot(axis, v) * (1.0 - cos)))
}
