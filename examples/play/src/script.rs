//! Plays from commands on standard input, in place of the keys and the mouse.
//!
//! | Command | Does |
//! |---|---|
//! | `go X Y Z` | Runs, swims or flies towards a point, until it is over it or has tried for 5 seconds |
//! | `wait SECONDS` | Nothing |
//! | `look YAW PITCH` | Turns, in degrees |
//! | `freeze` | As the F key does |
//! | `reload` | Loads the level's file if it has changed, as the game does after each frame |
//! | `shot FILE` | Saves the screen as a PNG, and prints where the player is |

use macroquad::prelude::*;
use std::{error::Error, io};

use crate::draw::Renderer;
use crate::file::{LevelFile, Loaded};
use crate::game::{Game, Input, TICK};

/// Until the commands end, or there is a new level.
pub async fn run(
    game: &mut Game<'_>,
    renderer: &mut Renderer<'_>,
    file: &mut LevelFile,
) -> Result<Option<Loaded>, Box<dyn Error>> {
    for line in io::stdin().lines() {
        let line = line?;
        let (command, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        let numbers: Vec<f32> =
            rest.split_whitespace().map_while(|word| word.parse().ok()).collect();
        match (command, &numbers[..]) {
            ("go", &[x, y, z]) => go(game, vec3(x, y, z)),
            ("wait", &[seconds]) => {
                (0..(seconds / TICK) as usize).for_each(|_| game.tick(Input::default()))
            }
            ("look", &[yaw, pitch]) => (game.yaw, game.pitch) = (yaw, pitch),
            ("freeze", []) => game.toggle_freeze(),
            ("reload", []) => {
                if let Some(loaded) = file.reload() {
                    return Ok(Some(loaded));
                }
            }
            ("shot", _) => {
                let triangles = renderer.draw(game);
                let mut screen = get_screen_data();
                screen.get_image_data_mut().iter_mut().for_each(|pixel| pixel[3] = u8::MAX);
                screen.export_png(rest);
                let state = match game.player.ground() {
                    _ if game.is_swimming() => "swimming".into(),
                    Some(ground) => format!("on model {}", ground.model.0),
                    None => "falling".into(),
                };
                let [x, y, z] = game.player.position();
                println!(
                    "{x:.1} {y:.1} {z:.1}; {state}; {triangles} triangles; yaw {:.0}",
                    game.yaw
                );
                next_frame().await;
            }
            ("", []) => {}
            _ => return Err(format!("{line:?} is no command").into()),
        }
    }
    Ok(None)
}

fn go(game: &mut Game<'_>, goal: Vec3) {
    for _ in 0..(5.0 / TICK) as usize {
        let before = game.free_camera.unwrap_or(game.player.position().into());
        let across = game.space.bearing(goal - before).truncate().length() / game.space.unit;
        let (yaw, pitch) = game.space.angles(goal - before);
        (game.yaw, game.pitch) = (yaw, pitch);
        game.tick(Input { forward: (across / 96.0).clamp(0.1, 1.0), ..Input::default() });
        // A teleporter turns the player.
        if across < 2.0 || game.yaw != yaw {
            break;
        }
    }
}
