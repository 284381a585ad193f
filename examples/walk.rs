//! Walks a player through the sample level: up the stairs, along the gallery and down the ramp.
//!
//! `cargo run --features import --example walk`

use absp::import::{self, Format};
use absp::{compile, query::Tree};
use std::error::Error;

const HALF_EXTENTS: [f32; 3] = [16.0, 16.0, 28.0];
/// In units and ticks.
const SPEED: f32 = 5.0;
const GRAVITY: f32 = 0.25;
const STEP_HEIGHT: f32 = 18.0;

struct Player {
    position: [f32; 3],
    fall_speed: f32,
}

impl Player {
    /// Rising before each move and coming down after it climbs any step up to that height.
    fn tick(&mut self, tree: &Tree<'_>, [east, north]: [f32; 2]) {
        let slide = |[x, y, z]: [f32; 3], [dx, dy, dz]: [f32; 3]| {
            tree.move_and_slide([x, y, z], [x + dx, y + dy, z + dz], HALF_EXTENTS)
        };
        let raised = slide(self.position, [0.0, 0.0, STEP_HEIGHT]).position;
        let moved = slide(raised, [east, north, 0.0]).position;
        self.fall_speed += GRAVITY;
        let below = [moved[0], moved[1], self.position[2] - self.fall_speed];
        // A sweep stops on a ramp, where a slide would run down it.
        let ground = tree.sweep_box(moved, below, HALF_EXTENTS);
        self.position = ground.map_or(below, |hit| hit.point);
        if ground.is_some() {
            self.fall_speed = 0.0;
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    // A game would load a stored file here, and would not need the compiler.
    let source = import::from_bytes(
        include_bytes!("courtyard.map"),
        Format::Map,
        &import::Options::default(),
    )?;
    let tree = Tree::new(compile::compile(&source.scene, &compile::Options::default())?.map);

    let mut player = Player { position: [200.0, -80.0, 32.0], fall_speed: 0.0 };
    let route = [
        ("the foot of the stairs", [356.0, 120.0]),
        ("the stairs", [356.0, 208.0]),
        ("the gallery", [-336.0, 208.0]),
        ("the floor", [-336.0, -200.0]),
    ];
    for (place, [x, y]) in route {
        let arrived = (0..600).any(|_| {
            let (east, north) = (x - player.position[0], y - player.position[1]);
            let share = (SPEED / east.hypot(north)).min(1.0);
            player.tick(&tree, [east * share, north * share]);
            share == 1.0
        });
        if !arrived || tree.overlaps_box(player.position, HALF_EXTENTS) {
            return Err(format!("stuck at {:?} on the way to {place}", player.position).into());
        }
        println!("{place}: {:.0?}", player.position);
    }
    Ok(())
}
