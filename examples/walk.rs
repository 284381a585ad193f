//! Walks a player through the sample level: up the stairs, along the gallery and down the ramp.
//!
//! `cargo run --features import --example walk`

use absp::import::{self, Format};
use absp::{compile, query::Character};
use std::error::Error;

/// In units and ticks.
const SPEED: f32 = 5.0;
const GRAVITY: f32 = 0.25;

fn main() -> Result<(), Box<dyn Error>> {
    // A game would load a stored file here, and would not need the compiler.
    let options = import::Options::default();
    let source = import::from_bytes(include_bytes!("courtyard.map"), Format::Map, &options)?;
    let level = compile::compile_level(&source.scene, &compile::Options::default())?.level;

    let (mut player, mut fall) = (Character::new([200.0, -80.0, 32.0], [16.0, 16.0, 28.0]), 0.0);
    let route = [
        ("the foot of the stairs", [356.0, 120.0]),
        ("the stairs", [356.0, 208.0]),
        ("the gallery", [-336.0, 208.0]),
        ("the floor", [-336.0, -200.0]),
    ];
    for (place, [x, y]) in route {
        let arrived = (0..600).any(|_| {
            let (east, north) = (x - player.position()[0], y - player.position()[1]);
            let share = (SPEED / east.hypot(north)).min(1.0);
            fall = if player.ground().is_some() { 0.0 } else { fall } + GRAVITY;
            player.walk(level.world(), [east * share, north * share, -fall]);
            share == 1.0
        });
        if !arrived {
            return Err(format!("stuck at {:?} on the way to {place}", player.position()).into());
        }
        println!("{place}: {:.0?}", player.position());
    }
    Ok(())
}
