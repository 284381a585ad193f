//! Between a level's axes and units, and Bevy's.

use absp::{Level, UpAxis};
use bevy::math::Affine3A;
use bevy::prelude::*;

#[derive(Clone, Copy, Debug)]
pub struct Space {
    to_bevy: Affine3A,
    to_level: Affine3A,
    /// The length in Bevy of one of the level's units.
    pub scale: f32,
}

impl Space {
    pub fn of(level: &Level<'_>, units_per_metre: Option<f32>) -> Self {
        let (axes, units) = match level.up_axis() {
            UpAxis::Y => (Mat3::IDENTITY, 1.0),
            _ => (Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y), 32.0),
        };
        Self::new(Affine3A::from_mat3(axes / units_per_metre.unwrap_or(units)))
    }

    fn new(to_bevy: Affine3A) -> Self {
        Self { to_bevy, to_level: to_bevy.inverse(), scale: to_bevy.x_axis.length() }
    }

    /// For a level that the game has put somewhere.
    pub fn under(&self, root: &GlobalTransform) -> Self {
        Self::new(root.affine() * self.to_bevy)
    }

    pub fn point(&self, in_level: [f32; 3]) -> Vec3 {
        self.to_bevy.transform_point3(in_level.into())
    }

    pub fn vector(&self, in_level: [f32; 3]) -> Vec3 {
        self.to_bevy.transform_vector3(in_level.into())
    }

    pub fn direction(&self, in_level: [f32; 3]) -> Vec3 {
        self.vector(in_level) / self.scale
    }

    pub fn level_point(&self, point: Vec3) -> [f32; 3] {
        self.to_level.transform_point3(point).into()
    }

    pub fn level_vector(&self, vector: Vec3) -> [f32; 3] {
        self.to_level.transform_vector3(vector).into()
    }

    pub fn level_direction(&self, direction: Vec3) -> [f32; 3] {
        self.level_vector(direction * self.scale)
    }

    /// Of the box along the level's axes that holds one along Bevy's.
    pub fn level_extents(&self, half_extents: Vec3) -> [f32; 3] {
        (self.to_level.matrix3.abs() * half_extents).into()
    }
}
