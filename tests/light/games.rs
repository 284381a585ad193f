//! The lights of the other games, and of glTF, each by its own compiler's formulas.

use absp::Level;
use absp::import::{self, Game};
use std::f64::consts::PI;

use crate::{assert_byte, assert_near, baked, brush, entity, floor_byte, hall, imported, on};

fn lit(game: Game, ceiling: &str, entities: &str) -> Level<'static> {
    let target = entity("info_null", "targetname=aim;origin=0 0 1", "");
    let imported = imported(game, &(hall("_bounce=0", ceiling, "") + entities + &target));
    assert_eq!(imported.light, Default::default());
    baked(&imported.scene)
}

/// The form factor of the hall's ceiling, from the middle of its floor.
fn ceiling_share() -> f64 {
    let sine = 0.5_f64.sqrt();
    4.0 / PI * sine * sine.atan()
}

#[test]
fn quake_2() {
    let level = lit(
        Game::Quake2,
        "wall",
        &entity("light", "origin=0 0 129;light=280;_color=0.25 0.5 0.5", ""),
    );
    assert_byte(floor_byte(&level, 96.0, 0.0), 0.5 * (280.0 - 160.0) * 0.8);
    let level = lit(
        Game::Quake2,
        "wall",
        &entity("light", "origin=0 0 129;light=200;target=aim;_cone=25", ""),
    );
    assert_eq!([0.0, 96.0].map(|x| floor_byte(&level, x, 0.0).round()), [72.0, 0.0]);
    let level = lit(Game::Quake2, "lamp 1 1 100", "");
    assert_near(floor_byte(&level, 0.0, 0.0), 100.0 * 0.4 * PI * ceiling_share(), 0.03);
    // Its compiler bounces by default.
    let bounced = baked(&imported(Game::Quake2, &hall("", "lamp 1 1 100", "")).scene);
    assert!(floor_byte(&bounced, 0.0, 0.0) > 1.1 * floor_byte(&level, 0.0, 0.0));
}

#[test]
fn half_life() {
    let stored = |sum: f64| 256.0 * (sum / 256.0).sqrt();
    let level =
        lit(Game::HalfLife, "wall", &entity("light", "origin=0 0 129;_light=255 128 0 200", ""));
    assert_byte(
        floor_byte(&level, 96.0, 0.0),
        stored(2.0 * 200.0 * 4000.0 * 0.8 / 160.0_f64.powi(2)),
    );
    let level = lit(
        Game::HalfLife,
        "wall",
        &entity("light_spot", "origin=0 0 129;_light=200;pitch=-90;_cone=40;_cone2=45", ""),
    );
    assert_byte(
        floor_byte(&level, 96.0, 0.0),
        stored(2.0 * 200.0 * 4000.0 * 0.64 / 160.0_f64.powi(2)),
    );
    assert_eq!(floor_byte(&level, 160.0, 0.0), 0.0);
    let level = lit(
        Game::HalfLife,
        "sky",
        &entity("light_environment", "origin=0 0 9;_light=255 255 255 50;angles=-60 90 0", ""),
    );
    assert_byte(floor_byte(&level, 0.0, 64.0), stored(2.0 * 50.0 * 0.75_f64.sqrt()));
    let level = lit(
        Game::HalfLife,
        "Lamp",
        &entity("info_texlights", "origin=0 0 9;LAMP=255 255 255 200", ""),
    );
    assert_near(
        floor_byte(&level, 0.0, 0.0),
        stored(2.0 * 0.1 * 200.0 * PI * ceiling_share()),
        0.02,
    );
}

