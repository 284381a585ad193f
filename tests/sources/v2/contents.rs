//! What each texture and each class makes of a brush.

use absp::ContentFlags;
use absp::import::{Game, Options, TextureKind};

use super::{CENTRE, ballast, contents, drawn_faces, level_with, options_of};
use crate::map_text::{cube_with, entity};

const DRAWN: bool = true;
const HIDDEN: bool = false;

/// A texture with any flags after it, the contents that it gives, and whether it is drawn.
type Row<'a> = (&'a str, &'a str, bool);

fn face(text: &str) -> String {
    let (name, flags) = text.split_once(' ').unwrap_or((text, ""));
    format!("{name} 0 0 0 1 1 {flags}")
}

/// The contents of a cube, and how many of its faces are drawn.
fn outcome(class: &str, keys: &[(&str, &str)], brush: &str, options: &Options) -> (String, f64) {
    let level = level_with(entity(class, keys, brush) + &ballast(), options);
    // The ballast is the last model, so the one before is the entity's own, or else the world.
    let model = level.models().len() as u32 - 2;
    (contents(&level, model, CENTRE).to_string(), drawn_faces(&level, model))
}

#[track_caller]
fn assert_rows(class: &str, options: &Options, rows: &[Row<'_>]) {
    for &(text, contents, is_drawn) in rows {
        assert_eq!(
            outcome(class, &[], &cube_with(0, |_| face(text)), options),
            (contents.into(), if is_drawn { 6.0 } else { 0.0 }),
            "{text} on {class}"
        );
    }
}

#[track_caller]
fn assert_table(game: Game, rows: &[Row<'_>]) {
    assert_rows("worldspawn", &options_of(game), rows);
}

#[test]
fn quakes_table() {
    let rows = [
        ("wall", "solid", DRAWN),
        ("SKY4", "sky", DRAWN),
        ("{grate", "window", DRAWN),
        ("*water0", "water", DRAWN),
        ("*teleport", "water", DRAWN),
        ("*notlava", "water", DRAWN),
        ("*slime1", "slime", DRAWN),
        ("*LAVA1", "lava", DRAWN),
        ("*waterskip", "water", HIDDEN),
        ("*slimeskip", "slime", HIDDEN),
        ("*lavaskip", "lava", HIDDEN),
        ("clip", "clip", HIDDEN),
        ("skip", "solid", HIDDEN),
        ("hint", "none", HIDDEN),
        ("trigger", "none", HIDDEN),
        ("__TB_empty", "solid", HIDDEN),
    ];
    assert_table(Game::Quake, &rows);
}

#[test]
fn half_lifes_table() {
    let rows = [
        ("sky", "sky", DRAWN),
        ("!waterblue", "water", DRAWN),
        ("!slime", "slime", DRAWN),
        ("!lava2", "lava", DRAWN),
        ("{fence", "window", DRAWN),
        ("@glass", "window", DRAWN),
        ("CLIP", "clip", HIDDEN),
        ("null", "solid", HIDDEN),
        ("skip", "none", HIDDEN),
        ("aaatrigger", "none", HIDDEN),
    ];
    assert_table(Game::HalfLife, &rows);
}

#[test]
fn quake_2s_flags() {
    let rows = [
        ("e1u1/water 0 0 0", "water", DRAWN),
        ("e1u1/water 1 0 0", "solid", DRAWN),
        ("a 1 0 0", "solid", DRAWN),
        ("a 1 128 0", "solid", HIDDEN),
        ("a 2 0 0", "window", DRAWN),
        ("a 0 16 0", "window", DRAWN),
        ("a 0 4 0", "sky", DRAWN),
        ("a 8 0 0", "lava", DRAWN),
        ("a 16 0 0", "slime", DRAWN),
        ("a 32 32 0", "water", DRAWN),
        ("a 64 0 0", "none", DRAWN),
        ("a 65536 128 0", "clip", HIDDEN),
        ("a 131072 128 0", "none", HIDDEN),
        ("a 536870913 0 0", "solid,ladder", DRAWN),
        ("a 536936448 128 0", "clip,ladder", HIDDEN),
        ("a 0 256 0", "none", HIDDEN),
        ("__TB_empty 0 0 0", "solid", HIDDEN),
    ];
    assert_table(Game::Quake2, &rows);
}

#[test]
fn quake_2s_names_where_there_are_no_flags() {
    let rows = [
        ("e1u1/water4", "water", DRAWN),
        ("e2u3/brlava", "lava", DRAWN),
        ("e1u1/sky1", "sky", DRAWN),
        ("e1u1/clip", "clip", HIDDEN),
        ("e1u1/skip", "none", HIDDEN),
    ];
    assert_table(Game::Quake2, &rows);
}

#[test]
fn the_table_of_quake_3_and_doom_3() {
    let rows = [
        ("base/wall 32 0 0", "solid", DRAWN),
        ("skies/blue", "sky", DRAWN),
        ("liquids/clear", "water", DRAWN),
        ("liquids/lavahell", "lava", DRAWN),
        ("textures/liquids/slime1", "slime", DRAWN),
        ("sfx/hellfog", "none", DRAWN),
        ("common/caulk", "solid", HIDDEN),
        ("common/weapclip", "solid", HIDDEN),
        ("common/clip", "clip", HIDDEN),
        ("textures/common/player_clip", "clip", HIDDEN),
        ("common/ladder", "clip,ladder", HIDDEN),
        ("common/botclip", "none", HIDDEN),
        ("common/nodraw", "none", HIDDEN),
        ("textures/__TB_empty", "solid", HIDDEN),
    ];
    assert_table(Game::Quake3, &rows);
    assert_table(Game::Doom3, &rows);
}

#[test]
fn a_class_comes_before_its_textures() {
    let quake = options_of(Game::Quake);
    for (class, contents, is_drawn) in [
        ("trigger_once", "trigger", HIDDEN),
        ("Trigger_Hurt", "trigger", HIDDEN),
        ("func_ladder", "ladder", HIDDEN),
        ("func_illusionary", "none", DRAWN),
        ("func_illusionary_visblocker", "none", DRAWN),
        ("func_areaportal", "none", HIDDEN),
        ("func_water", "water", DRAWN),
    ] {
        let rows = ["wall", "*water", "{grate", "sky1"].map(|name| (name, contents, is_drawn));
        assert_rows(class, &quake, &rows);
        assert_rows(class, &quake, &[("clip", contents, HIDDEN), ("skip", contents, HIDDEN)]);
    }
    let rows = [("wall", "none"), ("*water", "water"), ("{grate", "none"), ("sky1", "sky")];
    assert_rows(
        "func_detail_illusionary",
        &quake,
        &rows.map(|(name, contents)| (name, contents, DRAWN)),
    );
    assert_rows("trigger_push", &quake, &[("trigger", "trigger", HIDDEN)]);
    assert_rows(
        "trigger_push",
        &options_of(Game::Quake3),
        &[("common/trigger", "trigger", HIDDEN)],
    );
    assert_rows(
        "func_detail_fence",
        &quake,
        &[("wall", "window", DRAWN), ("clip", "clip", HIDDEN)],
    );
}

#[test]
fn a_liquids_texture_is_solid_on_any_other_entity() {
    let quake = options_of(Game::Quake);
    let rows = [
        ("*water", "solid", DRAWN),
        ("*lava", "solid", DRAWN),
        ("{grate", "window", DRAWN),
        ("clip", "clip", HIDDEN),
    ];
    assert_rows("func_door", &quake, &rows);
    assert_rows("func_detail", &quake, &[("*water", "water", DRAWN)]);
}

#[test]
fn explicit_flags_of_quake_2_count_on_an_entity() {
    let quake2 = options_of(Game::Quake2);
    assert_rows(
        "func_door",
        &quake2,
        &[("a 32 0 0", "water", DRAWN), ("e1u1/water4", "solid", DRAWN)],
    );
    assert_rows("func_water", &quake2, &[("a 8 0 0", "lava", DRAWN), ("a 1 0 0", "water", DRAWN)]);
}

#[test]
fn func_water_takes_its_liquid_from_its_skin_or_its_texture() {
    for (skin, texture, expected) in [
        ("-3", "wall", "water"),
        ("-4", "!water", "slime"),
        ("-5", "wall", "lava"),
        ("0", "!lava", "lava"),
    ] {
        let brush = cube_with(0, |_| face(texture));
        let found = outcome("func_water", &[("skin", skin)], &brush, &options_of(Game::HalfLife));
        assert_eq!(found, (expected.into(), 6.0), "{skin} {texture}");
    }
}

#[test]
fn faces_that_differ_decide_together() {
    for (game, top, rest, contents, faces) in [
        (Game::Quake, "{grate", "skip", "window", 1.0),
        (Game::Quake, "*water", "*waterskip", "water", 1.0),
        (Game::Quake, "wall", "__TB_empty", "solid", 1.0),
        (Game::Quake, "sky1", "wall", "solid", 6.0),
        (Game::Quake3, "skies/blue", "common/caulk", "sky", 1.0),
        (Game::Quake3, "base/decal", "common/nodraw", "none", 1.0),
    ] {
        let brush = cube_with(0, |number| face(if number == 5 { top } else { rest }));
        let found = outcome("worldspawn", &[], &brush, &options_of(game));
        assert_eq!(found, (contents.into(), faces), "{top} on {rest}");
    }
}

#[test]
fn each_kind_of_treatment() {
    for (kind, contents, is_drawn) in [
        (TextureKind::Solid, "solid", DRAWN),
        (TextureKind::SeeThrough, "window", DRAWN),
        (TextureKind::Liquid, "lava", DRAWN),
        (TextureKind::Water, "water", DRAWN),
        (TextureKind::Slime, "slime", DRAWN),
        (TextureKind::Lava, "lava", DRAWN),
        (TextureKind::Sky, "sky", DRAWN),
        (TextureKind::Invisible, "solid", HIDDEN),
        (TextureKind::Clip, "clip", HIDDEN),
        (TextureKind::Ladder, "ladder", HIDDEN),
        (TextureKind::Trigger, "trigger", HIDDEN),
        (TextureKind::Nothing, "none", HIDDEN),
    ] {
        let mut options = options_of(Game::Quake2);
        options.treat = vec![("hot*".into(), kind)];
        for class in ["worldspawn", "func_door"] {
            assert_rows(class, &options, &[("Hot_Lava 2 0 0", contents, is_drawn)]);
        }
    }
}

#[test]
fn added_contents_and_omitted_clip() {
    let mut options = options_of(Game::Quake);
    options.add_contents = vec![
        ("rungs".into(), ContentFlags::LADDER),
        ("hint".into(), ContentFlags::game(15).unwrap()),
    ];
    options.omit_clip = true;
    let rows =
        [("rungs", "solid,ladder", DRAWN), ("hint", "game15", HIDDEN), ("clip", "none", HIDDEN)];
    assert_rows("worldspawn", &options, &rows);
    assert_rows("trigger_once", &options, &[("clip", "trigger", HIDDEN)]);
}
