//! Baking, asking for, drawing and exporting the light.

use absp::Level;
use serde_json::{Value, json};

use crate::Desk;

const GARDEN: &str = include_str!("../../../examples/garden.gltf");

fn json_of(desk: &Desk, command: &str) -> Value {
    serde_json::from_str(&desk.succeed(command)).unwrap()
}

fn open(desk: &Desk, name: &str) -> Level<'static> {
    Level::open(desk.path(name)).unwrap()
}

#[test]
fn a_source_with_light_is_baked_by_default_and_can_be_asked() {
    let desk = Desk::new();
    let report = json_of(&desk, "compile courtyard.map --format 2 --json");
    assert_eq!(
        (&report["light"]["texel_size"], &report["light"]["unlit"]),
        (&json!(16.0), &Value::Null)
    );
    let ask = |query: &str| json_of(&desk, &format!("query courtyard.absp --json {query}"));
    let torch = ask("lightmap 464 -64 32 464 -64 -32");
    assert!(
        torch["hit"] == true
            && torch["light"][0].as_f64() > Some(0.0)
            && torch["styles"]["1"][0].as_f64() > Some(0.1),
        "{torch}"
    );
    assert!(ask("lightmap 640 -24 60 740 -24 60")["styles"]["32"][0].as_f64() > Some(0.1));
    assert_eq!(ask("lightmap 0 -200 32 0 -200 33"), json!({"hit": false}));
    assert_eq!(
        ask("lightmap 0 -200 32 0 -200 999"),
        json!({"hit": true, "light": null, "styles": {}})
    );
    // The door is in the way, unless only the world is asked.
    assert_eq!(ask("lightmap 380 -64 32 420 -64 32")["hit"], true);
    assert_eq!(ask("--model 0 lightmap 380 -64 32 420 -64 32")["hit"], false);
    let [up, down] =
        [1, -1].map(|z| ask(&format!("light 200 0 100 0 0 {z}"))["light"][0].as_f64().unwrap());
    assert!(up > 2.0 * down && down > 0.0, "{up} and {down}");
    assert_eq!(
        desk.succeed("query courtyard.absp light 0 -200 -32 0 0 1"),
        "no light is stored there\n"
    );
    assert_eq!(json_of(&desk, "info courtyard.absp --json")["light"]["styles"]["32"], "m");
}

#[test]
fn the_options_choose_the_work_and_set_the_worlds_keys() {
    let desk = Desk::new();
    let fast = json_of(
        &desk,
        "compile courtyard.map --format 2 --json --light fast --set _minlight=255 --set _addmin=1",
    );
    assert_eq!(
        (&fast["light"]["texel_size"], &fast["light"]["unsupported_keys"]),
        (&json!(32.0), &json!(["_addmin"]))
    );
    let level = open(&desk, "courtyard.absp");
    assert_eq!(
        level.entity(0).unwrap().pairs().filter(|pair| pair.0 == b"_minlight").collect::<Vec<_>>(),
        [(&b"_minlight"[..], &b"255"[..])]
    );
    desk.succeed("compile courtyard.map --format 2 --light none");
    assert_eq!(open(&desk, "courtyard.absp").light(), Ok(None));
    for (command, code, said) in [
        ("query courtyard.absp light 0 0 9 0 0 1", 1, "the level has no light"),
        (
            "render courtyard.absp -o a.png --size 8x8 --light only",
            0,
            "--light has no effect, as the level has no light",
        ),
        (
            "compile courtyard.map --strict --light fast",
            0,
            "--light has no effect, as it is only for --format 2",
        ),
        (
            "compile courtyard.map --strict --set a=b",
            0,
            "--set has no effect, as version 1 stores no keys",
        ),
        ("compile courtyard.map --set _bounce", 2, "expected KEY=VALUE"),
        (
            "compile courtyard.map --format 2 --light fast --strict --set _bounce=many",
            1,
            r#"worldspawn: "_bounce" is "many", and is ignored; expected a number"#,
        ),
    ] {
        let output = desk.command(command).output().unwrap();
        let messages = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(code) && messages.contains(said),
            "{command}: {messages}"
        );
    }
}

#[test]
fn a_level_that_is_nearly_black_or_white_is_told_an_exposure_that_mends_it() {
    let desk = Desk::new();
    for (intensity, look) in [("3", "black"), ("3e6", "white")] {
        desk.put("a.gltf", GARDEN.replace("3400", intensity).replace("4000", "0"));
        let compile = |more: &str| {
            json_of(
                &desk,
                &format!("compile a.gltf --format 2 --json --light fast --set _sky_color= {more}"),
            )["notes"]
                .clone()
        };
        let notes = compile("--strict");
        let advice = notes[0]
            .as_str()
            .unwrap()
            .strip_prefix(&format!("the level comes out nearly {look}; try "))
            .unwrap();
        assert_eq!(compile(advice), json!([]));
    }
}

