//! Where in a sealed level each face can be seen from.

use glam::DVec3;
use rayon::prelude::*;

use super::outside::Outside;
use super::polygons::{ClusterList, Face};
use super::space::Space;
use crate::compile::geometry::Winding;
use crate::compile::surface::{Fragment, Sheet, Surface};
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

    /// Drops the walls that face only the void, as they part nothing once that is solid, and adds
    /// the `plugs` that close its cracks.
    pub fn unburied(&self, walls: Vec<Fragment>, plugs: &[Fragment]) -> Vec<Fragment> {
        let kept = walls
            .into_par_iter()
            .filter(|wall| !self.outside.buries(&wall.winding, self.normal(wall)));
        kept.chain(plugs.to_vec()).collect()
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
        self.has_side_inside(&face.winding, self.normal(face))
    }

    pub fn is_sheet_inside(&self, sheet: &Sheet) -> bool {
        let (soup, facet) = (&self.surface.soup, self.surface.soup.facet(sheet.facet));
        facet.plane.is_some_and(|plane| {
            self.has_side_inside(&Winding::from_iter(soup.triangle(facet)), plane.normal)
        })
    }

    fn has_side_inside(&self, face: &Winding, normal: DVec3) -> bool {
        [normal, -normal].into_iter().any(|side| self.outside.is_seen(face, side))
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
        let has_back = !face.sheet.is_empty() || self.is_two_sided(face.material(self.surface));
        let normal = face.normal(self.surface);
        for side in [normal].into_iter().chain(has_back.then_some(-normal)) {
            // A face in the void must not be listed in the next room that it points at.
            if self.outside.is_seen(triangle, side) {
                clusters.leaves_facing(triangle, side, |leaf, _| list.push(ClusterId(leaf as u32)));
            }
        }
    }

    fn normal(&self, face: &Fragment) -> DVec3 {
        self.surface.planes.get(face.plane).normal
    }

    fn is_two_sided(&self, material: Option<MaterialId>) -> bool {
        material.is_some_and(|id| self.scene.materials[id.index()].flags.is_two_sided())
    }
}
