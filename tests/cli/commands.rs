//! What each command prints and writes.

use std::io::{BufRead, BufReader, Write};

use crate::Desk;
use crate::records::broken::broken_files;

#[test]
fn help() {
    let commands = [
        "", "compile", "check", "info", "entities", "query", "dump", "pack", "upgrade", "export",
        "render",
    ]
    .map(|command| format!("{command} --help"));
    let desk = Desk::new();
    insta::assert_snapshot!(desk.transcript(&commands.each_ref().map(|command| command.trim())));
    assert!(desk.succeed("completions bash").contains("--thickness"));
}

#[test]
fn compile() {
    let desk = Desk::new();
    desk.put("wall.OBJ", "v 0 0 0\nv 8 0 0\nv 8 8 0\nv 0 8 0\nf 1 2 3 4\nf 1 2\n");
    let commands = [
        "compile courtyard.map",
        "compile courtyard.map -o other.absp --include func_door,func_wall --treat *water=solid --game half-life --no-clip --threads 1",
        "compile wall.OBJ --thickness 0.5",
        "check courtyard.absp other.absp wall.absp",
        "query other.absp point 392 -64 64",
    ];
    insta::assert_snapshot!(desk.transcript(&commands));
}

#[test]
fn check_and_info() {
    let desk = Desk::new();
    broken_files().into_iter().for_each(|(_, name, bytes)| desk.put(&name, bytes));
    desk.put("empty.absp", absp::Map::default().to_bytes());
    let commands = [
        "check tiny.absp stray-bytes",
        "check splitter-plane tiny.absp",
        "info room.absp",
        "info tiny.absp --json",
        "info empty.absp",
        "info version",
    ];
    insta::assert_snapshot!(desk.transcript(&commands));
}

#[test]
fn query() {
    let desk = Desk::new();
    let lines = "\u{FEFF}point 1 1 1\r\n\n# a comment\npoint -1 -.5 -1e-3\nray 1 1 1 1 1 -3\nray 0 1 1 8 1 1\nray 1 1 1 1 1 2\nray 9 9 9 0 0 0\nbox 1 1 3 1 1 -1 1 1 1";
    let from_input = ["query tiny.absp", "query tiny.absp --json"]
        .map(|command| desk.feed(command, lines).to_string());
    let commands = [
        "query tiny.absp point -1 -2 -3",
        "query tiny.absp ray -1 1 1 -1 1 -1 --json",
        "query --json tiny.absp point 0 0 0",
    ];
    insta::assert_snapshot!(from_input.concat() + &desk.transcript(&commands));
}

#[test]
fn each_query_is_answered_before_the_next_is_read() {
    let desk = Desk::new();
    let mut child = desk.command("query tiny.absp").spawn().unwrap();
    let (mut input, mut output) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (z, expected) in [(1, "empty"), (-1, "solid")] {
        writeln!(input, "point 0 0 {z}").unwrap();
        assert_eq!(output.next().unwrap().unwrap(), expected);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn export() {
    let desk = Desk::new();
    desk.succeed("export tiny.absp -o tiny.obj --up y");
    insta::assert_snapshot!(
        String::from_utf8([desk.get("tiny.obj"), desk.get("tiny.mtl")].concat()).unwrap()
    );
    desk.succeed("export room.absp -o room.GLB --up y");
    desk.succeed("compile room.GLB -o again.absp");
    assert_eq!(
        desk.feed("query again.absp", "point 255 127 63\npoint 257 1 1").out,
        "empty\nsolid\n"
    );
}

#[test]
fn render() {
    let desk = Desk::new();
    desk.succeed("compile courtyard.map");
    let picture = |options: &str| {
        desk.succeed(&format!("render courtyard.absp -o out.png --size 64x48 {options}"));
        let png = desk.get("out.png");
        assert_eq!((&png[1..4], &png[16..24]), (&b"PNG"[..], &[0, 0, 0, 64, 0, 0, 0, 48][..]));
        png
    };
    let views = [
        "",
        "--up y",
        "--slice -16",
        "--slice 50",
        "--eye -300 -200 64",
        "--eye -300 -200 64 --look -1 200 0",
    ]
    .map(picture);
    assert_eq!(views.iter().collect::<std::collections::HashSet<_>>().len(), views.len());
    assert!(picture("--eye=-300,-200,64 --look -1,200,0") == views[5]);
}
