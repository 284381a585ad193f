//! The brushes that seal a level or block sight.

use super::fragment::Fragment;
use super::occupancy::{Convex, Volumes};
use crate::format::ContentFlags;

/// What a brush does as structure.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Structural {
    /// It seals the level, and blocks sight.
    Opaque,
    /// It seals, and is seen through.
    Grate,
    /// It blocks sight, and lets the outside in.
    Curtain,
}

impl Structural {
    /// Whether it does all that `other` does.
    pub fn includes(self, other: Self) -> bool {
        self == Self::Opaque || self == other
    }
}

#[derive(Default)]
pub struct Structure {
    pub brushes: Vec<(Structural, Convex)>,
    pub walls: Vec<(Structural, Fragment)>,
    pub hints: Vec<Fragment>,
}

impl Structure {
    /// In the tree that the outside is flooded through, a grate has this alone.
    pub const GRATE: ContentFlags = ContentFlags::WINDOW;

    /// What keeps the outside out. An opaque brush is solid, and a grate too, so that a grate which is
    /// buried in it adds nothing.
    pub fn sealing(&self) -> (Vec<Fragment>, Volumes) {
        self.select(|kind| match kind {
            Structural::Opaque => Some(ContentFlags::SOLID | Self::GRATE),
            Structural::Grate => Some(Self::GRATE),
            Structural::Curtain => None,
        })
    }

    /// What blocks sight, all taken as solid.
    pub fn occluding(&self) -> (Vec<Fragment>, Volumes) {
        self.select(|kind| (kind != Structural::Grate).then_some(ContentFlags::SOLID))
    }

    fn select(
        &self,
        contents_of: fn(Structural) -> Option<ContentFlags>,
    ) -> (Vec<Fragment>, Volumes) {
        let walls = self.walls.iter().filter(|wall| contents_of(wall.0).is_some());
        let brushes = self.brushes.iter().filter_map(|(kind, convex)| {
            Some(Convex { contents: contents_of(*kind)?, ..convex.clone() })
        });
        (walls.map(|wall| wall.1.clone()).collect(), brushes.collect::<Vec<_>>().into())
    }
}
