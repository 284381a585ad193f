//! Fill, leaks and visibility, from `compile` to `query` and `render`.

use serde_json::json;

use super::{assert_has, desk, json_of};
use crate::Desk;

/// With `leaky.map`: the sample level without its first brush.
fn leaky_desk() -> Desk {
    let (desk, source) = (desk(), include_str!("../../../examples/courtyard.map"));
    let first = source.match_indices("\n{").nth(1).unwrap().0;
    let end = first + source[first..].find("\n}").unwrap() + 2;
    desk.put("leaky.map", [&source[..first], &source[end..]].concat());
    desk
}

#[test]
fn a_leak_leaves_a_pointfile_until_it_is_mended() {
    let desk = leaky_desk();
    assert_eq!(desk.run("compile leaky.map --format 2 --light none --strict -o out.absp").code, 1);
    assert!(!desk.path("out.absp").exists());
    let path = String::from_utf8(desk.get("out.pts")).unwrap();
    assert!(
        path.starts_with("200 -80 32\n") && path.lines().all(|line| line.split(' ').count() == 3),
        "{path}"
    );

    let report = json_of(&desk, "compile leaky.map --format 2 --light none -o out.absp");
    assert_has(&report, json!({"sealed": false, "enclosure": "leaks", "clusters": 0}));
    assert_has(&report["leak"], json!({"entity": 2, "pointfile": "out.pts"}));
    desk.succeed("compile courtyard.map -o out.absp");
    assert!(desk.path("out.pts").exists(), "version 1 knows nothing of leaks");
    let report = json_of(&desk, "compile courtyard.map --format 2 --light none -o out.absp");
    assert_has(&report, json!({"sealed": true, "enclosure": "sealed", "leak": null}));
    assert!(!desk.path("out.pts").exists());
    assert_has(
        &json_of(&desk, "info out.absp"),
        json!({"sealed": true, "clusters": report["clusters"]}),
    );
}

#[test]
fn a_file_that_is_no_pointfile_is_neither_replaced_nor_removed() {
    let desk = leaky_desk();
    desk.put("courtyard.pts", "my notes");
    let report = json_of(&desk, "compile leaky.map --format 2 --light none -o courtyard.absp");
    assert_has(&report["leak"], json!({"pointfile": null}));
    desk.succeed("compile courtyard.map --format 2 --light none");
    assert_eq!(desk.get("courtyard.pts"), b"my notes");
}

#[test]
fn an_open_level_says_so_and_passes_strict() {
    let desk = leaky_desk();
    let run = desk.run("compile leaky.map --format 2 --light none --no-fill --strict");
    assert_eq!((run.code, &run.err[..], desk.path("leaky.pts").exists()), (0, "", false));
}

#[test]
fn sees_and_visible() {
    let desk = desk();
    desk.put(
        "corridor.absp",
        crate::records::v2::encode::packed(&crate::records::v2::fixtures::clusters()),
    );
    let ask = |query: &str| json_of(&desk, &format!("query {query}"));
    assert_eq!(
        ask("corridor.absp sees 0.5 0.5 0.5 1.5 0.5 0.5"),
        json!({"potentially_visible": true})
    );
    assert_eq!(
        ask("corridor.absp sees 0.5 0.5 0.5 2.5 0.5 0.5"),
        json!({"potentially_visible": false})
    );
    assert_eq!(
        ask("corridor.absp visible 3.75 0.5 0.5"),
        json!({"polygons": [3, 4, 2], "triangles": 6})
    );
    assert_has(&ask("corridor.absp visible 0 0 -1"), json!({"triangles": 18}));
    assert_eq!(ask("room.absp sees 8 8 8 999 8 8"), json!({"potentially_visible": true}));
    assert_has(&ask("room.absp visible 8 8 8"), json!({"triangles": 12}));
}

#[test]
fn pictures_show_a_path_and_what_is_seen() {
    let desk = leaky_desk();
    desk.succeed("compile leaky.map --format 2 --light none");
    desk.succeed("compile leaky.map -o old.absp");
    desk.put(
        "corridor.absp",
        crate::records::v2::encode::packed(&crate::records::v2::fixtures::clusters()),
    );
    let picture = |arguments: &str| {
        desk.succeed(&format!("render {arguments} -o out.png --size 160x120"));
        let mut reader =
            png::Decoder::new(std::io::Cursor::new(desk.get("out.png"))).read_info().unwrap();
        let mut rgb = vec![0; 160 * 120 * 3];
        reader.next_frame(&mut rgb).unwrap();
        let count = |test: fn(&[u8]) -> bool| rgb.chunks(3).filter(|pixel| test(pixel)).count();
        [count(|pixel| pixel[0] > 150 && pixel[1] < pixel[0] / 2), count(|pixel| pixel[1] > 90)]
    };
    for view in [
        "leaky.absp",
        "old.absp",
        "leaky.absp --slice 32",
        "leaky.absp --eye 0 0 64 --look 200 -80 32",
    ] {
        assert!(picture(&format!("{view} --pointfile leaky.pts"))[0] > picture(view)[0], "{view}");
    }
    let [[_, all], [mark, seen]] =
        ["", "--pvs 0.5,0.5,0.5"].map(|pvs| picture(&format!("corridor.absp {pvs}")));
    assert!(mark > 0 && (all / 9..all / 3).contains(&seen), "{seen} of {all}");

    let plain = picture("leaky.absp --pointfile leaky.pts");
    desk.put(
        "saved.pts",
        format!(
            "\u{FEFF}{}\r\n",
            String::from_utf8(desk.get("leaky.pts")).unwrap().replace('\n', "\r\n")
        ),
    );
    assert_eq!(picture("leaky.absp --pointfile saved.pts"), plain);
}

#[test]
fn in_words() {
    let desk = leaky_desk();
    desk.put("bad.pts", "1 2 3\n4 5\n");
    desk.put("empty.pts", "");
    desk.put("quad.obj", "v 0 0 0\nv 8 0 0\nv 8 8 0\nf 1 2 3\n");
    insta::assert_snapshot!(desk.transcript(&[
        "compile leaky.map --format 2 --light none --vis fast",
        "compile leaky.map --format 2 --light none --no-fill",
        "compile courtyard.map --format 2 --light none --no-fill --vis none",
        "compile courtyard.map --format 2 --light none -o leaky.absp",
        "compile courtyard.map --no-fill --vis full --strict",
        "compile quad.obj --format 2 --no-fill",
        "query leaky.absp sees 200 -80 32 0 0 64 --model 1",
        "query leaky.absp visible 200 -80 32",
        "query leaky.absp sees 1 2 3",
        "render leaky.absp -o out.png --size 8x8 --pvs 0 0 -999",
        "render room.absp -o out.png --size 8x8 --pvs 8 8 8",
        "render leaky.absp -o out.png --pointfile bad.pts",
        "render leaky.absp -o out.png --pointfile empty.pts",
    ]));
}
