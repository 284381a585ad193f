//! Small levels, each of which needs one rule of the game.

use absp::{compile, import};
use std::fs;

use crate::{middle, play};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cli/cases");

/// Compiles a case, after `edit` has changed its text. Returns the level's path.
pub fn level(name: &str, source: &str, edit: impl Fn(String) -> String) -> String {
    let text = edit(fs::read_to_string(format!("{CASES}/{source}")).unwrap());
    let format = import::Format::of_path(source).unwrap();
    let scene = import::from_bytes(text.as_bytes(), format, &Default::default()).unwrap().scene;
    let path = format!("{}/{name}.absp", env!("CARGO_TARGET_TMPDIR"));
    compile::compile_level(&scene, &Default::default()).unwrap().level.save(&path).unwrap();
    path
}

fn positions(report: &str) -> Vec<[f32; 3]> {
    let numbers = |line: &str| {
        let mut words = line.split([' ', ';']);
        [(); 3].map(|()| words.next().unwrap().parse().unwrap())
    };
    report.lines().map(numbers).collect()
}

#[test]
fn a_relay_opens_a_door() {
    let level = level("relay", "entities/relay.map", |text| text);
    let [report, _] = play(&[&level], "go 100 0 28\n shot relay.png");
    assert!(positions(&report)[0][0] > 90.0, "{report}");
}

#[test]
fn a_counter_waits_for_as_many_calls_as_it_says() {
    for (count, opens) in [(1, true), (2, false)] {
        let counter = format!("trigger_counter\"\n\"count\" \"{count}");
        let level =
            level("counter", "entities/relay.map", |text| text.replace("trigger_relay", &counter));
        let [report, _] = play(&[&level], "go 100 0 28\n shot counter.png");
        assert_eq!(positions(&report)[0][0] > 90.0, opens, "{report}");
    }
}

#[test]
fn a_player_whose_start_is_in_a_wall_appears_beside_it() {
    let level = level("wall", "entities/start_in_wall.map", |text| text);
    let [report, _] = play(&[&level], "wait 1\n shot wall.png");
    let [x, y, z] = positions(&report)[0];
    assert!((48.0..80.0).contains(&(x + 128.0).abs().max(y.abs())) && z == 28.0, "{report}");
}

#[test]
fn a_player_faces_as_a_node_does() {
    let turned = |text: String| {
        text.replace(r#""name": "Start""#, r#""name": "Start", "rotation": [0, 1, 0, 0]"#)
    };
    for (level, yaw) in [
        (level("north", "gltf/flipped_house.gltf", |text| text), "yaw 90\n"),
        (level("south", "gltf/flipped_house.gltf", turned), "yaw -90\n"),
    ] {
        let [report, _] = play(&[&level], "shot facing.png");
        assert!(report.ends_with(yaw), "{report}");
    }
}

#[test]
fn images_of_one_name_in_two_folders_stay_apart_and_a_missing_one_is_named() {
    let level = level("folders", "textures/folders/folders.map", |text| text);
    let script = "shot blue.png\n look 180 0\n shot red.png";
    play(&[&level, &format!("{CASES}/textures/folders/tex")], script);
    let [blue, red] = ["blue", "red"].map(|name| middle(name).0);
    assert!(blue[2] > 2.0 * blue[0] && red[0] > 2.0 * red[2], "{blue:?} {red:?}");

    let [_, messages] = play(&[&level, &format!("{CASES}/textures/shader")], "");
    assert!(messages.contains(r#"2 images not found: "blue/wall", "red/wall""#), "{messages}");
}

#[test]
fn a_level_plays_with_the_images_the_emission_and_the_colours_that_it_holds() {
    let source =
        import::from_path(format!("{CASES}/gltf/two_rooms.glb"), &Default::default()).unwrap();
    let path = format!("{}/rooms.absp", env!("CARGO_TARGET_TMPDIR"));
    compile::compile_level(&source.scene, &Default::default()).unwrap().level.save(&path).unwrap();
    let script = "wait 0.5\n look 0 10.5\n shot sign.png\n look -14.5 -12\n shot crate.png\n look 0 -60\n shot floor.png";
    let [_, messages] = play(&[&path], script);
    assert!(!messages.contains("images"), "{messages}");
    let [(sign, _), (painted, _), (floor, colours)] = ["sign", "crate", "floor"].map(middle);
    assert!(sign[1] > 150.0 && sign[1] > 2.0 * sign[0], "{sign:?}");
    assert!(painted[0] > 80.0 && painted[0] > 5.0 * painted[1], "{painted:?}");
    assert!(floor[0] > floor[1] && floor[1] > floor[2] && colours > 4, "{floor:?}");
}

#[test]
fn a_trigger_switches_a_light_on() {
    let lamp = "{\n\"classname\" \"light\"\n\"origin\" \"-64 0 64\"\n\"light\" \"400\"\n\"targetname\" \"LAMP\"\n\"spawnflags\" \"1\"\n}\n";
    let text = fs::read_to_string(format!("{CASES}/entities/relay.map")).unwrap();
    let after_target = text.split("\"target\" \"").nth(1).unwrap();
    let text = text.clone() + &lamp.replace("LAMP", after_target.split('"').next().unwrap());
    let scene = import::from_bytes(text.as_bytes(), import::Format::Map, &Default::default())
        .unwrap()
        .scene;
    let mut compiled = compile::compile_level(&scene, &Default::default()).unwrap();
    absp::bake::bake(&scene, &mut compiled, &Default::default()).unwrap();
    let path = format!("{}/switch.absp", env!("CARGO_TARGET_TMPDIR"));
    compiled.level.save(&path).unwrap();
    play(&[&path], "look 0 -60\n shot off.png\n go -30 0 28\n wait 1\n look 180 -60\n shot on.png");
    let [off, on] = ["off", "on"].map(|name| middle(name).0[0]);
    assert!(off < 1.0 && on > 30.0, "{off} {on}");
}
