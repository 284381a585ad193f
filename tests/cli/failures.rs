//! Bad input, bad usage, and a hostile terminal.

use absp::format::Material;

use crate::Desk;
use crate::records::{encode::packed, fixtures::tiny};

#[test]
fn bad_input_and_bad_usage() {
    let desk = Desk::new();
    desk.put("broken.map", "{\n{\n( 0 0 )");
    desk.put(
        "door.map",
        String::from_utf8(desk.get("courtyard.map"))
            .unwrap()
            .replace("worldspawn", "func_door")
            .replace("func_detail", "func_door"),
    );
    desk.put("flawed.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 1 2 4\n");
    desk.put("old.absp", desk.get("tiny.absp"));
    desk.put("cut.absp", &desk.get("tiny.absp")[..20]);
    let files = || std::fs::read_dir(&desk.0).unwrap().count();
    let before = files();
    let commands = [
        "compile broken.map -o old.absp",
        "compile door.map -o old.absp",
        "compile flawed.obj -o old.absp --strict",
        "compile tiny.absp -o old.absp",
        "compile courtyard.map -o ./courtyard.map",
        "compile courtyard.map --thickness -1",
        "query tiny.absp point 1 2",
        "query tiny.absp ray 0 0 0 0 0 nan",
        "query tiny.absp box 0 0 0 0 0 0 1 -1 1",
        "query cut.absp point 0 0 0",
        "export tiny.absp -o old.absp",
        "render tiny.absp -o a.png --eye 0 0 0 --look 0 0 0",
        "render tiny.absp -o a.png --size 0x9",
    ];
    let bad_line = desk.feed("query tiny.absp", "point 0 0 1\ncone 0 0 0\npoint 0 0 1\n");
    insta::assert_snapshot!(desk.transcript(&commands) + &bad_line.to_string());
    assert_eq!(
        (desk.get("old.absp"), files()),
        (desk.get("tiny.absp"), before),
        "nothing is written"
    );
}

#[test]
fn a_file_that_is_not_there_is_named() {
    let desk = Desk::new();
    for command in [
        "compile lost.map",
        "check tiny.absp lost.absp",
        "info lost.absp",
        "dump lost.absp",
        "entities lost.absp",
        "upgrade lost.absp -o a.absp",
        "compile courtyard.map -o lost/a.absp",
    ] {
        let run = desk.run(command);
        assert!(run.code == 1 && run.err.starts_with("error: lost"), "{run}");
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_halfway_leaves_the_old_file_whole() {
    let desk = Desk::new();
    desk.put("old.absp", desk.get("tiny.absp"));
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" compile courtyard.map -o old.absp";
    let output = std::process::Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_absp")])
        .current_dir(&desk.0)
        .output()
        .unwrap();
    assert_eq!((output.status.code(), desk.get("old.absp")), (Some(1), desk.get("tiny.absp")));
    assert_eq!(std::fs::read_dir(&desk.0).unwrap().count(), 4);
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let desk = Desk::new();
    let closed = || std::io::pipe().unwrap().1;
    let commands = [
        "compile courtyard.map",
        "check tiny.absp",
        "compile courtyard.map --format 2 --json",
        "check tiny.absp --json",
        "info tiny.absp",
        "entities courtyard.absp",
        "dump tiny.absp",
        "dump tiny.absp --json",
        "query tiny.absp point 0 0 0",
        "completions zsh",
    ];
    for command in commands {
        let output = desk.command(command).stdout(closed()).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]), "{command}");
    }
    assert_eq!(
        desk.command("check tiny.absp courtyard.map")
            .stdout(closed())
            .stderr(closed())
            .status()
            .unwrap()
            .code(),
        Some(1)
    );
}

#[test]
fn names_cannot_drive_the_terminal() {
    let desk = Desk::new();
    let mut raw = tiny();
    raw.materials = [&b"\x1b]0;x\x07\x7f"[..], b"\x9b2J", "\u{9b}2J\u{202e}".as_bytes()]
        .map(|name| Material::new(name).unwrap())
        .to_vec()
        .into();
    desk.put("e\x1b.absp", packed(&raw));
    desk.put(
        "e.map",
        String::from_utf8(desk.get("courtyard.map")).unwrap().replace("func_door", "\x1b[2J"),
    );
    for command in [
        "check e\x1b.absp",
        "info e\x1b.absp",
        "info e\x1b.absp --json",
        "dump e\x1b.absp",
        "dump e\x1b.absp --json",
        "compile e.map",
        "compile e.map --json",
        "check e\x1b.absp --json",
        "compile e.map --format 2",
        "entities e.absp",
        "entities e.absp --json",
        "dump e.absp",
        "dump e.absp --json",
        "upgrade e\x1b.absp -o e.absp",
        "info e.absp",
        "info e.absp --json",
    ] {
        let run = desk.run(command);
        assert!(
            run.code == 0
                && !(run.out + &run.err)
                    .contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}'),
            "{command:?}"
        );
    }
}
