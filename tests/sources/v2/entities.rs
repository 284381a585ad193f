//! Keys and values, and which entities there are.

use absp::Level;
use absp::import::{Format, from_bytes};

use super::{CENTRE, ballast, classes, compiled, contents, level, level_with, options};
use crate::map_text::{cube, entity, world};
use crate::text_forms::forms;

fn pairs<'l>(level: &'l Level<'_>, index: usize) -> Vec<(&'l [u8], &'l [u8])> {
    level.entity(index).unwrap().pairs().collect()
}

/// The level of a cube and one more entity, which has these bytes between its braces.
fn with_entity(body: &[u8]) -> Level<'static> {
    level([world(&cube(0, "wall")).as_bytes(), b"{\n", body, b"\n}\n"].concat())
}

#[test]
fn every_key_is_kept_in_order_with_its_repeats() {
    let keys = [("Wait", "1"), ("_colour", " 1  0 0 "), ("", ""), ("wait", "2"), ("Wait", "1")];
    let level = level(
        entity("worldspawn", &[("message", "Hall")], &cube(0, "wall"))
            + &entity("Light", &keys, ""),
    );
    let text = |index| -> Vec<_> { level.entity(index).unwrap().text_pairs().collect() };
    let owned = |(key, value): (&'static str, &'static str)| (key.into(), value.into());
    assert_eq!(text(0), [("classname", "worldspawn"), ("message", "Hall")].map(owned));
    assert_eq!(text(1)[0], owned(("classname", "Light")));
    assert_eq!(text(1)[1..], keys.map(owned));
    assert_eq!(level.entity(1).unwrap().vector("_colour"), Some([1.0, 0.0, 0.0]));
}

#[test]
fn keys_may_follow_brushes_and_the_class_may_come_last_or_never() {
    let door =
        format!("{{\n\"speed\" \"9\"\n{}\"classname\" \"func_door\"\n}}\n", cube(128, "wall"));
    let level = level(world(&cube(0, "wall")) + &door + "{\n\"note\" \"none\"\n}\n{\n}\n");
    assert_eq!(pairs(&level, 1), [(&b"speed"[..], &b"9"[..]), (b"classname", b"func_door")]);
    assert_eq!(pairs(&level, 2), [(&b"note"[..], &b"none"[..])]);
    assert_eq!(pairs(&level, 3), []);
    let models: Vec<_> = level.entities().map(|entity| entity.model().map(|id| id.0)).collect();
    assert_eq!(models, [Some(0), Some(1), None, None]);
}

#[test]
fn a_value_is_the_bytes_between_its_quotes() {
    let long = "x".repeat(70_000);
    let values: [&[u8]; 10] = [
        br"one\ntwo",
        br"c:\new\textures.wad",
        br"c:\quake\id1\",
        br"\\server\share",
        br#"say \"hello\" twice"#,
        b"// no comment { } /* ; #",
        b"two\nlines",
        b"caf\xE9 \xFF\x80\x01\0",
        "caf\u{E9} \u{1F6AA}".as_bytes(),
        long.as_bytes(),
    ];
    for value in values {
        let level = with_entity(&[b"\"k\xE9y\" \"", value, b"\"\n\"next\" \"1\""].concat());
        assert!(
            pairs(&level, 1) == [(&b"k\xE9y"[..], value), (b"next", b"1")],
            "{}",
            value.escape_ascii()
        );
    }
}

#[test]
fn a_line_break_in_a_value_is_one_lf_however_it_was_saved() {
    for ending in ["\n", "\r\n", "\r"] {
        let level = with_entity(format!("\"text\" \"a{ending}{ending}b\"").as_bytes());
        assert_eq!(level.entity(1).unwrap().value("text"), Some(&b"a\n\nb"[..]), "{ending:?}");
    }
}

#[test]
fn every_form_of_a_file_gives_the_bytes_of_the_clean_one() {
    // The forms change white space and encoding, so the values have neither to change.
    let clean = format!("// café\n{}", world(&cube(0, "wall")))
        + &entity("func_door", &[("target", r"a\b")], &(cube(128, "wood") + &cube(256, "origin")))
        + &entity("light", &[("light", "300")], "");
    let expected = level(&clean).to_bytes();
    for form in forms(&clean) {
        assert!(level(&form).to_bytes() == expected, "{}", form.escape_ascii());
    }
}

