//! The light that comes straight from lamps, for a tile of points and one lamp at a time.

use glam::Vec3;
use rayon::prelude::*;

use super::charts::Chart;
use super::lamps::{Shining, Source};
use super::stage::Stage;
use super::sums::{Passes, Sum};
use super::texels::{Texel, tiles};
use super::tracer::Tracer;
use crate::bvh::{Packet, RAYS};
use crate::format::ModelId;

/// The direct light of a chart.
pub struct Direct {
    /// For each tile, the indices of its lit texels, and their light in each sum that has any.
    tiles: Vec<(Vec<u32>, Vec<(Sum, Vec<Vec3>)>)>,
    area: usize,
}

impl Direct {
    /// Those but the steady light, in order.
    pub fn styles(&self) -> Vec<u8> {
        let sums = self.tiles.iter().flat_map(|tile| &tile.1).map(|(sum, _)| sum.style);
        let mut styles: Vec<_> = sums.filter(|&style| style != 0).collect();
        styles.sort_unstable();
        styles.dedup();
        styles
    }

    /// For each texel.
    pub fn of_style(&self, style: u8) -> Vec<Passes> {
        let mut all = vec![Passes::default(); self.area];
        for (indices, sums) in &self.tiles {
            for (sum, lights) in sums.iter().filter(|(sum, _)| sum.style == style) {
                indices
                    .iter()
                    .zip(lights)
                    .for_each(|(&index, &light)| all[index as usize][sum.pass as usize] = light);
            }
        }
        all
    }
}

pub fn on_chart(
    stage: &Stage<'_>,
    tracer: &Tracer<'_>,
    lamps: &[&Shining],
    chart: &Chart,
    texels: &[Texel],
) -> Direct {
    let face = &stage.faces[chart.triangles[0] as usize];
    let lamps = if face.lighting.ignores_lamps { &[] } else { lamps };
    // Real light is that on the surface itself. Quake's tools take it where their rays start.
    let sink = if stage.lighting.tone.exponent == 1.0 { stage.lift } else { 0.0 };
    let light = |tile| {
        let indices: Vec<_> = Iterator::filter(tile, |&index: &usize| texels[index].is_lit())
            .map(|index| index as u32)
            .collect();
        let own: Vec<_> = indices.iter().map(|&index| &texels[index as usize]).collect();
        let points: Vec<_> =
            own.iter().map(|texel| [texel.point, texel.point - texel.normal * sink]).collect();
        let landing = |lamp: &Shining, ray: usize, way: Vec3| {
            let cosine = own[ray].normal.dot(way);
            lamp.landing(if face.lighting.is_lit_from_behind { cosine.abs() } else { cosine })
        };
        let mut sums = Vec::<(Sum, Vec<Vec3>)>::new();
        shine(stage, tracer, lamps, (&points, face.model), landing, |lamp, lit| {
            let known = sums.iter().position(|(sum, _)| *sum == lamp.sum).unwrap_or_else(|| {
                sums.push((lamp.sum, vec![Vec3::ZERO; points.len()]));
                sums.len() - 1
            });
            lit.for_each(|(ray, _, strength)| {
                lamp.sum.pass.add(&mut sums[known].1[ray], lamp.colour * strength)
            });
        });
        (indices, sums)
    };
    Direct { tiles: tiles(chart).map(light).collect(), area: chart.area() }
}

/// The points that a lamp lights: each one's number, its way to the lamp, and what multiplies the
/// lamp's colour there.
pub struct Lit<'a> {
    left: u64,
    arrivals: &'a [(Vec3, f32); RAYS],
}

impl Iterator for Lit<'_> {
    type Item = (usize, Vec3, f32);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let ray = (self.left != 0).then(|| self.left.trailing_zeros() as usize % RAYS)?;
        self.left &= self.left - 1;
        Some((ray, self.arrivals[ray].0, self.arrivals[ray].1))
    }
}

/// Visits each lamp that lights any of up to 64 points of a model. Each point is where its rays start,
/// and where its light is worked out. `landing` is given a point's number and its way to a lamp.
#[inline(always)]
pub fn shine(
    stage: &Stage<'_>,
    tracer: &Tracer<'_>,
    lamps: &[&Shining],
    (points, model): (&[[Vec3; 2]], ModelId),
    landing: impl Fn(&Shining, usize, Vec3) -> f32,
    mut visit: impl FnMut(&Shining, Lit<'_>),
) {
    let bounds = points
        .iter()
        .fold([Vec3::MAX, Vec3::MIN], |[low, high], at| [low.min(at[1]), high.max(at[1])]);
    let (mut packet, mut arrivals) = (Packet::default(), [(Vec3::ZERO, 0.0); RAYS]);
    for &lamp in lamps.iter().filter(|lamp| lamp.reaches(bounds)) {
        packet.active = 0;
        for (ray, &[start, point]) in points.iter().enumerate().take(RAYS) {
            let ((way, fading), motion) = match &lamp.source {
                Source::Point(bulb) => (bulb.seen_from(point, stage.lift), bulb.position - start),
                Source::Sun(way) => ((*way, 1.0), *way * 1.01 * stage.diagonal),
            };
            arrivals[ray] = (way, fading * landing(lamp, ray, way));
            if arrivals[ray].1 > 0.0 {
                packet.set(ray, start.into(), motion.into());
            }
        }
        if matches!(lamp.source, Source::Sun(_)) {
            tracer.end_at_sky(&mut packet);
        }
        tracer.shade(&mut packet, model);
        if packet.active != 0 {
            visit(lamp, Lit { left: packet.active, arrivals: &arrivals });
        }
    }
}
