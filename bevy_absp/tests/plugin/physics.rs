//! Colliders and sensors in avian3d.

use avian3d::prelude::*;
use bevy::math::vec3;
use bevy::prelude::*;

use crate::{Game, block, compiled, entity, room};

fn game() -> Game {
    Game::server(|app| _ = app.add_plugins(PhysicsPlugins::default()))
}

fn ball(game: &mut Game, at: Vec3) -> Entity {
    let body = (RigidBody::Dynamic, Collider::sphere(0.25), CollidingEntities::default());
    game.app.world_mut().spawn((body, Transform::from_translation(at))).id()
}

#[test]
fn a_ball_rests_on_the_floor_on_clip_and_on_a_model_and_is_in_a_sensor() {
    let mut game = game();
    // The trigger is an L. The last ball is in its corner, and not in it.
    let bent =
        block([0, 0, 0], [64, 256, 64], "trigger") + &block([0, 0, 0], [256, 32, 64], "trigger");
    let models = entity("trigger_once", "", &bent)
        + &entity("func_wall", "origin=9 9 9", &block([192, 192, 0], [256, 256, 64], "wood"));
    game.spawn_map(&room(256, &block([96, 192, 0], [160, 256, 32], "clip"), &models));
    let balls =
        [vec3(1.0, 1.0, -4.0), vec3(4.0, 3.0, -7.0), vec3(7.0, 3.0, -7.0), vec3(3.0, 1.0, -2.0)]
            .map(|at| ball(&mut game, at));
    game.frames(128);
    let trigger = game.of_class("trigger_once");
    for ((ball, height), is_sensed) in
        balls.into_iter().zip([0.25, 1.25, 2.25, 0.25]).zip([true, false, false, false])
    {
        assert!((game.place(ball).translation.y - height).abs() < 0.01, "{height}");
        assert_eq!(
            game.app.world().get::<CollidingEntities>(ball).unwrap().contains(&trigger),
            is_sensed
        );
    }
}

#[test]
fn a_reload_moves_a_wall_and_its_collider() {
    let mut game = game();
    game.spawn_map(&room(128, "", ""));
    let reach = |game: &mut Game| {
        let here = vec3(1.0, 1.0, -2.0);
        let avian = game.ask(move |space: SpatialQuery| {
            space.cast_ray(here, Dir3::X, 99.0, true, &default()).unwrap().distance
        });
        [game.ray(here, here.with_x(99.0)).unwrap().point.x, (avian + 1.0).round()]
    };
    assert_eq!(reach(&mut game), [4.0; 2]);
    game.save("level.absp", compiled(&room(256, "", "")).to_bytes());
    game.reload("level.absp");
    assert_eq!(reach(&mut game), [8.0; 2]);
    assert_eq!(game.ask(|colliders: Query<&Collider>| colliders.count()), 1);
}
