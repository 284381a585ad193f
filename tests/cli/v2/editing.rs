//! The mapper's loop: `init`, TrenchBroom's profiles, and `compile --watch`.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStderr};
use std::{fs, thread, time::Duration};

use super::{assert_has, json_of};
use crate::Desk;

const CONFIGURATION: &str = "game/trenchbroom/absp-game";

fn text(desk: &Desk, name: &str) -> String {
    String::from_utf8(desk.get(name)).unwrap()
}

fn floor_light(desk: &Desk) -> f64 {
    json_of(desk, "query game/maps/start.absp lightmap -128 0 9 -128 0 -9")["light"][0]
        .as_f64()
        .unwrap()
}

#[test]
fn each_profile_of_a_new_folder_compiles_its_level_sealed_lit_and_with_its_images() {
    let desk = Desk::new();
    assert!(desk.succeed("init game").contains(CONFIGURATION));
    let profiles: Value =
        serde_json::from_slice(&desk.get(&format!("{CONFIGURATION}/CompilationProfiles.cfg")))
            .unwrap();
    desk.put("game/maps/start-compile.map", desk.get("game/maps/start.map"));
    for profile in [0, 1].map(|number| &profiles["profiles"][number]) {
        let words = profile["tasks"][1]["parameters"].as_str().unwrap().replace('"', "");
        let words = words
            .replace("${MAP_BASE_NAME}", "game/maps/start")
            .replace("${GAME_DIR_PATH}", "game");
        let report = json_of(&desk, &words);
        assert_has(&report, json!({"sealed": true, "warnings": [], "notes": []}));
        assert_has(&report["images"], json!({"stored": 7, "named": 0}));
        assert!(floor_light(&desk) > 0.3);
    }
}

#[test]
fn init_replaces_nothing_and_keeps_a_folders_name_as_text() {
    let desk = Desk::new();
    desk.succeed("init game");
    desk.put("game/maps/start.map", "mine");
    fs::remove_file(desk.path("game/textures/clip.png")).unwrap();
    assert!(desk.succeed("init game").contains("start.map: it was there, and is kept"));
    assert_eq!(text(&desk, "game/maps/start.map"), "mine");
    assert!(desk.get("game/textures/clip.png").starts_with(b"\x89PNG"));

    desk.succeed("init quake3${x}'");
    let config = desk.get("quake3${x}'/trenchbroom/absp-quake3--x--/GameConfig.cfg");
    assert_eq!(serde_json::from_slice::<Value>(&config).unwrap()["name"], "absp-quake3--x--");
    assert_eq!(json_of(&desk, "compile quake3${x}'/maps/start.map")["source"]["game"], "Quake");

    let run = desk.run("init courtyard.map");
    assert!(run.code == 1 && run.err.contains("courtyard.map: cannot write"), "{run}");
}

/// The compiler names each lighting key that it does not read.
#[test]
fn every_key_of_the_world_and_of_a_light_in_the_fgd_is_read() {
    let desk = Desk::new();
    desk.succeed("init game");
    let fgd = text(&desk, &format!("{CONFIGURATION}/absp.fgd"));
    let pairs_of = |class: &str| {
        let body = fgd.split(&format!("= {class} :")).nth(1).unwrap().split('@').next().unwrap();
        let keys = body
            .lines()
            .filter_map(|line| line.trim().split_once('('))
            .filter(|key| key.0.starts_with('_'));
        let pair = |(key, rest): (&str, &str)| {
            let value =
                if rest.starts_with("color") || key.ends_with("mangle") { "9 -9 0" } else { "1" };
            format!("\"{key}\" \"{value}\"\n")
        };
        keys.filter(|key| !key.0.ends_with("luxel")).map(pair).collect::<Vec<_>>()
    };
    let (of_world, of_light) = (pairs_of("worldspawn"), pairs_of("light"));
    assert_eq!((of_world.len(), of_light.len()), (31, 14));
    let light = |pair| format!("{{\n\"classname\" \"light\"\n\"origin\" \"0 0 99\"\n{pair}}}\n");
    let map = text(&desk, "game/maps/start.map")
        .replace("\"mapversion\"", &(of_world.concat() + "\"mapversion\""));
    desk.put("all.map", map + &of_light.iter().map(light).collect::<String>());
    let report = json_of(&desk, "compile all.map --format 2 --light fast");
    assert_eq!(report["light"]["unsupported_keys"], json!([]));
}