#[test]
fn text_from_utf16_is_stored_as_utf8() {
    let source = format!("\u{FEFF}{}", entity("worldspawn", &[("message", "é")], &cube(0, "a")));
    let level = level(source.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(level.entity(0).unwrap().value("message"), Some("é".as_bytes()));
}

#[test]
fn the_world_is_first_wherever_the_source_has_it() {
    let light = entity("light", &[], "");
    let late = level(light.clone() + &entity("WorldSpawn", &[("a", "b")], &cube(0, "wall")));
    assert_eq!(classes(&late), ["WorldSpawn", "light"]);
    assert_eq!(late.entity(0).unwrap().value("a"), Some(&b"b"[..]));

    let missing = level(light + &ballast());
    assert_eq!(classes(&missing), ["worldspawn", "light", "func_wall"]);
    assert_eq!(pairs(&missing, 0).len(), 1);
}

#[test]
fn groups_and_detail_are_merged_into_the_world() {
    let merged = ["func_group", "FUNC_DETAIL", "func_detail_wall"];
    let entities =
        (1..).zip(merged).map(|(n, class)| entity(class, &[("a", "b")], &cube(128 * n, "a")));
    let level = level(world(&cube(0, "a")) + &entities.collect::<String>());
    assert_eq!((classes(&level), level.models().len()), (vec!["worldspawn".into()], 1));
    assert_eq!(pairs(&level, 0).len(), 1);
    for x in [32.0, 160.0, 288.0, 416.0] {
        assert_eq!(contents(&level, 0, [x, 32.0, 32.0]).to_string(), "solid");
    }
}

#[test]
fn an_omitted_layer_takes_its_entities_with_it() {
    let layer = |id, omit| {
        let keys =
            [("_tb_type", "_tb_layer"), ("_tb_id", id), ("_tb_layer_omit_from_export", omit)];
        entity("func_group", &keys, "")
    };
    let group = [("_tb_type", "_tb_group"), ("_tb_id", "3"), ("_tb_layer", "1")];
    let source = [
        world(&cube(128, "wall")),
        layer("1", "1"),
        layer("2", "0"),
        entity("func_group", &group, &cube(0, "wall")),
        entity("light", &[("_tb_layer", "1")], ""),
        entity("func_door", &[("_tb_group", "3")], &cube(256, "wall")),
        entity("func_plat", &[("_tb_layer", "2")], &cube(384, "wall")),
        entity("info_null", &[], ""),
    ];
    let imported = from_bytes(source.concat().as_bytes(), Format::Map, &options()).unwrap();
    let (level, summary) = (compiled(&imported), imported.map.unwrap());
    assert_eq!(classes(&level), ["worldspawn", "func_plat", "info_null"]);
    assert_eq!((summary.omitted, imported.left_out.len()), (2, 0));
    assert!(contents(&level, 0, CENTRE).is_empty());
    assert!(!contents(&level, 1, [416.0, 32.0, 32.0]).is_empty());
}

#[test]
fn an_included_class_keeps_its_keys_and_gives_its_brushes_to_the_world() {
    let mut options = options();
    options.include_classes = vec!["FUNC_W*".into()];
    let source = entity("func_wall", &[("targetname", "w")], &cube(0, "wall"))
        + &entity("func_door", &[], &cube(128, "wall"));
    let level = level_with(source, &options);
    let [wall, door] = [1, 2].map(|index| level.entity(index).unwrap());
    assert_eq!((wall.value("targetname"), wall.model()), (Some(&b"w"[..]), None));
    assert_eq!((door.model().unwrap().0, level.models().len()), (1, 2));
    assert_eq!(contents(&level, 0, CENTRE).to_string(), "solid");
    assert!(contents(&level, 0, [160.0, 32.0, 32.0]).is_empty());
}

#[test]
fn a_default_import_serves_both_versions() {
    for (source, format, entities, models) in [
        (&*(world(&cube(0, "wall")) + &ballast()), Format::Map, 2, 2),
        (include_str!("../../../examples/courtyard.map"), Format::Map, 14, 5),
        (include_str!("../../../examples/garden.gltf"), Format::Gltf, 14, 2),
    ] {
        let imported = crate::read(source, format);
        assert_eq!(
            imported.scene,
            from_bytes(source.as_bytes(), format, &options()).unwrap().scene
        );
        let level = compiled(&imported);
        assert_eq!((level.entities().len(), level.models().len()), (entities, models));
        assert_eq!(imported.left_out.values().sum::<usize>(), models - 1);
    }
}

#[test]
fn version_1_leaves_out_what_it_cannot_hold() {
    let source = world(&[cube(0, "*water"), cube(128, "hint"), cube(256, "clip")].concat())
        + &entity("func_detail_illusionary", &[("_mirrorinside", "0")], &cube(384, "*water"))
        + &entity("func_door", &[("origin", "none")], &cube(512, "door"));
    let level = crate::Level::of(&crate::read(source, Format::Map));
    let solid = [0.0, 128.0, 256.0, 384.0, 512.0].map(|x| level.is_solid([x + 32.0, 32.0, 32.0]));
    assert_eq!(solid, [false, false, true, false, false]);
    assert_eq!(level.tree.map().materials(), [absp::format::Material::new("*water").unwrap()]);
    assert_eq!((level.area(), &level.warnings[..]), (12.0 * super::FACE, &[][..]));
}

#[test]
fn an_origin_that_is_no_vector_is_a_warning_and_is_kept() {
    for (origin, is_sound) in [
        ("32,32,24", false),
        ("32 32", false),
        ("1 2 3 4", false),
        ("1 2 nan", false),
        (" 32  32 -2.5e1 ", true),
        ("", true),
    ] {
        for brushes in [String::new(), cube(128, "wall")] {
            let source =
                world(&cube(0, "wall")) + &entity("func_door", &[("origin", origin)], &brushes);
            let imported = from_bytes(source.as_bytes(), Format::Map, &options()).unwrap();
            let line = 1 + world(&cube(0, "wall")).lines().count();
            let expected = format!("line {line}: \"origin\" is \"{origin}\", which gives no place");
            let warned =
                super::warnings_of(&imported).into_iter().map(|it| it.starts_with(&expected));
            assert_eq!(Vec::from_iter(warned), vec![true; usize::from(!is_sound)], "{origin}");
            assert_eq!(imported.scene.entities[0].pairs[1].1, origin.as_bytes());
        }
    }
}
