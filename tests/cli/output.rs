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
        "compile model.obj -o colours.txt",
        "compile model.obj -o unused.mtl",
        "upgrade room.absp -o other.map",
        "compile model.obj -o locked.absp",
        "export room.absp -o k.obj",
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

#[test]
fn an_export_replaces_its_own_kind_and_no_model_of_another_program() {
    let desk = Desk::new();
    for _ in 0..2 {
        desk.succeed("export room.absp -o ours.obj");
        desk.succeed("export room.absp -o ours.glb");
    }
    for (output, name, text) in [
        ("a.obj", "a.obj", MODEL),
        ("b.obj", "b.mtl", "# colours\nnewmtl red\nKd 1 0 0\n"),
        ("c.glb", "c.glb", "glTF....JSON{\"asset\":{\"generator\":\"Blender\"}}"),
    ] {
        desk.put(name, text);
        let run = desk.run(&format!("export room.absp -o {output}"));
        assert!(run.code != 0 && run.err.contains(name), "{}", run.err);
        assert_eq!(desk.get(name), text.as_bytes());
    }
}
