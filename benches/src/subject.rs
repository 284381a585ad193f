//! A compiled level of either version, as the races ask it.

use absp::compile::{self, Scene};
use absp::format::{Bounds, ModelId, Version};
use absp::query::{Collider, Hit, Tree};
use absp::{ContentFlags, Level, Map, import};
use std::path::Path;

use crate::peers::Segment;

pub type Triangle = [[f32; 3]; 3];

pub trait Subject {
    const VERSION: Version;

    fn compile(scene: &Scene) -> Self;
    fn bytes(&self) -> Vec<u8>;
    /// Loads a file, and casts one ray.
    fn first_answer(bytes: &[u8], ray: Segment) -> impl Sized;
    fn extent(&self) -> Bounds;
    /// Those of the world.
    fn drawn_triangles(&self) -> Vec<Triangle>;
    fn blocks(&self, point: [f32; 3]) -> bool;
    fn overlaps(&self, centre: [f32; 3], half: [f32; 3]) -> bool;
    fn ray(&self, ray: Segment) -> Option<Hit>;
    fn sweep(&self, path: Segment, half: [f32; 3]) -> Option<Hit>;
}

/// The peers have only the drawn triangles. Version 1 has no mask, so it is read without its clip.
pub fn read(path: &Path, version: Version) -> Scene {
    let mut options = import::Options::default();
    (options.version, options.omit_clip) = (version, version == Version::V1);
    import::from_path(path, &options).expect("a readable level").scene
}

impl Subject for Tree<'static> {
    const VERSION: Version = Version::V1;

    fn compile(scene: &Scene) -> Self {
        Tree::new(compile::compile(scene, &compile::Options::default()).unwrap().map)
    }

    fn bytes(&self) -> Vec<u8> {
        self.map().to_bytes()
    }

    fn first_answer(bytes: &[u8], [start, end]: Segment) -> impl Sized {
        let tree = Tree::new(Map::from_bytes(bytes).unwrap());
        (tree.cast_ray(start, end), tree)
    }

    fn extent(&self) -> Bounds {
        self.map().bounds().unwrap()
    }

    fn drawn_triangles(&self) -> Vec<Triangle> {
        let polygons = self.map().polygons().iter().flat_map(|polygon| {
            let triangles = polygon.used_indices().as_chunks::<3>().0.iter();
            triangles.map(|corners| corners.map(|index| polygon.vertices[index as usize].position))
        });
        polygons.collect()
    }

    fn blocks(&self, point: [f32; 3]) -> bool {
        self.contents(point).is_solid()
    }

    fn overlaps(&self, centre: [f32; 3], half: [f32; 3]) -> bool {
        self.overlaps_box(centre, half)
    }

    fn ray(&self, [start, end]: Segment) -> Option<Hit> {
        self.cast_ray(start, end)
    }

    fn sweep(&self, [start, end]: Segment, half: [f32; 3]) -> Option<Hit> {
        self.sweep_box(start, end, half)
    }
}

/// What has a drawn surface blocks, as it does for the peers.
pub fn drawn<'l>(level: &'l Level<'_>) -> Collider<'l> {
    level.world().with_mask(ContentFlags::SHOT | ContentFlags::LIQUID)
}

impl Subject for Level<'static> {
    const VERSION: Version = Version::V2;

    fn compile(scene: &Scene) -> Self {
        compile::compile_level(scene, &compile::Options::default()).unwrap().level
    }

    fn bytes(&self) -> Vec<u8> {
        self.to_bytes()
    }

    fn first_answer(bytes: &[u8], [start, end]: Segment) -> impl Sized {
        let level = Level::from_bytes(bytes).unwrap();
        (drawn(&level).cast_ray(start, end), level)
    }

    fn extent(&self) -> Bounds {
        self.models()[0].bounds
    }

    fn drawn_triangles(&self) -> Vec<Triangle> {
        let calls = self.draw_calls(ModelId::WORLD).map(|call| call.indices);
        let triangles =
            calls.flat_map(|run| &self.triangles()[run.start as usize / 3..run.end as usize / 3]);
        let position = |corner: u32| self.vertices()[corner as usize].position;
        triangles.map(|triangle| triangle.corners.map(position)).collect()
    }

    fn blocks(&self, point: [f32; 3]) -> bool {
        drawn(self).blocks(point)
    }

    fn overlaps(&self, centre: [f32; 3], half: [f32; 3]) -> bool {
        drawn(self).overlaps_box(centre, half)
    }

    fn ray(&self, [start, end]: Segment) -> Option<Hit> {
        drawn(self).cast_ray(start, end)
    }

    fn sweep(&self, [start, end]: Segment, half: [f32; 3]) -> Option<Hit> {
        drawn(self).sweep_box(start, end, half)
    }
}
