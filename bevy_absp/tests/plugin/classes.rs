//! A game's own components, and the FGD.

use bevy::math::vec3;
use bevy::prelude::*;
use bevy_absp::{BindClass, Classes, Help, Length};

use crate::{Game, compiled, entity, room};

#[derive(Reflect, Default, Debug, PartialEq, Clone, Copy)]
enum Mood {
    #[default]
    Calm,
    Angry,
}

#[derive(Component, Reflect, Default, Debug, PartialEq, Clone)]
#[reflect(@Help("It \"bites\".\n]"))]
struct Monster {
    #[reflect(@Help("Hits that it takes."))]
    health: u8,
    is_deaf: bool,
    mood: Mood,
    target: Option<String>,
    #[reflect(@Length)]
    leap: Vec3,
    #[reflect(@Length)]
    reach: Option<f32>,
    tint: Color,
    #[reflect(ignore)]
    path: Vec<Entity>,
}

#[derive(Component, Reflect, Default)]
struct Locked {
    key: String,
}

fn game() -> Game {
    Game::server(|app| {
        _ = app
            .bind_class::<Monster>("monster")
            .bind_class::<Locked>("func_door")
            .bind_brush_class::<Locked>("func_chest")
    })
}

#[test]
fn fields_are_filled_from_keys_or_keep_their_defaults() {
    let keys = "HEALTH=9;is_deaf=1;mood=angry;target=a b;leap=32 64 96;reach=16;tint=255 0 0";
    let mut game = game();
    game.spawn_map(&room(
        256,
        "",
        &(entity("Monster", keys, "") + &entity("monster", "health=;mood=0", "")),
    ));
    let mut found = game.ask(|all: Query<&Monster>| all.iter().cloned().collect::<Vec<_>>());
    found.sort_by_key(|monster| monster.health);
    let (target, tint) = (Some("a b".into()), Color::srgb(1.0, 0.0, 0.0));
    let full = Monster {
        health: 9,
        is_deaf: true,
        mood: Mood::Angry,
        target,
        leap: vec3(1.0, 3.0, -2.0),
        reach: Some(0.5),
        tint,
        path: Vec::new(),
    };
    assert_eq!(found, [Monster::default(), full]);
}

#[test]
fn a_bad_value_is_an_error_that_names_the_entity() {
    let mut game = game();
    for (number, pair) in
        ["health=300", "health=1.5", "is_deaf=maybe", "mood=sad", "leap=1 2", "reach=nan"]
            .iter()
            .enumerate()
    {
        let (name, monster) = (
            format!("{number}.absp"),
            entity("monster", &format!("targetname=rex;origin=9 9 9;{pair}"), ""),
        );
        game.save(&name, compiled(&room(256, "", &monster)).to_bytes());
        let (error, (key, value)) =
            (game.try_spawn(&name).unwrap_err(), pair.split_once('=').unwrap());
        assert!(
            error.contains(&format!(
                "entity 2, the monster \"rex\" at 9 9 9: {key:?} is {value:?}; expected"
            )),
            "{error}"
        );
    }
}

#[test]
fn the_fgd_adds_to_that_of_absp() {
    let fgd = game().app.world().resource::<Classes>().fgd();
    for part in [
        "= light :",
        "@BaseClass base(Mover) = absp_func_door :",
        "@SolidClass base(absp_func_door) = func_door : \"It slides",
        "@SolidClass = func_chest : \"func_chest\"\n[\n    key(string) : \"key\" : : \"\"\n]",
        "= monster : \"It 'bites'. ]\"\n[\n    health(integer) : \"health\" : 0 : \"Hits that it takes.\"\n",
        "mood(choices) : \"mood\" : \"Calm\" : \"\" =\n    [\n        \"Calm\" : \"Calm\"\n        \"Angry\" : \"Angry\"\n    ]",
        "tint(color255) : \"tint\" : \"255 255 255\"",
    ] {
        assert!(fgd.contains(part), "{part} is not in {}", &fgd[absp::FGD.len()..]);
    }
    assert_eq!(fgd.matches("= func_door :").count(), 1);
}
