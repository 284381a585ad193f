//! A level that is compiled again while it is played.

use std::io::{BufRead, BufReader, Write};

use crate::cases::level;

#[test]
fn the_player_stays_put_and_a_bad_file_leaves_the_old_level() {
    let compile = |edit: fn(String) -> String| level("reload", "entities/relay.map", edit);
    // Nothing opens its door.
    let path = compile(|text| text.replace("trigger_relay", "info_null"));
    let mut game = crate::start(&[&path]);
    let mut lines = BufReader::new(game.stdout.take().unwrap()).lines();
    let mut place_after = |script: &str| {
        writeln!(game.stdin.as_ref().unwrap(), "{script}\nshot reload.png").unwrap();
        let line = lines.next().unwrap().unwrap();
        let x: f32 = line.split(' ').next().unwrap().parse().unwrap();
        (x, line.rsplit(' ').next().unwrap().to_owned())
    };
    let at_the_door = place_after("go 100 0 28\n look 33 0");
    assert_eq!(at_the_door, (-16.0, "33".into()));

    std::fs::write(&path, "half").unwrap();
    assert_eq!(place_after("reload"), at_the_door);
    compile(|text| text.replace("func_door", "func_illusionary"));
    assert_eq!(place_after("reload"), at_the_door);
    assert!(place_after("go 100 0 28").0 > 90.0);

    let output = game.wait_with_output().unwrap();
    assert!(output.status.success());
    assert!(String::from_utf8(output.stderr).unwrap().contains("the old level stays"));
}
