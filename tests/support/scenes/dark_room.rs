//! A closed room among lamps of every kind, which must stay black.

use absp::Level;
use absp::compile::lighting::{Emitter, Falloff, Lamp};
use absp::compile::{Brush, Scene};
use absp::level::StyleValues;

use super::rooms::block;
use super::vector::{V, add, dot, mul, narrow, sub};

/// Four walls and a roof round a box.
pub fn hut(low: V, high: V, thickness: f64) -> Vec<Brush> {
    let wall = |(axis, is_high): (usize, bool)| {
        let (mut from, mut to) = (sub(low, [thickness, thickness, 0.0]), add(high, [thickness; 3]));
        if is_high {
            from[axis] = high[axis]
        } else {
            to[axis] = low[axis]
        }
        block(from, to)
    };
    [(0, false), (0, true), (1, false), (1, true), (2, true)].map(wall).into()
}

/// `choose` gives a number below the one that it is given.
pub fn assert_dark_room_stays_dark(
    choose: &mut dyn FnMut(usize) -> usize,
    bake: fn(&Scene) -> Level<'static>,
) {
    let mut length = |least: f64, steps: usize, step: f64| least + step * choose(steps) as f64;
    let low = [length(-60.0, 97, 0.5), length(-60.0, 97, 0.5), 0.0];
    let high = add(low, [(); 3].map(|()| length(20.0, 160, 0.5)));
    let (thickness, yaw) = (length(0.25, 12, 0.75), length(0.0, 8, 0.19));
    let turn = |[x, y, z]: V| [x * yaw.cos() - y * yaw.sin(), x * yaw.sin() + y * yaw.cos(), z];
    let mut scene = Scene::default();
    scene.brushes = hut(low, high, thickness);
    scene
        .brushes
        .iter_mut()
        .flat_map(|brush| &mut brush.sides)
        .for_each(|side| side.normal = turn(side.normal));
    scene.brushes.push(block([-130.0, -130.0, -8.0], [130.0, 130.0, 0.0]));
    // Beams run through the walls, and so have faces that are both inside and outside.
    for _ in 0..choose(3) {
        let (axis, mut from) = (choose(2), [(); 3].map(|()| choose(60) as f64 - 30.0));
        let mut to = add(from, [(); 3].map(|()| 1.0 + choose(9) as f64));
        (from[axis], to[axis]) = (-120.0, 120.0);
        scene.brushes.push(block(from, to));
    }
    scene.brushes.iter_mut().for_each(|brush| brush.is_detail = choose(2) == 0);
    for _ in 0..=choose(3) {
        let (axis, mut place) = (
            choose(3),
            [0, 1, 2].map(|axis| low[axis] + (high[axis] - low[axis]) * choose(9) as f64 / 8.0),
        );
        place[axis] = high[axis] + thickness + [0.0, 0.01, 1.0, 30.0][choose(4)];
        let falloff =
            [Falloff::PHYSICAL, Falloff::None, Falloff::Linear { reach: 300.0 }][choose(3)];
        let emitter = match choose(3) {
            0 => Emitter::Sun { direction: [(); 3].map(|()| choose(5) as f32 - 2.0) },
            _ => Emitter::Point { position: narrow(turn(place)), falloff, cone: None },
        };
        let mut lamp = Lamp::new(emitter, [900.0; 3]);
        (lamp.style, lamp.angle_scale, lamp.has_dirt) =
            ([0, 0, 7][choose(3)], [1.0, 0.5][choose(2)], choose(2) == 0);
        scene.lighting.lamps.push(lamp);
    }
    let lighting = &mut scene.lighting;
    (lighting.sky, lighting.bounce.count) = ([choose(2) as f32; 3], choose(3) as u32);
    (lighting.texel_size, lighting.tone.exponent) =
        (Some([32.0, 16.0, 11.0, 8.0][choose(4)]), [2.2, 2.2, 1.0][choose(3)]);

    let level = bake(&scene);
    let (light, world, all_on) =
        (level.light().unwrap().unwrap(), level.world(), StyleValues::default());
    let within = |number: u32| {
        turn([0, 1, 2].map(|axis| {
            low[axis]
                + (high[axis] - low[axis])
                    * (0.001 + 0.998 * f64::from(number / 5_u32.pow(axis as u32) % 5) / 4.0)
        }))
    };
    let mut seen = 0;
    for eye in (0..125).map(within).filter(|&eye| !world.blocks(narrow(eye))) {
        let cube = light.at_point(&level, narrow(eye), &all_on);
        assert!(
            cube.is_none_or(|cube| cube.0 == [[0.0; 3]; 6]),
            "the grid has {cube:?} at {eye:?}"
        );
        for way in (0..27)
            .map(|number| [1, 3, 9].map(|step| f64::from(number / step % 3) - 0.97))
            .filter(|&way| dot(way, way) > 0.5)
        {
            let Some((_, at)) = world.first_drawn(narrow(eye), narrow(add(eye, mul(way, 200.0))))
            else {
                continue;
            };
            assert_eq!(
                light.on_triangle(at.triangle, at.side, at.weights, &all_on),
                Some([0.0; 3]),
                "from {eye:?} along {way:?}"
            );
            seen += 1;
        }
    }
    assert!(seen > 500);
}
