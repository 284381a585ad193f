//! The models of brush entities, and their origins.

use absp::Level;
use absp::format::ModelId;
use absp::import::{Format, Game, from_bytes};

use super::{CENTRE, compiled, contents, drawn_faces, level, level_with, options, options_of};
use crate::map_text::{arch, cube, cube_with, doom_cube, entity, points, world};

/// The entity's `origin` key, and its model's origin.
fn origins(level: &Level<'_>) -> (Option<String>, [f32; 3]) {
    (level.entity(1).unwrap().text("origin").map(Into::into), level.models()[1].origin)
}

#[test]
fn each_brush_entity_is_a_model_that_buries_nothing_of_another() {
    let level = level(
        world(&cube(0, "wall"))
            + &entity("func_door", &[], &cube(32, "wood"))
            + &entity("light", &[], "")
            + &entity("func_plat", &[], &(cube(48, "iron") + &cube(112, "iron"))),
    );
    let models: Vec<_> = level.entities().map(|entity| entity.model()).collect();
    assert_eq!(models, [Some(0), Some(1), None, Some(2)].map(|id| id.map(ModelId)));
    for (model, [from, to], faces) in
        [(0, [0.0, 64.0], 6.0), (1, [32.0, 96.0], 6.0), (2, [48.0, 176.0], 10.0)]
    {
        let bounds = level.models()[model as usize].bounds;
        assert_eq!((bounds.min, bounds.max), ([from, 0.0, 0.0], [to, 64.0, 64.0]));
        assert_eq!(drawn_faces(&level, model), faces);
        let is_solid = |x| !contents(&level, model, [x, 32.0, 32.0]).is_empty();
        assert_eq!(
            [from - 1.0, from + 1.0, to - 1.0, to + 1.0].map(is_solid),
            [false, true, true, false]
        );
    }
}

#[test]
fn an_origin_brush_gives_the_key_and_moves_nothing() {
    let door = |more: &str| entity("func_door_rotating", &[], &(cube(0, "wood") + more));
    let plain = level(door(""));
    assert_eq!(origins(&plain), (None, [0.0; 3]));

    let tail = |text: &'static str| cube_with(-128, move |_| text.into());
    for (game, brush) in [
        (Game::Quake, cube(-128, "origin")),
        (Game::HalfLife, cube(-128, "ORIGIN")),
        (Game::Quake2, tail("any 0 0 0 1 1 16777216 0 0")),
        (Game::Quake2, cube(-128, "e1u1/origin")),
        (Game::Quake3, cube(-128, "common/origin")),
    ] {
        let level = level_with(door(&brush), &options_of(game));
        assert_eq!(origins(&level), (Some("-96 32 32".into()), [-96.0, 32.0, 32.0]), "{game}");
        assert!(contents(&level, 1, [-96.0, 32.0, 32.0]).is_empty());
        assert_eq!(contents(&level, 1, CENTRE).to_string(), "solid");
        assert_eq!(level.vertices(), plain.vertices());
        assert_eq!(level.models()[1].bounds, plain.models()[1].bounds);
    }
}

#[test]
fn an_origin_brush_replaces_a_stated_origin_in_its_place() {
    let keys = [("origin", "1 2.5 -3"), ("speed", "9")];
    let stated = level(entity("func_door", &keys, &cube(0, "wood")));
    assert_eq!(origins(&stated), (Some("1 2.5 -3".into()), [1.0, 2.5, -3.0]));
    assert_eq!(contents(&stated, 1, [0.5, 0.5, 63.5]).to_string(), "solid");

    let both = level(entity("func_door", &keys, &(cube(-32, "origin") + &cube(0, "wood"))));
    let pairs: Vec<_> = both.entity(1).unwrap().pairs().skip(1).collect();
    assert_eq!(pairs, [(&b"origin"[..], &b"0 32 32"[..]), (b"speed", b"9")]);
}

#[test]
fn an_origin_that_is_no_point_is_kept_as_a_key_alone() {
    for value in ["1 2", "nan 0 0", "1e39 0 0"] {
        let level = level(entity("func_door", &[("origin", value)], &cube(0, "wood")));
        assert_eq!(origins(&level), (Some(value.into()), [0.0; 3]));
    }
}

#[test]
fn an_origin_brush_in_the_world_is_dropped() {
    let level = level(world(&(cube(0, "origin") + &cube(128, "wall"))));
    assert_eq!(
        (level.entity(0).unwrap().value("origin"), level.models()[0].origin),
        (None, [0.0; 3])
    );
    assert!(contents(&level, 0, CENTRE).is_empty());
}

#[test]
fn an_open_origin_brush_is_a_warning() {
    let open = format!("{{\n{} origin 0 0 0 1 1\n}}\n", points(0)[0]);
    let source = entity("func_door", &[], &(open + &cube(0, "wood")));
    let imported = from_bytes(source.as_bytes(), Format::Map, &options()).unwrap();
    assert_eq!(
        super::warnings_of(&imported),
        ["line 3: entity 0, brush 0, near 0 0 0: the origin brush is open or flat; it is left out"]
    );
    assert_eq!(origins(&compiled(&imported)), (None, [0.0; 3]));
}

#[test]
fn a_doom_3_entity_stands_at_its_origin() {
    let brush = doom_cube("textures/base/wall", "( ( 1 0 0 ) ( 0 1 0 ) )");
    let level = level(entity("func_static", &[("origin", "100 0 0")], &brush));
    let model = level.models()[1];
    assert_eq!((model.origin, model.bounds.min), ([100.0, 0.0, 0.0], [100.0, 0.0, 0.0]));
    assert_eq!(contents(&level, 1, [163.0, 32.0, 32.0]).to_string(), "solid");
}

#[test]
fn a_patch_is_a_sheet_of_its_entitys_model() {
    let level = level(entity("func_door", &[], &arch("patchDef2", "3 3 0 0 0")));
    let (above, below) = ([64.0, 32.0, 96.0], [64.0, 32.0, 32.0]);
    let door = level.collider(ModelId(1)).unwrap();
    for (start, end) in [(above, below), (below, above)] {
        let hit = door.cast_ray(start, end).unwrap();
        assert!((hit.point[2] - 64.0).abs() <= 1.0 && hit.polygon.is_some(), "{hit:?}");
        assert_eq!(level.world().cast_ray(start, end), None);
    }
    assert!(door.contents([64.0, 32.0, 62.9]).is_empty());
}
