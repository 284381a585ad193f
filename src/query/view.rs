//! What the collision queries need of a level. Each version supplies it, and they know no other.

use super::face_search::{FaceSearch, Outcome};
use super::math::Facing;
use super::path::Path;
use super::plane::Plane;
use super::sheet::Sheet;
use crate::format::{ContentFlags, MaterialId, PolygonId};
use crate::vector::Vector;

/// A node or a leaf. Only the [`View`] that gave it knows what the bits mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Link(pub(super) u32);

/// All that a walk needs of a split along an axis, which most are. Four fit in a cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
pub(super) struct AxialSplit {
    /// Front, then back.
    pub(super) children: [Link; 2],
    pub(super) facing: Facing,
    /// How far the plane is from the origin, the way that it faces.
    pub(super) distance: f32,
}

/// A BSP tree whose leaves either block a trace or let it through, the polygons on its surface,
/// and any sheets.
pub(super) trait View {
    type Plane: Plane;
    /// Whether a ray is stopped where it leaves a volume, and so meets faces from behind.
    const IS_INSIDE_OUT: bool = false;

    fn root(&self) -> Link;
    /// A quick form of [`split`](Self::split), for a node whose plane is along an axis.
    fn axial_split(&self, link: Link) -> Option<AxialSplit>;
    /// A node's plane, with its front and back children. None for a leaf.
    fn split(&self, link: Link) -> Option<(Self::Plane, [Link; 2])>;
    /// Whether this is a leaf that blocks.
    fn blocks(&self, link: Link) -> bool;
    /// The contents of a leaf that make it block.
    fn contents(&self, leaf: Link) -> ContentFlags;
    /// Roughly the largest coordinate at which anything can be touched.
    fn extent(&self) -> f64;

    /// Visits the sheets that block and are near a path. `visit` may shorten the path.
    fn visit_sheets(&self, path: impl FnOnce() -> Path, visit: impl FnMut(&mut Path, Sheet));

    /// Offers `search` the drawn polygons that are likeliest for a contact beside `links`.
    fn offer_polygons_beside(&self, links: &[Link], search: &mut FaceSearch) -> Outcome;
    /// Offers `search` every drawn polygon that is near its point.
    fn offer_all_polygons(&self, search: &mut FaceSearch) -> Outcome;
    /// The normal of a polygon as a whole, of any length.
    fn polygon_normal(&self, polygon: PolygonId) -> Vector;
    /// How far from a contact its polygon may be.
    fn tolerance(&self) -> f64;
    fn material(&self, polygon: PolygonId) -> Option<MaterialId>;

    /// The drawn polygon that holds the search's point, or else the one that comes nearest.
    #[inline]
    fn find_polygon(&self, search: &mut FaceSearch) -> Option<PolygonId> {
        self.offer_all_polygons(search).break_value().or_else(|| search.runner_up())
    }
}
