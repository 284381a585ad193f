use alloc::{vec, vec::Vec};
use core::ops::ControlFlow;

use super::bvh;
use crate::Level;
use crate::format::{Bounds, ClusterId, PolygonId, v2::BvhNode};
use crate::level::DrawCall;
use crate::query::Frustum;

/// What of the world may be seen from an eye. Make one, and [update](Self::update) it each frame:
/// that allocates nothing, unless one of the level's trees is over 64 deep.
///
/// ```
/// use absp::{Level, query::VisibleSet};
///
/// # let bytes = include_bytes!("../../../spec/conformance/v2/valid/pool.absp");
/// let level = Level::from_bytes(bytes)?;
/// let mut visible = VisibleSet::new(&level);
///
/// visible.update([64.0, 64.0, 48.0], None);
/// let indices: usize = visible.draw_calls().map(|call| call.indices.len()).sum();
/// assert_eq!(indices, 3 * visible.triangle_count());
/// # Ok::<(), absp::Fault>(())
/// ```
///
/// The models of entities move, so they are not in it. Ask [`Level::may_see_box`] about each.
#[derive(Clone)]
pub struct VisibleSet<'l> {
    level: &'l Level<'l>,
    set: OwnedVisibleSet,
}

/// A [`VisibleSet`] with no lifetime, to store beside its level. Each call is given the level.
///
/// ```
/// use absp::{Level, query::OwnedVisibleSet};
///
/// struct Game {
///     level: Level<'static>,
///     visible: OwnedVisibleSet,
/// }
///
/// # let bytes = include_bytes!("../../../spec/conformance/v2/valid/pool.absp");
/// let level = Level::from_bytes(bytes)?;
/// let mut game = Game { visible: OwnedVisibleSet::new(&level), level };
/// game.visible.update(&game.level, [64.0, 64.0, 48.0], None);
/// assert!(game.visible.draw_calls(&game.level).count() > 0);
/// # Ok::<(), absp::Fault>(())
/// ```
///
/// It may be updated with any level. Between updates, give it the one that it was last updated with.
#[derive(Clone, Default)]
pub struct OwnedVisibleSet {
    clusters: Vec<ClusterId>,
    polygons: Vec<PolygonId>,
    /// A bit for each of the level's polygons, set for those in `polygons`.
    marks: Vec<u64>,
    /// Clusters or polygons that are being sorted, each after its distance.
    ranked: Vec<(u32, u32)>,
}

impl<'l> VisibleSet<'l> {
    /// An empty set.
    pub fn new(level: &'l Level<'l>) -> Self {
        Self { level, set: OwnedVisibleSet::new(level) }
    }

    /// Finds what may be seen from `eye`, less the clusters that are outside `frustum`. From a
    /// point with no [cluster](Level::cluster_at) that is everything, less the polygons outside it.
    pub fn update(&mut self, eye: [f32; 3], frustum: Option<&Frustum>) {
        self.set.update(self.level, eye, frustum);
    }

    /// The clusters, nearest first.
    pub fn clusters(&self) -> &[ClusterId] {
        self.set.clusters()
    }

    /// The drawn polygons, each once, roughly from near to far.
    pub fn polygons(&self) -> &[PolygonId] {
        self.set.polygons()
    }

    /// How many triangles those polygons have.
    pub fn triangle_count(&self) -> usize {
        self.set.triangle_count(self.level)
    }

    /// The ranges of the index buffer that draw those polygons, in rising order. In a compiled
    /// level, all the calls of one material are therefore together.
    pub fn draw_calls(&self) -> impl Iterator<Item = DrawCall> {
        self.set.draw_calls(self.level)
    }
}

impl OwnedVisibleSet {
    /// An empty set, with room for all of a level.
    pub fn new(level: &Level<'_>) -> Self {
        let (clusters, polygons) =
            (level.as_raw().clusters.len(), level.models()[0].polygons.range().len());
        Self {
            clusters: Vec::with_capacity(clusters),
            polygons: Vec::with_capacity(polygons),
            marks: vec![0; level.polygons().len().div_ceil(64)],
            ranked: Vec::with_capacity(clusters.max(polygons)),
        }
    }

    /// See [`VisibleSet::update`].
    pub fn update(&mut self, level: &Level<'_>, eye: [f32; 3], frustum: Option<&Frustum>) {
        let raw = level.as_raw();
        self.marks.clear();
        self.marks.resize(level.polygons().len().div_ceil(64), 0);
        self.polygons.clear();
        let Some(own) = level.cluster_at(eye) else {
            self.set_clusters(level, (0..raw.clusters.len() as u32).map(ClusterId), eye, frustum);
            return self.add_all_polygons(level, eye, frustum);
        };
        self.set_clusters(level, level.row(own).clusters(), eye, frustum);
        for cluster in &self.clusters {
            let listed =
                raw.cluster_polygons[raw.clusters[cluster.index()].polygons.range()].iter();
            self.polygons.extend(
                listed.map(|&id| PolygonId(id)).filter(|&id| mark(&mut self.marks, level, id)),
            );
        }
    }

