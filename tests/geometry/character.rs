//! The character controller, in scenes with one right answer.

use absp::compile::{Brush, Scene, Side};
use absp::format::ModelId;
use absp::query::{Character, Collider, Placement};
use absp::{Level, UpAxis};

use crate::placed::entity_of;
use crate::scenes::rooms::block;
use crate::scenes::shapes::{mesh_of, quad};
use crate::{brush_scene, build_level};

pub const HALF: [f32; 3] = [16.0, 16.0, 28.0];

/// With its top at z = 0.
pub fn floor_with(brushes: impl IntoIterator<Item = Brush>) -> Scene {
    brush_scene([block([-512.0, -512.0, -16.0], [512.0, 512.0, 0.0])].into_iter().chain(brushes))
}

/// It rises along x from x = 0, to `height`.
pub fn ramp(degrees: f64, height: f64) -> Brush {
    let (mut ramp, (sin, cos)) =
        (block([0.0, -500.0, 0.0], [500.0, 500.0, height]), degrees.to_radians().sin_cos());
    ramp.sides[0] = Side::new([-sin, 0.0, cos], 0.0, None);
    ramp
}

pub fn standing(collider: Collider<'_>, [x, y, feet]: [f32; 3]) -> Character {
    let mut player = Character::new([x, y, feet + HALF[2]], HALF);
    (player.step_height, player.snap_distance) = (18.0, 18.0);
    player.walk(collider, [0.0, 0.0, -1.0]);
    assert!(player.ground().is_some());
    player
}

/// Under gravity. Returns how many of the ticks ended in the air, and the highest that the feet were.
fn run(
    player: &mut Character,
    collider: Collider<'_>,
    [x, y]: [f32; 2],
    ticks: usize,
) -> (usize, f32) {
    let (mut fall, mut in_air, mut highest) = (0.0, 0, f32::MIN);
    for _ in 0..ticks {
        fall = if player.ground().is_some() { 0.0 } else { fall } + 0.25;
        assert!(!player.walk(collider, [x, y, -fall]).start_solid);
        assert!(!collider.overlaps_box(player.position(), HALF));
        in_air += usize::from(player.ground().is_none());
        highest = highest.max(player.position()[2] - HALF[2]);
    }
    (in_air, highest)
}

pub fn feet(player: &Character) -> [f32; 3] {
    let [x, y, z] = player.position();
    [x, y, z - HALF[2]].map(f32::round)
}

#[test]
fn it_climbs_a_slope_up_to_its_limit_and_no_steeper_one_at_any_speed() {
    for limit in [30.0, 45.0, 60.0] {
        for degrees in [10.0, limit - 1.0, limit, limit + 0.5, limit + 10.0, 89.0] {
            let level = build_level(&floor_with([ramp(degrees, 400.0)]));
            for (speed, sideways) in [(0.5, 0.0), (5.0, 0.0), (5.0, 3.0), (25.0, -5.0)] {
                let mut player = standing(level.world(), [-20.0, 0.0, 0.0]);
                player.max_slope = limit as f32;
                let ticks = (100.0 / speed) as usize;
                let (in_air, highest) = run(&mut player, level.world(), [speed, sideways], ticks);
                let (case, y) = (format!("{limit} {degrees} {speed}"), sideways * ticks as f32);
                if degrees <= limit {
                    let height = (96.0 * degrees.to_radians().tan()).round() as f32;
                    assert_eq!((feet(&player), in_air), ([80.0, y, height], 0), "{case}");
                } else {
                    assert_eq!(
                        (feet(&player), in_air, highest.round()),
                        ([-16.0, y, 0.0], 0, 0.0),
                        "{case}"
                    );
                }
            }
        }
    }
}

