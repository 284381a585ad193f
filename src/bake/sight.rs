//! Leaves out the lamps that the level's PVS hides.

use glam::Vec3;

use super::charts::Chart;
use super::lamps::{Shining, Source};
use super::stage::{FaceKind, Stage};
use crate::format::{ClusterId, ModelId};

pub struct Sight<'a> {
    stage: &'a Stage<'a>,
    /// Each polygon with each cluster that lists it, in order.
    listings: Vec<(u32, ClusterId)>,
    /// For each cluster, whether it lists a face of sky.
    has_sky: Vec<bool>,
}

impl<'a> Sight<'a> {
    pub fn new(stage: &'a Stage<'a>) -> Self {
        let raw = stage.level.as_raw();
        let is_sky = |polygon: u32| {
            let first = raw.polygons[polygon as usize].triangles.range().next();
            first.is_some_and(|triangle| stage.faces[triangle].kind == FaceKind::Sky)
        };
        let lists =
            || raw.clusters.iter().map(|cluster| &raw.cluster_polygons[cluster.polygons.range()]);
        let listings = lists()
            .zip((0..).map(ClusterId))
            .flat_map(|(list, id)| list.iter().map(move |&polygon| (polygon, id)));
        let mut listings: Vec<_> = listings.collect();
        listings.sort_unstable();
        let has_sky_elsewhere = !stage.lighting.suns_need_sky
            || stage
                .faces
                .iter()
                .any(|face| face.kind == FaceKind::Sky && face.model != ModelId::WORLD);
        let has_sky = lists()
            .map(|list| has_sky_elsewhere || list.iter().any(|&polygon| is_sky(polygon)))
            .collect();
        Self { stage, listings, has_sky }
    }

    pub fn lamps_for<'l>(&self, chart: &Chart, lamps: &'l [Shining]) -> Vec<&'l Shining> {
        let mut polygons: Vec<_> = chart
            .triangles
            .iter()
            .map(|&triangle| self.stage.faces[triangle as usize].polygon)
            .collect();
        polygons.sort_unstable();
        polygons.dedup();
        let clusters = polygons.into_iter().map(|polygon| {
            let rest =
                &self.listings[self.listings.partition_point(|listing| listing.0 < polygon)..];
            let own = &rest[..rest.partition_point(|listing| listing.0 == polygon)];
            (!own.is_empty()).then(|| own.iter().map(|listing| listing.1))
        });
        let clusters =
            clusters.collect::<Option<Vec<_>>>().map(|lists| lists.into_iter().flatten().collect());
        let corners = chart.triangles.iter().flat_map(|&triangle| self.stage.corners(triangle));
        let [low, high] =
            corners.fold([Vec3::MAX, Vec3::MIN], |[low, high], at| [low.min(at), high.max(at)]);
        self.lamps_in(
            clusters,
            [low - 2.0 * chart.texel_size(), high + 2.0 * chart.texel_size()],
            lamps,
        )
    }

    /// Those that may light something in a box, and in some `clusters` if those are known.
    pub fn lamps_in<'l>(
        &self,
        clusters: Option<Vec<ClusterId>>,
        bounds: [Vec3; 2],
        lamps: &'l [Shining],
    ) -> Vec<&'l Shining> {
        let near = lamps.iter().filter(|lamp| lamp.reaches(bounds));
        let Some(mut clusters) = clusters else { return near.collect() };
        clusters.sort_unstable();
        clusters.dedup();
        let mut is_seen = vec![false; self.has_sky.len()];
        clusters
            .into_iter()
            .flat_map(|own| self.stage.level.seen_from(own))
            .for_each(|seen| is_seen[seen.index()] = true);
        let sees_sky =
            is_seen.iter().zip(&self.has_sky).any(|(&is_seen, &has_sky)| is_seen && has_sky);
        let is_in_sight = |lamp: &&Shining| match &lamp.source {
            Source::Point(bulb) => bulb.cluster.is_none_or(|cluster| is_seen[cluster.index()]),
            Source::Sun(_) => sees_sky,
        };
        near.filter(is_in_sight).collect()
    }
}
