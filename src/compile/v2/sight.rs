//! Where in a sealed level each face can be seen from.

use glam::DVec3;
use rayon::prelude::*;

use super::outside::Outside;
use super::polygons::{ClusterList, Face};
use super::space::Space;
use crate::compile::geometry::Winding;
use crate::compile::surface::{Fragment, Surface};
use crate::format::{ClusterId, MaterialId};
use crate::scene::Scene;

pub struct Sight<'a> {
    scene: &'a Scene,
    pub surface: &'a Surface<'a>,
    pub outside: &'a Outside,
}

impl<'a> Sight<'a> {
    pub fn new(scene: &'a Scene, surface: &'a Surface<'a>, outside: &'a Outside) -> Self {
        Self { scene, surface, outside }
    }

    /// The walls of solid that are left when the void is solid too, with the `plugs` of its cracks.
    pub fn unburied(&self, mut walls: Vec<Fragment>, plugs: &[Fragment]) -> Vec<Fragment> {
        retain(&mut walls, |wall| !self.outside.buries(&wall.winding, self.normal(wall)));
        walls.extend_from_slice(plugs);
        walls
    }

    /// Whether a drawn face can be seen from inside.
    pub fn is_seen(&self, face: &Fragment) -> bool {
        if self
            .is_two_sided(face.attributes.and_then(|id| self.surface.attributes.get(id).material))
        {
            self.is_either_side_inside(face)
        } else {
            self.outside.is_seen(&face.winding, self.normal(face))
        }
    }

    pub fn is_either_side_inside(&self, face: &Fragment) -> bool {
        let normal = self.normal(face);
        [normal, -normal].into_iter().any(|side| self.outside.is_seen(&face.winding, side))
    }

    /// Adds the clusters that a triangle of a face can be seen from. A ray can hit a sheet from
    /// behind, so one is listed on both sides.
    pub fn find_clusters(
        &self,
        clusters: &Space,
        face: &Face,
        triangle: &Winding,
        list: &mut ClusterList,
    ) {
        let has_back = !face.sheet.is_empty() || self.is_two_sided(face.material);
        for side in [face.normal].into_iter().chain(has_back.then_some(-face.normal)) {
            // To the clusters the void is solid, and a face in it would be taken as sunk in a wall.
            if self.outside.is_seen(triangle, side) {
                clusters.leaves_facing(triangle, side, |leaf, _| list.push(ClusterId(leaf as u32)));
            }
        }
    }

    fn normal(&self, face: &Fragment) -> DVec3 {
        self.surface.planes.get(face.plane).normal
    }

    fn is_two_sided(&self, material: Option<MaterialId>) -> bool {
        material
            .and_then(|id| self.scene.appearances.get(&id))
            .is_some_and(|look| look.flags.is_two_sided())
    }
}

/// `Vec::retain`, on all threads.
pub fn retain<T: Send>(items: &mut Vec<T>, keep: impl Fn(&T) -> bool + Sync + Send) {
    *items = std::mem::take(items).into_par_iter().filter(keep).collect();
}
