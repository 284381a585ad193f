//! All the lines that go through one window and then another.
//!
//! Past the second window they stay between the *separating planes*: those through an edge of
//! either window that have the two windows on opposite sides.
//!
//! ```text
//!   source        pass     __--''
//!     |''--..__     |__--''
//!     |        >--<            all the lines go on in here
//!     |__..--''     |''--__
//!                          ''--__
//! ```
//!
//! Each plane is tilted and moved outward by what rounding could amount to, so a beam is never too narrow.

use glam::Vec3;
use std::array::from_fn;

use super::window::{Frame, Lanes, Vectors, Window, greater, lesser};
use crate::compile::tolerance::WINDOW_ROUNDING;

/// A steeper plane is all but the portal's own, and is left out.
const STEEPEST: f32 = 1e5;

/// A window in its place.
pub struct Opening<'a> {
    pub frame: &'a Frame,
    pub window: Window,
    pub corners: Vectors,
    /// The way that the lines go through it.
    pub normal: Vec3,
}

/// The space in which `normal . p <= distance`, for eight planes.
struct Planes {
    normals: Vectors,
    distances: Lanes,
}

pub struct Beam([Planes; 2]);

impl Beam {
    #[inline]
    pub fn new(source: &Opening<'_>, pass: &Opening<'_>) -> Self {
        Self([
            separators(pass, -pass.normal, &source.corners, 1.0),
            separators(source, source.normal, &pass.corners, -1.0),
        ])
    }

    /// Cuts a polygon down to what is in the beam. Returns whether anything is left.
    #[inline]
    pub fn clip(&self, polygon: &mut Clipper) -> bool {
        let mut crossed = [0_u32; 2];
        for (planes, crossed) in self.0.iter().zip(&mut crossed) {
            let (mut low, mut high) = ([f32::INFINITY; 8], [f32::NEG_INFINITY; 8]);
            for &point in polygon.points() {
                let heights = planes.normals.dot(point);
                low = from_fn(|lane| lesser(low[lane], heights[lane]));
                high = from_fn(|lane| greater(high[lane], heights[lane]));
            }
            if (0..8).fold(false, |any, lane| any | (low[lane] > planes.distances[lane])) {
                return false;
            }
            *crossed = (0..8).fold(0, |bits, lane| {
                bits | u32::from(high[lane] > planes.distances[lane]) << lane
            });
        }
        for (planes, mut crossed) in self.0.iter().zip(crossed) {
            while crossed != 0 {
                let lane = crossed.trailing_zeros() as usize;
                crossed &= crossed - 1;
                if !polygon.keep_behind(planes.normals.get(lane), planes.distances[lane]) {
                    return false;
                }
            }
        }
        true
    }
}

/// For each edge of `own`, the plane through it that just has all of `other` on its outer side.
/// `up` points to `other`. With a `sign` of 1 the side of `own` is kept, and with -1 that of `other`.
#[inline]
fn separators(own: &Opening<'_>, up: Vec3, other: &Vectors, sign: f32) -> Planes {
    const MARGIN: f32 = WINDOW_ROUNDING;
    let Frame { origin, directions, .. } = own.frame;
    // Seen along an edge, x is the distance outside it and y the height, and the plane is x = slope * y.
    // A corner is outside it if x >= slope * y. So one above sets the `most` that the slope can be,
    // and one below the `least`. Each x and y is taken at the worse end of its margin.
    let (mut most, mut least) = ([f32::INFINITY; 8], [f32::NEG_INFINITY; 8]);
    for corner in 0..8 {
        let offset = other.get(corner) - *origin;
        let (reach, y) = (directions.dot(offset), up.dot(offset));
        let x: Lanes = from_fn(|lane| reach[lane] - own.window.0[lane] - MARGIN);
        let (lower, upper) = (1.0 / (y - MARGIN), 1.0 / (y + MARGIN));
        if y > 2.0 * MARGIN {
            most = from_fn(|lane| lesser(most[lane], lesser(x[lane] * lower, x[lane] * upper)));
        } else {
            // This y may be anything up to 3 margins, and may be 0, which no slope suits if x < 0.
            let lower = 1.0 / lesser(y - MARGIN, -MARGIN);
            most = from_fn(|lane| {
                if x[lane] < 0.0 {
                    f32::NEG_INFINITY
                } else {
                    lesser(most[lane], x[lane] / (3.0 * MARGIN))
                }
            });
            least = from_fn(|lane| greater(least[lane], x[lane] * lower));
        }
    }
    let slopes: Lanes = from_fn(|lane| greater(lesser(most[lane], STEEPEST), -STEEPEST));
    let scales: Lanes = from_fn(|lane| {
        let is_usable = (most[lane] >= least[lane]) & (most[lane] >= -STEEPEST);
        if is_usable { sign / (1.0 + slopes[lane] * slopes[lane]).sqrt() } else { 0.0 }
    });
    let normals = Vectors(from_fn(|axis| {
        from_fn(|lane| scales[lane] * (directions.0[axis][lane] - slopes[lane] * up[axis]))
    }));
    let at_origin = normals.dot(*origin);
    let distances = from_fn(|lane| at_origin[lane] + scales[lane] * own.window.0[lane] + MARGIN);
    Planes { normals, distances }
}

/// A convex polygon that is being cut down, and room to do it in.
#[derive(Default)]
pub struct Clipper {
    points: Vec<Vec3>,
    spare: Vec<Vec3>,
}

impl Clipper {
    #[inline]
    pub fn load(&mut self, points: impl IntoIterator<Item = Vec3>) {
        self.points.clear();
        self.points.extend(points);
    }

    #[inline]
    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// Keeps the part in which `normal . p <= distance`. Returns whether there is one.
    #[inline]
    pub fn keep_behind(&mut self, normal: Vec3, distance: f32) -> bool {
        let Some(&last) = self.points.last() else { return false };
        let (mut from, mut here) = (last, normal.dot(last) - distance);
        self.spare.clear();
        for &to in &self.points {
            let next = normal.dot(to) - distance;
            if (here > 0.0) != (next > 0.0) {
                self.spare.push(from + (to - from) * (here / (here - next)));
            }
            if next <= 0.0 {
                self.spare.push(to);
            }
            (from, here) = (to, next);
        }
        std::mem::swap(&mut self.points, &mut self.spare);
        !self.points.is_empty()
    }
}
