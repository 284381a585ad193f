//! No light reaches a place that is closed.

use absp::Level;
use absp::compile::lighting::Lamp;
use absp::compile::{Brush, Scene};
use absp_test_support::scenes::dark_room::{assert_dark_room_stays_dark, hut};
use absp_test_support::scenes::rooms::{block, entity_at, hull, pierced};
use absp_test_support::scenes::shapes::{cuboid, mesh_of, quad};
use absp_test_support::scenes::vector::V;
use absp_test_support::seeded::seeded;
use proptest::prelude::*;

use crate::{UP, baked, on, physical, walls_of};

fn sunlit(texel_size: f32, brushes: Vec<Brush>) -> Scene {
    let (mut scene, _) = physical(texel_size);
    scene.brushes = brushes;
    scene.lighting.lamps.push(Lamp::sun([0.5, 0.3, -1.0], [4.0; 3]));
    (scene.lighting.sky, scene.lighting.bounce.count) = ([0.5; 3], 4);
    scene
}

#[track_caller]
fn assert_dark(level: &Level<'_>, low: V, high: V) {
    for [point, normal] in walls_of(low, high, 15) {
        assert_eq!(on(level, point, normal), [0.0; 3], "at {point:?}");
    }
}

#[test]
fn a_hut_with_walls_thinner_than_a_texel_on_one_large_floor() {
    let (low, high, floor) =
        ([-32.0, -29.0, 0.0], [48.0, 32.0, 50.0], [[-200.0, -200.0, -16.0], [200.0, 200.0, 0.0]]);
    let of_brushes = sunlit(16.0, [hut(low, high, 1.0), vec![block(floor[0], floor[1])]].concat());
    // Here the walls have no thickness at all, and nothing cuts the floor.
    let mut of_sheets = sunlit(16.0, vec![block(floor[0], floor[1])]);
    let walls = cuboid(low, high)
        .into_iter()
        .filter(|corners| corners.iter().any(|corner| corner[2] > 0.0));
    let mut sheets = mesh_of(walls);
    of_sheets.materials[0].flags = of_sheets.materials[0].flags.and_two_sided(true);
    sheets
        .triangles
        .iter_mut()
        .for_each(|triangle| triangle.material = Some(absp::format::MaterialId(0)));
    of_sheets.meshes.push(sheets);
    for scene in [of_brushes, of_sheets] {
        let level = baked(&scene);
        assert_dark(&level, low, high);
        assert!(on(&level, [-80.0, 0.0, 0.0], UP)[0] > 3.0);
    }
}

/// The walls stand on a sheet, which they do not cut: on its diagonal, and where texels fall inside them.
#[test]
fn a_hut_anywhere_on_a_ground_of_two_triangles() {
    for (step, wall) in (0..12).flat_map(|step| [(f64::from(step), 6.0), (f64::from(step), 20.0)]) {
        let [x, y] = [step * 41.3 - 150.0, step * step * 2.9 - 150.0];
        let (low, high) = ([x - 44.0, y - 37.0, 0.0], [x + 48.0, y + 32.0, 50.0]);
        let mut scene = sunlit(16.0, hut(low, high, wall));
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        scene.meshes.push(mesh_of(quad(corners.map(|[x, y]| [x * 400.0, y * 400.0, 0.0]))));
        assert_dark(&baked(&scene), low, high);
    }
}

#[test]
fn a_hut_that_is_a_model_with_walls_thicker_than_a_texel() {
    let walls = [
        ([-115, -101, 0], [-91, 109, 120]),
        ([103, -101, 0], [127, 109, 120]),
        ([-91, -101, 0], [103, -77, 120]),
        ([-91, 85, 0], [103, 109, 120]),
        ([-115, -101, 120], [127, 109, 144]),
    ];
    let walls = walls.map(|(low, high)| crate::brush(low, high, "wall")).concat();
    let level = crate::quake(&[
        crate::hall("_sunlight=250;_sunlight2=150;_sun_mangle=213 -50 0", "sky1", ""),
        crate::entity("func_wall", "_shadow=1", &walls),
    ]);
    assert_dark(&level, [-91.0, -77.0, 0.0], [103.0, 85.0, 120.0]);
}

#[test]
fn a_dark_box_in_the_sun_at_three_resolutions() {
    for texel_size in [16.0, 8.0, 4.0] {
        let level = baked(&sunlit(texel_size, hull([3.0; 3], [70.0, 51.0, 45.0])));
        assert_dark(&level, [3.0; 3], [70.0, 51.0, 45.0]);
    }
}

#[test]
fn bounces_come_through_one_window_and_not_into_the_room_next_door() {
    let mut brushes = hull([0.0; 3], [258.0, 128.0, 96.0]);
    let west = brushes.remove(0);
    let thickness = west
        .sides
        .iter()
        .filter(|side| side.normal[0] < 0.0)
        .map(|side| side.distance)
        .sum::<f64>();
    brushes.extend(pierced(
        [[-thickness, 0.0, 0.0], [0.0, 128.0, 96.0]],
        0,
        [[0.0, 40.0, 32.0], [0.0, 88.0, 80.0]],
    ));
    brushes.push(block([128.0, 0.0, 0.0], [130.0, 128.0, 96.0]));
    let level = baked(&sunlit(8.0, brushes));
    assert_dark(&level, [130.0, 0.0, 0.0], [258.0, 128.0, 96.0]);
    for [point, normal] in
        walls_of([0.0; 3], [128.0, 128.0, 96.0], 5).into_iter().filter(|wall| wall[0][0] > 0.0)
    {
        assert!(on(&level, point, normal)[0] > 0.002, "at {point:?}");
    }
}

#[test]
fn quakes_sun_beside_a_closed_room() {
    let wall = crate::brush([-1, -256, 0], [1, 256, 256], "wall")
        + &crate::brush([1, -256, 250], [256, 256, 256], "wall");
    let world = "_sunlight=300;_sun_mangle=10 -40 0;_sunlight2=200;_bounce=2";
    let level = crate::quake(&[
        crate::hall(world, "sky1", &wall),
        crate::entity("info_null", "origin=99 0 32", ""),
    ]);
    assert_dark(&level, [1.0, -256.0, 0.0], [256.0, 256.0, 250.0]);
    assert!(on(&level, [-1.0, 0.0, 200.0], [-1.0, 0.0, 0.0])[0] > 1.0);
}

#[test]
fn a_room_of_meshes_is_dark_beside_a_lamp() {
    let (mut scene, _) = physical(0.25);
    let outer = cuboid([-2.05; 3], [2.05; 3]);
    scene.meshes.push(mesh_of(
        [outer, absp_test_support::scenes::shapes::flipped(cuboid([-2.0; 3], [2.0; 3]))].concat(),
    ));
    scene.entities.push(entity_at("info_player_start", [0.0; 3]));
    scene.lighting.lamps.push(Lamp::point([2.06, 2.06, 0.0], [100.0; 3]));
    assert_dark(&baked(&scene), [-2.0; 3], [2.0; 3]);
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn no_light_reaches_a_random_sealed_room(bytes in proptest::collection::vec(any::<u8>(), 120)) {
        let mut bytes = bytes.into_iter();
        assert_dark_room_stays_dark(&mut |count| usize::from(bytes.next().unwrap_or(0)) % count, crate::baked);
    }
}
