//! A character that is a capsule, in scenes with one right answer.

use absp::Level;
use absp::query::Character;

use crate::build_level;
use crate::character::{HALF, feet, floor_with, ramp};
use crate::prepared::prepared;
use crate::scenes::rooms::block;

/// From x = -40, along x and under gravity. Returns its feet, and how many ticks ended in the air.
#[track_caller]
fn run(level: &Level<'_>, speed: f32, distance: f32) -> ([f32; 3], usize) {
    let [by_tree, by_fast_path] = [level, &prepared(level)].map(|level| {
        let (mut player, mut fall, mut in_air) =
            (Character::capsule([-40.0, 0.0, 28.5], HALF), 0.0, 0);
        (player.step_height, player.snap_distance) = (18.0, 18.0);
        player.walk(level.world(), [0.0, 0.0, -1.0]);
        for _ in 0..(distance / speed) as usize {
            fall = if player.ground().is_some() { 0.0 } else { fall } + 0.25;
            assert!(!player.walk(level.world(), [speed, 0.0, -fall]).start_solid);
            in_air += usize::from(player.ground().is_none());
        }
        (feet(&player), in_air)
    });
    assert_eq!(by_tree, by_fast_path);
    by_tree
}

#[test]
fn it_climbs_a_step_up_to_its_height_at_any_speed() {
    for speed in [0.25, 5.0, 20.0] {
        let climbs = |height| run(&build_level(&floor_with([ramp(90.0, height)])), speed, 80.0);
        for height in [2.0, 8.0, 15.0, 18.0] {
            assert_eq!(climbs(height), ([40.0, 0.0, height as f32], 0), "{speed}");
        }
        for height in [18.5, 24.0, 33.0] {
            assert_eq!(climbs(height), ([-16.0, 0.0, 0.0], 0), "{speed} {height}");
        }
    }
}

#[test]
fn it_climbs_a_slope_up_to_its_limit_and_no_steeper_one() {
    for speed in [0.5, 5.0, 20.0] {
        for degrees in [10.0_f64, 30.0, 45.0, 46.0, 60.0, 80.0] {
            let (sin, cos) = degrees.to_radians().sin_cos();
            // Its round foot is a radius from the slope, or from both that and the floor.
            let right = match degrees <= 45.0 {
                true => [100.0, 0.0, (100.0 * sin + 16.0) / cos - 16.0],
                false => [16.0 * (cos - 1.0) / sin, 0.0, 0.0],
            };
            let reached = run(&build_level(&floor_with([ramp(degrees, 400.0)])), speed, 140.0);
            assert_eq!(reached, (right.map(|part| part.round() as f32), 0), "{speed} {degrees}");
        }
    }
}

#[test]
fn it_keeps_to_stairs_both_up_and_down() {
    let stair = |n: i32| {
        let n = f64::from(n);
        block([24.0 * n, -64.0, 0.0], [300.0 - 24.0 * n, 64.0, 16.0 * (n + 1.0)])
    };
    let level = build_level(&floor_with((0..5).map(stair)));
    for speed in [1.0, 5.0, 10.0] {
        assert_eq!(run(&level, speed, 190.0), ([150.0, 0.0, 80.0], 0), "{speed}");
        assert_eq!(run(&level, speed, 400.0), ([360.0, 0.0, 0.0], 0), "{speed}");
    }
}

#[test]
fn it_slips_round_a_door_post_that_stops_a_box() {
    let level = build_level(&floor_with([block([0.0, 12.0, 0.0], [16.0, 200.0, 100.0])]));
    let ([x, y, z], in_air) = run(&level, 5.0, 100.0);
    assert!(x > 50.0 && (-6.0..=-4.0).contains(&y) && (z, in_air) == (0.0, 0), "{x} {y} {z}");
}

#[test]
fn it_climbs_any_stairs_that_a_box_does_at_any_speed() {
    for (rise, tread) in [(12.0, 12.0), (16.0, 16.0), (8.0, 8.0), (16.0, 8.0), (16.0, 24.0)] {
        let stair = |n: u8| {
            block([tread * f64::from(n), -64.0, 0.0], [500.0, 64.0, rise * f64::from(n + 1)])
        };
        let level = build_level(&floor_with(
            (0..8).map(stair).chain([block([400.0, -64.0, 0.0], [500.0, 64.0, 400.0])]),
        ));
        for speed in [3.0, 10.67, 13.0, 16.0, 20.0, 32.0] {
            assert_eq!(
                run(&level, speed, 3000.0).0,
                [384.0, 0.0, 8.0 * rise as f32],
                "{rise} {tread} {speed}"
            );
        }
    }
}
