//! What is the world, what is solid and what is drawn.

use absp::import::{Format, Game, Options, TextureKind, from_bytes};

use crate::map_text::{cube, cube_with, doom_cube, entity, world};
use crate::{Level, read};

#[derive(Debug, PartialEq, Clone, Copy)]
enum Outcome {
    Opaque,
    SeeThrough,
    Liquid,
    Invisible,
    Nothing,
}
use Outcome::{Invisible, Liquid, Nothing, Opaque, SeeThrough};

/// What becomes of a cube at x = 0, told by how it treats a plain cube that it half overlaps.
fn outcome(entities: &str, options: &Options) -> Outcome {
    let source = entities.to_owned() + &entity("func_group", &[], &cube(32, "plain"));
    let level = Level::of(&from_bytes(source.as_bytes(), Format::Map, options).unwrap());
    match (level.is_solid([16.0; 3]), level.area() / 4096.0) {
        (true, 8.0) => Opaque,
        (true, 9.0) => SeeThrough,
        (false, 9.0) => Liquid,
        (true, 6.0) => Invisible,
        (false, 6.0) => Nothing,
        other => panic!("{other:?}"),
    }
}

#[track_caller]
fn assert_table(game: Game, rows: &[(&str, Outcome)]) {
    let mut options = Options::default();
    options.game = Some(game);
    for &(face, expected) in rows {
        let (name, flags) = face.split_once(' ').unwrap_or((face, ""));
        assert_eq!(
            outcome(&world(&cube_with(0, |_| format!("{name} 0 0 0 1 1 {flags}"))), &options),
            expected,
            "{game}: {face}"
        );
    }
}

#[test]
fn each_games_table() {
    assert_table(
        Game::Quake,
        &[
            ("wall", Opaque),
            ("sky4", Opaque),
            ("*LAVA1", Liquid),
            ("*waterskip", Nothing),
            ("{grate", SeeThrough),
        ],
    );
    assert_table(
        Game::Quake,
        &[
            ("CLIP", Invisible),
            ("skip", Invisible),
            ("hint", Nothing),
            ("trigger", Nothing),
            ("origin", Nothing),
        ],
    );
    assert_table(
        Game::HalfLife,
        &[("!cur_90", Liquid), ("clipper", Invisible), ("@glass", SeeThrough), ("ORIGIN", Nothing)],
    );
    assert_table(
        Game::Quake2,
        &[
            ("e1u1/clip 0 0 0", Invisible),
            ("e1u1/clip 1 0 0", Opaque),
            ("a 32 0 0", Liquid),
            ("a 65536 128 0", Invisible),
            ("a 1 16 0", SeeThrough),
        ],
    );
    assert_table(
        Game::Quake2,
        &[
            ("a 0 512 0", Nothing),
            ("a 16777216 0 0", Nothing),
            ("a 134217728 128 0", Invisible),
            ("e1u1/skip", Nothing),
        ],
    );
    assert_table(
        Game::Quake3,
        &[
            ("common/caulk", Invisible),
            ("common/nodraw", Nothing),
            ("common/clip", Invisible),
            ("a/b 32 0 0", Opaque),
        ],
    );
    assert_table(
        Game::Quake3,
        &[
            ("common/skip", Nothing),
            ("common/trigger", Invisible),
            ("liquids/clear", Liquid),
            ("common/botclip", Nothing),
        ],
    );
    assert_table(
        Game::Quake3,
        &[("gothic/fog_wall", Opaque), ("sfx/hellfog", Liquid), ("trigger", Nothing)],
    );
    assert_table(
        Game::Doom3,
        &[("textures/common/monster_clip", Nothing), ("textures/common/player_clip", Invisible)],
    );
}

