//! Writing a level's images out, and only where they are wanted.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::desk;
use crate::Desk;
use crate::records::extensions::{Contents, Image, Look};
use crate::records::v2::{encode::packed, fixtures};

/// A folder with `a.absp`, whose images have these names. Each is one byte: its number.
fn with_images(names: &[&str]) -> Desk {
    let image = |(number, name): (u8, &&str)| Image {
        name: name.as_bytes().into(),
        data: vec![number],
        format: *b"png\0",
        size: [1; 2],
    };
    let contents = Contents::Images((0..).zip(names).map(image).collect(), vec![Look::PLAIN]);
    let desk = Desk::new();
    desk.put("a.absp", packed(&contents.added_to(fixtures::tiny())));
    desk
}

fn files_under(folder: &Path) -> BTreeSet<std::path::PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| if path.is_dir() { files_under(&path) } else { [path].into() })
        .collect()
}

#[test]
fn every_name_becomes_a_file_of_its_own_inside_the_folder() {
    let long = "x".repeat(5000);
    let cases = [
        ("rock/Wall.PNG", "rock/Wall.png"),
        ("ROCK/wall.jpg", "ROCK/wall_1.png"),
        ("../../up", "up.png"),
        ("/etc/top", "etc/top.png"),
        ("C:\\maps\\..\\a b", "C_/maps/a_b.png"),
        ("", "image_5.png"),
        ("..", "image_6.png"),
        ("*water", "star_water.png"),
        ("{fence", "{fence.png"),
        ("-rf", "minu_rf.png"),
        (".git/.hook\n\0", "_git/_hook__.png"),
        ("up.png/inner", "up_png/inner.png"),
        ("COM1.x", "_COM1.x.png"),
        ("a/b/c/d/e/f/g", "c/d/e/f/g.png"),
        (&long, &format!("{}.png", &long[..48])),
    ];
    let desk = with_images(&cases.map(|case| case.0));
    let before = files_under(&desk.path(""));
    let listed = desk.succeed("extract a.absp -o deep/out").replace('\\', "/");
    assert_eq!(listed, cases.map(|case| format!("deep/out/{}\n", case.1)).concat());
    for (number, (_, path)) in (0..).zip(cases) {
        assert_eq!(desk.get(&format!("deep/out/{path}")), [number]);
    }
    assert_eq!(files_under(&desk.path("")).len(), before.len() + cases.len());
}

#[test]
fn a_different_file_is_replaced_only_by_force_and_nothing_is_written_until_then() {
    let desk = with_images(&["first", "second"]);
    fs::create_dir(desk.path("out")).unwrap();
    desk.put("out/second.png", "mine");
    let run = desk.run("extract a.absp -o out");
    assert!(
        run.code == 2 && run.err.contains("second.png: the output would replace a different file"),
        "{run}"
    );
    assert_eq!(
        (files_under(&desk.path("out")).len(), desk.get("out/second.png")),
        (1, b"mine".into())
    );
    desk.succeed("extract a.absp -o out --force");
    desk.succeed("extract a.absp -o out");
    assert_eq!(desk.get("out/second.png"), [1]);
}

#[cfg(unix)]
#[test]
fn no_link_in_the_folder_is_followed() {
    for (link, target) in [("out/rock", "../away"), ("out/rock/wall.png", "../../away/new.png")] {
        let desk = with_images(&["rock/wall"]);
        fs::create_dir(desk.path("away")).unwrap();
        fs::create_dir_all(desk.path(link).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, desk.path(link)).unwrap();
        let run = desk.run("extract a.absp -o out --force");
        assert!(run.code == 1 && run.err.contains("it is a link"), "{run}");
        assert!(files_under(&desk.path("away")).is_empty());
    }
}

#[test]
fn a_level_with_no_images_gets_a_note_and_no_folder() {
    let desk = desk();
    for file in ["pool", "room"] {
        let run = desk.run(&format!("extract {file}.absp -o out"));
        assert!(
            run.code == 0 && run.err.starts_with("note: ") && !desk.path("out").exists(),
            "{run}"
        );
    }
}
