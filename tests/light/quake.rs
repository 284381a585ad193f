//! Each of Quake's keys, by the formulas of ericw-tools. Light is taken one unit above a floor, and
//! is halved to make a byte.

use absp::Level;
use absp::import::Game;

use crate::{UP, assert_byte, brush, byte, entity, floor_byte, hall, imported, on, quake};

fn lit(world: &str, keys: &str) -> Level<'static> {
    let target = entity("info_null", "targetname=aim;origin=128 0 1", "");
    quake(&[
        hall(world, "sky1", ""),
        entity("light", &format!("origin=0 0 129;{keys}"), ""),
        target,
    ])
}

#[test]
fn each_formula() {
    // At x = 96 the lamp is 160 away, and half of its light goes by the cosine of 0.8.
    for (world, keys, right) in [
        ("", "", 140.0),
        ("", "light=500;wait=2", 180.0),
        ("", "_light=200;_falloff=640", 150.0),
        ("_dist=0.5", "", 220.0),
        ("_range=1", "", 280.0),
        ("", "delay=1", 240.0),
        ("", "delay=2;wait=2", 48.0),
        ("", "delay=inverse2", 192.0),
        ("", "delay=3;light=150", 150.0),
        ("", "delay=5", 300.0 * (128.0_f64 / 288.0).powi(2)),
        ("", "light=255 0 0 400", 240.0),
        ("", "_color=0.5 1 1", 70.0),
        ("", "_color=51 255 255", 28.0),
        ("", "_anglescale=1", 140.0 * 0.8 / 0.9),
        ("_anglescale=0", "", 140.0 / 0.9),
        ("", "delay=4;light=90", 90.0 / 0.9),
        ("_minlight=200", "light=-200", (200.0 - 36.0) / 0.9),
        ("light=160", "", 160.0 / 0.9),
        ("_maxlight=50", "", 100.0 / 0.9),
        ("", "_nostaticlight=1", 0.0),
        ("", "delay=3;_deviance=8;_samples=9", 300.0),
        ("", "light=190;_deviance=0.5;_samples=4", 120.0),
    ] {
        let found = floor_byte(&lit(world, keys), 96.0, 0.0);
        assert!((found - right * 0.9 / 2.0).abs() <= 1.0, "{found} for {world} {keys}");
    }
    assert_byte(floor_byte(&lit("_gamma=2", ""), 96.0, 0.0), 255.0 * (62.5_f64 / 255.0).sqrt());
}

#[test]
fn spots() {
    let even = "delay=3;light=200;_anglescale=0";
    let down = lit("", &format!("{even};mangle=0 -90 0"));
    assert_eq!([0.0, 16.0, 80.0].map(|x| floor_byte(&down, x, 0.0).ceil()), [100.0, 100.0, 0.0]);
    let aimed = lit("", &format!("{even};target=aim;angle=30"));
    assert_eq!([0.0, 128.0, -128.0].map(|x| floor_byte(&aimed, x, 0.0).ceil()), [0.0, 100.0, 0.0]);
    let soft = lit("", &format!("{even};mangle=0 -90 0;angle=120;_softangle=60"));
    assert_byte(floor_byte(&soft, 96.0, 0.0), 100.0 * (0.8 - 0.5) / (0.75_f64.sqrt() - 0.5));
}

#[test]
fn suns_and_domes() {
    let slanted = 100.0 * (0.5 + 0.5 * 0.5_f64.sqrt());
    assert_byte(floor_byte(&lit("_sunlight=200", "light=0"), 0.0, 0.0), 100.0);
    assert_byte(
        floor_byte(&lit("_sunlight=200;_sunlight_color=128 255 255", "light=0"), 0.0, 0.0),
        50.0,
    );
    for level in [
        lit("_sunlight=200;_sun_mangle=0 -45 0", "light=0"),
        lit("", "light=200;_sun=1;target=aim"),
    ] {
        assert_byte(floor_byte(&level, 64.0, 0.0), slanted);
        assert_eq!(floor_byte(&level, -32.0, 0.0), 0.0);
    }
    let soft = lit("_sunlight=200;_sun_mangle=0 -45 0;_sunlight_penumbra=10", "light=0");
    let steps = [-128.0, -32.0, 32.0, 128.0].map(|x| floor_byte(&soft, x, 0.0));
    assert!(
        steps[0] == 0.0
            && steps[1] > 10.0
            && steps[2] > steps[1] + 10.0
            && steps[3] > steps[2] + 10.0,
        "{steps:?}"
    );
    // From a plinth in the middle, the opening has the zenith, the ring at 63 degrees, and that at 45.
    let dome = 200.0 / 65.0 * (1.0 + 16.0 * (1.0 + 0.5 * (0.891 + 0.707)));
    for (world, keys) in [("_sunlight2=400", "light=0"), ("", "light=400;_sunlight2=1")] {
        let level = quake(&[
            hall(world, "sky1", &brush([-32, -32, 0], [32, 32, 48], "wall")),
            entity("light", &format!("origin=0 0 99;{keys}"), ""),
        ]);
        assert_byte(byte(on(&level, [0.0, 0.0, 48.0], UP)[0]), dome);
    }
    assert_eq!(
        floor_byte(&quake(&[hall("_sunlight=200;_sunlight2=200", "wall", "")]), 0.0, 0.0),
        0.0
    );
}

