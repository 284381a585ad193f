//! What an engine asks of a map: collision, drawing order and vertex buffers.
//!
//! Prepare a [`Tree`] once, then share it between threads. Queries take `&self`, and allocate only
//! on trees that are unusually deep.
//!
//! ```
//! use absp::{Map, query::Tree};
//!
//! # let bytes = include_bytes!("../../spec/conformance/valid/room.absp");
//! // A room from (0, 0, 0) to (256, 128, 64).
//! let tree = Tree::new(Map::from_bytes(bytes)?);
//! assert!(tree.contents([-1.0, 64.0, 32.0]).is_solid());
//!
//! let hit = tree.cast_ray([128.0, 64.0, 32.0], [384.0, 64.0, 32.0]).unwrap();
//! assert_eq!((hit.fraction, hit.normal), (0.5, [-1.0, 0.0, 0.0]));
//! # Ok::<(), absp::Fault>(())
//! ```
//!
//! # Arguments that are not finite
//! A position or size with a NaN or an infinity counts as inside solid: traces report
//! [`start_solid`](Hit::start_solid), and nothing moves. From such an eye nothing is drawn.

mod buffers;
mod contact;
mod faces;
mod frustum;
mod hit;
mod order;
mod plane;
mod prepare;
mod ray;
mod slide;
mod sweep;

use alloc::vec::Vec;

pub use buffers::{Batch, Buffers};
pub use frustum::Frustum;
pub use hit::Hit;
pub use order::DrawOrder;
pub use slide::Slide;

use crate::Map;
use crate::format::MaterialId;
use crate::vector::widen;
use faces::Faces;
use plane::{Plane, each_way};
use prepare::{Brief, Link, Split};

/// A map, prepared for queries in time and memory linear in its size.
#[derive(Clone, Debug)]
pub struct Tree<'a> {
    map: Map<'a>,
    /// The plane and the material of each polygon.
    planes: Vec<Plane>,
    materials: Vec<Option<MaterialId>>,
    /// The nodes that decide between solid and empty. Collision looks at no others.
    splits: Vec<Split>,
    briefs: Vec<Brief>,
    root: Link,
    faces: Faces,
    /// Roughly the largest coordinate in the level.
    reach: f64,
}

/// What is at a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Contents {
    /// Open space.
    Empty,
    /// The inside of a wall.
    Solid,
}

impl Contents {
    /// Whether this is [`Solid`](Self::Solid).
    pub const fn is_solid(self) -> bool {
        matches!(self, Self::Solid)
    }
}

impl<'a> Tree<'a> {
    /// Prepares a map.
    pub fn new(map: Map<'a>) -> Self {
        prepare::prepare(map)
    }

    /// The map that was prepared.
    pub fn map(&self) -> &Map<'a> {
        &self.map
    }

    /// Gives the map back.
    pub fn into_map(self) -> Map<'a> {
        self.map
    }

    /// What is at `point`. A point exactly on a splitter's plane counts as in front of it.
    pub fn contents(&self, point: [f32; 3]) -> Contents {
        if !all_finite(&[point]) {
            return Contents::Solid;
        }
        let (ways, point) = (each_way(point), widen(point));
        let mut link = self.root;
        loop {
            link = if let Some(brief) = self.briefs.get(link.brief()) {
                brief.children[usize::from(ways[brief.facing as usize] < brief.level)]
            } else if let Some(split) = self.splits.get(link.split()) {
                split.children[usize::from(split.plane.height(point) < 0.0)]
            } else {
                return if link == Link::SOLID { Contents::Solid } else { Contents::Empty };
            };
        }
    }
}

fn all_finite(vectors: &[[f32; 3]]) -> bool {
    vectors.as_flattened().iter().all(|value| value.is_finite())
}
