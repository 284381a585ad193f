//! A first-person walk through a level, on the file alone.

mod draw;
mod file;
mod game;
mod lightmaps;
mod movers;
mod script;
mod signals;
mod space;

use absp::format::images::Role;
use absp::textures::ImageSearch;
use macroquad::prelude::*;
use std::{env, error::Error, process::exit};

use draw::Renderer;
use file::{LevelFile, Loaded};
use game::{Game, Input, TICK};

const USAGE: &str = "usage: play [--script] [LEVEL.absp [FOLDER OF IMAGES, OR WAD]]";
const KEYS: &str = "WASD and mouse; Space jumps; E opens; F freezes the PVS; Esc quits";
const DEGREES_PER_HALF_SCREEN: f32 = 90.0;

fn main() {
    let mut arguments: Vec<_> = env::args().skip(1).collect();
    let is_scripted = arguments.extract_if(.., |word| word == "--script").count() > 0;
    let (level, folder) = match &arguments[..] {
        [] => (concat!(env!("OUT_DIR"), "/courtyard.absp"), None),
        [level] if !level.starts_with('-') => (&level[..], None),
        [level, folder] => (&level[..], Some(&folder[..])),
        _ => fail(USAGE.into()),
    };
    let mut search = ImageSearch::beside(level);
    search.paths.extend(folder.map(Into::into));
    search.skipped_roles = vec![Role::Normal, Role::MetallicRoughness];
    let mut file = LevelFile::new(level.into(), search);
    let mut next = Some(file.load().unwrap_or_else(|error| fail(error)));

    let window = Conf {
        window_title: "absp".into(),
        window_width: 1024,
        window_height: 640,
        ..Conf::default()
    };
    macroquad::Window::from_config(window, async move {
        let mut place = None;
        while let Some((level, images)) = next {
            let mut renderer = Renderer::new(&level, &images).unwrap_or_else(|error| fail(error));
            let mut game = Game::new(&level);
            place.into_iter().for_each(|place| game.resume(place));
            next = match is_scripted {
                true => script::run(&mut game, &mut renderer, &mut file)
                    .await
                    .unwrap_or_else(|error| fail(error)),
                false => play(&mut game, &mut renderer, &mut file).await,
            };
            place = Some((game.player.position(), game.yaw, game.pitch));
        }
    });
}

/// Until the player quits, or there is a new level.
async fn play(
    game: &mut Game<'_>,
    renderer: &mut Renderer<'_>,
    file: &mut LevelFile,
) -> Option<Loaded> {
    set_cursor_grab(true);
    show_mouse(false);
    let mut lag = 0.0;
    while !is_key_pressed(KeyCode::Escape) {
        let turn = mouse_delta_position() * DEGREES_PER_HALF_SCREEN;
        (game.yaw, game.pitch) = (game.yaw + turn.x, (game.pitch + turn.y).clamp(-89.0, 89.0));
        if is_key_pressed(KeyCode::F) {
            game.toggle_freeze();
        }
        let axis = |more, less| f32::from(is_key_down(more)) - f32::from(is_key_down(less));
        let input = Input {
            forward: axis(KeyCode::W, KeyCode::S),
            right: axis(KeyCode::D, KeyCode::A),
            jump: is_key_down(KeyCode::Space),
            open: is_key_down(KeyCode::E),
        };
        lag = (lag + get_frame_time()).min(0.25);
        while lag >= TICK {
            game.tick(input);
            lag -= TICK;
        }
        renderer.draw(game);
        draw_text(KEYS, 12.0, screen_height() - 12.0, 20.0, WHITE);
        next_frame().await;
        if let Some(loaded) = file.reload() {
            return Some(loaded);
        }
    }
    None
}

fn fail(error: Box<dyn Error>) -> ! {
    eprintln!("error: {error}");
    exit(1)
}
