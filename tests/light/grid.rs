//! The light for things that move.

use absp::Level;
use absp::bake::{Options, Quality};
use absp::compile::lighting::Lamp;
use absp::level::StyleValues;
use absp_test_support::scenes::rooms::{block, entity_at, room};
use absp_test_support::scenes::vector::{V, narrow};

use crate::{UP, across, assert_byte, assert_near, baked, byte, entity, hall, quake};

fn at(level: &Level<'_>, point: V, normal: V, values: &StyleValues) -> f64 {
    level
        .light()
        .unwrap()
        .unwrap()
        .at_point(level, narrow(point), values)
        .unwrap()
        .facing(narrow(normal))[0]
        .into()
}

#[test]
fn it_is_steady_between_its_points_and_follows_the_lamp() {
    let mut scene = room([0.0; 3], [512.0, 256.0, 256.0]);
    (scene.lighting.texel_size, scene.lighting.bounce.count) = (Some(8.0), 0);
    scene.lighting.lamps.push(Lamp::point([256.0, 128.0, 250.0], [40000.0; 3]));
    let level = baked(&scene);
    for x in across(40.0, 470.0, 200) {
        let right = 40000.0 * 200.0 / f64::hypot(x - 256.0, 200.0).powi(3);
        assert_near(at(&level, [x, 128.0, 50.0], UP, &StyleValues::default()), right, 0.06);
        assert_eq!(at(&level, [x, 128.0, 50.0], crate::DOWN, &StyleValues::default()), 0.0);
    }
}

#[test]
fn a_thing_against_a_wall_is_neither_black_nor_lit_from_the_next_room() {
    for wall in across(200.0, 264.0, 6) {
        let mut scene = room([0.0; 3], [512.0, 256.0, 128.0]);
        scene.brushes.push(block([wall, 0.0, 0.0], [wall + 2.0, 256.0, 128.0]));
        scene.entities.push(entity_at("info_null", [500.0, 9.0, 9.0]));
        (scene.lighting.texel_size, scene.lighting.bounce.count) = (Some(16.0), 0);
        scene.lighting.lamps.push(Lamp::point([60.0, 128.0, 64.0], [40000.0; 3]));
        let level = baked(&scene);
        for (y, z) in across(0.0, 256.0, 7).flat_map(|y| across(0.0, 128.0, 5).map(move |z| (y, z)))
        {
            let [lit, dark] = [wall - 0.1, wall + 2.1]
                .map(|x| at(&level, [x, y, z], [-1.0, 0.0, 0.0], &StyleValues::default()));
            assert!(lit > 0.4 && dark == 0.0, "{lit} and {dark} at {wall} {y} {z}");
        }
    }
}

#[test]
fn it_has_each_style() {
    let level = quake(&[
        hall("_minlight=40", "wall", ""),
        entity("light", "origin=0 0 250;light=100;delay=3;_anglescale=0;style=2", ""),
    ]);
    assert_byte(byte(at(&level, [30.0, 0.0, 60.0], UP, &StyleValues::only(0))), 20.0);
    assert_byte(byte(at(&level, [30.0, 0.0, 60.0], UP, &StyleValues::default())), 70.0);
}

#[test]
fn it_reaches_up_to_a_lamp_over_open_ground() {
    let (mut scene, _) = crate::physical(0.0625);
    scene.brushes.push(block([-5.0, -5.0, -0.1], [5.0, 5.0, 0.0]));
    scene.lighting.lamps.push(Lamp::point([0.0, 0.0, 4.0], [9.0; 3]));
    let level = baked(&scene);
    // Between its points, the grid can only interpolate.
    let grid = level.light().unwrap().unwrap().as_raw().grids[0];
    let place =
        |axis: usize, step: u32| f64::from(grid.origin[axis] + grid.spacing[axis] * step as f32);
    let [x, y] = [0, 1].map(|axis| place(axis, grid.counts[axis] / 2));
    let heights: Vec<_> =
        (0..grid.counts[2]).map(|step| place(2, step)).filter(|z| (0.5..3.5).contains(z)).collect();
    assert!(heights.iter().any(|&z| z > 2.0), "{heights:?}");
    for z in heights {
        let exact = 9.0 * (4.0 - z) / (x * x + y * y + (4.0 - z).powi(2)).powf(1.5);
        assert_near(at(&level, [x, y, z], UP, &StyleValues::default()), exact, 0.03);
    }
}

#[test]
fn a_thing_above_the_highest_lamp_is_lit_from_below() {
    for height in across(0.3, 4.0, 8) {
        let (mut scene, _) = crate::physical(0.25);
        scene.brushes.push(block([-5.0, -5.0, -0.1], [5.0, 5.0, 0.0]));
        scene.lighting.lamps.push(Lamp::point([0.0, 0.0, height as f32], [9.0; 3]));
        let level = baked(&scene);
        let [top, bottom] = [UP, crate::DOWN]
            .map(|normal| at(&level, [0.0, 0.0, height + 1.5], normal, &StyleValues::default()));
        assert!(top == 0.0 && bottom > 0.5, "{top} and {bottom} over a lamp at {height}");
    }
}

#[test]
fn it_has_light_with_texels_of_any_size() {
    for (size, quality) in
        [(1e3, Quality::Full), (f32::MAX, Quality::Full), (f32::MAX, Quality::Fast)]
    {
        let ((mut scene, _), mut options) = (crate::physical(size), Options::default());
        scene.brushes.push(block([-5.0, -5.0, -0.1], [5.0, 5.0, 0.0]));
        scene.lighting.lamps.push(Lamp::sun([0.0, 0.0, -1.0], [0.5; 3]));
        scene.entities.push(entity_at("info_null", [0.0, 0.0, 1.0]));
        options.quality = quality;
        let level = crate::baked_with(&scene, &options).0;
        assert_near(at(&level, [0.0, 0.0, 1.0], UP, &StyleValues::default()), 0.5, 0.01);
    }
}
