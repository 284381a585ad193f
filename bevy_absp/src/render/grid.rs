//! The level's grid of light, as an irradiance volume.

use absp::format::light::{Probe, Rgb9e5};
use absp::level::{AmbientCube, Light, StyleValues};
use bevy::light::IrradianceVolume;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension};
use std::collections::{BTreeSet, VecDeque};

use super::lightmaps::of_texels;
use crate::{LevelRoot, placed::Placed, space::Space};

/// A 3D texture has at most 2,048 texels each way, and has the grid up to three times over.
const MAX_SIDE: u32 = 682;
const MAX_VOXELS: u32 = 1 << 19;

pub struct Grid {
    transform: Transform,
    counts: UVec3,
    /// For each voxel, the number of the open point whose light it has. That is the nearest, as the GPU
    /// blends with voxels in walls too.
    sources: Vec<u32>,
    /// Those that any probe has.
    styles: Vec<u8>,
}

/// On a level's root. Bevy picks the side of a cube by the normal in the world, so each copy of a level
/// has its own voxels.
#[derive(Component)]
pub struct Voxels {
    image: Handle<Image>,
    /// What the image has: the level's directions for +x, -x, +y, -y, +z and -z, and the styles.
    filled: Option<([[f32; 3]; 6], StyleValues)>,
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

        let spacing = Vec3::from(grid.spacing);
        let size = counts.as_vec3() * step as f32 * spacing;
        let [x, y, z] = Vec3::AXES.map(|axis| space.direction(axis.into()));
        let transform = Transform {
            translation: space.point((Vec3::from(grid.origin) + (size - spacing) / 2.0).into()),
            rotation: Quat::from_mat3(&Mat3::from_cols(x, y, z)),
            scale: size * space.scale,
        };
        let styles =
            BTreeSet::from_iter(probes.iter().map(|probe| probe.style as u8)).into_iter().collect();
        transform.is_finite().then_some(Self { transform, counts, sources, styles })
    }

    pub fn spawn(&self, world: &mut World, root: Entity, intensity: f32) {
        let UVec3 { x, y, z } = self.counts;
        let size = Extent3d { width: x, height: 2 * y, depth_or_array_layers: 3 * z };
        let image = of_texels(size, TextureDimension::D3, vec![0; 24 * self.sources.len()]);
        let image = world.resource_mut::<Assets<Image>>().add(image);
        let volume = IrradianceVolume {
            voxels: image.clone(),
            intensity,
            affects_lightmapped_meshes: false,
        };
        world.spawn((ChildOf(root), volume, self.transform));
        world.entity_mut(root).insert(Voxels { image, filled: None });
    }

    fn texels(&self, light: &Light<'_>, ways: &[[f32; 3]; 6], values: &StyleValues) -> Vec<u8> {
        let cube = |own: &[Probe]| {
            let sides = std::array::from_fn(|side| {
                let part = |probe: &Probe| {
                    Vec3::from(Rgb9e5(probe.light[side]).to_linear()) * values[probe.style as u8]
                };
                own.iter().map(part).sum::<Vec3>().into()
            });
            ways.map(|way| Rgb9e5::from_linear(AmbientCube(sides).facing(way)).0)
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

pub fn refill(
    mut roots: Query<(&LevelRoot, &Placed, &mut Voxels)>,
    mut images: ResMut<Assets<Image>>,
) {
    for (LevelRoot(loaded), Placed { space, styles: now, .. }, mut voxels) in &mut roots {
        let grid = loaded.drawing.as_ref().and_then(|drawing| drawing.grid.as_ref());
        let (Some(grid), Some(light), Some(space)) = (grid, loaded.light(), space) else {
            continue;
        };
        // Rounded, so that a level which turns slowly is not refilled each frame.
        let in_level = |way| (Vec3::from(space.level_direction(way)) * 16.0).round().into();
        let ways = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z].map(in_level);
        let is_current = |(own, before): &(_, StyleValues)| {
            *own == ways && grid.styles.iter().all(|&style| before[style] == now[style])
        };
        if !voxels.filled.as_ref().is_some_and(is_current)
            && let Some(mut image) = images.get_mut(&voxels.image)
        {
            image.data = Some(grid.texels(light, &ways, now));
            voxels.filled = Some((ways, now.clone()));
        }
    }
}
