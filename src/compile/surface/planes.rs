//! The distinct planes of a level, each with an undrawn triangle that can split by it.

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

use crate::compile::geometry::{Aabb, Cell, Plane, Scale, Winding};

/// Planes whose normals and distances, as shares of the level's size, round alike at this many
/// steps are one plane. They are then closer than an `f32` can show.
const STEPS: f64 = (1 << 25) as f64;
/// The least side of the box that stand-ins span, as a share of the level's size.
const LEAST_SPAN: f64 = 1e-3;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PlaneId(u32);

/// An undrawn splitter. Version 1 stores no planes, so a plane is only as good as its triangle.
#[derive(Clone, Copy)]
pub struct StandIn {
    pub corners: [Vec3; 3],
    /// The plane that a reader derives from the corners.
    pub plane: Plane,
}

pub struct Planes {
    scale: Scale,
    bounds: Aabb,
    numbers: FxHashMap<[i32; 4], PlaneId>,
    planes: Vec<Plane>,
    stand_ins: Vec<OnceLock<StandIn>>,
}

impl StandIn {
    fn new(corners: [Vec3; 3]) -> Option<Self> {
        Some(Self { corners, plane: Plane::as_stored(&corners)? })
    }
}

impl Planes {
    pub fn new(scale: Scale, bounds: Aabb) -> Self {
        let padding = (LEAST_SPAN * scale.size - bounds.size()).max(DVec3::ZERO);
        let bounds = Aabb { min: bounds.min - padding / 2.0, max: bounds.max + padding / 2.0 };
        Self {
            scale,
            bounds,
            numbers: FxHashMap::default(),
            planes: Vec::new(),
            stand_ins: Vec::new(),
        }
    }

    /// Finds or adds the plane of a face.
    pub fn intern(&mut self, mut plane: Plane, face: &Winding) -> PlaneId {
        let axis = plane.normal.abs().max_position();
        // Editors leave noise in planes that are meant to lie along an axis.
        if plane.normal[axis].abs() > 1.0 - 1e-9
            && face.bounds().size()[axis] * STEPS <= self.scale.size
        {
            let sign = plane.normal[axis].signum();
            plane = Plane {
                normal: DVec3::AXES[axis] * sign + 0.0,
                distance: f64::from(face[0][axis] as f32) * sign,
            };
        }
        let key = (plane.normal.extend(plane.distance / self.scale.size) * STEPS).to_array();
        *self
            .numbers
            .entry(key.map(|value| (value + 0.5_f64.copysign(value)) as i32))
            .or_insert_with(|| {
                // Three corners that need no rounding give the plane with no error at all.
                let corners = [face[0], face[face.len() / 2], face[face.len() - 1]];
                let is_exact = corners.iter().all(|corner| corner.as_vec3().as_dvec3() == *corner);
                let exact =
                    StandIn::new(corners.map(|corner| corner.as_vec3())).filter(|stand_in| {
                        is_exact && stand_in.plane.normal.distance(plane.normal) * STEPS < 1.0
                    });
                self.stand_ins.push(
                    exact
                        .filter(|_| plane.axis().is_none())
                        .map_or_else(OnceLock::new, OnceLock::from),
                );
                self.planes.push(plane);
                PlaneId(self.planes.len() as u32 - 1)
            })
    }

    /// The plane as the source has it.
    #[inline]
    pub fn exact(&self, id: PlaneId) -> &Plane {
        &self.planes[id.0 as usize]
    }

    pub fn stand_in(&self, id: PlaneId) -> &StandIn {
        self.stand_ins[id.0 as usize].get_or_init(|| self.spanning(self.exact(id)))
    }

    /// A triangle as large as fits in the level, so that rounding its corners tilts it least.
    pub fn spanning(&self, plane: &Plane) -> StandIn {
        let round = |corner: DVec3| (plane.lift(corner.as_vec3().as_dvec3()) + 0.0).as_vec3();
        let first_three = |quad: Winding| StandIn::new([quad[0], quad[1], quad[2]].map(round));
        let quad = Winding::covering(plane, &self.bounds);
        let least_width = 0.1 * LEAST_SPAN * self.scale.size;
        let inside = match plane.axis() {
            Some(_) => None,
            None => (quad
                .behind(Cell::from_box(&self.bounds).planes().iter().copied(), self.scale.noise))
            .filter(|section| section.width() > least_width),
        };
        inside
            .and_then(|section| StandIn::new(largest_triangle(&section).map(round)))
            .or_else(|| first_three(quad))
            .expect("two sides of the level's box are long enough to survive rounding")
    }
}

fn largest_triangle(corners: &[DVec3]) -> [DVec3; 3] {
    let count = corners.len();
    let triples = (0..count)
        .flat_map(|a| (a + 1..count).flat_map(move |b| (b + 1..count).map(move |c| [a, b, c])));
    let area = |[a, b, c]: &[DVec3; 3]| (b - a).cross(c - a).length_squared();
    let triangles = triples.map(|triple| triple.map(|index| corners[index]));
    triangles.max_by(|a, b| area(a).total_cmp(&area(b))).unwrap_or_default()
}
