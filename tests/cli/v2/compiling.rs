//! `compile --format 2`, and `compile --json`.

use serde_json::json;

use super::{assert_has, desk, json_of};

/// In the sample level's pool, whose water is from z = -48 to z = -8.
const IN_THE_POOL: &str = "-150 -130 -20";
const QUAD: &str = "v 0 0 0\nv 8 0 0\nv 8 8 0\nv 0 8 0\nf 1 2 3 4\n";

#[test]
fn the_sample_level_keeps_its_start_its_door_and_its_water() {
    let desk = desk();
    desk.succeed("compile courtyard.map --format 2 --strict");
    assert_eq!(
        json!(json_of(&desk, "entities courtyard.absp").as_array().unwrap()[1..3]),
        json!([
            {"keys": [["classname", "func_door"], ["angle", "-1"]], "model": 1},
            {"keys": [["classname", "info_player_start"], ["origin", "200 -80 32"]], "model": null},
        ])
    );
    let ask = |query: &str| json_of(&desk, &format!("query courtyard.absp {query}"));
    assert_has(
        &ask(&format!("point {IN_THE_POOL}")),
        json!({"solid": false, "contents": ["water"]}),
    );
    assert_has(&ask("point 392 -64 64"), json!({"solid": false, "contents": []}));
    assert_has(&ask("--model 1 point 392 -64 64"), json!({"solid": true, "contents": ["solid"]}));
    assert_has(&ask("ray 200 -80 32 200 -80 288"), json!({"fraction": 0.75, "contents": ["sky"]}));
    let exit = ask(&format!("--mask water exit {IN_THE_POOL} -150 -130 4"));
    assert_has(&exit, json!({"fraction": 0.5, "normal": [0.0, 0.0, 1.0], "contents": ["water"]}));
}

#[test]
fn version_1_is_the_default_and_threads_change_no_byte() {
    let desk = desk();
    let bytes = |options: &str| {
        desk.succeed(&format!("compile courtyard.map {options}"));
        desk.get("courtyard.absp")
    };
    let (first, second) = (bytes("--format 1"), bytes("--format 2 --threads 1"));
    assert_eq!([&first[..8], &second[..8]], [b"ABSP\x01\0\0\0", b"ABSP\x02\0\0\0"]);
    assert!(bytes("") == first && bytes("--format 2 --threads 3") == second);
}

#[test]
fn the_json_summary_describes_the_source_and_the_file() {
    let desk = desk();
    let classes =
        json!({"func_door": 1, "func_illusionary": 1, "func_plat": 1, "trigger_teleport": 1});
    for (version, brushes, left_out, models, entities) in
        [(1, 62, classes, 1, 0), (2, 66, json!({}), 5, 14)]
    {
        let summary =
            json_of(&desk, &format!("compile courtyard.map --format {version} -o a.absp"));
        let bytes = desk.get("a.absp").len();
        assert_has(&summary, json!({"input": "courtyard.map", "output": "a.absp", "bytes": bytes}));
        assert_has(&summary, json!({"version": version, "models": models, "entities": entities}));
        assert_has(&summary, json!({"warnings": [], "notes": []}));
        let source = &summary["source"];
        assert_has(source, json!({"format": ".map", "game": "Quake", "dialects": ["standard"]}));
        assert_has(source, json!({"up": "z", "brushes": brushes, "left_out": left_out}));

        let info = json_of(&desk, "info a.absp");
        let count = |lump: usize| &info["lumps"][lump]["count"];
        assert_has(
            &summary,
            json!({"nodes": count(0), "polygons": count(2), "materials": count(3)}),
        );
        assert_has(&summary, json!({"triangles": info["triangles"], "depth": info["depth"]}));
    }
}

