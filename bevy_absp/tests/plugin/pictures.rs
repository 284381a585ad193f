//! Pictures from an offscreen camera. Each is saved in Cargo's folder for tests, beside what it must match.

use absp::export::{self, Picture, View};
use absp::textures::{ImageSearch, Images};
use absp::{Level, bake, import};
use bevy::camera::{RenderTarget, visibility::VisibleEntities};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::math::vec3;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::render::{RenderPlugin, pipelined_rendering::PipelinedRenderingPlugin};
use bevy::time::TimeUpdateStrategy;
use bevy_absp::{IgnorePvs, Levels, LightStyles, PvsCulled};
use std::{any::TypeId, fs, path::Path, sync::mpsc, time::Duration};

use crate::{Game, block, entity, room};

const SIZE: [u32; 2] = [320, 180];
const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

type Rgb = Vec<u8>;

fn game() -> Game {
    let plugins = |app: &mut App, assets| {
        let window = WindowPlugin {
            primary_window: None,
            exit_condition: bevy::window::ExitCondition::DontExit,
            ..default()
        };
        let all = DefaultPlugins
            .set(assets)
            .set(window)
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() });
        app.add_plugins(
            all.disable::<bevy::winit::WinitPlugin>().disable::<PipelinedRenderingPlugin>(),
        );
    };
    Game::new(plugins, |app| {
        _ = app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO))
    })
}

fn camera(game: &mut Game, eye: Vec3, look: Vec3) -> Entity {
    let image = Image::new_target_texture(SIZE[0], SIZE[1], TextureFormat::Rgba8UnormSrgb, None);
    let target =
        RenderTarget::from(game.app.world_mut().resource_mut::<Assets<Image>>().add(image));
    let lens = Projection::from(PerspectiveProjection { fov: 70_f32.to_radians(), ..default() });
    let place = Transform::from_translation(eye).looking_at(look, Vec3::Y);
    game.app
        .world_mut()
        .spawn((
            Camera3d::default(),
            target,
            lens,
            Tonemapping::None,
            DebandDither::Disabled,
            place,
        ))
        .id()
}

fn save(name: &str, rgb: &[u8]) {
    let heading = format!("P6 {} {} 255\n", SIZE[0], SIZE[1]);
    fs::write(
        format!("{}/{name}.ppm", env!("CARGO_TARGET_TMPDIR")),
        [heading.as_bytes(), rgb].concat(),
    )
    .unwrap();
}

fn shoot(game: &mut Game, camera: Entity, name: &str) -> Rgb {
    game.frames(6);
    let (target, (sender, receiver)) =
        (game.app.world().get::<RenderTarget>(camera).unwrap().clone(), mpsc::channel());
    let send =
        move |shot: On<ScreenshotCaptured>| sender.send(shot.image.data.clone().unwrap()).unwrap();
    game.app.world_mut().spawn(Screenshot(target)).observe(send);
    let mut rgba = None;
    game.until(|_| {
        rgba = receiver.try_recv().ok();
        rgba.is_some()
    });
    let rgb: Rgb = rgba.unwrap().chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
    save(name, &rgb);
    rgb
}

/// Of 255, between squares of 4 x 4 pixels, as the two renderers filter differently.
fn mean_difference(a: &[u8], b: &[u8]) -> f32 {
    let [width, height] = SIZE.map(|side| side as usize);
    let square = |rgb: &[u8], number: usize| {
        let (channel, x, y) = (number % 3, number / 3 % (width / 4), number / 3 / (width / 4));
        (0..16)
            .map(|at| f32::from(rgb[3 * ((4 * y + at / 4) * width + 4 * x + at % 4) + channel]))
            .sum::<f32>()
            / 16.0
    };
    let count = 3 * (width / 4) * (height / 4);
    (0..count).map(|number| (square(a, number) - square(b, number)).abs()).sum::<f32>()
        / count as f32
}

fn middle(rgb: &[u8]) -> Vec3 {
    let at = 3 * (SIZE[0] * (SIZE[1] / 2) + SIZE[0] / 2) as usize;
    Srgba::rgb_u8(rgb[at], rgb[at + 1], rgb[at + 2]).to_vec3()
}

/// With its images only named, unless they are in the source.
fn baked(source: &str, textures: &[&str]) -> (Level<'static>, Images) {
    let (mut options, mut search) = (import::Options::default(), ImageSearch::default());
    search.paths = textures.iter().map(|folder| Path::new(ROOT).join(folder)).collect();
    options.textures.clone_from(&search.paths);
    let scene = import::from_path(Path::new(ROOT).join(source), &options).unwrap().scene;
    let mut compiled = absp::compile::compile_level(&scene, &default()).unwrap();
    let (images, mut options) =
        (Images::find(&compiled.level, &search).unwrap(), bake::Options::default());
    (options.images, options.quality) = (Some(&images), bake::Quality::Fast);
    bake::bake(&scene, &mut compiled, &options).unwrap();
    (compiled.level, images)
}

