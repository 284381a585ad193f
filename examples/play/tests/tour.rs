//! Plays the sample level in a real window. With no display, run it under `xvfb-run`.

use macroquad::texture::Image;
use std::io::Write;
use std::process::{Command, Stdio};

const TOUR: &str = "
    wait 0.5\n shot start.png
    go 340 -64 28\n wait 1.5\n look 5.5 -2.3\n shot door.png
    go 600 -64 28\n go 600 80 28\n go 752 80 28\n go 752 300 28
    go 576 350 -70\n wait 1\n shot pool.png
    go 740 350 100\n go 768 512 28\n wait 1.5\n shot lift.png
    go 450 512 140\n wait 0.5\n shot gallery.png
    freeze\n go 620 380 700\n wait 0.5\n look 90 -89\n shot frozen.png";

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

#[test]
fn through_the_door_into_the_water_up_the_lift_and_back_by_the_teleporter() {
    let mut game = Command::new(env!("CARGO_BIN_EXE_play"));
    game.arg("--script").current_dir(env!("CARGO_TARGET_TMPDIR"));
    let mut game = game.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    game.stdin.take().unwrap().write_all(TOUR.as_bytes()).unwrap();
    let output = game.wait_with_output().unwrap();
    assert!(output.status.success());

    let report = String::from_utf8(output.stdout).unwrap();
    let stops = [
        ([200.0, -80.0, 28.0], 0.1, "on model 0"),
        ([340.0, -64.0, 28.0], 8.0, "on model 0"),
        ([576.0, 350.0, -60.0], 40.0, "swimming"),
        ([768.0, 512.0, 140.0], 4.0, "on model 2"),
        ([-320.0, 208.0, 124.0], 0.1, "on model 0"),
        ([-320.0, 208.0, 124.0], 0.1, "on model 0"),
    ];
    assert_eq!(report.lines().count(), stops.len(), "{report}");
    for (line, (place, slack, state)) in report.lines().zip(stops) {
        let parts: Vec<_> = line.split("; ").collect();
        let position = parts[0].split(' ').map(|number| number.parse::<f32>().unwrap());
        assert!(
            position.zip(place).all(|(found, right)| (found - right).abs() <= slack),
            "{report}"
        );
        assert_eq!(parts[1], state, "{report}");
    }

    let ([red, green, blue], colours) = middle("start");
    assert!(
        red > green && green > blue && red < 130.0 && colours > 4,
        "the planks of the shut door"
    );
    let ([red, _, blue], _) = middle("door");
    assert!(red > 130.0 && red > 3.0 * blue, "the brass pyramid beyond the open door");
    let ([red, _, blue], _) = middle("pool");
    assert!(blue > red + 20.0, "under water");
    assert_eq!(middle("frozen"), ([0.0; 3], 1), "the baths are not in the gallery's PVS");
}
