//! Sweeping and sliding boxes.

use absp::compile::{Brush, Scene, Side};
use absp::import;
use absp::query::Tree;

use crate::records::fixtures::{EMPTY, SOLID, map_of, node, undrawn};
use crate::records::outside::folder;
use crate::scenes::random::Random;
use crate::scenes::reference::Reference;
use crate::scenes::vector::{V, add, dot, mul, narrow, norm, sub, wide};
use crate::{brush_scene, build, sample_level};

const PLAYER: [f32; 3] = [16.0, 16.0, 28.0];

fn cut(mut brush: Brush, normal: V, through: V) -> Brush {
    brush.sides.push(Side::new(normal, dot(normal, through), brush.sides[0].texturing));
    brush
}

#[test]
fn edges_and_tips_are_exact() {
    // A ridge so sharp that its planes, shifted by the box, would meet 20 units too high.
    let ridge = cut(
        cut(Brush::cuboid([-9.0; 3], [9.0; 3], None), [20.0, 0.0, 1.0], [0.0; 3]),
        [-20.0, 0.0, 1.0],
        [0.0; 3],
    );
    let tree = Tree::new(build(&brush_scene([ridge])));
    let hit = tree.sweep_box([0.0, 0.0, 33.0], [0.0, 0.0, -31.0], [1.0; 3]).unwrap();
    assert_eq!((hit.fraction, hit.normal), (0.5, [0.0, 0.0, 1.0]));
    assert_eq!(tree.sweep_box([-9.0, 0.0, 1.001], [9.0, 0.0, 1.001], [1.0; 3]), None);
    assert!(
        !tree.overlaps_box([0.0, 0.0, 1.0], [1.0; 3])
            && tree.overlaps_box([0.0, 0.0, 0.999], [1.0; 3])
    );
    assert!(tree.sweep_box([0.0; 3], [0.0, 0.0, 9.0], [1.0; 3]).unwrap().start_solid);
}

/// Strips with the top `z = slope * x`, each cut off differently below so that none merge.
fn strips(slope: f64) -> Scene {
    let strip = |n: i32| {
        let x = 50.0 * f64::from(n);
        let mut brush =
            Brush::cuboid([x, -99.0, -9.0 - f64::from(n % 3)], [x + 50.0, 99.0, 999.0], None);
        brush
            .sides
            .iter_mut()
            .flat_map(|side| &mut side.texturing)
            .for_each(|texturing| texturing.projection[0][3] = x);
        cut(brush, [-slope, 0.0, 1.0], [0.0; 3])
    };
    brush_scene((0..20).map(strip))
}

#[test]
fn a_box_crosses_seams_with_no_hit() {
    // A nearly level slope has nearly axial edges.
    for slope in [0.0, 1e-4, 0.37] {
        let tree = Tree::new(build(&strips(slope)));
        let resting = |x: f64| {
            narrow([x, 0.0, slope * (x + 16.0) + 28.0 + if slope > 0.0 { 0.01 } else { 0.0 }])
        };
        assert_eq!(tree.sweep_box(resting(20.0), resting(950.0), PLAYER), None, "{slope}");

        let mut position = resting(20.0);
        for _ in 0..100 {
            let slide = tree.move_and_slide(
                position,
                narrow(add(wide(position), [8.0, 0.0, -1.0])),
                PLAYER,
            );
            let expected = (8.0 - slope) / (1.0 + slope * slope);
            assert!(
                (f64::from(slide.position[0] - position[0]) - expected).abs() < 0.02,
                "{slope}: {slide:?} from {position:?}"
            );
            position = slide.position;
        }
        assert!((position[2] - resting(position[0].into())[2]).abs() < 0.05);
    }
}