/// Each view is an eye and what it looks at, in the level's own units.
fn assert_agrees(
    game: &mut Game,
    name: &str,
    (level, images): (Level<'_>, Images),
    views: &[[[f32; 3]; 2]],
) {
    let file = format!("{name}.absp");
    game.save(&file, level.to_bytes());
    let holder = game.try_spawn(&file).unwrap();
    let in_bevy = |[x, y, z]: [f32; 3]| {
        if level.up_axis() == absp::UpAxis::Y { vec3(x, y, z) } else { vec3(x, z, -y) / 32.0 }
    };
    let mut options = export::Options::default();
    options.images = images;
    let mut differences = Vec::new();
    for (number, &[eye, look]) in views.iter().enumerate() {
        let expected = Picture::render(&level, &options, View::Camera { eye, look }, SIZE).unwrap();
        save(&format!("{name}{number}_absp"), expected.rgb());
        let camera = camera(game, in_bevy(eye), in_bevy(look));
        let culled = shoot(game, camera, &format!("{name}{number}"));
        game.app.world_mut().entity_mut(camera).insert(IgnorePvs);
        assert!(culled == shoot(game, camera, &format!("{name}{number}_whole")), "{name}{number}");
        differences.push(mean_difference(&culled, expected.rgb()));
        game.app.world_mut().despawn(camera);
    }
    println!("{name}: {differences:.1?}");
    assert!(differences.iter().all(|&difference| difference < 4.0), "{name}: {differences:?}");
    game.app.world_mut().despawn(holder);
}

/// One app serves all, as most of its time goes on shaders.
#[test]
fn on_a_renderer() {
    let mut game = game();
    samples_agree_with_absp_render(&mut game);
    the_pvs_hides_for_each_camera(&mut game);
    lights_switch_and_light_what_moves_and_a_reload_leaves_nothing(&mut game);
}

fn samples_agree_with_absp_render(game: &mut Game) {
    for file in fs::read_dir(format!("{ROOT}/examples/textures")).unwrap().map(Result::unwrap) {
        game.save(
            &format!("textures/{}", file.file_name().display()),
            fs::read(file.path()).unwrap(),
        );
    }
    let views = [
        [[200.0, -80.0, 54.0], [-200.0, 100.0, 110.0]],
        [[500.0, -100.0, 60.0], [700.0, 0.0, 50.0]],
        [[640.0, 200.0, 60.0], [560.0, 400.0, 0.0]],
    ];
    assert_agrees(
        game,
        "courtyard",
        baked("examples/courtyard.map", &["examples/textures"]),
        &views,
    );
    let views = [[[-4.0, 1.7, 3.0], [4.0, 1.5, -1.0]], [[7.0, 1.7, 3.0], [13.0, -1.0, 0.0]]];
    assert_agrees(game, "two_rooms", baked("tests/cli/cases/gltf/two_rooms.glb", &[]), &views);
}

fn the_pvs_hides_for_each_camera(game: &mut Game) {
    let walls = [(128, 64), (256, 0), (384, 64)]
        .map(|(x, y)| block([x, y, 0], [x + 16, y + 192, 128], "wall"));
    game.save(
        "zigzag.map",
        room(512, &walls.concat(), &entity("light", "origin=64 64 64;light=600", "")),
    );
    let holder = game.try_spawn("zigzag.map").unwrap();
    let mesh = game.app.world_mut().resource_mut::<Assets<Mesh>>().add(Cuboid::default());
    let monster = game
        .app
        .world_mut()
        .spawn((PvsCulled, Transform::from_xyz(15.0, 1.0, -6.0), Visibility::default()))
        .id();
    let limb = game.app.world_mut().spawn((ChildOf(monster), Mesh3d(mesh))).id();
    let cameras = [1.0, 1.0, 13.0].map(|x| camera(game, vec3(x, 1.0, -6.0), vec3(15.0, 1.0, -6.0)));
    game.app.world_mut().entity_mut(cameras[1]).insert(IgnorePvs);
    game.frames(3);
    let [far, whole, near] = cameras.map(|camera| {
        game.app
            .world()
            .get::<VisibleEntities>(camera)
            .unwrap()
            .get(TypeId::of::<Mesh3d>())
            .to_vec()
    });
    assert_eq!([&far, &whole, &near].map(|seen| seen.contains(&limb)), [false, true, true]);
    assert!(far.len() + 1 < whole.len());

    // What was hidden comes back.
    for camera in &cameras[..2] {
        *game.place(*camera) =
            Transform::from_xyz(15.0, 3.0, -1.0).looking_at(vec3(12.0, 0.0, -6.0), Vec3::Y);
    }
    assert!(shoot(game, cameras[0], "moved") == shoot(game, cameras[1], "moved_whole"));
    for entity in cameras.into_iter().chain([monster, holder]) {
        game.app.world_mut().despawn(entity);
    }
}

fn lights_switch_and_light_what_moves_and_a_reload_leaves_nothing(game: &mut Game) {
    let lamps = |colour| {
        entity(
            "light",
            &format!("origin=128 200 100;light=250;targetname=lamp;_color={colour}"),
            "",
        ) + &entity("light", "origin=20 128 64;light=200;_color=0 1 0;style=4", "")
    };
    game.save("lit.map", room(256, "", &lamps("1 0 0")));
    let holder = game.try_spawn("lit.map").unwrap();
    // Half a turn about the middle of the room.
    *game.place(holder) = Transform::from_xyz(8.0, 0.0, -8.0)
        .with_rotation(Quat::from_rotation_y(std::f32::consts::PI));
    game.app.insert_resource(GlobalAmbientLight { brightness: 0.0, ..default() });
    let floor = camera(game, vec3(5.0, 2.0, -4.0), vec3(5.5, 0.0, -3.0));
    let at_first = middle(&shoot(game, floor, "lit"));
    assert!(at_first.x > 0.3 && at_first.y > 0.2, "{at_first}");

    let material = StandardMaterial { perceptual_roughness: 1.0, ..default() };
    let material = MeshMaterial3d(
        game.app.world_mut().resource_mut::<Assets<StandardMaterial>>().add(material),
    );
    let mesh =
        Mesh3d(game.app.world_mut().resource_mut::<Assets<Mesh>>().add(Cuboid::from_length(0.2)));
    let centre = vec3(5.0, 1.5, -4.0);
    let thing =
        game.app.world_mut().spawn((mesh, material, Transform::from_translation(centre))).id();
    for way in [Vec3::NEG_Z, Vec3::Z, Vec3::NEG_X, Vec3::X, vec3(0.01, 1.0, 0.0)] {
        let camera = camera(game, centre + way, centre);
        let light =
            game.ask(move |levels: Levels| levels.light_at(centre + 0.1 * way, way).unwrap());
        let shown = LinearRgba::from(Srgba::from_vec3(middle(&shoot(game, camera, "thing"))));
        assert!(shown.to_vec3().abs_diff_eq(light.to_vec3(), 0.02), "{way}: {shown:?} {light:?}");
        game.app.world_mut().despawn(camera);
    }
    game.app.world_mut().despawn(thing);
    game.app.insert_resource(GlobalAmbientLight::default());

    game.app.world_mut().resource_mut::<LightStyles>().switch("lamp", false);
    assert_eq!(middle(&shoot(game, floor, "switched")), at_first.with_x(0.0));
    game.app.world_mut().resource_mut::<LightStyles>().toggle("lamp");
    // Style 4 is dark in its second tenth of a second.
    game.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(150)));
    game.frames(1);
    game.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    assert_eq!(middle(&shoot(game, floor, "flickered")), at_first.with_y(0.0));

    let count = |game: &mut Game| {
        game.ask(
            |meshes: Res<Assets<Mesh>>,
             images: Res<Assets<Image>>,
             materials: Res<Assets<StandardMaterial>>,
             all: Query<&Mesh3d>| {
                [meshes.len(), images.len(), materials.len(), all.count()]
            },
        )
    };
    let before = count(game);
    game.save("lit.map", room(256, "", &lamps("0 0 1")));
    game.reload("lit.map");
    assert_eq!(middle(&shoot(game, floor, "reloaded")), Vec3::Z * at_first.x);
    assert_eq!(count(game), before);
}

#[test]
#[ignore = "for looking at a level: ABSP_PICTURES is its file, and then six numbers for each view"]
fn any_level_agrees_with_absp_render() {
    let words = std::env::var("ABSP_PICTURES").unwrap();
    let (path, numbers) = words.split_once(' ').unwrap();
    let numbers: Vec<f32> = numbers.split_whitespace().map(|word| word.parse().unwrap()).collect();
    assert_agrees(
        &mut game(),
        "level",
        (Level::open(path).unwrap(), default()),
        numbers.as_chunks().0.as_chunks().0,
    );
}
