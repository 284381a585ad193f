//! Scenes made of what troubles a compiler: solids that touch, overlap and nearly coincide.

use absp::ContentFlags;
use absp::compile::{Body, Brush, Mesh, Scene, Side, Substance};
use absp::format::Material;

use super::shapes::{cone, cuboid, flipped, mesh_of, sphere, terrain};
use super::vector::{V, add, cross, dot, mul, narrow, norm, sub, unit, wide};

pub const ORIGINS: [V; 4] = [[0.0; 3], [0.0; 3], [1024.0, -512.0, 64.0], [-30000.0, 32768.0, 0.0]];
const NUDGES: [f64; 5] = [0.0, 0.0, 1e-6, 1e-4, 1e-2];

/// `choose(n)` gives a number below `n`, so that a generator or a fuzzer can drive it.
pub fn random_scene(choose: &mut dyn FnMut(usize) -> usize) -> Scene {
    let mut scene = Scene::default();
    let materials = ["a", "b"].map(|name| scene.add_material(Material::new(name).unwrap()));
    let origin = ORIGINS[choose(4)];
    let common_turn = turn(choose);
    for number in 0..=choose(10) {
        let [low, size] = place(choose);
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
        let nudge = NUDGES[choose(5)];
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

/// Between them they tell apart every kind that [`with_random_contents`] gives.
pub const MASKS: [ContentFlags; 4] =
    [ContentFlags::PLAYER, ContentFlags::SHOT, ContentFlags::WATER, ContentFlags::LAVA];

/// Makes some brushes and sheets into clip, sky or a liquid.
pub fn with_random_contents(mut scene: Scene, choose: &mut dyn FnMut(usize) -> usize) -> Scene {
    let kinds = [
        (Substance::Opaque, ContentFlags::SKY),
        (Substance::SeeThrough, ContentFlags::CLIP),
        (Substance::Passable, ContentFlags::WATER),
        (Substance::Passable, ContentFlags::LAVA),
    ];
    for brush in &mut scene.brushes {
        if let Some(&(substance, contents)) = kinds.get(choose(7)) {
            (brush.substance, brush.contents) = (substance, Some(contents));
        }
    }
    for mesh in scene.meshes.iter_mut().filter(|mesh| mesh.body == Body::Sheet) {
        mesh.contents = [None, None, Some(ContentFlags::CLIP)][choose(3)];
    }
    scene
}

#[derive(Clone, Copy, PartialEq)]
enum Setting {
    /// Closed meshes in the open.
    Objects,
    /// The same inside a room.
    Room,
    /// Closed and open meshes, all of them sheets.
    Sheets,
    /// Closed and open meshes, each solid as its shape says.
    Mixed,
}

/// Meshes, closed or open, and brushes with a knife's edge.
pub fn random_mixed_scene(choose: &mut dyn FnMut(usize) -> usize) -> Scene {
    let mut scene = Scene::default();
    let setting = [Setting::Objects, Setting::Mixed, Setting::Room, Setting::Sheets][choose(4)];
    let origin = ORIGINS[choose(4)];
    let common_turn = turn(choose);
    if setting == Setting::Room {
        let walls = flipped(cuboid([-400.0; 3], [400.0; 3])).into_iter();
        scene.meshes.push(mesh_of(walls.map(|wall| wall.map(|p| add(origin, common_turn(p))))));
    }
    for _ in 0..=choose(5) {
        let [low, mut size] = place(choose);
        let own_turn = turn(choose);
        let origin = add(origin, [NUDGES[choose(5)]; 3]);
        let shape = match choose(if matches!(setting, Setting::Sheets | Setting::Mixed) {
            8
        } else {
            6
        }) {
            0 => {
                let mut brush = Brush::cuboid(low, add(low, size), None);
                let normal =
                    unit([[-0.01, 0.0, 1.0], [-1e-3, 0.0, 1.0], [-2e-3, -1e-3, 1.0]][choose(3)]);
                let edge = add(low, [size[0] / 4.0, 0.0, 0.0]);
                brush.sides.push(Side::new(normal, dot(normal, edge), brush.sides[0].texturing));
                for side in &mut brush.sides {
                    side.normal = common_turn(own_turn(side.normal));
                    side.distance += dot(side.normal, origin);
                }
                scene.brushes.push(brush);
                continue;
            }
            1 => {
                size = [128.0, size[1], [0.125, 1.0][choose(2)]];
                let blade = |[x, y, z]: V| [x, y, x * z];
                cuboid([0.0; 3], [1.0; 3]).into_iter().map(|face| face.map(blade)).collect()
            }
            2 | 3 => cuboid([0.0; 3], [1.0; 3]),
            4 => cone(3 + choose(4), 1.0),
            5 => sphere(0),
            6 => terrain(2, |x, y| x * y * (2.0 - x)),
            _ => terrain(1, |_, _| 0.0),
        };
        let moved =
            |p: V| add(origin, common_turn(own_turn([0, 1, 2].map(|i| low[i] + size[i] * p[i]))));
        let mut mesh = mesh_of(shape.into_iter().map(|triangle| triangle.map(moved)));
        mesh.body = if setting == Setting::Sheets { Body::Sheet } else { Body::Enclosed };
        mesh.drawn = choose(8) != 7;
        scene.meshes.push(mesh);
    }
    let (first, count) = (usize::from(setting == Setting::Room), scene.meshes.len());
    for _ in 0..choose(3).min(count - first) {
        let original = &scene.meshes[first + choose(count - first)];
        let twin = twin(original, norm(origin) + 200.0, choose);
        scene.meshes.push(twin);
    }
    scene
}

/// A copy that is moved and warped by a few roundings of a level of that `size`.
fn twin(mesh: &Mesh, size: f64, choose: &mut dyn FnMut(usize) -> usize) -> Mesh {
    let mut small = || [(); 3].map(|()| (choose(9) as f64 - 4.0) * 1.3e-7 * size);
    let (shift, warp) = (small(), small());
    let (mut twin, anchor) = (mesh.clone(), wide(mesh.vertices[0].position));
    for vertex in &mut twin.vertices {
        let along = dot(sub(wide(vertex.position), anchor), [0.01, 0.02, -0.015]);
        vertex.position = narrow(add(wide(vertex.position), add(shift, mul(warp, along))));
    }
    twin
}

/// The lowest corner and the size of a box on a coarse grid.
fn place(choose: &mut dyn FnMut(usize) -> usize) -> [V; 2] {
    let low = [(); 3].map(|()| 16.0 * choose(8) as f64 - 64.0);
    [low, [(); 3].map(|()| [16.0, 32.0, 48.0, 128.0, 1.0][choose(5)])]
}

/// Often no turn, and otherwise one that may be too slight to see.
pub fn turn(choose: &mut dyn FnMut(usize) -> usize) -> impl Fn(V) -> V + use<> {
    let angle: f64 =
        [0.0, 0.0, 0.0, 0.0, 1e-7, 1e-5, 1e-3, 0.5, std::f64::consts::FRAC_PI_4][choose(9)];
    let axis = unit([[0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [0.3, -0.5, 0.8]][choose(3)]);
    let (sin, cos) = angle.sin_cos();
    move |v| add(add(mul(v, cos), mul(cross(axis, v), sin)), mul(axis, dot(axis, v) * (1.0 - cos)))
}