#[test]
fn it_rests_on_a_gentle_slope_and_slides_off_a_steep_one() {
    let end = |degrees: f64| {
        let level = build_level(&floor_with([ramp(degrees, 400.0)]));
        let mut player =
            Character::new([84.0, 0.0, 100.0 * degrees.to_radians().tan() as f32 + 30.0], HALF);
        run(&mut player, level.world(), [0.0; 2], 1000);
        feet(&player)
    };
    assert_eq!([44.0, 46.0].map(end), [[84.0, 0.0, 97.0], [-16.0, 0.0, 0.0]]);
}

#[test]
fn it_climbs_a_step_up_to_its_height_even_with_a_slanted_front() {
    for front in [90.0, 70.0] {
        for speed in [0.25, 5.0] {
            let climbs = |height: f64| {
                let level = build_level(&floor_with([ramp(front, height)]));
                let mut player = standing(level.world(), [-20.0, 0.0, 0.0]);
                run(&mut player, level.world(), [speed, 0.0], (40.0 / speed) as usize);
                feet(&player)
            };
            assert_eq!(
                [18.0, 18.5].map(climbs),
                [[20.0, 0.0, 18.0], [-16.0, 0.0, 0.0]],
                "{front} {speed}"
            );
        }
    }
}

#[test]
fn it_steps_under_a_low_ceiling_only_if_it_fits() {
    let passes = |ceiling: f64| {
        let roof = block([-100.0, -100.0, ceiling], [100.0, 100.0, 90.0]);
        let level = build_level(&floor_with([ramp(90.0, 8.0), roof]));
        let mut player = standing(level.world(), [-20.0, 0.0, 0.0]);
        run(&mut player, level.world(), [5.0, 0.0], 8);
        feet(&player)
    };
    assert_eq!([64.5, 63.5].map(passes), [[20.0, 0.0, 8.0], [-16.0, 0.0, 0.0]]);
}

#[test]
fn it_keeps_to_stairs_and_slopes_going_down_and_falls_off_a_ledge() {
    let stairs = (0..6)
        .map(|n| block([32.0 * f64::from(n), -99.0, 0.0], [300.0, 99.0, 16.0 * f64::from(n + 1)]));
    for (scene, is_ledge) in [
        (floor_with(stairs), false),
        (floor_with([ramp(45.0, 96.0)]), false),
        (floor_with([ramp(90.0, 96.0)]), true),
    ] {
        let level = build_level(&scene);
        let mut player = standing(level.world(), [250.0, 0.0, 96.0]);
        let (in_air, _) = run(&mut player, level.world(), [-6.0, 0.0], 80);
        assert_eq!((feet(&player), in_air > 0), ([-230.0, 0.0, 0.0], is_ledge));
    }
}

#[test]
fn a_jump_leaves_the_ground_and_tells_of_the_ceiling() {
    let level = build_level(&floor_with([block([-99.0, -99.0, 60.0], [99.0, 99.0, 70.0])]));
    let mut player = standing(level.world(), [0.0; 3]);
    assert!(
        player.walk(level.world(), [0.0, 0.0, 3.0]).normals().is_empty()
            && player.ground().is_none()
    );
    assert_eq!(player.walk(level.world(), [0.0, 0.0, 3.0]).normals(), [[0.0, 0.0, -1.0]]);
    assert_eq!(feet(&player), [0.0, 0.0, 4.0]);
}

#[test]
fn it_can_jump_out_of_a_crevice_between_steep_slopes() {
    let mut other = ramp(70.0, 60.0);
    other.sides.iter_mut().for_each(|side| side.normal[0] *= -1.0);
    let level = build_level(&floor_with([ramp(70.0, 60.0), other]));
    let mut player = Character::new([3.0, 0.0, 100.0], HALF);
    run(&mut player, level.world(), [0.0; 2], 100);
    assert_eq!((feet(&player), player.ground().is_some()), ([0.0, 0.0, 44.0], true));
}