#[test]
fn the_game_is_guessed() {
    let with = |tail: &str| world(&cube_with(0, |_| tail.into()));
    let sources = [
        (with("*water 0 0 0 1 1 0 0 0"), Game::Quake),
        (with("!water 0 0 0 1 1"), Game::HalfLife),
        (with("wall 0 0 0 1 1 32 0 0"), Game::Quake2),
        (with("e1u1/wall 0 0 0 1 1"), Game::Quake2),
        (
            format!("// Game: Mine\n// Format: Quake2 (Valve)\n{}", with("wall 0 0 0 1 1")),
            Game::Quake,
        ),
        (with("common/caulk 0 0 0 1 1 65536 4 0"), Game::Quake3),
        (with("base/wall 0 0 0 1 1 134217728 0 0"), Game::Quake3),
        (world(&doom_cube("a", "( ( 1 0 0 ) ( 0 1 0 ) )")), Game::Doom3),
    ];
    for (source, game) in sources {
        assert_eq!(read(&source, Format::Map).map.unwrap().game, game, "{source}");
    }
}

#[test]
fn the_first_face_that_is_something_decides() {
    let mixed = |first: &'static str, rest: &'static str| {
        world(&cube_with(0, |face| format!("{} 0 0 0 1 1", if face == 1 { rest } else { first })))
    };
    let is_solid = |source: String| {
        Level::of(&read(source + &entity("func_group", &[], &cube(128, "a")), Format::Map))
            .is_solid([16.0; 3])
    };
    assert_eq!(
        [mixed("hintskip", "wall"), mixed("*water", "wall"), mixed("wall", "*water")].map(is_solid),
        [true, false, true]
    );
    assert!(
        read(mixed("wall", "*water"), Format::Map).warnings[0]
            .to_string()
            .starts_with("line 3: entity 0, brush 0, near 32 32 32: the brush has both")
    );
}

#[test]
fn classes_and_options() {
    let mut options = Options::default();
    let of_class =
        |class: &str, options: &Options| outcome(&entity(class, &[], &cube(0, "wall")), options);
    let classes = [
        "FUNC_DETAIL",
        "func_detail_wall",
        "func_detail_fence",
        "func_detail_illusionary",
        "func_door",
        "func_illusionary",
    ];
    assert_eq!(
        classes.map(|class| of_class(class, &options)),
        [Opaque, Opaque, SeeThrough, Liquid, Nothing, Nothing]
    );
    let left_out = read(
        entity("func_door", &[], &cube(0, "a")).repeat(2) + &entity("light", &[], ""),
        Format::Map,
    )
    .left_out;
    assert_eq!(left_out, [("func_door".into(), 2)].into());

    options.include_classes = vec!["func_do*".into(), "Func_Illusionary".into()];
    options.treat =
        vec![("*wat*".into(), TextureKind::Nothing), ("*water2".into(), TextureKind::Solid)];
    options.omit_clip = true;
    assert_eq!(
        ["func_door", "func_illusionary"].map(|class| of_class(class, &options)),
        [Opaque, Liquid]
    );
    assert_eq!(
        ["clip", "skip", "*water1", "*water2"]
            .map(|name| outcome(&world(&cube(0, name)), &options)),
        [Nothing, Invisible, Nothing, Opaque]
    );
}

#[test]
fn omitted_layers_are_left_out_with_all_that_is_in_them() {
    let omit = ("_tb_layer_omit_from_export", "1");
    let container = |kind, id, more: (&str, &str), x| {
        entity("func_group", &[("_tb_type", kind), ("_tb_id", id), more], &cube(x, "a"))
    };
    let rest = [
        entity("func_detail", &[("_tb_group", "4")], &cube(128, "a")),
        container("_tb_group", "4", ("_tb_group", "3"), 256),
        container("_tb_group", "3", ("_tb_layer", "1"), 384),
        container("_tb_layer", "1", omit, 512),
        container("_tb_layer", "2", ("_tb_name", "kept"), 640),
        container("_tb_group", "5", ("_tb_layer", "2"), 768),
        container("_tb_group", "6", ("_tb_name", "in the default layer"), 896),
    ];
    for default_is_kept in [true, false] {
        let keys = if default_is_kept { &[][..] } else { &[omit] };
        let level = Level::of(&read(
            entity("worldspawn", keys, &cube(0, "a")) + &rest.concat(),
            Format::Map,
        ));
        let kept = [0, 1, 2, 3, 4, 5, 6, 7]
            .map(|n: u8| level.is_solid([128.0 * f32::from(n) + 32.0, 32.0, 32.0]));
        assert_eq!(
            kept,
            [default_is_kept, false, false, false, false, true, true, default_is_kept]
        );
    }
}
