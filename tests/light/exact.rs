//! Real light, where the answer is known.

use absp::compile::lighting::{Cone, ConeEdge, Emitter, Falloff, Lamp};
use absp::compile::{Brush, Material};
use absp_test_support::scenes::rooms::hull;
use std::f64::consts::PI;

use crate::{UP, across, assert_near, baked, on, physical, walls_of};

#[test]
fn a_point_lamp_falls_off_with_the_square_and_the_cosine() {
    let (mut scene, grey) = physical(0.125);
    scene.brushes.push(Brush::cuboid([-6.0, -6.0, -1.0], [6.0, 6.0, 0.0], grey));
    scene.lighting.lamps.push(Lamp::point([0.3, -0.2, 2.0], [8.0, 4.0, 1.0]));
    let level = baked(&scene);
    for (x, y) in across(-6.0, 6.0, 23).flat_map(|x| across(-6.0, 6.0, 17).map(move |y| (x, y))) {
        let right = 2.0 / ((x - 0.3).powi(2) + (y + 0.2).powi(2) + 4.0).powf(1.5);
        let found = on(&level, [x, y, 0.0], UP);
        (0..3).for_each(|channel| {
            assert_near(found[channel], [8.0, 4.0, 1.0][channel] * right, 0.03)
        });
    }
}

#[test]
fn a_spot_fades_by_the_square_as_in_gltf() {
    let (mut scene, grey) = physical(0.0625);
    scene.brushes.push(Brush::cuboid([-4.0, -4.0, -1.0], [4.0, 4.0, 0.0], grey));
    let mut cone = Cone::new([0.0, 0.0, -1.0], 0.3, 0.7);
    cone.edge = ConeEdge::Squared;
    let spot =
        Emitter::Point { position: [0.0, 0.0, 4.0], falloff: Falloff::PHYSICAL, cone: Some(cone) };
    scene.lighting.lamps.push(Lamp::new(spot, [16.0; 3]));
    let level = baked(&scene);
    for x in [0.0, 1.0, 1.8, 2.5, 3.6] {
        let cosine = 4.0 / f64::hypot(x, 4.0);
        let beam = ((cosine - 0.7_f64.cos()) / (0.3_f64.cos() - 0.7_f64.cos())).clamp(0.0, 1.0);
        assert_near(on(&level, [x, 0.0, 0.0], UP)[0], cosine.powi(3) * beam * beam, 0.03);
    }
}

#[test]
fn a_floor_gets_the_sun_and_all_of_the_sky() {
    let (mut scene, grey) = physical(0.25);
    scene.brushes.push(Brush::cuboid([-4.0, -4.0, -1.0], [4.0, 4.0, 0.0], grey));
    scene.lighting.lamps.push(Lamp::sun([3.0, 0.0, -4.0], [1.0, 0.0, 0.0]));
    scene.lighting.sky = [0.0, 0.0, 0.5];
    let level = baked(&scene);
    for (point, normal, right) in
        [([1.0, 2.0, 0.0], UP, 0.8), ([-4.0, 1.0, -0.5], [-1.0, 0.0, 0.0], 0.6)]
    {
        let [red, green, blue] = on(&level, point, normal);
        assert_near(red, right, 0.01);
        assert_near(blue, 0.5, 0.01);
        assert_eq!(green, 0.0);
    }
}

/// Walls that all glow and reflect alike have `emission / (1 - albedo)`, whatever their shape.
#[test]
fn a_closed_room_that_glows_has_every_bounce() {
    for texel_size in [2.0, 6.0, 16.0] {
        let (mut scene, _) = physical(texel_size);
        let mut wall = Material::new("");
        (wall.diffuse, wall.look.factors.emission) = ([188, 231, 0, 255], [0.25; 3]);
        let wall = Some(scene.add_material(wall));
        scene.lighting.bounce.count = 32;
        scene.brushes = hull([0.0; 3], [160.0, 96.0, 64.0]);
        scene
            .brushes
            .iter_mut()
            .flat_map(|brush| &mut brush.sides)
            .flat_map(|side| &mut side.texturing)
            .for_each(|it| it.material = wall);
        scene
            .entities
            .push(absp_test_support::scenes::rooms::entity_at("info_player_start", [8.0; 3]));
        let level = baked(&scene);
        for [point, normal] in walls_of([0.0; 3], [160.0, 96.0, 64.0], 7) {
            let found = on(&level, point, normal);
            [0.503, 0.799, 0.0]
                .into_iter()
                .zip(found)
                .for_each(|(albedo, found)| assert_near(found, 0.25 / (1.0 - albedo), 0.03));
        }
    }
}