#[test]
fn a_needle_that_overlaps_only_at_its_far_end_starts_in_solid() {
    // The plane is 15 units higher at one end of the box than at its centre.
    let slope = undrawn([[0.0; 3], [1.0, -1.5e-11, 0.0], [0.0, -2.0, -2.0]]);
    let tree = Tree::new(map_of(vec![node(0, SOLID, EMPTY)], vec![slope]));
    let (start, half) = ([0.0, 0.0, 5.0], [1e12, 0.0, 2.0]);
    assert!(tree.overlaps_box(start, half));
    assert!(tree.sweep_box(start, [0.0, 0.0, 4.0], half).is_some_and(|hit| hit.start_solid));
}

#[test]
fn a_box_slides_along_a_crease_and_stops_in_a_corner() {
    let tree = Tree::new(absp::Map::try_from(crate::records::fixtures::room()).unwrap());
    let slid = |to| tree.move_and_slide([64.0, 64.0, 32.0], to, PLAYER).position.map(f32::round);
    assert_eq!(slid([164.0, -99.0, -99.0]), [164.0, 16.0, 28.0]);
    assert_eq!(slid([999.0, -99.0, -99.0]), [240.0, 16.0, 28.0]);
    assert!(tree.move_and_slide([0.0; 3], [64.0; 3], PLAYER).start_solid);
}

/// Walks at random under gravity. After each step the box is out of the brushes, and it was not
/// held back by a surface that is not there.
fn walk(scene: &Scene, start: [f32; 3], steps: usize) {
    let (tree, reference) = (Tree::new(build(scene)), Reference::of_scene(scene));
    let (mut random, half) = (Random(5), wide(PLAYER));
    let (mut position, mut velocity, mut on_level_ground, mut free_steps) =
        (start, [0.0; 3], false, 0);
    for step in 0..steps {
        if step % 40 == 0 {
            let heading = mul(random.direction(), 12.0);
            velocity = [
                heading[0],
                heading[1],
                velocity[2].max(if on_level_ground { heading[2] } else { f64::MIN }),
            ];
        }
        // With nothing of the level in the way, a step along the ground must be free.
        let (here, ahead) =
            (wide(position), wide(narrow(add(wide(position), [velocity[0], velocity[1], 0.0]))));
        let is_clear = |brush: &crate::scenes::brute_brush::BruteBrush| {
            brush.span(here, ahead, half, 0.001).is_none()
        };
        if on_level_ground && step % 8 == 0 && reference.brushes.iter().all(is_clear) {
            assert_eq!(tree.sweep_box(position, narrow(ahead), PLAYER), None, "step {step}");
            free_steps += 1;
        }
        velocity[2] = (velocity[2] - 0.8).max(-40.0);
        let slide = tree.move_and_slide(position, narrow(add(here, velocity)), PLAYER);
        assert!(
            !slide.start_solid
                && !reference.meets_brush(wide(slide.position), half, -reference.tolerance),
            "step {step}: {slide:?}"
        );
        assert!(norm(sub(wide(slide.position), here)) <= norm(velocity) + 0.2, "step {step}");
        on_level_ground = slide.normals().contains(&[0.0, 0.0, 1.0]);
        velocity[2] *= f64::from(slide.normals().iter().all(|normal| normal[2] < 0.7));
        // Doors are not part of the world, so a level has ways out.
        position = if f64::from(slide.position[2]) < reference.bounds[0][2] {
            start
        } else {
            slide.position
        };
    }
    assert!(free_steps > steps / 100, "{free_steps}");
}

#[test]
fn a_player_wanders_the_sample_level() {
    walk(&sample_level(), [200.0, -80.0, 32.0], 10_000);
}

#[test]
#[ignore = "needs ABSP_LEVELS"]
fn a_player_wanders_a_real_level() {
    let path = folder("ABSP_LEVELS").join("map/lq_e1m1.map");
    let text = std::fs::read_to_string(&path).unwrap();
    let origin =
        text.split("info_player_start").nth(1).unwrap().split("\"origin\" \"").nth(1).unwrap();
    let numbers: Vec<f32> =
        origin.split(['"', ' ']).take(3).map(|word| word.parse().unwrap()).collect();
    let scene = import::from_path(&path, &import::Options::default()).unwrap().scene;
    walk(&scene, [numbers[0], numbers[1], numbers[2] + 8.0], 100_000);
}