#[test]
fn with_y_up_it_walks_on_sheets_in_metres() {
    let mut scene = Scene::default();
    let strip = |[x0, y0]: [f64; 2], [x1, y1]: [f64; 2]| {
        quad([[x0, y0, -9.0], [x0, y0, 9.0], [x1, y1, 9.0], [x1, y1, -9.0]])
    };
    let profile =
        [[-9.0, 0.0], [1.0, 0.0], [1.0, 0.3], [3.0, 0.3], [5.0, 1.3], [7.0, 1.3], [8.0, 4.0]];
    scene.meshes.push(mesh_of(profile.windows(2).flat_map(|ends| strip(ends[0], ends[1]))));
    scene.up = UpAxis::Y;
    let level = build_level(&scene);
    let mut player = Character::new([0.0, 0.91, 0.0], [0.25, 0.9, 0.25]);
    for _ in 0..200 {
        player.walk(level.world(), [0.08, -0.02, 0.0]);
        assert!(player.ground().is_some());
    }
    assert_eq!(player.position().map(|value| (value * 100.0).round()), [675.0, 220.0, 0.0]);
}

#[test]
fn a_move_past_the_largest_float_ends_there_and_is_not_stuck() {
    let level = build_level(&floor_with([]));
    for motion in [[3e38, 0.0, 0.0], [0.0, 0.0, 3e38]] {
        let mut player = Character::new([3e38; 3], HALF);
        assert!(!player.walk(level.world(), motion).start_solid);
        assert_eq!(player.position(), motion.map(|way| if way > 0.0 { f32::MAX } else { 3e38 }));
    }
}

#[test]
fn it_gets_out_of_solid_by_the_shortest_way() {
    let walls = [
        block([100.0, -99.0, 0.0], [101.0, 99.0, 99.0]),
        block([133.2, -99.0, 0.0], [400.0, 400.0, 400.0]),
    ];
    let level = build_level(&floor_with(walls));
    let freed = |position| {
        let mut player = Character::new(position, HALF);
        let slide = player.walk(level.world(), [0.0; 3]);
        (!slide.start_solid).then_some(slide.position.map(|value| (value * 10.0).round() / 10.0))
    };
    assert_eq!(freed([0.0, 0.0, 27.5]), Some([0.0, 0.0, 28.0]));
    assert_eq!(freed([90.0, 0.0, 26.0]), Some([84.0, 0.0, 28.0]), "in a corner");
    assert_eq!(
        freed([116.5, 0.0, 40.0]),
        Some([117.0, 0.0, 40.0]),
        "in a gap that it only just fits"
    );
    assert_eq!(freed([300.0, 200.0, 200.0]), None, "too deep");
    assert_eq!(freed([f32::NAN; 3]), None);
}

pub fn with_mover(walls: impl IntoIterator<Item = Brush>, mover: Brush) -> Level<'static> {
    let mut scene = floor_with(walls);
    scene.entities.push(entity_of("func_door", vec![mover]));
    build_level(&scene)
}

/// Moves model 1 on until it is blocked. Returns how often it moved.
fn shove(
    level: &Level<'_>,
    player: &mut Character,
    ticks: usize,
    on: impl Fn(Placement) -> Placement,
) -> usize {
    let mut placed = [level.place(ModelId(1)).unwrap()];
    for tick in 0..ticks {
        let next = on(placed[0]);
        let is_free = player.make_way(level.world().with_models(&placed), &placed[0], &next);
        if is_free {
            placed = [next];
        }
        let all = level.world().with_models(&placed);
        assert!(!all.overlaps_box(player.position(), HALF));
        if !is_free {
            return tick;
        }
        run(player, all, [0.0; 2], 1);
    }
    ticks
}

#[test]
fn a_platform_carries_it_up_down_along_and_round() {
    let level = with_mover([], block([-100.0, -100.0, 100.0], [100.0, 100.0, 108.0]));
    let ride = |on: &dyn Fn(Placement) -> Placement| {
        let mut player = standing(
            level.world().with_models(&[level.place(ModelId(1)).unwrap()]),
            [50.0, 0.0, 108.0],
        );
        assert_eq!(
            (shove(&level, &mut player, 30, on), player.ground().unwrap().model),
            (30, ModelId(1))
        );
        feet(&player)
    };
    assert_eq!(ride(&|lift| lift.moved_by([0.0, 0.0, 25.0])), [50.0, 0.0, 858.0]);
    assert_eq!(ride(&|lift| lift.moved_by([4.0, -1.0, -3.0])), [170.0, -30.0, 18.0]);
    let (sin, cos) = 1.5_f32.to_radians().sin_cos();
    assert_eq!(ride(&|table| table.turned_by([0.0, 0.0, sin, cos])), [0.0, 50.0, 108.0]);
}