#[test]
fn a_small_panel_gives_its_form_factor() {
    let (mut scene, grey) = physical(0.125);
    let mut panel = Material::new("");
    panel.look.factors.emission = [10.0; 3];
    let panel = Some(scene.add_material(panel));
    let mut lamp = Brush::cuboid([-0.5, -0.5, 2.0], [0.5, 0.5, 2.1], grey);
    lamp.sides
        .iter_mut()
        .filter(|side| side.normal[2] < 0.0)
        .for_each(|side| side.texturing.as_mut().unwrap().material = panel);
    scene.brushes = vec![Brush::cuboid([-4.0, -4.0, -1.0], [4.0, 4.0, 0.0], grey), lamp];
    let sine = 0.25 / 1.0625_f64.sqrt();
    assert_near(on(&baked(&scene), [0.0; 3], UP)[0], 10.0 * 4.0 / PI * sine * sine.atan(), 0.03);
}

/// Half of a bulb's light lands on the ceiling just over it, and comes back as from one small disc.
#[test]
fn a_bulb_at_the_ceiling_bounces_as_much_wherever_it_is_among_the_texels() {
    for (x, gap) in [(0.0, 0.0), (0.1, 0.0), (0.0, 0.02), (0.125, 0.02), (0.3, 0.05)] {
        let (mut scene, grey) = physical(0.25);
        scene.brushes =
            [-1.0, 4.0].map(|z| Brush::cuboid([-8.0, -8.0, z], [8.0, 8.0, z + 1.0], grey)).into();
        scene.lighting.bounce.count = 1;
        scene.lighting.lamps.push(Lamp::point([x as f32, x as f32, 4.0 - gap], [16.0; 3]));
        let level = baked(&scene);
        for (a, b) in across(-3.0, 3.0, 9).flat_map(|a| across(-3.0, 3.0, 9).map(move |b| (a, b))) {
            let (aside, height) = (f64::hypot(a - x, b - x), 4.0 - f64::from(gap));
            let direct = 16.0 * height / aside.hypot(height).powi(3);
            let bounced = 0.503 * 2.0 * 16.0 * 16.0 / aside.hypot(4.0).powi(4);
            assert_near(on(&level, [a, b, 0.0], UP)[0], direct + bounced, 0.05);
        }
    }
}

#[test]
fn the_small_pool_of_a_narrow_spot_lights_the_ceiling_evenly() {
    let (mut scene, grey) = physical(0.0625);
    scene.brushes =
        [-1.0, 3.0].map(|z| Brush::cuboid([-3.0, -3.0, z], [3.0, 3.0, z + 1.0], grey)).into();
    scene.lighting.bounce.count = 1;
    let mut cone = Cone::new([0.0, 0.0, -1.0], 0.0, 0.15);
    cone.edge = ConeEdge::Linear;
    let spot =
        Emitter::Point { position: [0.0, 0.0, 2.0], falloff: Falloff::PHYSICAL, cone: Some(cone) };
    scene.lighting.lamps.push(Lamp::new(spot, [100.0; 3]));
    let (level, solid_angle) = (baked(&scene), PI * (1.0 - 0.15_f64.cos()));
    for (x, y) in across(-2.0, 2.0, 15).flat_map(|x| across(-2.0, 2.0, 15).map(move |y| (x, y))) {
        let right = 0.503 * 100.0 * solid_angle / PI * 9.0 / x.hypot(y).hypot(3.0).powi(4);
        assert_near(on(&level, [x, y, 3.0], crate::DOWN)[0], right, 0.05);
    }
}

#[test]
fn many_faint_lamps_add_up_at_any_exposure() {
    for strength in [1e-2, 1e-5] {
        let (mut scene, grey) = physical(1.0);
        scene.brushes.push(Brush::cuboid([-20.0, -20.0, -1.0], [20.0, 20.0, 0.0], grey));
        let places =
            across(-15.0, 15.0, 20).flat_map(|x| across(-15.0, 15.0, 20).map(move |y| [x, y, 6.0]));
        let lamp = |at: [f64; 3]| Lamp::point(at.map(|at| at as f32), [strength as f32; 3]);
        scene.lighting.lamps.extend(places.clone().map(lamp));
        let right = places.map(|[x, y, z]| strength * z / x.hypot(y).hypot(z).powi(3)).sum();
        assert_near(on(&baked(&scene), [0.0; 3], UP)[0], right, 0.03);
    }
}
