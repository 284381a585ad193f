//! The level's grid of light, as an irradiance volume.

use absp::format::light::Rgb9e5;
use absp::level::{Light, StyleValues};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension};
use std::collections::VecDeque;

use super::lightmaps::of_texels;
use crate::space::Space;

/// A 3D texture has at most 2,048 texels each way, and has the grid up to three times over.
const MAX_SIDE: u32 = 682;
const MAX_VOXELS: u32 = 1 << 21;

pub struct Grid {
    pub transform: Transform,
    counts: UVec3,
    /// For each voxel, the number of the open point whose light it has. That is the nearest, as the GPU
    /// blends with voxels in walls too.
    sources: Vec<u32>,
    /// The side of the level's cubes for +x, -x, +y, -y, +z and -z in Bevy.
    sides: [usize; 6],
}

impl Grid {
    pub fn new(light: &Light<'_>, space: &Space) -> Option<Self> {
        let (grid, probes) = (light.as_raw().grids.first()?, &light.as_raw().probes);
        // A grid that is too fine for a texture has several points in each voxel.
        let stored = UVec3::from(grid.counts);
        let voxels = |step: u32| stored.map(|count| count.div_ceil(step));
        let fits = |step: &u32| {
            voxels(*step).max_element() <= MAX_SIDE && voxels(*step).element_product() <= MAX_VOXELS
        };
        let step = (0..32).map(|power| 1 << power).find(fits).filter(|_| !probes.is_empty())?;
        let counts = voxels(step);
        let index = |at: UVec3| (at.x + counts.x * (at.y + counts.y * at.z)) as usize;

        let (mut sources, mut pending) =
            (vec![u32::MAX; counts.element_product() as usize], VecDeque::new());
        for (own, number) in probes.chunk_by(|a, b| a.point == b.point).zip(0..) {
            let point = own[0].point;
            let at = UVec3::new(
                point % stored.x,
                point / stored.x % stored.y,
                point / stored.x / stored.y,
            ) / step;
            sources[index(at)] = number;
            pending.push_back(at);
        }
        while let Some(at) = pending.pop_front() {
            let neighbours =
                UVec3::AXES.into_iter().flat_map(|axis| [at + axis, at.wrapping_sub(axis)]);
            for next in neighbours.filter(|next| next.cmplt(counts).all()) {
                if sources[index(next)] == u32::MAX {
                    sources[index(next)] = sources[index(at)];
                    pending.push_back(next);
                }
            }
        }

        let size = counts.as_vec3() * step as f32 * grid.spacing;
        let [x, y, z] = Vec3::AXES.map(|axis| space.direction(axis.into()));
        let transform = Transform {
            translation: space
                .point((Vec3::from(grid.origin) + (size - grid.spacing) / 2.0).into()),
            rotation: Quat::from_mat3(&Mat3::from_cols(x, y, z)),
            scale: size * space.scale,
        };
        let side = |way: Vec3| {
            let way = Vec3::from(space.level_direction(way));
            way.abs().max_position() + if way.element_sum() < 0.0 { 3 } else { 0 }
        };
        let sides = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z].map(side);
        transform.is_finite().then_some(Self { transform, counts, sources, sides })
    }

    pub fn image(&self, light: &Light<'_>) -> Image {
        let UVec3 { x, y, z } = self.counts;
        let size = Extent3d { width: x, height: 2 * y, depth_or_array_layers: 3 * z };
        of_texels(size, TextureDimension::D3, self.texels(light, &StyleValues::only(0)))
    }

    pub fn texels(&self, light: &Light<'_>, values: &StyleValues) -> Vec<u8> {
        let cube = |own: &[absp::format::light::Probe]| {
            self.sides.map(|side| {
                let parts = own.iter().map(|probe| {
                    Vec3::from(Rgb9e5(probe.light[side]).to_linear()) * values[probe.style as u8]
                });
                if let [steady] = own {
                    steady.light[side]
                } else {
                    Rgb9e5::from_linear(parts.sum::<Vec3>().into()).0
                }
            })
        };
        let cubes: Vec<_> =
            light.as_raw().probes.chunk_by(|a, b| a.point == b.point).map(cube).collect();
        let mut texels = Vec::with_capacity(24 * self.sources.len());
        // The axes follow each other along z. In each slice, the positive side comes before the negative.
        for axis in 0..3 {
            for slice in self.sources.chunks((self.counts.x * self.counts.y) as usize) {
                for side in [2 * axis, 2 * axis + 1] {
                    slice.iter().for_each(|&source| {
                        texels.extend(cubes[source as usize][side].to_le_bytes())
                    });
                }
            }
        }
        texels
    }
}
