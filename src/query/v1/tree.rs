use super::faces::Faces;
use super::link;
use super::prepare::{Prepared, prepare};
use crate::Map;
use crate::format::{ContentFlags, MaterialId, PolygonId};
use crate::query::face_search::{FaceSearch, Outcome};
use crate::query::hit::Hit;
use crate::query::path::Path;
use crate::query::plane::Plane;
use crate::query::shape::{Hull, Trace};
use crate::query::sheet::Sheet;
use crate::query::slide::{self, Obstacles, Slide};
use crate::query::view::{AxialSplit, Link, View};
use crate::query::{ray, sweep};
use crate::v1::PolygonPlane;
use crate::vector::Vector;

/// A map of version 1, prepared for queries in time and memory linear in its size.
#[derive(Clone, Debug)]
pub struct Tree<'a> {
    map: Map<'a>,
    prepared: Prepared,
}

/// What is at a point of a map of version 1.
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
        Self { prepared: prepare(&map), map }
    }

    /// The map that was prepared.
    pub fn map(&self) -> &Map<'a> {
        &self.map
    }

    /// Gives the map back.
    pub fn into_map(self) -> Map<'a> {
        self.map
    }

    pub(super) fn faces(&self) -> &Faces {
        &self.prepared.faces
    }

    /// What is at `point`. A point exactly on a splitter's plane counts as in front of it.
    pub fn contents(&self, point: [f32; 3]) -> Contents {
        if self.overlaps_box(point, [0.0; 3]) { Contents::Solid } else { Contents::Empty }
    }

    /// The first solid on the way from `start` to `end`, if there is any.
    ///
    /// A ray that only touches an edge or a corner, and goes on into empty space, does not hit.
    /// One that ends in solid always does.
    pub fn cast_ray(&self, start: [f32; 3], end: [f32; 3]) -> Option<Hit> {
        ray::cast_ray(self, start, end)
    }

    /// Whether [`cast_ray`](Self::cast_ray) would find nothing. It is quicker, as it looks for no
    /// polygon.
    pub fn line_of_sight(&self, from: [f32; 3], to: [f32; 3]) -> bool {
        ray::line_of_sight(self, from, to)
    }

    /// The first solid that a box meets as its centre moves from `start` to `end`.
    ///
    /// The box has its sides along the axes and reaches `half_extents` from its centre; their
    /// signs are ignored. Edges and corners are exact. Touching is not a hit: a box that rests on
    /// a floor can slide along it, and one placed at [`Hit::point`] is not in solid. A box of no
    /// size is a [ray](Self::cast_ray).
    ///
    /// ```
    /// # let bytes = include_bytes!("../../../spec/conformance/valid/room.absp");
    /// # let tree = absp::query::Tree::new(absp::Map::from_bytes(bytes)?);
    /// let hit = tree.sweep_box([64.0, 64.0, 40.0], [64.0, 64.0, -24.0], [16.0, 16.0, 8.0]).unwrap();
    /// assert_eq!(hit.point, [64.0, 64.0, 8.0]);
    /// assert!(!tree.overlaps_box(hit.point, [16.0, 16.0, 8.0]));
    /// # Ok::<(), absp::Fault>(())
    /// ```
    pub fn sweep_box(&self, start: [f32; 3], end: [f32; 3], half_extents: [f32; 3]) -> Option<Hit> {
        sweep::sweep(self, Hull::of_box(half_extents).moving(start, end))
    }

    /// Whether a box reaches into solid. Touching does not count; see [`sweep_box`](Self::sweep_box).
    #[inline]
    pub fn overlaps_box(&self, centre: [f32; 3], half_extents: [f32; 3]) -> bool {
        sweep::overlaps(self, centre, Hull::of_box(half_extents))
    }

    /// Moves a box from `start` towards `end`, sliding along whatever is in the way.
    ///
    /// The box stops a hair from each surface: 1/4096 of its largest half-extent, or a little more
    /// far from the origin. It does not climb steps, as a [`Character`](crate::query::Character) does.
    ///
    /// ```
    /// # let bytes = include_bytes!("../../../spec/conformance/valid/room.absp");
    /// # let tree = absp::query::Tree::new(absp::Map::from_bytes(bytes)?);
    /// // Down into the floor, and along it.
    /// let slide = tree.move_and_slide([32.0, 64.0, 24.0], [96.0, 64.0, -8.0], [16.0; 3]);
    /// assert_eq!(slide.position.map(f32::round), [96.0, 64.0, 16.0]);
    /// assert_eq!(slide.normals(), [[0.0, 0.0, 1.0]]);
    /// # Ok::<(), absp::Fault>(())
    /// ```
    pub fn move_and_slide(&self, start: [f32; 3], end: [f32; 3], half_extents: [f32; 3]) -> Slide {
        slide::slide(self, Hull::of_box(half_extents).moving(start, end))
    }
}

impl Obstacles for Tree<'_> {
    fn trace(&self, trace: Trace) -> Option<Hit> {
        sweep::sweep(self, trace)
    }

    fn is_blocked(&self, centre: [f32; 3], hull: Hull) -> bool {
        sweep::overlaps(self, centre, hull)
    }
}

impl View for Tree<'_> {
    type Plane = PolygonPlane;

    #[inline]
    fn root(&self) -> Link {
        self.prepared.root
    }

    #[inline]
    fn axial_split(&self, link: Link) -> Option<AxialSplit> {
        self.prepared.axial_splits.get(link::axial_index(link)).copied()
    }

    #[inline]
    fn split(&self, link: Link) -> Option<(PolygonPlane, [Link; 2])> {
        self.prepared.splits.get(link::split_index(link)).map(|split| (split.plane, split.children))
    }

    #[inline]
    fn blocks(&self, link: Link) -> bool {
        link == link::SOLID
    }

    fn contents(&self, _: Link) -> ContentFlags {
        ContentFlags::SOLID
    }

    /// Version 1 has none.
    fn visit_sheets(&self, _: impl FnOnce() -> Path, _: impl FnMut(&mut Path, Sheet)) {}

    fn extent(&self) -> f64 {
        self.prepared.extent
    }

    /// In files that our compiler wrote, the polygon is in the group of one of the links.
    #[inline]
    fn offer_polygons_beside(&self, links: &[Link], search: &mut FaceSearch) -> Outcome {
        links.iter().try_for_each(|&link| {
            let split = self.prepared.splits.get(link::split_index(link));
            let group = split.map_or(link::group(link), |split| split.group);
            self.faces().offer_group(&self.map, group, search)
        })
    }

    fn offer_all_polygons(&self, search: &mut FaceSearch) -> Outcome {
        self.faces().offer_all(&self.map, search)
    }

    fn polygon_normal(&self, polygon: PolygonId) -> Vector {
        self.faces().planes[polygon.index()].normal()
    }

    fn tolerance(&self) -> f64 {
        self.faces().tolerance
    }

    #[inline]
    fn material(&self, polygon: PolygonId) -> Option<MaterialId> {
        self.prepared.materials[polygon.index()]
    }
}