#[test]
fn a_level_whose_only_lamps_can_be_switched_is_not_called_dark() {
    let desk = Desk::new();
    let mut garden: Value = serde_json::from_str(GARDEN).unwrap();
    let nodes = garden["nodes"].as_array_mut().unwrap().iter_mut();
    for lamp in nodes.filter(|node| node["extensions"]["KHR_lights_punctual"].is_object()) {
        lamp["extras"] = json!({"targetname": "all"});
    }
    desk.put("a.gltf", garden.to_string());
    let report = json_of(&desk, "compile a.gltf --format 2 --json --light fast --set _sky_color=");
    assert_eq!(report["notes"], json!([]));
}

#[test]
fn a_source_with_no_light_that_is_read_stays_unlit_and_is_told_why() {
    let desk = Desk::new();
    let no_lamps = GARDEN.replace("KHR_lights_punctual", "other").replace("_sky_color", "other");
    desk.put("plain.gltf", &no_lamps);
    desk.put(
        "sign.gltf",
        no_lamps
            .replace(r#""name": "Wood","#, r#""name": "Wood", "emissiveFactor": [0, 0.1, 0],"#)
            .replace("0.125}", "0.5}"),
    );
    for (source, reason) in [
        ("plain.gltf", "the source has no light"),
        ("sign.gltf", "it has no lamp, and its emission alone leaves it dark"),
    ] {
        assert!(
            desk.succeed(&format!("compile {source} --format 2 -o a.absp"))
                .contains(&format!("unlit, as {reason}"))
        );
        assert_eq!(open(&desk, "a.absp").light(), Ok(None));
    }
    assert!(desk.succeed("compile sign.gltf --format 2 --light full").contains("lit by"));
}

#[test]
fn a_picture_has_the_light_and_its_styles() {
    let desk = Desk::new();
    desk.succeed("compile courtyard.map --format 2 --light fast");
    let red = |options: &str| {
        desk.succeed(&format!(
            "render courtyard.absp -o a.png --size 1x1 --eye 464 -64 0.2 --look 464.001 -64 0 {options}"
        ));
        f64::from(
            image::load_from_memory(&desk.get("a.png")).unwrap().to_rgb8().get_pixel(0, 0).0[0],
        )
    };
    let stored = json_of(&desk, "query courtyard.absp --json lightmap 464 -64 4 464 -64 -4");
    let (steady, torch) =
        (stored["light"][0].as_f64().unwrap(), stored["styles"]["1"][0].as_f64().unwrap());
    // The torch's pattern has an `m` at first, and a `q` after 1.8 seconds.
    for (options, value) in [("", 1.0), ("--style 1=0", 0.0), ("--time 1.85", 16.0 / 12.0)] {
        let right = 255.0 * (1.055 * (0.2159 * (steady + value * torch)).powf(1.0 / 2.4) - 0.055);
        assert!((red(&format!("--light only {options}")) - right).abs() < 1.5, "{options}");
    }
    assert!(
        red("--style 1=0") < red("") - 20.0
            && red("--style 1=0 --light none") == red("--light none")
    );
}

#[test]
fn an_export_has_the_second_coordinates_the_lightmaps_and_the_lamps() {
    let desk = Desk::new();
    desk.put("garden.gltf", GARDEN);
    let exported = |name: &str, source: &str| {
        desk.succeed(&format!("compile {source} --format 2 --light fast"));
        desk.succeed(&format!("export {name}.absp -o {name}.glb"));
        let glb = desk.get(&format!("{name}.glb"));
        let (json, binary) =
            glb[20..].split_at(u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize);
        (serde_json::from_slice::<Value>(json).unwrap(), binary[8..].to_vec())
    };
    let (root, binary) = exported("garden", "garden.gltf");
    let lamps = &root["extensions"]["KHR_lights_punctual"]["lights"];
    assert_eq!(
        (&lamps[0]["type"], &lamps[0]["intensity"], &lamps[1]["type"]),
        (&json!("directional"), &json!(3400.0), &json!("point"))
    );
    let number = |value: &Value| value.as_u64().unwrap() as usize;
    let view = |view: &Value| {
        &binary[number(&root["bufferViews"][number(view)]["byteOffset"])..]
            [..number(&root["bufferViews"][number(view)]["byteLength"])]
    };
    let (grass, level) = (&root["meshes"][0]["primitives"][0], open(&desk, "garden.absp"));
    let lightmap = &root["materials"][number(&grass["material"])]["extensions"]["MOZ_lightmap"];
    let page = image::load_from_memory(view(&root["images"][number(&root["textures"][number(&lightmap["index"])]["source"])]["bufferView"])).unwrap().to_rgb8();
    let (light, uvs) = (
        level.light().unwrap().unwrap(),
        view(&root["accessors"][number(&grass["attributes"]["TEXCOORD_1"])]["bufferView"]),
    );
    let uv = [0, 1].map(|axis| f32::from_le_bytes(uvs.as_chunks().0[axis]));
    assert_eq!((uv, &lightmap["texCoord"]), (light.vertices()[0].uv, &json!(1)));
    let shown = f64::from(
        page.get_pixel((uv[0] * page.width() as f32) as u32, (uv[1] * page.height() as f32) as u32)
            .0[0],
    ) / 255.0;
    let stored = light
        .on_triangle(
            absp::format::TriangleId(0),
            Default::default(),
            [1.0, 0.0, 0.0],
            &Default::default(),
        )
        .unwrap()[0];
    let found = ((shown + 0.055) / 1.055).powf(2.4) * lightmap["intensity"].as_f64().unwrap();
    assert!((found / f64::from(stored) - 1.0).abs() < 0.05, "{found} for {stored}");

    let kinds =
        exported("courtyard", "courtyard.map").0["extensions"]["KHR_lights_punctual"]["lights"]
            .clone();
    assert_eq!(kinds.as_array().unwrap().iter().filter(|lamp| lamp["type"] == "spot").count(), 1);
}

#[test]
fn the_custom_properties_of_a_lamp_count_as_those_of_its_node_do() {
    let desk = Desk::new();
    let mut garden: Value = serde_json::from_str(GARDEN).unwrap();
    garden["extensions"]["KHR_lights_punctual"]["lights"][1]["extras"] =
        json!({"notes": "x".repeat(5000), "targetname": "porch"});
    desk.put("a.gltf", garden.to_string());
    let warnings =
        json_of(&desk, "compile a.gltf --format 2 --json --light fast")["warnings"].to_string();
    assert!(warnings.contains("lights[1]") && warnings.contains("limit of 4 KiB"), "{warnings}");
    let level = open(&desk, "a.absp");
    let lamp = level.entities_with("targetname", "porch").next().unwrap();
    assert_eq!((lamp.number("style"), lamp.value("notes")), (Some(32.0), None));
    assert!(level.light().unwrap().unwrap().styles().any(|style| style.0 == 32));
}

#[test]
fn a_light_setting_that_does_nothing_is_pointed_out() {
    let desk = Desk::new();
    desk.put("a.gltf", GARDEN);
    let keys = ["_anglescale", "_dist", "_gamma", "_range"];
    let options = keys.map(|key| format!("--set {key}=0.5")).join(" ");
    let compile = |source: &str, options: &str| {
        json_of(&desk, &format!("compile {source} --format 2 --json --light fast {options}"))
    };
    assert_eq!(compile("a.gltf", &options)["light"]["unsupported_keys"], json!(keys));
    assert_eq!(compile("courtyard.map", &options)["light"]["unsupported_keys"], json!([]));

    let block = crate::case::brush([-64; 3], [64; 3], "wall");
    let lit = |keys: &str, options: &str| {
        let light = format!("{{\n\"classname\" \"light\"\n{keys}\n}}\n");
        desk.put("a.map", format!("{{\n\"classname\" \"worldspawn\"\n{block}}}\n{light}"));
        compile("a.map", options)
    };
    let above = r#""origin" "0 0 99""#;
    assert_eq!(lit(above, "")["notes"], json!([]));
    assert_eq!(lit(r#""origin" "0 0 9""#, "")["notes"], json!(["no light reaches any surface"]));
    let summary = desk.succeed("compile a.map --format 2");
    assert!(summary.contains("unlit, as no light reaches any surface"), "{summary}");
    assert_eq!(open(&desk, "a.absp").light(), Ok(None));
    assert_eq!(
        lit(&format!(r#"{above} "style" "1" "targetname" "a""#), "")["light"]["unsupported_keys"],
        json!(["style with a targetname"])
    );
    for (keys, options, said) in [
        (r#""target" "gone""#, "", "no entity has that name"),
        ("", "--set _world_units_per_luxel=-4", "is -4, and is ignored"),
    ] {
        let warnings = lit(&format!("{above} {keys}"), options)["warnings"].to_string();
        assert!(warnings.contains(said), "{warnings}");
    }
}
