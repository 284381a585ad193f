//! What each game's maps mark as detail, and as a hint.

use absp::compile::{Brush, Enclosure, Options, compile_level};
use absp::import::{self, Format, Game};

use super::options_of;
use crate::map_text::{cube, cube_with, doom_cube, entity, world};

fn brushes(source: &str, game: Game) -> Vec<Brush> {
    import::from_bytes(source.as_bytes(), Format::Map, &options_of(game)).unwrap().scene.brushes
}

fn flagged(texture: &str, contents: u32, surface: u32) -> String {
    world(&cube_with(0, |_| format!("{texture} 0 0 0 1 1 {contents} {surface} 0")))
}

#[test]
fn detail_is_a_class_a_bit_or_an_invisible_shader_other_than_caulk() {
    let is_detail = |source: &str, game| brushes(source, game)[0].is_detail;
    for (class, expected) in [
        ("func_group", false),
        ("func_detail", true),
        ("FUNC_DETAIL_WALL", true),
        ("func_detail_fence", true),
    ] {
        assert_eq!(
            is_detail(&(world("") + &entity(class, &[], &cube(0, "stone"))), Game::Quake),
            expected,
            "{class}"
        );
    }
    for game in [Game::Quake, Game::Quake2, Game::Quake3] {
        assert!(
            is_detail(&flagged("base/stone", 0x800_0000, 0), game)
                && !is_detail(&flagged("base/stone", 0, 0), game)
        );
    }
    assert!(!is_detail(&world(&cube(0, "skip")), Game::Quake));
    assert!(!is_detail(&world(&cube(0, "common/caulk")), Game::Quake3));
    assert!(is_detail(&world(&cube(0, "common/weapclip")), Game::Quake3));
}

#[test]
fn hints_are_kept_face_by_face() {
    let hints = |source: &str, game| -> Vec<bool> {
        brushes(source, game)[0].sides.iter().map(|side| side.is_hint).collect()
    };
    let one_face = |hint: &str, rest: &str| {
        world(&cube_with(0, |face| format!("{} 0 0 0 1 1", if face == 1 { hint } else { rest })))
    };
    let second = [false, true, false, false, false, false];
    assert_eq!(hints(&one_face("HINT", "hintskip"), Game::Quake), second);
    assert_eq!(hints(&one_face("hint", "skip"), Game::HalfLife), second);
    assert_eq!(hints(&one_face("common/hint", "common/skip"), Game::Quake3), second);
    assert_eq!(hints(&flagged("e1u1/any", 0, 0x100), Game::Quake2), [true; 6]);
    let portal = world(&doom_cube("textures/editor/visportal", "( ( 1 0 0 ) ( 0 1 0 ) )"));
    assert_eq!(hints(&portal, Game::Doom3), [true; 6]);
}

#[test]
fn a_hint_whose_other_faces_are_skip_is_not_solid() {
    let source = world(&cube_with(0, |face| {
        format!("{} 0 0 0 1 1", if face == 1 { "hint" } else { "skip" })
    }));
    assert_eq!(brushes(&source, Game::Quake)[0].contents, Some(absp::ContentFlags::NONE));
    let first =
        absp::compile::compile(&crate::read(source, Format::Map).scene, &Options::default());
    assert!(matches!(first, Err(absp::compile::CompileError::NoGeometry(_))), "in version 1 too");
}

#[test]
fn an_included_entity_seals_nothing_and_has_no_say() {
    let mut options = options_of(Game::Quake);
    options.include_classes.push("func_wall".into());
    let source = world(&cube(0, "stone"))
        + &entity("func_wall", &[("origin", "500 0 0")], &cube(64, "stone"));
    let scene = import::from_bytes(source.as_bytes(), Format::Map, &options).unwrap().scene;
    assert!(scene.brushes[1].is_detail);
    assert_eq!(compile_level(&scene, &Options::default()).unwrap().enclosure, Enclosure::NoEntity);
}
