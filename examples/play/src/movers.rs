//! Doors, buttons and lifts, which move between two places as their keys say.

use absp::Level;
use absp::level::EntityRef;
use absp::query::Placement;
use macroquad::prelude::*;

use crate::game::TICK;
use crate::space::Space;

#[derive(Clone, Copy, PartialEq)]
pub enum OpensOn {
    /// A door, when the player comes near.
    Approach,
    /// A lift, a button or a secret door.
    Touch,
    /// When a trigger or a button names it.
    Call,
}

pub struct Mover<'l> {
    pub entity: EntityRef<'l>,
    pub opens: OpensOn,
    pub rest: Placement,
    travel: Vec3,
    /// From 0 at rest to 1, and its change in a tick.
    pub progress: f32,
    rate: f32,
    /// The seconds for which it stays open, and how many of them are left.
    wait: f32,
    open_for: f32,
}

impl<'l> Mover<'l> {
    /// None for an entity with no model. A wall is a mover that goes nowhere.
    pub fn of(entity: EntityRef<'l>, level: &Level<'_>, space: Space) -> Option<Self> {
        let (mut rest, class) = (level.place(entity.model()?)?, entity.class());
        let size = Vec3::from(rest.bounds().max) - Vec3::from(rest.bounds().min);
        let length = |key, default| {
            entity.number(key).filter(|&value| value != 0.0).unwrap_or(default * space.unit)
        };
        // A door of glTF that has no angle slides sideways.
        let has_angle = ["angle", "angles"].iter().any(|key| entity.value(key).is_some());
        let way = entity.facing().map_or(space.east, |facing| {
            if has_angle { facing.forward } else { facing.right }.into()
        });
        let slide = |lip| way * (size.dot(way.abs()) - length("lip", lip));
        let height = length("height", size.dot(space.up) / space.unit - 8.0);
        let (mut travel, speed, opens) = match &*class {
            "func_door" if entity.value("targetname").is_some() => {
                (slide(8.0), 100.0, OpensOn::Call)
            }
            "func_door" => (slide(8.0), 100.0, OpensOn::Approach),
            "func_door_secret" => (slide(0.0), 50.0, OpensOn::Touch),
            "func_button" => (slide(4.0), 40.0, OpensOn::Touch),
            "func_plat" => (-space.up * height, 150.0, OpensOn::Touch),
            _ => (Vec3::ZERO, 0.0, OpensOn::Call),
        };
        // An editor shows a lift at the top, and the first flag starts a door open.
        let starts_open = entity.number("spawnflags").is_some_and(|flags| flags % 2.0 == 1.0);
        if class == "func_plat" || (class == "func_door" && starts_open) {
            (rest, travel) = (rest.moved_by(travel.into()), -travel);
        }
        let rate = length("speed", speed) * TICK / travel.length().max(f32::EPSILON);
        let wait = entity
            .number("wait")
            .map_or(3.0, |wait| if wait < 0.0 { f32::INFINITY } else { wait.max(1.0) });
        Some(Self { entity, opens, rest, travel, progress: 0.0, rate, wait, open_for: 0.0 })
    }

    /// Returns whether it was shut.
    pub fn open(&mut self) -> bool {
        let was_shut = self.progress == 0.0 && self.open_for <= 0.0;
        self.open_for = self.wait;
        was_shut
    }

    /// Where it would be after a tick, if that is anywhere else.
    pub fn next(&mut self) -> Option<(f32, Placement)> {
        if self.progress == 1.0 {
            self.open_for -= TICK;
        }
        let progress =
            (self.progress + self.rate.copysign(self.open_for - TICK / 2.0)).clamp(0.0, 1.0);
        (progress != self.progress)
            .then(|| (progress, self.rest.moved_by((self.travel * progress).into())))
    }

    pub fn turn_back(&mut self) {
        self.open_for = if self.open_for > 0.0 { 0.0 } else { self.wait };
    }
}
