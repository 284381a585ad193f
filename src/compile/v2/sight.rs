//! Where in a sealed level each face can be seen from.

use glam::DVec3;
use rayon::prelude::*;

use super::outside::Outside;
use super::polygons::ClusterList;
use super::space::Space;
use crate::compile::surface::{Fragment, Surface};
use crate::format::ClusterId;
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
        if self.is_two_sided(face) {
            self.is_either_side_inside(face)
        } else {
            self.outside.is_seen(&face.winding, self.normal(face))
        }
    }

    pub fn is_either_side_inside(&self, face: &Fragment) -> bool {
        let normal = self.normal(face);
        [normal, -normal].into_iter().any(|side| self.outside.is_seen(&face.winding, side))
    }

    /// The clusters that a face is to be listed in. A ray can hit a sheet from behind.
    pub fn clusters_of(&self, face: &Fragment, is_sheet: bool, clusters: &Space) -> ClusterList {
        let (mut list, normal) = (ClusterList::new(), self.normal(face));
        let sides =
            if is_sheet || self.is_two_sided(face) { &[normal, -normal][..] } else { &[normal] };
        for &side in sides
            .iter()
            .filter(|&&side| face.is_drawn() && self.outside.is_seen(&face.winding, side))
        {
            clusters.leaves_facing(&face.winding, side, |leaf| list.push(ClusterId(leaf as u32)));
        }
        list.sort_unstable();
        list.dedup();
        list
    }

    fn normal(&self, face: &Fragment) -> DVec3 {
        self.surface.planes.get(face.plane).normal
    }

    fn is_two_sided(&self, face: &Fragment) -> bool {
        let material = face.attributes.and_then(|id| self.surface.attributes.get(id).material);
        material
            .and_then(|id| self.scene.appearances.get(&id))
            .is_some_and(|look| look.flags.is_two_sided())
    }
}

/// `Vec::retain`, on all threads.
pub fn retain<T: Send>(items: &mut Vec<T>, keep: impl Fn(&T) -> bool + Sync + Send) {
    *items = std::mem::take(items).into_par_iter().filter(keep).collect();
}
