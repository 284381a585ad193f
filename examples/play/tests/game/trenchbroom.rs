//! Follows the commands of `docs/trenchbroom.md`, with the program that `ABSP` names.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::{env, fs};

const PAGE: &str = include_str!("../../../../docs/trenchbroom.md");
const FOLDER: &str = env!("CARGO_TARGET_TMPDIR");

/// The arguments of the page's command that starts so.
fn words_after(start: &str) -> Vec<&'static str> {
    PAGE.lines().find_map(|line| line.strip_prefix(start)).unwrap().split_whitespace().collect()
}

#[test]
fn saving_the_map_changes_the_running_game() {
    let absp = |verb: &str| {
        let mut command = Command::new(env::var_os("ABSP").expect("ABSP names the absp program"));
        command.arg(verb).args(words_after(&format!("absp {verb} "))).current_dir(FOLDER);
        command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let _ = fs::remove_dir_all(format!("{FOLDER}/mygame"));
    assert!(absp("init").wait().unwrap().success());
    let mut watcher = absp("compile");
    let mut rounds = BufReader::new(watcher.stderr.take().unwrap()).lines();
    let mut compiled = || rounds.any(|line| line.unwrap().contains("waiting"));
    assert!(compiled());

    let mut game = crate::start(&words_after("cargo run --release -p play -- "));
    let mut places = BufReader::new(game.stdout.take().unwrap()).lines();
    let mut shoot = |script: &str, name: &str| {
        writeln!(game.stdin.as_ref().unwrap(), "{script}\nshot {name}.png").unwrap();
        (places.next().unwrap().unwrap(), crate::middle(name).0)
    };
    let before = shoot("go -160 20 24\nwait 1\nlook 0 -50", "before_saving");

    let (path, saving) = (format!("{FOLDER}/mygame/maps/start.map"), format!("{FOLDER}/saving"));
    fs::write(&saving, fs::read_to_string(&path).unwrap().replace("255 220 170", "0 0 255"))
        .unwrap();
    fs::rename(saving, path).unwrap();
    let is_compiled = compiled();
    let after = shoot("reload", "after_saving");
    watcher.kill().unwrap();
    watcher.wait().unwrap();
    assert!(is_compiled && game.wait_with_output().unwrap().status.success());
    assert_eq!(before.0.split(';').next(), after.0.split(';').next());
    assert!(after.1[0] < 0.7 * before.1[0] && after.1[2] > before.1[2], "{before:?} {after:?}");
}
