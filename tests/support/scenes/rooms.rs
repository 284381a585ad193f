//! Sealed levels: plain ones to build on, and random ones.

use absp::ContentFlags;
use absp::compile::{Body, Brush, Entity, Scene, Side, Substance};

use super::random_scene::{ORIGINS, turn};
use super::shapes::{mesh_of, quad};
use super::vector::{V, add, dot, lerp, mul, narrow, sub};

pub const WALL: f64 = 16.0;
const ROOM: V = [192.0, 160.0, 128.0];

pub fn block(low: V, high: V) -> Brush {
    Brush::cuboid(low, high, None)
}

pub fn detail(mut brush: Brush) -> Brush {
    brush.is_detail = true;
    brush
}

pub fn entity_at(class: &str, point: V) -> Entity {
    let [x, y, z] = narrow(point);
    Entity::new(class).with("origin", format!("{x} {y} {z}"))
}

/// Six walls round a space, which overlap at its edges: low x, high x, low y, and so on.
pub fn hull(low: V, high: V) -> Vec<Brush> {
    let wall = |number: usize| {
        let (axis, mut from, mut to) = (number / 2, sub(low, [WALL; 3]), add(high, [WALL; 3]));
        if number.is_multiple_of(2) {
            to[axis] = low[axis]
        } else {
            from[axis] = high[axis]
        }
        block(from, to)
    };
    (0..6).map(wall).collect()
}

/// A [`hull`], with a start 8 from its low corner each way.
pub fn room(low: V, high: V) -> Scene {
    let mut scene = Scene::default();
    scene.brushes = hull(low, high);
    scene.entities.push(entity_at("info_player_start", add(low, [8.0; 3])));
    scene
}

/// The pieces of a wall across `axis` that are left round a hole, which is given on the other axes.
pub fn pierced([low, high]: [V; 2], axis: usize, [from, to]: [V; 2]) -> Vec<Brush> {
    let (mut rest, mut pieces) = ([low, high], Vec::new());
    for other in [(axis + 1) % 3, (axis + 2) % 3] {
        let [mut before, mut after] = [rest; 2];
        (before[1][other], after[0][other]) = (from[other], to[other]);
        (rest[0][other], rest[1][other]) = (from[other], to[other]);
        let kept =
            [before, after].into_iter().filter(|[low, high]| low[other] + 1e-3 < high[other]);
        pieces.extend(kept.map(|[low, high]| block(low, high)));
    }
    pieces
}

/// A box that is only a hint, along its high side on `axis`.
pub fn hint(low: V, high: V, axis: usize) -> Brush {
    let mut brush = block(low, high);
    brush.substance = Substance::Passable;
    brush.sides.iter_mut().for_each(|side| side.texturing = None);
    brush.sides[2 * axis + 1].is_hint = true;
    brush
}

/// It stands along z, on `foot`.
pub fn pillar(foot: V, radius: f64, height: f64, sides: usize) -> Brush {
    let mut brush = block(sub(foot, [radius, radius, 0.0]), add(foot, [radius, radius, height]));
    let texturing = brush.sides[0].texturing;
    brush.sides.drain(..4);
    brush.sides.extend((0..sides).map(|side| {
        let (sin, cos) = (std::f64::consts::TAU * (side as f64 + 0.3) / sides as f64).sin_cos();
        Side::new([cos, sin, 0.0], dot([cos, sin, 0.0], foot) + radius, texturing)
    }));
    brush
}

