//! `upgrade`, `dump` and `pack`, `export` and `render`.

use absp::Level;
use serde_json::{Value, json};
use std::collections::HashSet;

use super::{assert_has, desk, json_of};
use crate::Desk;

#[test]
fn an_upgraded_file_gives_the_same_answers_and_triangles() {
    let desk = desk();
    desk.succeed("compile courtyard.map");
    desk.succeed("upgrade courtyard.absp -o new.absp");
    let queries: String = (-9..9)
        .map(|step| format!("{} {} 41", 37 * step + 3, 23 * step + 5))
        .map(|at| format!("point {at}\nray {at} 1 2 -99\nbox {at} 7 900 55 4 4 4\n"))
        .collect();
    let [old, new] = ["courtyard", "new"].map(|name| {
        let run = desk.feed(&format!("query {name}.absp --json"), &queries);
        assert_eq!((run.code, run.out.lines().count()), (0, 54));
        (run.out, json_of(&desk, &format!("info {name}.absp")))
    });
    assert_eq!(old.0, new.0);
    assert_has(&new.1, json!({"version": 2, "up": "z", "entities": 0}));
    assert_has(&new.1, json!({"triangles": old.1["triangles"], "bounds": old.1["bounds"]}));
}

#[test]
fn upgrade_takes_the_up_axis_and_copies_version_2() {
    let desk = desk();
    desk.put("old.absp", desk.get("tiny.absp"));
    let commands = [
        "upgrade room.absp -o y.absp --up Y",
        "upgrade complete.absp -o copy.absp --up y",
        "upgrade room.absp -o room.absp",
        "upgrade courtyard.map -o old.absp",
    ];
    insta::assert_snapshot!(desk.transcript(&commands));
    assert_has(&json_of(&desk, "info y.absp"), json!({"up": "y"}));
    assert!(
        desk.get("copy.absp") == desk.get("complete.absp")
            && desk.get("old.absp") == desk.get("tiny.absp")
    );
}

#[test]
fn a_level_comes_back_byte_for_byte_with_its_extensions() {
    let desk = desk();
    desk.succeed("compile courtyard.map --format 2");
    let mut level = Level::open(desk.path("courtyard.absp")).unwrap();
    level.set_extension("game.all", Vec::from_iter(0..=255)).unwrap();
    level.set_extension(b"\xFF", "text").unwrap();
    level.save(desk.path("extended.absp")).unwrap();
    for name in ["extended.absp", "complete.absp", "odd-keys.absp"] {
        desk.put("a.json", desk.succeed(&format!("dump {name} --json")));
        desk.succeed("pack a.json -o back.absp");
        assert!(desk.get("back.absp") == desk.get(name), "{name}");
    }
}

#[test]
fn text_in_the_json_may_be_edited_to_any_length() {
    let desk = desk();
    let json = desk.succeed("dump complete.absp --json");
    desk.put("a.json", json.replace("func_plat", "func_door_rotating"));
    desk.succeed("pack a.json -o edited.absp");
    let level = Level::open(desk.path("edited.absp")).unwrap();
    assert_eq!(level.entity(1).unwrap().class(), "func_door_rotating");
    assert_eq!(level.extension("demo.note"), Some(&[1, 2, 3][..]));
}

#[test]
fn dump_and_pack_in_words() {
    let desk = desk();
    let json = desk.succeed("dump complete.absp --json");
    desk.put("model.json", json.replace("\"model\": 1", "\"model\": 2"));
    desk.put("mud.json", json.replace("\"clip\": true", "\"mud\": true"));
    let commands = [
        "dump complete.absp --lump pairs --records 1",
        "dump complete.absp --lump extensions",
        "dump tiny.absp --lump entities",
        "pack model.json -o a.absp",
        "pack mud.json -o a.absp",
    ];
    insta::assert_snapshot!(desk.transcript(&commands));
    assert!(!desk.path("a.absp").exists());
}

/// The JSON chunk of an export.
pub fn exported(desk: &Desk, arguments: &str) -> Value {
    desk.succeed(&format!("export {arguments} -o a.glb"));
    let glb = desk.get("a.glb");
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    serde_json::from_slice(&glb[20..20 + length]).unwrap()
}

#[test]
fn export_writes_each_model_and_how_its_materials_are_drawn() {
    let desk = desk();
    let gltf = exported(&desk, "pool.absp");
    assert_has(&gltf["nodes"][0], json!({"name": "world", "mesh": 0}));
    assert_has(&gltf["nodes"][2], json!({"name": "gate", "mesh": 1}));
    assert_has(
        &gltf["materials"][1],
        json!({"name": "water", "alphaMode": "BLEND", "doubleSided": true}),
    );
    assert_has(&gltf["materials"][2], json!({"name": "door", "alphaMode": "MASK"}));

    desk.succeed("export pool.absp -o pool.obj");
    let obj = String::from_utf8(desk.get("pool.obj")).unwrap();
    let lines = |start| obj.lines().filter(move |line| line.starts_with(start));
    assert_eq!(lines("o ").collect::<Vec<_>>(), ["o world", "o gate"]);
    assert_eq!(lines("f ").count(), 2 * (7 + 6));
    desk.succeed("compile pool.obj --format 2 -o again.absp");
    let water = &json_of(&desk, "info again.absp")["materials"][1];
    assert_has(water, json!({"name": "water", "diffuse": [40, 90, 200, 128]}));
}

#[test]
fn export_follows_the_levels_own_up_axis() {
    let desk = desk();
    desk.succeed("upgrade tiny.absp -o y.absp --up y");
    desk.succeed("upgrade tiny.absp -o z.absp");
    let corner = |arguments| exported(&desk, arguments)["accessors"][0]["max"].clone();
    assert_eq!(corner("y.absp"), corner("tiny.absp --up y"));
    assert_eq!(corner("z.absp"), corner("tiny.absp"));
    assert_eq!(corner("y.absp --up z"), corner("z.absp"));
    assert_ne!(corner("y.absp"), corner("z.absp"));
}

#[test]
fn render_follows_the_up_axis_and_draws_models() {
    let desk = desk();
    desk.succeed("compile courtyard.map --format 2");
    desk.succeed("upgrade room.absp -o y.absp --up y");
    let picture = |arguments: &str| {
        desk.succeed(&format!("render {arguments} -o out.png --size 64x48"));
        desk.get("out.png")
    };
    let views = ["", "--up y", "--slice -16", "--slice 50", "--eye -300 -200 64"]
        .map(|view| picture(&format!("courtyard.absp {view}")));
    assert_eq!(views.iter().collect::<HashSet<_>>().len(), views.len());
    assert!(picture("y.absp") == picture("y.absp --up y"));
    assert!(picture("y.absp") != picture("y.absp --up z"));

    let mut raw = Level::open(desk.path("pool.absp")).unwrap().into_raw();
    let door = raw.models[1].polygons.range();
    for polygon in &mut raw.polygons.to_mut()[door] {
        polygon.material = absp::format::v2::Polygon::UNDRAWN;
    }
    desk.put("open.absp", Level::try_from(raw).unwrap().to_bytes());
    let are_alike = |look: &str| {
        let view = format!("--eye 128 64 40 --look {look}");
        picture(&format!("pool.absp {view}")) == picture(&format!("open.absp {view}"))
    };
    assert_eq!(["0 64 40", "160 64 40"].map(are_alike), [true, false]);
}