    /// The clusters, nearest first.
    pub fn clusters(&self) -> &[ClusterId] {
        &self.clusters
    }

    /// The drawn polygons, each once, roughly from near to far.
    pub fn polygons(&self) -> &[PolygonId] {
        &self.polygons
    }

    /// How many triangles those polygons have.
    pub fn triangle_count(&self, level: &Level<'_>) -> usize {
        self.polygons
            .iter()
            .filter_map(|id| Some(level.polygons().get(id.index())?.triangles.range().len()))
            .sum()
    }

    /// See [`VisibleSet::draw_calls`].
    pub fn draw_calls(&self, level: &Level<'_>) -> impl Iterator<Item = DrawCall> {
        let marked = self.marks.iter().enumerate().flat_map(|(word, &bits)| {
            let rests =
                core::iter::successors(Some(bits), |rest| Some(rest & rest.wrapping_sub(1)));
            rests
                .take_while(|&rest| rest != 0)
                .map(move |rest| 64 * word + rest.trailing_zeros() as usize)
        });
        DrawCall::covering(marked.filter_map(|index| level.polygons().get(index)))
    }

    fn set_clusters(
        &mut self,
        level: &Level<'_>,
        clusters: impl Iterator<Item = ClusterId>,
        eye: [f32; 3],
        frustum: Option<&Frustum>,
    ) {
        self.ranked.clear();
        for cluster in clusters {
            let bounds = &level.as_raw().clusters[cluster.index()].bounds;
            if !frustum.is_some_and(|frustum| frustum.culls_box(bounds)) {
                self.ranked.push((rank(bounds, eye), cluster.0));
            }
        }
        self.ranked.sort_unstable();
        self.clusters.clear();
        self.clusters.extend(self.ranked.iter().map(|ranked| ClusterId(ranked.1)));
    }

    fn add_all_polygons(&mut self, level: &Level<'_>, eye: [f32; 3], frustum: Option<&Frustum>) {
        let raw = level.as_raw();
        let world = &level.models()[0];
        self.ranked.clear();
        let mut add = |id: PolygonId| {
            if world.polygons.range().contains(&id.index()) && mark(&mut self.marks, level, id) {
                let bounds = raw.bounds_of(raw.polygons[id.index()].triangles).unwrap_or_default();
                self.ranked.push((rank(&bounds, eye), id.0));
            }
        };
        match frustum {
            None => world.polygons.range().for_each(|index| add(PolygonId(index as u32))),
            Some(frustum) => {
                let accepts = |node: &BvhNode| {
                    core::array::from_fn(|slot| match node.child(slot) {
                        Some((_, bounds)) if !frustum.culls_box(&bounds) => node.children[slot],
                        _ => 0,
                    })
                };
                for root in [world.faces, world.sheets] {
                    let _ = bvh::search(&raw.bvh, root, accepts, |id| {
                        add(id);
                        ControlFlow::Continue(())
                    });
                }
            }
        }
        self.ranked.sort_unstable();
        self.polygons.extend(self.ranked.iter().map(|ranked| PolygonId(ranked.1)));
    }
}

impl core::fmt::Debug for VisibleSet<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.set.fmt(f)
    }
}

impl core::fmt::Debug for OwnedVisibleSet {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("VisibleSet")
            .field("clusters", &self.clusters)
            .field("polygons", &self.polygons)
            .finish()
    }
}

/// Returns whether the polygon is drawn, and was not marked before.
#[inline]
fn mark(marks: &mut [u64], level: &Level<'_>, id: PolygonId) -> bool {
    let (word, bit) = (&mut marks[id.index() / 64], 1 << (id.0 % 64));
    let is_new = *word & bit == 0 && level.polygons()[id.index()].is_drawn();
    *word |= if is_new { bit } else { 0 };
    is_new
}

/// Sorts as the distance from the eye to a box does.
fn rank(bounds: &Bounds, eye: [f32; 3]) -> u32 {
    let gaps = [0, 1, 2]
        .map(|axis| (bounds.min[axis] - eye[axis]).max(eye[axis] - bounds.max[axis]).max(0.0));
    gaps.iter().map(|gap| gap * gap).sum::<f32>().to_bits()
}
