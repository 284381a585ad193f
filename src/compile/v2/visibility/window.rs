//! A convex part of a portal, kept as its extent in eight directions of the portal's plane.
//!
//! Two such windows are merged by taking the greater of each extent. The directions include the
//! normals of the portal's longest edges, so that most portals are exactly one window.
//!
//! Everything here is `f32`, in units of the level's size, and laid out in lanes of eight so that
//! the loops compile to vector instructions.

use glam::{DVec3, Vec3};
use smallvec::SmallVec;
use std::array::from_fn;
use std::f64::consts::TAU;

use crate::compile::geometry::Winding;

pub type Lanes = [f32; 8];

/// A window that grows does so by at least this fraction of its portal, which bounds how often it can.
const GROWTH: f32 = 1.0 / 128.0;
/// How many directions may come from edges. The rest go into the widest gaps, which keeps every
/// gap well under half a turn.
const EDGE_DIRECTIONS: usize = 6;
/// The least angle between two directions, in radians. Closer ones would meet in a vague corner.
const LEAST_ANGLE: f64 = 0.2;

/// Eight vectors, as their x, their y and their z.
#[derive(Clone, Copy)]
pub struct Vectors(pub [Lanes; 3]);

impl Vectors {
    fn of(vectors: [DVec3; 8]) -> Self {
        Self(from_fn(|axis| vectors.map(|vector| vector[axis] as f32)))
    }

    #[inline]
    pub fn get(&self, lane: usize) -> Vec3 {
        Vec3::new(self.0[0][lane], self.0[1][lane], self.0[2][lane])
    }

    #[inline]
    pub fn dot(&self, vector: Vec3) -> Lanes {
        let [x, y, z] = &self.0;
        from_fn(|lane| x[lane] * vector.x + y[lane] * vector.y + z[lane] * vector.z)
    }
}

/// How far it reaches from its frame's origin in each direction.
#[derive(Clone, Copy)]
pub struct Window(pub Lanes);

impl Window {
    #[inline]
    pub fn covers(&self, other: &Self) -> bool {
        (0..8).fold(true, |all, lane| all & (self.0[lane] >= other.0[lane]))
    }
}

/// A portal, with the directions that its windows are measured in.
pub struct Frame {
    pub outline: SmallVec<[Vec3; 6]>,
    pub origin: Vec3,
    pub directions: Vectors,
    pub whole: Window,
    /// Where the edges of one direction and the next meet, for each unit of the two extents.
    to_corners: [Vectors; 2],
    growth: Lanes,
}

impl Frame {
    pub fn new(portal: &Winding, normal: DVec3, level_size: f64) -> Self {
        let (u, v) = normal.any_orthonormal_pair();
        let (u, v) = if u.cross(v).dot(normal) > 0.0 { (u, v) } else { (v, u) };
        let directions =
            choose_angles(portal, normal, u, v).map(|angle| u * angle.cos() + v * angle.sin());
        let to_corner = |lane: usize, other: usize| {
            let along_other_edge = normal.cross(directions[other % 8]);
            along_other_edge / along_other_edge.dot(directions[lane % 8])
        };
        let mut frame = Self {
            outline: portal.points().map(|point| (point / level_size).as_vec3()).collect(),
            origin: (portal.centre() / level_size).as_vec3(),
            directions: Vectors::of(directions),
            whole: Window([0.0; 8]),
            to_corners: [
                Vectors::of(from_fn(|lane| to_corner(lane, lane + 1))),
                Vectors::of(from_fn(|lane| to_corner(lane + 1, lane))),
            ],
            growth: [0.0; 8],
        };
        frame.whole = frame.window_round(&frame.outline);
        frame.growth = from_fn(|lane| {
            let (low, high) = portal
                .points()
                .map(|point| point.dot(directions[lane]))
                .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), next| {
                    (low.min(next), high.max(next))
                });
            GROWTH * ((high - low) / level_size) as f32
        });
        frame
    }

    #[inline]
    pub fn window_round(&self, points: &[Vec3]) -> Window {
        let mut extents = [f32::NEG_INFINITY; 8];
        for &point in points {
            let reach = self.directions.dot(point - self.origin);
            extents = from_fn(|lane| greater(extents[lane], reach[lane]));
        }
        Window(extents)
    }

    #[inline]
    pub fn corners(&self, Window(extents): &Window) -> Vectors {
        let ([own, next], following): (_, Lanes) =
            (&self.to_corners, from_fn(|lane| extents[(lane + 1) % 8]));
        Vectors(from_fn(|axis| {
            from_fn(|lane| {
                self.origin[axis]
                    + (own.0[axis][lane] * extents[lane] + next.0[axis][lane] * following[lane])
            })
        }))
    }

    /// Makes `window` cover `other`, as far as that is in the portal. Returns whether it grew.
    #[inline]
    pub fn grow(&self, window: &mut Window, other: &Window) -> bool {
        let before = *window;
        window.0 = from_fn(|lane| {
            let (own, wanted) = (before.0[lane], other.0[lane]);
            if wanted > own { lesser(wanted + self.growth[lane], self.whole.0[lane]) } else { own }
        });
        !before.covers(window)
    }
}

/// Unlike `f32::max`, this and [`lesser`] are one instruction.
#[inline]
pub fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline]
pub fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// In rising order, as angles from `u` towards `v`.
fn choose_angles(portal: &Winding, normal: DVec3, u: DVec3, v: DVec3) -> [f64; 8] {
    let mut outward: Vec<_> = portal.edges().map(|(from, to)| (to - from).cross(normal)).collect();
    outward.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
    let mut angles = SmallVec::<[f64; 8]>::new();
    for angle in outward.iter().map(|edge| edge.dot(v).atan2(edge.dot(u))) {
        let is_apart =
            |other: &f64| (LEAST_ANGLE..TAU - LEAST_ANGLE).contains(&(angle - other).abs());
        if angles.len() < EDGE_DIRECTIONS && angles.iter().all(is_apart) {
            angles.push(angle);
        }
    }
    angles.sort_by(f64::total_cmp);
    while angles.len() < 8 {
        let gap = |index: usize| {
            angles.get(index + 1).copied().unwrap_or(angles[0] + TAU) - angles[index]
        };
        let widest = (0..angles.len()).max_by(|&a, &b| gap(a).total_cmp(&gap(b))).unwrap_or(0);
        angles.insert(widest + 1, angles[widest] + gap(widest) / 2.0);
    }
    from_fn(|lane| angles[lane])
}