/// The game doubles its lightmaps, so a byte of 64 is Quake's 128.
#[test]
fn quake_3() {
    let at = |keys: &str, x: f64| {
        floor_byte(
            &lit(Game::Quake3, "wall", &entity("light", &format!("origin=0 0 129;{keys}"), "")),
            x,
            0.0,
        ) / 2.0
    };
    assert_byte(at("", 96.0), 300.0 * 7500.0 * 0.8 / 160.0_f64.powi(2));
    assert_byte(at("light=100;scale=2;spawnflags=2", 96.0), 200.0 * 7500.0 / 160.0_f64.powi(2));
    assert_byte(at("spawnflags=1", 96.0), 300.0 * 7500.0 / 8000.0 - 160.0);
    assert_byte(at("light=100;target=aim", 0.0), 100.0 * 7500.0 / 128.0_f64.powi(2));
    assert_eq!(at("target=aim", 112.0), 0.0);

    let folder = tempfile::tempdir().unwrap();
    let script = "textures/a/lamp { q3map_surfacelight 100\n q3map_lightRGB 1 .5 .5 }
        textures/a/sky { surfaceparm sky\n q3map_sunExt 1 1 1 60 90 60 0 1 }";
    std::fs::create_dir(folder.path().join("scripts")).unwrap();
    std::fs::write(folder.path().join("scripts/a.shader"), script).unwrap();
    let mut options = import::Options::default();
    (options.game, options.textures) = (Some(Game::Quake3), vec![folder.path().into()]);
    let under = |ceiling: &str, more: &str| {
        baked(
            &import::from_bytes(
                hall("ambient=5", ceiling, more).as_bytes(),
                import::Format::Map,
                &options,
            )
            .unwrap()
            .scene,
        )
    };
    assert_near(
        floor_byte(&under("a/lamp", ""), 0.0, 0.0) / 2.0,
        5.0 + 75.0 * ceiling_share(),
        0.03,
    );
    assert_byte(floor_byte(&under("a/sky", ""), 0.0, -64.0) / 2.0, 5.0 + 60.0 * 0.75_f64.sqrt());
    let caulk = brush([-64, -64, 64], [64, 64, 72], "common/caulk");
    assert_byte(floor_byte(&under("a/sky", &caulk), 0.0, -40.0) / 2.0, 5.0);
}

#[test]
fn doom_3_stays_unlit() {
    let imported =
        imported(Game::Doom3, &(hall("", "wall", "") + &entity("light", "origin=0 0 9", "")));
    assert!(!imported.scene.has_light() && imported.omissions.contains(&import::Omission::Lamps));
}

#[test]
fn gltf() {
    let garden = |sun: &str, world: &[(&str, &str)]| {
        let source = include_str!("../../examples/garden.gltf").replace("\"intensity\": 3400", sun);
        let mut options = import::Options::default();
        let coarse = [("_bounce", "0"), ("_world_units_per_luxel", "0.5"), ("_sky_color", "0 0 0")];
        options.world_pairs =
            coarse.iter().chain(world).map(|&(key, value)| (key.into(), value.into())).collect();
        baked(&import::from_bytes(source.as_bytes(), import::Format::Gltf, &options).unwrap().scene)
    };
    let on_step = |level: &Level<'_>| on(level, [5.5, 1.75, 4.0], [0.0, 1.0, 0.0]);
    // The sun's node turns it to 36 degrees above the horizon.
    let (level, right) = (garden("\"intensity\": 683", &[]), 0.5866 / PI);
    assert_near(on_step(&level)[0], right, 0.01);
    assert_near(on_step(&level)[2], 0.7 * right, 0.01);
    assert_near(
        on_step(&garden("\"intensity\": 683", &[("_exposure", "5")]))[0],
        5.0 * right,
        0.01,
    );
    assert_near(
        on_step(&garden("\"intensity\": 0", &[("_sky_color", "0.25 0.5 1")]))[1],
        0.5,
        0.03,
    );
    let sun = level.entities_with("name", "Sun").next().unwrap();
    let keys = ["light_type", "light_color", "light_intensity"].map(|key| sun.text(key).unwrap());
    assert_eq!(keys, ["directional", "1 0.88 0.7", "683"]);
}

#[test]
fn a_lighting_key_of_gltf_that_does_nothing_is_named_and_a_bad_exposure_is_a_warning() {
    let light_of = |edits: &[(&str, &str)]| {
        let source = include_str!("../../examples/garden.gltf").to_owned();
        let source = edits.iter().fold(source, |source, (old, new)| source.replacen(old, new, 1));
        import::from_bytes(source.as_bytes(), import::Format::Gltf, &Default::default())
            .unwrap()
            .light
    };
    let on_door = ("\"speed\": 2", "\"_shadow\": 1");
    assert_eq!(light_of(&[on_door]), Default::default());

    let on_ground = ("\"mesh\": 0", "\"mesh\": 0, \"extras\": {\"_shadow\": -1, \"_own\": 1}");
    let exposure = ("\"message\"", "\"_exposure\": 0, \"message\"");
    let light = light_of(&[("\"speed\": 2", "\"_minlight\": 9"), on_ground, exposure]);
    assert_eq!(Vec::from_iter(&light.unsupported_keys), ["_minlight", "_shadow"]);
    let [warning] = &light.warnings[..] else { panic!("{:?}", light.warnings) };
    assert!(
        warning.to_string().ends_with("\"_exposure\" is 0, and is ignored; expected more than 0")
    );
}
