//! The light that comes straight from lamps, for a tile of points and one lamp at a time.

use glam::{Vec2, Vec3};
use rayon::prelude::*;
use std::cell::LazyCell;

use super::Quality;
use super::charts::Chart;
use super::lamps::{Shining, Source};
use super::stage::Stage;
use super::sums::{Passes, Sum};
use super::texels::{Texel, corners_of, tiles};
use super::tracer::Tracer;
use crate::bvh::{Packet, RAYS};
use crate::format::ModelId;

/// The edge of a brighter lamp's shadow gets five rays for each point. Fainter ones, such as the
/// directions of a sky, take turns at the five starts.
const STRONG: f32 = 0.04;

/// The direct light of a chart.
pub struct Direct {
    tiles: Vec<Tile>,
    area: usize,
}

struct Tile {
    /// Those of its lit texels.
    indices: Vec<u32>,
    /// Their light, in each sum that has any.
    sums: Vec<(Sum, Vec<Vec3>)>,
}

impl Direct {
    /// Those but the steady light, in order.
    pub fn styles(&self) -> Vec<u8> {
        let sums = self.tiles.iter().flat_map(|tile| &tile.sums).map(|(sum, _)| sum.style);
        let mut styles: Vec<_> = sums.filter(|&style| style != 0).collect();
        styles.sort_unstable();
        styles.dedup();
        styles
    }

    /// For each texel.
    pub fn of_style(&self, style: u8) -> Vec<Passes> {
        let mut all = vec![Passes::default(); self.area];
        for Tile { indices, sums } in &self.tiles {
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
    let sink = if stage.is_physical { stage.lift } else { 0.0 };
    let sides = [Vec2::X, Vec2::Y].map(|way| chart.step(way));
    let is_exact = stage.is_physical && chart.is_flat && !face.lighting.is_lit_from_behind;
    let light = |tile| {
        let indices: Vec<_> = Iterator::filter(tile, |&index: &usize| texels[index].is_lit())
            .map(|index| index as u32)
            .collect();
        let own: Vec<_> = indices.iter().map(|&index| &texels[index as usize]).collect();
        let points: Vec<_> =
            own.iter().map(|texel| [texel.point, texel.point - texel.normal * sink]).collect();
        let landing = |lamp: &Shining, ray: usize, way: Vec3| {
            // The peak under a near bulb would otherwise count for all of a texel, or for none.
            if let (true, Source::Point(bulb)) =
                (is_exact && own[ray].normal.dot(face.normal) > 0.999, &lamp.source)
                && let Some(mean) = bulb.landing_on_square(points[ray][1], face.normal, sides)
            {
                return lamp.landing(mean);
            }
            let cosine = own[ray].normal.dot(way);
            lamp.landing(if face.lighting.is_lit_from_behind { cosine.abs() } else { cosine })
        };
        let spread = || {
            let is_wanted = chart.is_flat && stage.quality == Quality::Full;
            indices
                .iter()
                .filter(|_| is_wanted)
                .map(|&index| corners_of(chart, texels, index as usize))
                .collect()
        };
        let mut sums = Vec::<(Sum, Vec<Vec3>)>::new();
        shine(stage, tracer, lamps, (&points, face.model), landing, spread, |lamp, lit| {
            let known = sums.iter().position(|(sum, _)| *sum == lamp.sum).unwrap_or_else(|| {
                sums.push((lamp.sum, vec![Vec3::ZERO; points.len()]));
                sums.len() - 1
            });
            lit.for_each(|(ray, _, strength)| {
                lamp.sum.pass.add(&mut sums[known].1[ray], lamp.colour * strength)
            });
        });
        Tile { indices, sums }
    };
    Direct { tiles: tiles(chart).map(light).collect(), area: chart.area() }
}

/// The numbers of the bits that are set.
struct Rays(u64);

impl Iterator for Rays {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let ray = (self.0 != 0).then(|| self.0.trailing_zeros() as usize % RAYS)?;
        self.0 &= self.0 - 1;
        Some(ray)
    }
}

/// The points that a lamp lights: each one's number, its way to the lamp, and what multiplies the
/// lamp's colour there.
pub struct Lit<'a> {
    left: Rays,
    arrivals: &'a [(Vec3, f32); RAYS],
}

impl Iterator for Lit<'_> {
    type Item = (usize, Vec3, f32);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let ray = self.left.next()?;
        Some((ray, self.arrivals[ray].0, self.arrivals[ray].1))
    }
}

/// Visits each lamp that lights any of up to 64 points of a model. Each point is where its rays start,
/// and where its light is worked out. `landing` is given a point's number and its way to a lamp. `spread`
/// gives more starts round each point, or none, to smooth the edges of shadows with.
#[inline(always)]
pub fn shine(
    stage: &Stage<'_>,
    tracer: &Tracer<'_>,
    lamps: &[&Shining],
    (points, model): (&[[Vec3; 2]], ModelId),
    landing: impl Fn(&Shining, usize, Vec3) -> f32,
    spread: impl FnOnce() -> Vec<[Vec3; 4]>,
    mut visit: impl FnMut(&Shining, Lit<'_>),
) {
    let bounds = points
        .iter()
        .fold([Vec3::MAX, Vec3::MIN], |[low, high], at| [low.min(at[1]), high.max(at[1])]);
    let (mut packet, mut arrivals) = (Packet::default(), [(Vec3::ZERO, 0.0); RAYS]);
    let spread = LazyCell::new(spread);
    for (number, &lamp) in lamps.iter().enumerate().filter(|(_, lamp)| lamp.reaches(bounds)) {
        let motion_from = |start: Vec3| match &lamp.source {
            Source::Point(bulb) => bulb.position - start,
            Source::Sun(way) => *way * 1.01 * stage.diagonal,
        };
        let (mut facing, mut strongest) = (0, 0.0_f32);
        for (ray, &[_, point]) in points.iter().enumerate().take(RAYS) {
            let (way, fading) = match &lamp.source {
                Source::Point(bulb) => bulb.seen_from(point, stage.lift),
                Source::Sun(way) => (*way, 1.0),
            };
            arrivals[ray] = (way, fading * landing(lamp, ray, way));
            facing |= u64::from(arrivals[ray].1 > 0.0) << ray;
            strongest = strongest.max(arrivals[ray].1);
        }
        // Corners 0 to 3 are those of `spread`, and 4 is the point itself.
        let mut trace_from = |corner: usize| {
            for ray in Rays(facing) {
                let start = if corner < 4 && !spread.is_empty() {
                    spread[ray][corner]
                } else {
                    points[ray][0]
                };
                packet.set(ray, start.into(), motion_from(start).into());
            }
            if matches!(lamp.source, Source::Sun(_)) {
                tracer.end_at_sky(&mut packet);
            }
            tracer.shade(&mut packet, model);
            std::mem::take(&mut packet.active)
        };
        let is_strong = strongest * lamp.colour.max_element() > STRONG;
        let mut lit = trace_from(if is_strong { 4 } else { number % 5 });
        if is_strong && lit != 0 && lit != facing && !spread.is_empty() {
            let round = [0, 1, 2, 3].map(trace_from);
            for ray in Rays(facing) {
                arrivals[ray].1 *=
                    round.iter().chain([&lit]).filter(|&lit| lit >> ray & 1 == 1).count() as f32
                        / 5.0;
            }
            lit = round.into_iter().fold(lit, |all, lit| all | lit);
        }
        if lit != 0 {
            visit(lamp, Lit { left: Rays(lit), arrivals: &arrivals });
        }
    }
}
