//! No command may lose a file.

use std::fs;

use crate::Desk;

const MODEL: &str = "mtllib colours.txt\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

fn names(desk: &Desk) -> Vec<String> {
    let mut names: Vec<_> = fs::read_dir(desk.path(""))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn a_source_a_side_file_and_a_read_only_file_are_not_written_over() {
    let desk = Desk::new();
    let precious = ["other.map", "colours.txt", "unused.mtl", "locked.absp", "k.obj", "k.mtl"];
    precious.iter().for_each(|name| desk.put(name, "newmtl red\n"));
    desk.put("model.obj", MODEL);
    for name in ["locked.absp", "k.mtl"] {
        let mut permissions = fs::metadata(desk.path(name)).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(desk.path(name), permissions).unwrap();
    }
    let before = names(&desk);
    insta::assert_snapshot!(desk.transcript(&[
        "compile courtyard.map -o other.map",
        "compile model.obj -o colours.txt --force",
        "compile model.obj -o unused.mtl",
        "upgrade room.absp -o other.map",
        "compile model.obj -o locked.absp",
        "export room.absp -o k.obj --force",
        "compile nothing.map -o nowhere/a.absp",
        "render courtyard.map -o a.png",
        "check courtyard.map",
    ]));
    assert!(precious.iter().all(|name| desk.get(name) == b"newmtl red\n"));
    assert_eq!(names(&desk), before);
}

#[test]
fn a_dash_is_standard_output() {
    let desk = Desk::new();
    let before = names(&desk);
    for (command, start) in [
        ("compile courtyard.map", "ABSP"),
        ("upgrade room.absp", "ABSP"),
        ("export room.absp", "glTF"),
        ("render room.absp --size 9x9", "PNG"),
    ] {
        let output = desk.command(&format!("{command} -o -")).output().unwrap();
        assert!(
            output.status.success()
                && String::from_utf8_lossy(&output.stdout[..4]).ends_with(start)
        );
        assert!(start != "ABSP" || absp::Level::check(&output.stdout).is_empty());
    }
    assert_eq!(names(&desk), before);
}

#[test]
#[cfg(unix)]
fn a_file_that_standard_output_appends_to_keeps_what_it_held() {
    let desk = Desk::new();
    std::os::unix::fs::symlink("/dev/stdout", desk.path("link")).unwrap();
    desk.succeed("compile courtyard.map");
    for name in ["/dev/stdout", "/dev/fd/1", "link", "-"] {
        desk.put("log", "before");
        let log = fs::File::options().append(true).open(desk.path("log")).unwrap();
        assert!(
            desk.command(&format!("compile courtyard.map -o {name}"))
                .stdout(log)
                .output()
                .unwrap()
                .status
                .success()
        );
        assert!(
            desk.get("log") == [&b"before"[..], &desk.get("courtyard.absp")].concat(),
            "{name}"
        );
    }
}

#[test]
#[cfg(unix)]
fn a_dangling_link_stays_a_link_and_a_private_file_stays_private() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let desk = Desk::new();
    fs::create_dir(desk.path("maps")).unwrap();
    symlink("../real.absp", desk.path("maps/link.absp")).unwrap();
    desk.succeed("upgrade room.absp -o maps/link.absp");
    assert!(desk.path("maps/link.absp").is_symlink() && desk.get("real.absp").starts_with(b"ABSP"));

    fs::set_permissions(desk.path("real.absp"), fs::Permissions::from_mode(0o600)).unwrap();
    let mut replacement = absp::Replacement::begin(&desk.path("real.absp")).unwrap();
    assert_eq!(replacement.file().metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_bad_brush_is_named_as_an_editor_numbers_it() {
    let desk = Desk::new();
    let source = String::from_utf8(desk.get("courtyard.map")).unwrap();
    let top =
        source.lines().find(|line| line.starts_with("( 296 -232 48 ) ( 296 -184 48 )")).unwrap();
    desk.put("open.map", source.replace(top, ""));
    let run = desk.run("compile open.map");
    assert!(run.err.contains(": entity 1, brush 16, near 320 -208 0: the brush is open"), "{run}");
}

#[test]
fn pack_reports_every_fault_in_one_run() {
    let desk = Desk::new();
    let mut json: serde_json::Value =
        serde_json::from_str(&desk.succeed("dump room.absp --json")).unwrap();
    json["nodes"][1]["splitter"] = 99.into();
    json["nodes"][2]["splitter"] = 98.into();
    json["materials"][0]["diffuse"] = "red".into();
    json["materials"][0]["ambient"][1] = 0.5.into();
    desk.put("room.json", json.to_string());
    let run = desk.run("pack room.json -o a.absp");
    let paths: Vec<_> = run.err.lines().map(|line| line.split(": ").nth(2).unwrap()).collect();
    assert_eq!(
        paths,
        [
            "$.materials[0].diffuse",
            "$.materials[0].ambient[1]",
            "$.nodes[1].splitter",
            "$.nodes[2].splitter"
        ]
    );
    assert_eq!(run.code, 1);
}

/// Each writes the file that it ends with.
const WRITERS: [&str; 7] = [
    "compile courtyard.map -o out.blend",
    "upgrade room.absp -o out.bsp",
    "pack room.json -o out",
    "export room.absp -o out.glb",
    "export room.absp -o out.obj",
    "render room.absp --size 9x9 -o out.png",
    "render room.absp --size 9x9 -o picture",
];

fn desk_with_json() -> Desk {
    let desk = Desk::new();
    desk.put("room.json", desk.succeed("dump room.absp --json"));
    desk
}

#[test]
fn a_file_is_replaced_only_if_it_is_empty_or_our_own_of_that_kind() {
    let desk = desk_with_json();
    image::RgbImage::new(2, 2).save(desk.path("photo.png")).unwrap();
    let blender = fs::read(format!("{}/gltf/two_rooms.glb", crate::case::CASES)).unwrap();
    let foreign = [desk.get("photo.png"), blender, MODEL.into(), b"ABSP is a format".into()];
    desk.succeed("render room.absp --size 9x9 -o own.png");
    for command in WRITERS {
        let name = command.rsplit(' ').next().unwrap();
        let other_kind =
            desk.get(if command.starts_with("render") { "tiny.absp" } else { "own.png" });
        for old in foreign.iter().chain([&other_kind]) {
            desk.put(name, old);
            let run = desk.run(command);
            assert!(
                run.code == 2 && run.err.contains(name) && run.err.contains("--force"),
                "{run}"
            );
            assert!(desk.get(name) == *old, "{command}");
        }
        desk.succeed(&format!("{command} --force"));
        let own = desk.get(name);
        desk.succeed(command);
        desk.put(name, "");
        desk.succeed(command);
        assert!(desk.get(name) == own && own != other_kind, "{command}");
    }
    desk.put("out.mtl", "newmtl red\nKd 1 0 0\nKa 0 0 0\nKs 0 0 0\nd 1\n");
    assert_eq!(desk.run("export room.absp -o out.obj").code, 2);
}

#[test]
fn force_never_covers_what_the_command_reads() {
    let desk = desk_with_json();
    fs::create_dir(desk.path("t")).unwrap();
    for name in ["t/planks.png", "t/brick.png"] {
        image::RgbImage::new(2, 2).save(desk.path(name)).unwrap();
    }
    desk.put("t/a.shader", "");
    desk.put("colours.png", [0; 768]);
    desk.put("path.png", "0 0 0\n");
    desk.put("model.obj", MODEL);
    desk.put("colours.txt", "newmtl red\n");
    for command in [
        "compile courtyard.map -o courtyard.map",
        "compile model.obj -o colours.txt",
        "compile courtyard.map --textures t -o t/brick.png",
        "compile courtyard.map --textures t -o t/a.shader",
        "upgrade room.absp -o room.absp",
        "pack room.json -o room.json",
        "render room.absp --textures t -o t/planks.png",
        "render room.absp --textures t --palette colours.png -o colours.png",
        "render room.absp --pointfile path.png -o path.png",
    ] {
        let name = command.rsplit(' ').next().unwrap();
        let (old, run) = (desk.get(name), desk.run(&format!("{command} --force")));
        assert!(run.code == 2 && desk.get(name) == old, "{run}");
    }
}

#[test]
fn a_pointfile_that_is_not_ours_is_neither_replaced_nor_removed() {
    let desk = Desk::new();
    desk.put("leaky.map", include_bytes!("cases/sealing/exit.map"));
    let (leaky, sealed) =
        ("compile leaky.map --format 2 -o a.absp", "compile courtyard.map --format 2 -o a.absp");
    desk.succeed(leaky);
    let ours = desk.get("a.pts");
    for theirs in [b"1 2 3\n4 5 6\n".into(), [b"0 0 0\n", &ours[..]].concat()] {
        desk.put("a.pts", &theirs);
        assert!(desk.run(leaky).err.contains("absp did not write this file"));
        desk.succeed(&format!("{sealed} --force"));
        assert_eq!(desk.get("a.pts"), theirs);
    }
    desk.succeed(&format!("{leaky} --force"));
    assert_eq!(desk.get("a.pts"), ours);
    desk.succeed(sealed);
    assert!(!desk.path("a.pts").exists());
}

#[test]
fn a_level_is_not_replaced_by_one_made_from_its_export() {
    for export in ["courtyard.glb", "courtyard.obj"] {
        let desk = Desk::new();
        desk.succeed("compile courtyard.map --format 2");
        desk.succeed(&format!("export courtyard.absp -o {export}"));
        let (level, run) = (desk.get("courtyard.absp"), desk.run(&format!("compile {export}")));
        assert!(run.code == 2 && run.err.contains("no water, clip or triggers"), "{run}");
        assert!(desk.get("courtyard.absp") == level);
        for _ in 0..2 {
            desk.succeed(&format!("compile {export} -o other.absp"));
        }
        desk.succeed(&format!("compile {export} --force"));
        assert!(desk.get("courtyard.absp") == desk.get("other.absp"));
    }
}

#[test]
fn a_closed_pipe_ends_every_command_quietly() {
    let desk = desk_with_json();
    for command in [
        "compile courtyard.map -o a.absp",
        "compile courtyard.map -o a.absp --json",
        "compile courtyard.map -o -",
        "upgrade room.absp -o -",
        "pack room.json -o -",
        "export room.absp -o -",
        "render room.absp -o -",
        "check room.absp",
        "check room.absp --json",
        "info room.absp",
        "entities room.absp",
        "dump room.absp",
        "dump room.absp --json",
        "query room.absp point 0 0 0",
        "completions bash",
        "--help",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = desk.command(command).stdout(writer).output().unwrap();
        let messages = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), &*messages), (Some(0), ""), "{command}");
    }
}

#[test]
#[cfg(unix)]
fn an_interruption_leaves_no_temporary_file() {
    use std::process::Command;

    for signal in ["-INT", "-TERM"] {
        // The model is written first. The library is a pipe that nobody opens, so the program waits there.
        let desk = Desk::new();
        assert!(Command::new("mkfifo").arg(desk.path("a.mtl")).status().unwrap().success());
        let before = names(&desk);
        let mut child = desk.command("export room.absp -o a.obj").spawn().unwrap();
        while names(&desk) == before {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        let kill = format!("kill {signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert_eq!(names(&desk), before);
    }
}
