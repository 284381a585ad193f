//! Finds the starts at which a player could not move.

use glam::Vec3;

use crate::UpAxis;
use crate::scene::{Scene, Warning};

/// A start may have its origin at its feet. This many tolerances above a floor is clear of it.
const LIFT: f32 = 2.0;

pub fn up_vector(up: UpAxis) -> Vec3 {
    match up {
        UpAxis::Y => Vec3::Y,
        UpAxis::Z => Vec3::Z,
    }
}

/// A warning for each player's start whose origin `is_solid`.
pub fn in_solid(
    scene: &Scene,
    tolerance: f64,
    is_solid: impl Fn([f32; 3]) -> bool,
) -> Vec<Warning> {
    let lift = up_vector(scene.up) * LIFT * tolerance as f32;
    let warning = |(number, [x, y, z]): (usize, [f32; 3])| {
        let entity = &scene.entities[number];
        let message = format!(
            "the {} at {x} {y} {z} is in solid, so a player cannot move there",
            entity.class().escape_debug()
        );
        Warning::new(entity.place.or_numbered("entity", number), message)
    };
    let is_stuck = |&(_, origin): &(usize, [f32; 3])| {
        is_solid(origin) && is_solid((Vec3::from(origin) + lift).into())
    };
    scene.player_starts().filter(is_stuck).map(warning).collect()
}
