//! The plugin in whole apps: with no renderer, and offscreen on any that Vulkan has.

mod classes;
mod physics;
mod pictures;
mod server;

use absp::Level;
use bevy::asset::LoadState;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_absp::{AbspPlugin, ContentFlags, Hit, LevelEntity, LevelRoot, Levels};
use std::time::{Duration, Instant};
use std::{fs, thread};

/// An app, and its folder of assets.
struct Game {
    app: App,
    assets: tempfile::TempDir,
}

fn block([x, y, z]: [i32; 3], [to_x, to_y, to_z]: [i32; 3], texture: &str) -> String {
    let sides = [
        [[x, 0, 0], [x, 1, 0], [x, 0, 1]],
        [[to_x, 0, 0], [to_x, 0, 1], [to_x, 1, 0]],
        [[0, y, 0], [0, y, 1], [1, y, 0]],
        [[0, to_y, 0], [1, to_y, 0], [0, to_y, 1]],
        [[0, 0, z], [1, 0, z], [0, 1, z]],
        [[0, 0, to_z], [0, 1, to_z], [1, 0, to_z]],
    ];
    let side = |points: [[i32; 3]; 3]| {
        points.map(|[x, y, z]| format!("( {x} {y} {z} ) ")).concat() + texture + " 0 0 0 1 1\n"
    };
    format!("{{\n{}}}\n", sides.map(side).concat())
}

/// From keys as `a=1;b=2`.
fn entity(class: &str, keys: &str, brushes: &str) -> String {
    let pairs = keys.split(';').filter_map(|pair| pair.split_once('='));
    let pairs: String = pairs.map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect();
    format!("{{\n\"classname\" \"{class}\"\n{pairs}{brushes}}}\n")
}

/// A room from the origin to `length`, 256, 128 in the map. In Bevy it is 8 along -z, and 4 high.
fn room(length: i32, brushes: &str, entities: &str) -> String {
    let wall = |number: usize| {
        let (axis, mut low, mut high) = (number / 2, [-16; 3], [length + 16, 272, 144]);
        if number.is_multiple_of(2) {
            high[axis] = 0
        } else {
            low[axis] = high[axis] - 16
        }
        block(low, high, "wall")
    };
    let start = entity("info_player_start", "origin=32 64 32;angle=90", "");
    entity("worldspawn", "", &((0..6).map(wall).collect::<String>() + brushes)) + &start + entities
}

fn compiled(map: &str) -> Level<'static> {
    let scene = absp::import::from_bytes(map.as_bytes(), absp::import::Format::Map, &default())
        .unwrap()
        .scene;
    absp::compile::compile_level(&scene, &default()).unwrap().level
}

impl Game {
    /// `plugins` adds those of Bevy.
    fn new(plugins: impl FnOnce(&mut App, AssetPlugin), more: impl FnOnce(&mut App)) -> Self {
        let (assets, mut app) = (tempfile::tempdir().unwrap(), App::new());
        let file_path = assets.path().to_str().unwrap().into();
        plugins(
            &mut app,
            AssetPlugin { file_path, watch_for_changes_override: Some(false), ..default() },
        );
        app.add_plugins(AbspPlugin { compile_fast: true, ..default() });
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 64));
        more(&mut app);
        while app.plugins_state() == bevy::app::PluginsState::Adding {
            thread::yield_now();
        }
        app.finish();
        app.cleanup();
        Self { app, assets }
    }

    fn server(more: impl FnOnce(&mut App)) -> Self {
        Self::new(|app, assets| _ = app.add_plugins((MinimalPlugins, assets)), more)
    }

    fn save(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.assets.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.app.update());
    }

    #[track_caller]
    fn until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed().as_secs() < 120, "it never happened");
            thread::sleep(Duration::from_millis(5));
            self.app.update();
        }
    }

    /// The entity that holds the scene, or the error.
    fn try_spawn(&mut self, name: &str) -> Result<Entity, String> {
        let server = self.app.world().resource::<AssetServer>().clone();
        let handle = server.load::<WorldAsset>(name.to_owned());
        let holder = self.app.world_mut().spawn(WorldAssetRoot(handle.clone())).id();
        self.until(|game| {
            server.load_state(&handle).is_failed()
                || game.app.world().get::<Children>(holder).is_some()
        });
        // Bevy takes a reload in the first frames for an echo of the load.
        self.frames(5);
        if let LoadState::Failed(error) = server.load_state(&handle) {
            Err(error.to_string())
        } else {
            Ok(holder)
        }
    }

    fn spawn_map(&mut self, map: &str) -> Entity {
        self.save("level.absp", compiled(map).to_bytes());
        self.try_spawn("level.absp").unwrap()
    }

    /// Waits for the new level that `change` brings.
    fn reloaded_by(&mut self, change: impl FnOnce(&Self)) {
        let root = |game: &mut Self| {
            game.ask(|roots: Query<Entity, With<LevelRoot>>| roots.single().unwrap())
        };
        let old = root(self);
        change(self);
        self.until(|game| root(game) != old);
        self.frames(5);
    }

    fn reload(&mut self, name: &'static str) {
        self.reloaded_by(|game| game.app.world().resource::<AssetServer>().reload(name));
    }

    fn ask<T: 'static, M>(&mut self, system: impl IntoSystem<(), T, M>) -> T {
        self.app.world_mut().run_system_once(system).unwrap()
    }

    fn ray(&mut self, start: Vec3, end: Vec3) -> Option<Hit> {
        self.ask(move |levels: Levels| levels.cast_ray(start, end, ContentFlags::PLAYER))
    }

    fn of_class(&mut self, class: &'static str) -> Entity {
        self.ask(move |all: Query<(Entity, &LevelEntity)>| {
            all.iter().find(|it| it.1.keys().class() == class).unwrap().0
        })
    }

    fn place(&mut self, entity: Entity) -> Mut<'_, Transform> {
        self.app.world_mut().get_mut(entity).unwrap()
    }
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected, 2e-3), "{found} is not {expected}");
}
