//! Walks absp's sample level, or the one that is named: `cargo run --example walk --features compile`
//!
//! W, A, S, D and the mouse move, Space jumps, and L switches the light on the display. Saving the
//! map changes the running game.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions};
use bevy_absp::{
    AbspPlugin, BindClass, Character, Help, Length, LevelEntity, LevelModel, Levels, LightStyles,
    TriggerEntered, follow_models,
};

const SPEED: f32 = 7.0;
const JUMP: f32 = 8.0;
const GRAVITY: f32 = 25.0;

#[derive(Component, Reflect, Default)]
struct Start;

#[derive(Component, Reflect)]
struct Door {
    #[reflect(@Length, @Help("In units a second."))]
    speed: f32,
    #[reflect(@Length, @Help("How much of it stays in the doorway."))]
    lip: f32,
}

impl Default for Door {
    fn default() -> Self {
        Self { speed: 3.0, lip: 0.25 }
    }
}

#[derive(Component, Reflect, Default)]
struct Teleporter {
    target: String,
}

#[derive(Component, Default)]
struct Player {
    rise: f32,
}

fn main() {
    let assets = AssetPlugin { file_path: "../examples".into(), ..default() };
    App::new()
        .add_plugins((DefaultPlugins.set(assets), AbspPlugin::default()))
        .bind_class::<Start>("info_player_start")
        .bind_class::<Door>("func_door")
        .bind_class::<Teleporter>("trigger_teleport")
        .add_systems(Startup, load)
        .add_systems(Update, ((open_doors, follow_models, look, walk).chain(), switch_light))
        .add_observer(spawn_player)
        .add_observer(teleport)
        .run();
}

fn load(mut commands: Commands, assets: Res<AssetServer>, mut cursor: Single<&mut CursorOptions>) {
    let level = std::env::args().nth(1).unwrap_or("courtyard.map".into());
    commands.spawn(WorldAssetRoot(assets.load(level)));
    (cursor.grab_mode, cursor.visible) = (CursorGrabMode::Confined, false);
}

/// A reload has a start too, and the player stays where they are.
fn spawn_player(
    start: On<Add, Start>,
    places: Query<&Transform>,
    players: Query<&Player>,
    mut commands: Commands,
) {
    let Some(&place) = places.get(start.entity).ok().filter(|_| players.is_empty()) else { return };
    let lens = Projection::from(PerspectiveProjection { fov: 70_f32.to_radians(), ..default() });
    let eye = (
        Camera3d::default(),
        lens,
        Tonemapping::None,
        Msaa::Off,
        Transform::from_xyz(0.0, 0.7, 0.0),
    );
    let body = Character::new(Capsule3d::new(0.45, 0.8));
    commands.spawn((Player::default(), body, place, Visibility::default(), children![eye]));
}

fn look(
    mouse: Res<AccumulatedMouseMotion>,
    mut body: Single<&mut Transform, With<Player>>,
    mut eye: Single<&mut Transform, (With<Camera>, Without<Player>)>,
) {
    let turn = -0.003 * mouse.delta;
    body.rotate_y(turn.x);
    let pitch = eye.rotation.to_euler(EulerRot::XYZ).0 + turn.y;
    eye.rotation = Quat::from_rotation_x(pitch.clamp(-1.5, 1.5));
}

fn walk(
    levels: Levels,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    player: Single<(&mut Player, &mut Character, &mut Transform)>,
) {
    let (mut player, mut character, mut place) = player.into_inner();
    let axis =
        |plus, minus| f32::from(i8::from(keys.pressed(plus)) - i8::from(keys.pressed(minus)));
    let wish =
        Vec3::new(axis(KeyCode::KeyD, KeyCode::KeyA), 0.0, axis(KeyCode::KeyS, KeyCode::KeyW));
    if character.ground().is_some() {
        player.rise = if keys.pressed(KeyCode::Space) { JUMP } else { 0.0 };
    }
    player.rise -= GRAVITY * time.delta_secs();
    let velocity = place.rotation * wish.normalize_or_zero() * SPEED + Vec3::Y * player.rise;
    let walk = levels.walk(&mut character, &mut place.translation, velocity * time.delta_secs());
    if walk.contacts.iter().any(|(_, normal)| normal.y < -0.7) {
        player.rise = player.rise.min(0.0);
    }
}

fn open_doors(
    time: Res<Time>,
    player: Single<&Transform, With<Player>>,
    mut doors: Query<(&Door, &LevelEntity, &LevelModel, &mut Transform), Without<Player>>,
) {
    for (door, entity, model, mut place) in &mut doors {
        let way = *entity.facing().unwrap_or(Dir3::X);
        let is_near = player.translation.distance(model.centre) < model.size.length() / 2.0 + 2.0;
        let open = way * (model.size.dot(way.abs()) - door.lip);
        let goal = model.rest + if is_near { open } else { Vec3::ZERO };
        place.translation = place.translation.move_towards(goal, door.speed * time.delta_secs());
    }
}

fn switch_light(keys: Res<ButtonInput<KeyCode>>, mut lights: ResMut<LightStyles>) {
    if keys.just_pressed(KeyCode::KeyL) {
        lights.toggle("display");
    }
}

fn teleport(
    entered: On<TriggerEntered>,
    teleporters: Query<&Teleporter>,
    names: Query<(&Name, &Transform), Without<Player>>,
    mut player: Single<&mut Transform, With<Player>>,
) {
    let Ok(Teleporter { target }) = teleporters.get(entered.entity) else { return };
    if let Some((_, place)) = names.iter().find(|(name, _)| name.as_str() == target) {
        **player = *place;
    }
}