/// A grid of rooms with a light in each, parted by walls with and without holes. The first six
/// brushes are its hull. `choose(n)` gives a number below `n`.
pub fn random_rooms(choose: &mut dyn FnMut(usize) -> usize) -> Scene {
    let counts = [2 + choose(3), 1 + choose(3), 1 + choose(2)];
    let corner = |cell: [usize; 3]| [0, 1, 2].map(|axis| cell[axis] as f64 * ROOM[axis]);
    let (origin, turned) = (ORIGINS[choose(4)], turn(choose));
    let place = |point: V| add(turned(point), origin);
    let mut scene = Scene::default();
    scene.brushes = hull([0.0; 3], corner(counts));
    if choose(3) == 1 {
        scene.brushes[5].contents = Some(ContentFlags::SKY);
    }
    for number in 0..counts.iter().product() {
        let cell =
            [number % counts[0], number / counts[0] % counts[1], number / counts[0] / counts[1]];
        let low = corner(cell);
        for axis in (0..3).filter(|&axis| cell[axis] > 0) {
            scene.brushes.extend(partition(low, axis, choose));
        }
        for _ in 0..choose(3) {
            furnish(&mut scene, low, choose, &place);
        }
        // Nothing is ever put this near the high corner of a room.
        scene.entities.push(entity_at("light", place(add(low, sub(ROOM, [6.0; 3])))));
    }
    for side in scene.brushes.iter_mut().flat_map(|brush| &mut brush.sides) {
        side.normal = turned(side.normal);
        side.distance += dot(side.normal, origin);
    }
    scene
}

/// What stands on the low side of a room, across `axis`.
fn partition(low: V, axis: usize, choose: &mut dyn FnMut(usize) -> usize) -> Vec<Brush> {
    let mut high = add(low, ROOM);
    high[axis] = low[axis] + [WALL, WALL, 1.0, 8.01][choose(4)];
    let from = [0, 1, 2].map(|i| low[i] + ROOM[i] * [0.0, 0.125, 0.5, 0.50005, 0.7][choose(5)]);
    let to = [0, 1, 2].map(|i| from[i] + ROOM[i] * [0.25, 0.25, 0.3, 0.01][choose(4)]);
    let mut pieces = pierced([low, high], axis, [from, to]);
    match choose(8) {
        0 => pieces = vec![block(low, high)],
        1 => pieces.clear(),
        2 => pieces = vec![detail(block(low, high))],
        3 => {
            let mut pane = block(low, high);
            pane.substance = Substance::SeeThrough;
            pieces.push(pane);
        }
        _ => {}
    }
    pieces
}

fn furnish(
    scene: &mut Scene,
    low: V,
    choose: &mut dyn FnMut(usize) -> usize,
    place: &dyn Fn(V) -> V,
) {
    let share = [(); 3].map(|()| [0.0, 0.25, 0.5, 0.50005, 0.61][choose(5)]);
    let spot = [0, 1, 2].map(|axis| low[axis] + ROOM[axis] * share[axis]);
    let (high, axis) = (add(spot, mul(ROOM, 0.25)), choose(3));
    let mut brush = match choose(7) {
        0 => block(spot, high),
        1 => pillar([spot[0] + 20.0, spot[1] + 20.0, low[2]], 12.0, ROOM[2], 3 + choose(8)),
        2 => {
            let mut ramp = block(spot, high);
            let normal = [(); 3].map(|()| [1.0, -1.0, 0.37, 0.003][choose(4)]);
            ramp.sides.push(Side::new(
                normal,
                dot(normal, lerp(spot, high, 0.5)),
                ramp.sides[0].texturing,
            ));
            ramp
        }
        3 => {
            let mut water = block(low, add(low, [ROOM[0], ROOM[1], 40.0]));
            (water.substance, water.contents) = (Substance::Passable, Some(ContentFlags::WATER));
            water
        }
        4 => {
            let [x, y, _] = high;
            let corners = [spot, [x, spot[1], spot[2]], high, [spot[0], y, high[2]]];
            let mut sheet = mesh_of(quad(corners.map(|corner| place(add(corner, [1.0; 3])))));
            sheet.body = Body::Sheet;
            return scene.meshes.push(sheet);
        }
        _ => {
            let mut far = add(low, ROOM);
            far[axis] = high[axis];
            hint(low, far, axis)
        }
    };
    brush.is_detail = choose(3) == 1;
    scene.brushes.push(brush);
}
