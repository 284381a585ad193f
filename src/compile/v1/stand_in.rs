//! Undrawn triangles that stand in for planes, which version 1 cannot store.

use glam::{DVec3, Vec3};
use std::sync::OnceLock;

use super::polygon::derived_plane;
use crate::compile::geometry::{Aabb, Cell, Plane, Winding};
use crate::compile::partition::{Splitter, StoredPlanes};
use crate::compile::surface::{PlaneId, Planes, Surface};
use crate::compile::tolerance::{PLANE_STEPS, Tolerances};

/// The least side of the box that stand-ins span, as a fraction of the level's size.
const LEAST_SPAN: f64 = 1e-3;

#[derive(Clone, Copy)]
pub struct StandIn {
    pub corners: [Vec3; 3],
    /// The plane that a reader derives from the corners.
    pub plane: Plane,
}

impl StandIn {
    fn new(corners: [Vec3; 3]) -> Option<Self> {
        Some(Self { corners, plane: derived_plane(&corners)? })
    }
}

pub struct StandIns<'a> {
    planes: &'a Planes,
    of_faces: Vec<OnceLock<StandIn>>,
    bounds: Aabb,
    tolerances: Tolerances,
}

impl StoredPlanes for StandIns<'_> {
    fn plane(&self, splitter: Splitter) -> Plane {
        self.get(splitter).plane
    }
}

impl<'a> StandIns<'a> {
    pub fn new(Surface { planes, bounds, tolerances, .. }: &'a Surface<'_>) -> Self {
        let padding = (LEAST_SPAN * tolerances.size - bounds.size()).max(DVec3::ZERO);
        let bounds = Aabb { min: bounds.min - padding / 2.0, max: bounds.max + padding / 2.0 };
        Self {
            planes,
            of_faces: vec![OnceLock::new(); planes.len()],
            bounds,
            tolerances: *tolerances,
        }
    }

    pub fn get(&self, splitter: Splitter) -> StandIn {
        match splitter {
            Splitter::Free(plane) => self.spanning(&plane),
            Splitter::Face(id) => *self.of_faces[id.index()].get_or_init(|| {
                self.exact(id).unwrap_or_else(|| self.spanning(self.planes.get(id)))
            }),
        }
    }

    /// Three corners of a face that need no rounding give an oblique plane with no error at all.
    fn exact(&self, id: PlaneId) -> Option<StandIn> {
        let (plane, corners) = (self.planes.get(id), self.planes.corners_in(id));
        let is_exact = corners.iter().all(|corner| corner.as_vec3().as_dvec3() == *corner);
        StandIn::new(corners.map(|corner| corner.as_vec3())).filter(|stand_in| {
            is_exact
                && plane.axis().is_none()
                && stand_in.plane.normal.distance(plane.normal) * PLANE_STEPS < 1.0
        })
    }

    /// A triangle as large as fits in the level, so that rounding its corners tilts it least.
    fn spanning(&self, plane: &Plane) -> StandIn {
        let round = |corner: DVec3| (plane.lift(corner.as_vec3().as_dvec3()) + 0.0).as_vec3();
        let first_three = |quad: Winding| StandIn::new([quad[0], quad[1], quad[2]].map(round));
        let quad = Winding::covering(plane, &self.bounds);
        let least_width = 0.1 * LEAST_SPAN * self.tolerances.size;
        let inside = match plane.axis() {
            Some(_) => None,
            None => (quad.behind(
                Cell::from_box(&self.bounds).planes().iter().copied(),
                self.tolerances.noise,
            ))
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
