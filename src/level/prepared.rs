//! What [`Level::prepare`](super::Level::prepare) keeps beside the records. `query::prepared` builds
//! and reads it.

use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::bvh::Bvh;
use crate::format::{ContentFlags, ModelId, PolygonId};

/// It follows from the records, so it makes no two levels differ. A clone shares it.
#[derive(Clone, Default)]
pub(crate) struct Prepared(pub(crate) OnceLock<Arc<[Option<Box<PreparedModel>>]>>);

pub(crate) struct PreparedModel {
    /// The boundary of the model's tree, and its sheets. A quad's mask is the contents that change
    /// across it.
    pub(crate) bvh: Bvh<Face>,
    /// Those of each face, largest first.
    pub(crate) patches: Vec<Patch>,
    /// The largest coordinate of any face.
    pub(crate) size: f64,
    /// Every face is there up to this far from the origin, along each axis.
    pub(crate) reach: f64,
    /// A line of sight that is shorter than this is quicker in the tree.
    pub(crate) least_sight: f64,
    pub(crate) grid: Grid,
}

/// Cubes over a model's volumes, each with a place in the tree from which to look for the contents
/// at a point. Those at the sides stand for all that is beyond them too.
pub(crate) struct Grid {
    pub(crate) corner: [f32; 3],
    pub(crate) cells_per_unit: f32,
    pub(crate) counts: [u32; 3],
    /// The first axis runs fastest.
    pub(crate) links: Vec<u32>,
    /// A point may be this far outside its cell.
    pub(crate) margin: f32,
    pub(crate) root: u32,
}

/// A convex piece of a volume's surface, or a triangle of a sheet.
#[derive(Clone, Copy, Default)]
pub(crate) struct Face {
    /// As the node that it lies on has it.
    pub(crate) plane: i32,
    /// The contents behind that plane.
    pub(crate) back: ContentFlags,
    pub(crate) drawn: PackedDrawn,
    /// How far its corners may be from their true places, in `query::prepared::error_unit`s.
    pub(crate) error: u16,
    pub(crate) kind: FaceKind,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum FaceKind {
    #[default]
    Volume,
    /// It borders a leaf with no volume, and only the tree knows what that does to a trace.
    Thin,
    Sheet,
}

/// A convex part of a drawn polygon that lies on a face, as seen along the axis nearest the face's
/// normal.
#[derive(Clone, Copy)]
pub(crate) struct Patch {
    /// Anticlockwise if it looks the way that the face's plane does.
    pub(crate) corners: [[f32; 2]; 4],
    pub(crate) polygon: PolygonId,
}

/// What is drawn on a face.
pub(crate) enum Drawn {
    Whole(PolygonId),
    /// A run of the model's patches.
    Among {
        first: usize,
        count: usize,
    },
    /// Perhaps nothing. The model's stored hierarchy can say.
    Unknown,
}

/// A count in the low bits, and an index above. A count of 0 is one polygon, and index 0 is unknown.
#[derive(Clone, Copy, Default)]
pub(crate) struct PackedDrawn(u32);

impl PackedDrawn {
    const COUNT_BITS: u32 = 5;
    pub(crate) const MAX_COUNT: usize = (1 << Self::COUNT_BITS) - 1;

    /// What does not fit is unknown.
    pub(crate) fn new(drawn: Drawn) -> Self {
        let (index, count) = match drawn {
            Drawn::Whole(polygon) => (polygon.index(), 0),
            Drawn::Among { first, count: count @ 1..=Self::MAX_COUNT } => (first, count as u32),
            _ => return Self(0),
        };
        let above = u32::try_from(index + 1)
            .ok()
            .and_then(|index| index.checked_mul(1 << Self::COUNT_BITS));
        Self(above.map_or(0, |above| above | count))
    }

    #[inline]
    pub(crate) fn get(self) -> Drawn {
        match ((self.0 >> Self::COUNT_BITS).checked_sub(1), self.0 as usize & Self::MAX_COUNT) {
            (None, _) => Drawn::Unknown,
            (Some(index), 0) => Drawn::Whole(PolygonId(index)),
            (Some(first), count) => Drawn::Among { first: first as usize, count },
        }
    }
}

impl Prepared {
    #[inline]
    pub(crate) fn model(&self, id: ModelId) -> Option<&PreparedModel> {
        self.0.get()?.get(id.index())?.as_deref()
    }
}

impl PartialEq for Prepared {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Prepared {}

impl fmt::Debug for Prepared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.get().is_some().fmt(f)
    }
}