#[test]
fn a_surface_light_is_copied_over_its_texture_and_is_dark_itself() {
    let template =
        entity("light", "origin=200 200 8;_surface=PANEL;_surface_offset=7;light=300", "");
    let level =
        quake(&[hall("", "wall", &brush([0, 0, 0], [64, 64, 1], "floor")), template.clone()]);
    assert_eq!(floor_byte(&level, 200.0, 200.0), 0.0);
    // Only the lower face has the texture.
    let panel = brush([16, 16, 200], [80, 80, 256], "wall")
        .replace("( 0 1 200 ) wall", "( 0 1 200 ) panel");
    assert_byte(
        floor_byte(&quake(&[hall("", "wall", &panel), template]), 48.0, 48.0),
        (300.0 - 192.0) / 2.0,
    );
}

#[test]
fn dirt_darkens_corners_unless_a_key_says_otherwise() {
    let corner = |world: &str, keys: &str| {
        floor_byte(&lit(world, &format!("delay=3;light=200;_anglescale=0;{keys}")), -252.0, 0.0)
    };
    assert!((55.0..75.0).contains(&corner("_dirt=1", "")));
    assert_eq!(corner("", "_dirt=1"), corner("_dirty=1", ""));
    assert!(corner("_dirt=1;_dirtscale=2", "") < 50.0);
    assert_byte(
        floor_byte(&lit("_dirt=1;_dirtdepth=16", "delay=3;light=200;_anglescale=0"), -192.0, 0.0),
        100.0,
    );
    assert_byte(corner("_dirt=1", "_dirt=-1"), 100.0);
    assert_byte(floor_byte(&lit("_dirt=1", "delay=3;light=200;_anglescale=0"), 0.0, 0.0), 100.0);
}

#[test]
fn groups_and_detail_keep_their_keys_and_share_their_material() {
    let block = |x: i32| brush([x, 0, 0], [x + 32, 32, 32], "wall");
    let level = quake(&[
        hall("_minlight=20", "wall", ""),
        entity("func_group", "_minlight=100;_minlight_color=255 0 0", &block(0)),
        entity("func_detail", "_minlight=60", &block(32)),
        entity("func_door", "_minlight=200", &block(128)),
        entity("func_detail", "", &block(-64)),
    ]);
    [(16.0, 50.0), (48.0, 30.0), (144.0, 100.0), (-48.0, 10.0)]
        .into_iter()
        .for_each(|(x, right)| assert_byte(byte(on(&level, [x, 16.0, 32.0], UP)[0]), right));
    assert_eq!(Vec::from_iter(level.materials().map(|it| it.name_text())), ["floor", "wall"]);
}

#[test]
fn a_key_that_is_not_supported_is_named_and_a_bad_value_is_a_warning() {
    let source = [
        hall("_bouncestyled=1;_sunlight=5;_credits=us;_addmin=0", "wall", ""),
        entity(
            "light",
            "origin=0 0 9;_project_texture=x;_tb_layer=3;wait=fast;delay=9;style=300",
            "",
        ),
        entity(
            "func_wall",
            "_switchableshadow=1;_phong_angle_concave=3;_phong=1;speed=3",
            &brush([0; 3], [9; 3], "wall"),
        ),
    ];
    let light = imported(Game::Quake, &source.concat()).light;
    assert_eq!(
        Vec::from_iter(&light.unsupported_keys),
        ["_bouncestyled", "_phong_angle_concave", "_project_texture", "_switchableshadow"]
    );
    assert_eq!(
        Vec::from_iter(light.warnings.iter().map(ToString::to_string)),
        [
            r#"line 60: "style" is 300, and is ignored; expected 0 to 255"#,
            r#"line 60: "delay" is "9", so the light is left out; expected 0 to 5"#,
            r#"line 60: "wait" is "fast", and is ignored; expected a number"#,
        ]
    );
}