#[test]
fn a_lift_stops_before_it_crushes_its_rider() {
    let level = with_mover(
        [block([-99.0, -99.0, 105.0], [99.0, 99.0, 120.0])],
        block([-50.0, -50.0, 0.0], [50.0, 50.0, 8.0]),
    );
    let mut player =
        standing(level.world().with_models(&[level.place(ModelId(1)).unwrap()]), [0.0, 0.0, 8.0]);
    assert_eq!(shove(&level, &mut player, 99, |lift| lift.moved_by([0.0, 0.0, 2.0])), 20);
    assert_eq!(feet(&player), [0.0, 0.0, 48.0]);
}

#[test]
fn a_door_pushes_it_as_far_as_a_wall_however_thin_and_fast_the_door_is() {
    let level = with_mover(
        [block([217.0, -99.0, 0.0], [230.0, 99.0, 99.0])],
        block([-51.0, -90.0, 0.0], [-50.0, 90.0, 90.0]),
    );
    for (speed, moves, x) in [(2.0, 117, 200.0), (100.0, 2, 166.0)] {
        let mut player = standing(level.world(), [0.0; 3]);
        assert_eq!(shove(&level, &mut player, 999, |door| door.moved_by([speed, 0.0, 0.0])), moves);
        assert_eq!(feet(&player), [x, 0.0, 0.0]);
    }
}

#[test]
fn a_door_that_slides_past_leaves_it_alone_and_one_that_swings_shoves_it() {
    let level = with_mover([], block([0.0, -4.0, 0.0], [96.0, 0.0, 90.0]));
    let mut player = standing(level.world(), [60.0, 16.0, 0.0]);
    assert_eq!(shove(&level, &mut player, 20, |door| door.moved_by([2.0, 0.0, 1.0])), 20);
    assert_eq!(feet(&player), [60.0, 16.0, 0.0]);
    let (sin, cos) = 1_f32.to_radians().sin_cos();
    assert_eq!(shove(&level, &mut player, 45, |door| door.turned_by([0.0, 0.0, sin, cos])), 45);
    assert!(feet(&player)[1] > 60.0 && feet(&player)[2] == 0.0, "{player:?}");
}

#[test]
fn a_rider_is_never_left_on_the_far_side_of_its_own_model() {
    let floor = block([-64.0, -64.0, 0.0], [64.0, 64.0, 8.0]);
    let back = block([-64.0, -64.0, 0.0], [-56.0, 64.0, 108.0]);
    let wall = block([-20.0, -99.0, 9.0], [0.0, 99.0, 200.0]);
    let ceiling = block([-99.0, -99.0, 70.0], [99.0, 99.0, 80.0]);
    let mut scene = floor_with([wall, ceiling]);
    scene.entities.push(entity_of("func_train", vec![floor, back]));
    let level = build_level(&scene);
    let cabin = [level.place(ModelId(1)).unwrap()];
    let all = level.world().with_models(&cabin);
    let gets_by = |motion| {
        standing(all, [-37.0, 0.0, 8.0]).make_way(all, &cabin[0], &cabin[0].moved_by(motion))
    };
    assert!(gets_by([2.0, 0.0, 0.0]) && gets_by([0.0, 0.0, 4.0]));
    for far in [10.0, 30.0, 45.0, 60.0, 90.0] {
        assert!(!gets_by([far, 0.0, 0.0]), "{far} along");
        assert!(!gets_by([0.0, 0.0, far]), "{far} up");
    }
}
