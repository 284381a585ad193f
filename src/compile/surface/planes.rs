//! The distinct planes of a level.

use glam::DVec3;
use rustc_hash::FxHashMap;

use crate::compile::geometry::{Plane, Winding};
use crate::compile::tolerance::{NEARLY_AXIAL, PLANE_STEPS};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PlaneId(u32);

impl PlaneId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub struct Planes {
    level_size: f64,
    ids: FxHashMap<[i32; 4], PlaneId>,
    planes: Vec<Plane>,
    /// For each plane, three corners of the first face that had it.
    corners: Vec<[DVec3; 3]>,
}

impl Planes {
    pub fn new(level_size: f64) -> Self {
        Self { level_size, ids: FxHashMap::default(), planes: Vec::new(), corners: Vec::new() }
    }

    /// Finds or adds the plane of a face.
    pub fn intern(&mut self, mut plane: Plane, face: &Winding) -> PlaneId {
        let axis = plane.normal.abs().max_position();
        if plane.normal[axis].abs() > NEARLY_AXIAL
            && face.bounds().size()[axis] * PLANE_STEPS <= self.level_size
        {
            let sign = plane.normal[axis].signum();
            plane = Plane {
                normal: DVec3::AXES[axis] * sign + 0.0,
                distance: f64::from(face[0][axis] as f32) * sign,
            };
        }
        let steps =
            (plane.normal.extend(plane.distance / self.level_size) * PLANE_STEPS).to_array();
        let key = steps.map(|value| (value + 0.5_f64.copysign(value)) as i32);
        *self.ids.entry(key).or_insert_with(|| {
            self.corners.push([face[0], face[face.len() / 2], face[face.len() - 1]]);
            self.planes.push(plane);
            PlaneId(self.planes.len() as u32 - 1)
        })
    }

    #[inline]
    pub fn get(&self, id: PlaneId) -> &Plane {
        &self.planes[id.index()]
    }

    pub fn corners_in(&self, id: PlaneId) -> [DVec3; 3] {
        self.corners[id.index()]
    }

    pub fn len(&self) -> usize {
        self.planes.len()
    }
}
