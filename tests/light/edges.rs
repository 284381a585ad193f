//! What touches a lit surface leaves no black edge on it.

use absp::compile::Body;
use absp::compile::lighting::Lamp;
use absp::import::Game;
use absp_test_support::scenes::rooms::{block, room};
use absp_test_support::scenes::shapes::{cuboid, mesh_of};

use crate::{
    UP, across, assert_near, baked, brush, byte, entity, hall, imported, on, physical, quake,
    walls_of,
};

/// The same light on every face that it sees.
const EVEN: &str = "light=200;delay=3;_anglescale=0";

#[test]
fn a_brush_that_barely_touches_a_lit_floor() {
    for (sunk, edge) in [(0.0, 0.0), (0.01, 0.3), (0.5, 15.9), (-0.01, 7.0), (-0.2, 16.1)] {
        let (mut scene, _) = physical(16.0);
        scene.brushes = vec![
            block([-128.0, -128.0, -16.0], [128.0, 128.0, 0.0]),
            block([edge, -40.0, -sunk], [70.0, 40.0, 30.0]),
        ];
        scene.lighting.lamps.push(Lamp::sun([0.6, 0.0, -0.8], [1.0; 3]));
        let level = baked(&scene);
        for y in across(-39.0, 39.0, 9) {
            assert_near(on(&level, [edge - 0.05, y, 0.0], UP)[0], 0.8, 0.01);
            assert_near(on(&level, [edge, y, 0.6], [-1.0, 0.0, 0.0])[0], 0.6, 0.01);
        }
    }
}

#[test]
fn a_patch_that_runs_into_a_ceiling() {
    let row =
        |y: i32, x: i32| format!("( ( {x} {y} 0 0 0 ) ( {x} {y} 150 0 1 ) ( {x} {y} 300 0 2 ) )\n");
    let patch = format!(
        "{{\npatchDef2\n{{\nbase/wall\n( 3 3 0 0 0 )\n(\n{}{}{})\n}}\n}}\n",
        row(64, 100),
        row(0, 140),
        row(-64, 100)
    );
    let source =
        hall("", "wall", &patch) + &entity("light", "origin=-100 0 128;light=400;spawnflags=1", "");
    let level = baked(&imported(Game::Quake3, &source).scene);
    for y in across(-60.0, 60.0, 9) {
        let [top, below] = [255.9, 240.0]
            .map(|z| crate::seen(&level, [[0.0, y, z], [200.0, y, z]], 0).unwrap()[0]);
        assert!(below > 0.5 && top > 0.8 * below, "{top} above {below}");
    }
}

#[test]
fn a_door_that_reaches_into_the_void() {
    let door = entity("func_door", "", &brush([100, -64, -40], [116, 300, 128], "door"));
    let level =
        quake(&[hall("", "wall", ""), entity("light", &format!("origin=0 0 64;{EVEN}"), ""), door]);
    for (y, z) in
        across(-64.0, 300.0, 21).flat_map(|y| across(-40.0, 128.0, 15).map(move |z| (y, z)))
    {
        assert!(
            (byte(on(&level, [100.0, y, z], [-1.0, 0.0, 0.0])[0]) - 100.0).abs() < 1.0,
            "at {y} {z}"
        );
    }
    // Its underside is in the floor, until it opens.
    assert!(byte(on(&level, [108.0, 0.0, -40.0], crate::DOWN)[0]) > 40.0);
}

#[test]
fn the_same_room_sealed_and_with_a_hole() {
    let [sealed, holed] = [false, true].map(|has_hole| {
        let mut scene = room([0.0; 3], [200.0, 150.0, 100.0]);
        if has_hole {
            let hole = [[90.0, 70.0, 0.0], [92.0, 72.0, 0.0]];
            scene.brushes.splice(
                5..,
                absp_test_support::scenes::rooms::pierced(
                    [[-16.0, -16.0, 100.0], [216.0, 166.0, 116.0]],
                    2,
                    hole,
                ),
            );
        }
        (scene.lighting.texel_size, scene.lighting.bounce.count) = (Some(8.0), 2);
        scene.lighting.lamps.push(Lamp::point([80.0, 60.0, 50.0], [5000.0; 3]));
        baked(&scene)
    });
    assert!(sealed.is_sealed() && !holed.is_sealed());
    for [point, normal] in walls_of([0.0; 3], [200.0, 150.0, 100.0], 8) {
        assert_near(on(&holed, point, normal)[0], on(&sealed, point, normal)[0], 0.1);
    }
}

#[test]
fn a_prop_that_is_not_solid_on_a_floor_of_round_numbers() {
    for (is_two_sided, has_bottom) in [(false, true), (true, true), (false, false), (true, false)] {
        let (mut scene, grey) = physical(0.25);
        scene.materials[0].flags = scene.materials[0].flags.and_two_sided(is_two_sided);
        scene.materials[0].lighting.is_prop = !has_bottom;
        let faces = cuboid([1.0, -0.75, 0.0], [2.5, 0.75, 1.0]).into_iter();
        let mut prop =
            mesh_of(faces.filter(|face| has_bottom || face.iter().any(|corner| corner[2] > 0.0)));
        prop.body = Body::Passable;
        prop.triangles.iter_mut().for_each(|triangle| triangle.material = grey);
        (scene.brushes, scene.meshes) =
            (vec![block([-4.0, -4.0, -1.0], [8.0, 4.0, 0.0])], vec![prop]);
        scene.lighting.lamps.push(Lamp::sun([0.6, 0.0, -0.8], [1.0; 3]));
        let level = baked(&scene);
        across(-0.5, 0.5, 13)
            .for_each(|y| assert_near(on(&level, [0.98, y, 0.0], UP)[0], 0.8, 0.01));
    }
}
