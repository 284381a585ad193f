//! What is swept, and from where to where.

use super::math::{all_finite, largest};
use super::path::Path;
use crate::UpAxis;
use crate::vector::{add, sub, widen};

/// What is swept through a level, or tested against it. It is placed by its centre, and never turns.
///
/// The signs of its sizes are ignored. A shape of no size is a point, and its sweep is a ray.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// An axis-aligned box (AABB).
    Box {
        /// How far it reaches from its centre along each axis.
        half_extents: [f32; 3],
    },
    /// A ball.
    Sphere {
        /// Its radius.
        radius: f32,
    },
    /// A cylinder with round ends, along the level's [up axis](crate::Level::up_axis).
    Capsule {
        /// The radius of the cylinder and of its ends.
        radius: f32,
        /// Half the height of the cylinder alone. The whole reaches `half_height + radius` up and down.
        half_height: f32,
    },
}

impl Shape {
    pub(super) fn hull(self, up: UpAxis) -> Hull {
        match self {
            Self::Box { half_extents } => Hull::of_box(half_extents),
            Self::Sphere { radius } => Hull { half: [0.0; 3], radius: radius.abs() },
            Self::Capsule { radius, half_height } => {
                let mut half = [0.0; 3];
                half[index_of(up)] = half_height.abs();
                Hull { half, radius: radius.abs() }
            }
        }
    }
}

pub(super) fn index_of(up: UpAxis) -> usize {
    if up == UpAxis::Y { 1 } else { 2 }
}

/// Any shape, as the points within `radius` of a box. With a radius, the box is at most a segment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Hull {
    pub(super) half: [f32; 3],
    pub(super) radius: f32,
}

impl Hull {
    pub(super) const POINT: Self = Self { half: [0.0; 3], radius: 0.0 };

    #[inline]
    pub(super) fn of_box(half_extents: [f32; 3]) -> Self {
        Self { half: half_extents.map(f32::abs), radius: 0.0 }
    }

    /// The half-extents of the box round it.
    #[inline]
    pub(super) fn bounding_half(self) -> [f64; 3] {
        add(widen(self.half), [self.radius.into(); 3])
    }

    /// The largest of those.
    #[inline]
    pub(super) fn size(self) -> f64 {
        largest(self.bounding_half())
    }

    pub(super) fn is_flat(self) -> bool {
        self.bounding_half().contains(&0.0)
    }

    #[inline]
    pub(super) fn moving(self, start: [f32; 3], end: [f32; 3]) -> Trace {
        Trace { start, end, hull: self }
    }

    #[inline]
    pub(super) fn at(self, centre: [f32; 3]) -> Trace {
        self.moving(centre, centre)
    }
}

/// A hull whose centre moves in a straight line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Trace {
    pub(super) start: [f32; 3],
    pub(super) end: [f32; 3],
    pub(super) hull: Hull,
}

impl Trace {
    #[inline]
    pub(super) fn is_finite(&self) -> bool {
        all_finite(&[self.start, self.end, self.hull.half]) && self.hull.radius.is_finite()
    }

    /// Its times are fractions.
    #[inline]
    pub(super) fn path(&self) -> Path {
        let origin = widen(self.start);
        Path {
            origin,
            motion: sub(widen(self.end), origin),
            half: widen(self.hull.half),
            radius: self.hull.radius.into(),
            until: 1.0,
        }
    }
}
