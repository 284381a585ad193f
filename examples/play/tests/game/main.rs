//! Plays levels in a real window. With no display, run it under `xvfb-run`.

mod cases;
mod reload;
mod tour;
mod trenchbroom;

use macroquad::texture::Image;
use std::io::Write;
use std::process::{Child, Command, Stdio};

fn start(arguments: &[&str]) -> Child {
    let mut game = Command::new(env!("CARGO_BIN_EXE_play"));
    game.arg("--script").args(arguments).current_dir(env!("CARGO_TARGET_TMPDIR"));
    game.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    game.spawn().unwrap()
}

/// What the game prints for a script: a line for each screenshot, and then its messages.
fn play(arguments: &[&str], script: &str) -> [String; 2] {
    let mut game = start(arguments);
    game.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    let output = game.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{err}");
    [out, err]
}

/// The mean colour of the middle of a screenshot, and how many colours it has.
fn middle(name: &str) -> ([f32; 3], usize) {
    let bytes = std::fs::read(format!("{}/{name}.png", env!("CARGO_TARGET_TMPDIR"))).unwrap();
    let image = Image::from_file_with_format(&bytes, None).unwrap();
    let (width, height) = (image.width(), image.height());
    let at = |n: usize| {
        image.get_image_data()[(height / 2 - 20 + n / 40) * width + width / 2 - 20 + n % 40]
    };
    let mean =
        [0, 1, 2].map(|channel| (0..1600).map(|n| f32::from(at(n)[channel])).sum::<f32>() / 1600.0);
    (mean, (0..1600).map(at).collect::<std::collections::HashSet<_>>().len())
}
