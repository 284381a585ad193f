//! Loading, tracing and walking with no renderer.

use bevy::math::vec3;
use bevy::prelude::*;
use bevy_absp::*;

use crate::{Game, assert_near, block, compiled, entity, room};

fn door(keys: &str) -> String {
    entity("func_door", keys, &block([120, 96, 0], [136, 160, 96], "wood"))
}

#[test]
fn it_loads_and_traces_in_bevys_axes_and_units() {
    let mut game = Game::server(|_| {});
    let holder = game.spawn_map(&room(256, &block([0, 192, 0], [256, 256, 64], "*water"), ""));
    let (here, world) = (vec3(1.0, 1.0, -2.0), game.of_class("worldspawn"));
    let hit = game.ray(here, here + Vec3::NEG_Z * 12.0).unwrap();
    assert_eq!(
        (hit.point, hit.normal, hit.fraction, hit.entity),
        (vec3(1.0, 1.0, -8.0), Vec3::Z, 0.5, world)
    );
    let stops = game.ask(move |levels: Levels| {
        let shapes = [
            Shape::from(Cuboid::new(0.5, 1.0, 0.25)),
            Sphere::new(0.25).into(),
            Capsule3d::new(0.25, 1.0).into(),
        ];
        shapes.map(|shape| {
            levels.sweep(here, here - Vec3::Y * 9.0, shape, ContentFlags::PLAYER).unwrap().point.y
        })
    });
    assert_near(stops.into(), vec3(0.5, 0.25, 0.75));
    assert_eq!(
        game.ask(|levels: Levels| levels.contents(vec3(1.0, 1.0, -7.0))),
        ContentFlags::WATER
    );

    let start = game.of_class("info_player_start");
    assert_eq!(game.place(start).translation, here);
    assert_near(*game.place(start).forward(), Vec3::NEG_Z);

    let moved = Transform::from_xyz(9.0, 3.0, 0.0)
        .with_rotation(Quat::from_rotation_y(1.0))
        .with_scale(Vec3::splat(2.0));
    *game.place(holder) = moved;
    game.frames(1);
    let hit = game.ray(moved * here, moved * (here + Vec3::NEG_Z * 12.0)).unwrap();
    assert_near(hit.point, moved * vec3(1.0, 1.0, -8.0));
    assert_near(hit.normal, moved.rotation * Vec3::Z);

    game.app.world_mut().despawn(holder);
    assert!(
        game.ask(|levels: Levels, all: Query<&LevelEntity>| levels.is_empty() && all.is_empty())
    );
}

#[test]
fn a_model_collides_where_its_entity_is() {
    let mut game = Game::server(|_| {});
    game.spawn_map(&room(256, "", &door("origin=128 96 0;angle=-1")));
    let (door, west, east) =
        (game.of_class("func_door"), vec3(1.0, 1.0, -4.0), vec3(7.0, 1.0, -4.0));
    assert_eq!(
        game.app.world().get::<LevelEntity>(door).unwrap().facing().map(|way| way.round()),
        Some(Vec3::Y)
    );
    let hit = game.ray(west, east).unwrap();
    assert_eq!((hit.entity, hit.point.x), (door, 3.75));

    // Its far end swings from the north to the west.
    game.place(door).rotate_y(90_f32.to_radians());
    game.frames(1);
    assert_eq!(game.ray(west, east), None);
    assert_near(
        game.ray(west.with_z(-3.0), east.with_z(-3.0)).unwrap().point,
        vec3(2.0, 1.0, -3.0),
    );
    game.app.world_mut().despawn(door);
    game.frames(1);
    assert_eq!(game.ray(west.with_z(-3.0), east.with_z(-3.0)), None);
}

#[derive(Resource, Default)]
struct Log(Vec<(bool, Entity)>);

fn walk(game: &mut Game, motion: Vec3, steps: usize) -> Vec3 {
    for _ in 0..steps {
        game.ask(move |levels: Levels, mut body: Single<(&mut Character, &mut Transform)>| {
            let (character, place) = &mut *body;
            levels.walk(character, &mut place.translation, motion - Vec3::Y * 0.2);
        });
        game.frames(1);
    }
    game.ask(|body: Single<&Transform, With<Character>>| body.translation)
}

#[test]
fn a_character_climbs_a_step_sets_a_trigger_off_and_rides_a_lift() {
    let mut game = Game::server(|app| {
        app.init_resource::<Log>()
            .add_observer(|on: On<TriggerEntered>, mut log: ResMut<Log>| {
                log.0.push((true, on.entity))
            })
            .add_observer(|on: On<TriggerLeft>, mut log: ResMut<Log>| {
                log.0.push((false, on.entity))
            });
    });
    let lift = entity("func_plat", "", &block([192, 0, 0], [256, 256, 16], "wood"));
    let trigger = entity("trigger_once", "", &block([96, 0, 0], [104, 256, 128], "trigger"));
    game.spawn_map(&room(256, "", &(lift + &trigger)));
    game.app
        .world_mut()
        .spawn((Character::new(Cuboid::new(1.0, 1.75, 1.0)), Transform::from_xyz(1.0, 1.0, -2.0)));
    assert_near(walk(&mut game, Vec3::X * 0.25, 40), vec3(7.5, 1.375, -2.0));
    let (lift, trigger) = (game.of_class("func_plat"), game.of_class("trigger_once"));
    assert_eq!(game.app.world().resource::<Log>().0, [(true, trigger), (false, trigger)]);
    assert_eq!(game.ask(|body: Single<&Character>| body.ground().unwrap().entity), lift);

    for _ in 0..8 {
        game.place(lift).translation += vec3(-0.25, 0.125, 0.0);
        walk(&mut game, Vec3::ZERO, 1);
    }
    assert_near(walk(&mut game, Vec3::ZERO, 2), vec3(5.5, 2.375, -2.0));

    let toucher = game
        .app
        .world_mut()
        .spawn((Toucher(Sphere::new(0.5).into()), Transform::from_xyz(3.0, 1.0, -2.0)))
        .id();
    game.frames(1);
    game.app.world_mut().despawn(toucher);
    assert_eq!(game.app.world().resource::<Log>().0[2..], [(true, trigger), (false, trigger)]);

    game.place(lift).translation.y += 1.0;
    game.frames(1);
    let (walk, height) =
        game.ask(|levels: Levels, mut body: Single<(&mut Character, &mut Transform)>| {
            let (character, place) = &mut *body;
            (levels.walk(character, &mut place.translation, Vec3::ZERO), place.translation.y)
        });
    assert!(walk.crushed_by == Some(lift) && (height - 2.375).abs() < 0.01, "{walk:?} {height}");
}

