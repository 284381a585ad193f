//! A level's axes and scale.

use absp::{Level, UpAxis};
use macroquad::prelude::*;

#[derive(Clone, Copy)]
pub struct Space {
    pub east: Vec3,
    pub north: Vec3,
    pub up: Vec3,
    /// The game's lengths are in Quake's units. A level with Y up is taken to be in metres.
    pub unit: f32,
}

impl Space {
    pub fn of(level: &Level<'_>) -> Self {
        match level.up_axis() {
            UpAxis::Y => Self { east: Vec3::X, north: Vec3::NEG_Z, up: Vec3::Y, unit: 1.0 / 32.0 },
            _ => Self { east: Vec3::X, north: Vec3::Y, up: Vec3::Z, unit: 1.0 },
        }
    }

    /// In degrees: anticlockwise from the east, and upward.
    pub fn direction(self, yaw: f32, pitch: f32) -> Vec3 {
        let (yaw, pitch) = (yaw.to_radians(), pitch.to_radians());
        (self.east * yaw.cos() + self.north * yaw.sin()) * pitch.cos() + self.up * pitch.sin()
    }

    /// The yaw and the pitch of a direction, as [`direction`](Self::direction) takes them.
    pub fn angles(self, direction: Vec3) -> (f32, f32) {
        let way = self.bearing(direction);
        let pitch = way.z.atan2(way.truncate().length());
        (way.y.atan2(way.x).to_degrees(), pitch.to_degrees().clamp(-89.0, 89.0))
    }

    /// How far a vector goes east, north and up.
    pub fn bearing(self, vector: Vec3) -> Vec3 {
        vec3(vector.dot(self.east), vector.dot(self.north), vector.dot(self.up))
    }
}