#[test]
fn an_open_mesh_is_a_sheet_and_keeps_its_up_axis() {
    let desk = desk();
    desk.put("wall.obj", format!("{QUAD}f 1 2\n"));
    let summary = json_of(&desk, "compile wall.obj --format 2");
    assert_has(
        &summary["source"],
        json!({"game": null, "open_parts": 1, "open_edges": 4, "thickness": 0.0}),
    );
    assert!(summary["warnings"][0].as_str().unwrap().starts_with("line 6: "), "{summary}");
    assert_has(&json_of(&desk, "info wall.absp"), json!({"up": "y", "triangles": 2}));
    for side in [1.0, -1.0] {
        let hit = json_of(&desk, &format!("query wall.absp ray 2 3 {side} 2 3 {}", -side));
        assert_has(&hit, json!({"fraction": 0.5, "normal": [0.0, 0.0, side]}));
    }
    let commands = ["compile wall.obj --format 2", "compile wall.obj --format 2 --strict"];
    insta::assert_snapshot!(desk.transcript(&commands));
}

#[test]
fn treat_takes_each_kind() {
    let desk = desk();
    for (kind, contents) in [
        ("solid", "solid"),
        ("see-through", "window"),
        ("WINDOW", "window"),
        ("liquid", "water"),
        ("water", "water"),
        ("slime", "slime"),
        ("lava", "lava"),
        ("sky", "sky"),
        ("invisible", "solid"),
        ("clip", "clip"),
        ("ladder", "ladder"),
        ("trigger", "trigger"),
        ("nothing", ""),
        ("game3", "game3"),
        ("water,ladder,game15", "water ladder game15"),
    ] {
        desk.succeed(&format!("compile courtyard.map --format 2 --treat *wat*={kind}"));
        let answer = json_of(&desk, &format!("query courtyard.absp point {IN_THE_POOL}"));
        let expected: Vec<_> = contents.split_whitespace().collect();
        assert_eq!(answer["contents"], json!(expected), "{kind}");
    }
}

#[test]
fn an_option_with_no_effect_gets_a_note_that_strict_allows() {
    let desk = desk();
    desk.put("wall.obj", QUAD);
    let mut all = String::new();
    for arguments in [
        "courtyard.map --format 2 --thickness 2 --treat lost*=clip --include func_lost --no-clip",
        "courtyard.map --thickness 2 --treat stone=solid,game0",
        "wall.obj --game quake --treat a=clip --include a --no-clip --textures .",
    ] {
        let run = desk.run(&format!("compile {arguments} --strict --json"));
        assert_eq!(run.code, 0, "{run}");
        let summary: serde_json::Value = serde_json::from_str(&run.out).unwrap();
        let input = summary["input"].as_str().unwrap();
        let notes = summary["notes"].as_array().unwrap().iter();
        let lines = notes.map(|note| format!("note: {input}: {}\n", note.as_str().unwrap()));
        assert_eq!(lines.collect::<String>(), run.err);
        all += &run.err;
    }
    insta::assert_snapshot!(all);

    for arguments in ["courtyard.map --treat STONE=sky --include func_d*", "wall.obj --thickness 2"]
    {
        assert_eq!(desk.run(&format!("compile {arguments}")).err, "");
    }
}

#[test]
fn bad_use_writes_nothing() {
    let desk = desk();
    desk.put("lights.map", "{\n\"classname\" \"worldspawn\"\n}\n{\n\"classname\" \"light\"\n}\n");
    desk.put("old.absp", desk.get("tiny.absp"));
    let commands = [
        "compile courtyard.map -o old.absp --format 3",
        "compile courtyard.map -o old.absp --format 2 --treat stone",
        "compile courtyard.map -o old.absp --format 2 --treat stone=game16",
        "compile courtyard.map -o old.absp --format 2 --treat stone=solid,nothing",
        "compile lights.map -o old.absp --format 2 --json",
    ];
    insta::assert_snapshot!(desk.transcript(&commands));
    assert_eq!(desk.get("old.absp"), desk.get("tiny.absp"));
}