struct Watcher(Child, Lines<BufReader<ChildStderr>>);

impl Watcher {
    /// The messages of the next compile.
    fn round(&mut self) -> String {
        self.1.by_ref().map(Result::unwrap).take_while(|line| !line.contains("waiting")).collect()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[test]
fn watch_follows_the_source_and_its_images_and_keeps_the_last_good_level() {
    let desk = Desk::new();
    desk.succeed("init game");
    let words = "compile game/maps/start.map --format 2 --textures game/textures --images all --light fast --watch";
    let mut child = desk.command(words).spawn().unwrap();
    let messages = BufReader::new(child.stderr.take().unwrap()).lines();
    let mut watcher = Watcher(child, messages);
    assert_eq!(watcher.round(), "");
    let (map, first) = (text(&desk, "game/maps/start.map"), floor_light(&desk));
    // One step, so that each change is one round however slow the machine is.
    let save = |name: &str, bytes: &[u8]| {
        desk.put("saving", bytes);
        fs::rename(desk.path("saving"), desk.path(name)).unwrap();
    };

    let good = desk.get("game/maps/start.absp");
    for part in [&map[..map.len() / 2], ""] {
        save("game/maps/start.map", part.as_bytes());
        assert!(watcher.round().contains("error: game/maps/start.map"));
        assert!(desk.get("game/maps/start.absp") == good);
    }
    save(
        "game/maps/start.map",
        map.replace("\"350\"", "\"600\"").replace("brass", "new").as_bytes(),
    );
    watcher.round();
    assert!(floor_light(&desk) > 1.5 * first);

    for (name, source) in [("brick", "clip"), ("new", "skip")] {
        let image = desk.get(&format!("game/textures/{source}.png"));
        save(&format!("game/textures/{name}.png"), &image);
        watcher.round();
        assert!(
            desk.get("game/maps/start.absp").windows(image.len()).any(|part| part == image),
            "{name}"
        );
    }

    // Its own output is no change.
    let written = || fs::metadata(desk.path("game/maps/start.absp")).unwrap().modified().unwrap();
    let before = written();
    thread::sleep(Duration::from_secs(1));
    assert_eq!(written(), before);
    assert_eq!(desk.run("compile courtyard.map -o - --watch").code, 2);
}

#[test]
fn watch_follows_a_prop_which_is_lit_and_casts_a_shadow() {
    let desk = Desk::new();
    desk.succeed("init game");
    let prop = "{\n\"classname\" \"misc_model\"\n\"model\" \"models/crate.obj\"\n\"origin\" \"-160 0 64\"\n}\n";
    desk.put("game/maps/start.map", text(&desk, "game/maps/start.map") + prop);
    let mut child = desk
        .command("compile game/maps/start.map --format 2 --light fast --watch")
        .spawn()
        .unwrap();
    let messages = BufReader::new(child.stderr.take().unwrap()).lines();
    let mut watcher = Watcher(child, messages);
    assert!(
        watcher.round().contains("a misc_model: \"models/crate.obj\" is left out: it is not found")
    );
    let bare = floor_light(&desk);

    desk.put("saving", include_bytes!("../cases/entities/crate.obj"));
    fs::create_dir(desk.path("game/models")).unwrap();
    fs::rename(desk.path("saving"), desk.path("game/models/crate.obj")).unwrap();
    assert!(!watcher.round().contains("misc_model"));
    assert!(floor_light(&desk) < 0.5 * bare);
    let on_top = json_of(&desk, "query game/maps/start.absp lightmap -128 0 120 -128 0 90");
    assert!(on_top["light"][0].as_f64().unwrap() > bare);

    let good = desk.get("game/maps/start.absp");
    desk.put("game/models/crate.obj", "");
    assert!(
        watcher.round().contains("the last level is kept")
            && desk.get("game/maps/start.absp") == good
    );
}