#[test]
fn a_bad_file_is_an_error_and_a_bad_reload_leaves_the_old_level() {
    let mut game = Game::server(|_| {});
    let good = compiled(&room(256, "", "")).to_bytes();
    let files: [(_, &[u8]); 4] = [
        ("a.absp", b""),
        ("b.absp", &good[..good.len() / 2]),
        ("c.map", b"{\n\"a\""),
        ("d.level.glb", b"glTF"),
    ];
    for (name, bytes) in files {
        game.save(name, bytes);
        assert!(game.try_spawn(name).unwrap_err().contains(name));
    }
    game.spawn_map(&room(256, "", ""));
    game.save("level.absp", "half");
    let server = game.app.world().resource::<AssetServer>().clone();
    server.reload("level.absp");
    game.until(|_| {
        server.load_state(&server.get_handle::<WorldAsset>("level.absp").unwrap()).is_failed()
    });
    assert!(game.ray(vec3(1.0, 1.0, -2.0), vec3(9.0, 1.0, -2.0)).is_some());
}

#[test]
fn saving_a_source_or_its_prefab_changes_the_running_game() {
    let watching = |assets| AssetPlugin { watch_for_changes_override: Some(true), ..assets };
    let mut game =
        Game::new(|app, assets| _ = app.add_plugins((MinimalPlugins, watching(assets))), |_| {});
    let wall = |x| entity("worldspawn", "", &block([x, 0, 0], [x + 8, 256, 128], "wall"));
    let more = entity("misc_external_map", "_external_map=wall.map", "")
        + &entity("light", "origin=32 64 64;targetname=lamp", "");
    game.save("wall.map", wall(128));
    game.save("level.map", room(256, "", &more));
    // The watcher must have told of those two before the level is loaded.
    std::thread::sleep(std::time::Duration::from_secs(1));
    game.frames(2);
    game.try_spawn("level.map").unwrap();
    let reach =
        |game: &mut Game| game.ray(vec3(1.0, 1.0, -2.0), vec3(99.0, 1.0, -2.0)).unwrap().point.x;
    assert_eq!(reach(&mut game), 4.0);
    game.reloaded_by(|game| game.save("wall.map", wall(192)));
    assert_eq!(reach(&mut game), 6.0);
    game.reloaded_by(|game| game.save("level.map", room(160, "", &more)));
    assert_eq!(reach(&mut game), 5.0);
    assert_eq!(game.ask(|all: Query<&LevelEntity>| all.count()), 3);

    let light = |game: &mut Game| {
        game.ask(|levels: Levels| levels.light_at(vec3(1.0, 0.5, -2.0), Vec3::Y).unwrap().red)
    };
    assert!(light(&mut game) > 0.1);
    game.app.world_mut().resource_mut::<LightStyles>().toggle("lamp");
    game.frames(1);
    assert_eq!(light(&mut game), 0.0);
}

#[test]
fn a_source_whose_light_reaches_nothing_is_left_unlit() {
    for (brightness, is_lit) in [(300, true), (1, false)] {
        let mut game = Game::server(|_| {});
        let lamp = entity("light", &format!("origin=64 64 64;light={brightness}"), "");
        game.save("level.map", room(256, "", &lamp));
        game.try_spawn("level.map").unwrap();
        let light = game.ask(|levels: Levels| levels.light_at(vec3(1.0, 0.5, -2.0), Vec3::Y));
        assert_eq!(light.is_some(), is_lit);
    }
}

#[test]
fn a_level_of_blender_is_in_metres_already() {
    let mut game = Game::server(|_| {});
    game.save("garden.level.gltf", include_bytes!("../../../examples/garden.gltf"));
    game.try_spawn("garden.level.gltf").unwrap();
    assert_eq!(
        game.ask(|levels: Levels| levels.contents(vec3(-4.0, -1.0, 4.0))),
        ContentFlags::WATER
    );
}

#[test]
fn an_observer_may_despawn_what_it_is_told_of() {
    let skip = |added: On<Add, LevelModel>, all: Query<&LevelEntity>, mut commands: Commands| {
        if all.get(added.entity).unwrap().keys().number("spawnflags") == Some(256.0) {
            commands.entity(added.entity).despawn();
        }
    };
    let mut game = Game::server(|app| _ = app.add_observer(skip));
    game.save(
        "level.absp",
        compiled(&room(256, "", &(door("spawnflags=256") + &door("")))).to_bytes(),
    );
    game.try_spawn("level.absp#Scene").unwrap();
    assert_eq!(game.ask(|models: Query<&LevelModel>| models.count()), 1);
}
