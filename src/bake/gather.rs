//! Rays over the hemisphere, from some of a chart's texels. One set serves dirt, the sky and every
//! bounce, as each ray's hit is kept.
//!
//! The samples are on a coarse grid, which is refined where they differ and wherever a wall runs
//! between them. Other texels blend the four round them.

use glam::{IVec2, Vec2, Vec3};
use rayon::prelude::*;
use std::f32::consts::{FRAC_PI_2, TAU};
use std::ops::{Add, Mul};

use super::charts::{Chart, NO_CHART};
use super::stage::Stage;
use super::texels::{State, Texel, neighbours};
use super::tracer::Tracer;
use crate::format::ModelId;

/// The texels along a side of a coarse cell: of the samples, and of the light that bounces.
pub const STRIDE: i32 = 4;
/// The light of this cell is the sky's, and that of the next is none.
pub const SKY: usize = 0;
const DARK: usize = 1;
/// A cell is refined if its corners differ by more: in dirt, or as a share of their light.
const DIRT_STEP: f32 = 0.2;
const LIGHT_STEP: f32 = 0.35;

/// What a ray hit: a cell of bounced light, and in the low byte the share of that which arrives.
#[derive(Clone, Copy)]
pub struct Seen(u32);

/// Numbers the cells of bounced light.
pub struct Cells<'a> {
    charts: &'a [Chart],
    /// The first of each chart, and then how many there are.
    pub firsts: Vec<usize>,
}

pub struct Gatherer<'a> {
    pub stage: &'a Stage<'a>,
    pub tracer: &'a Tracer<'a>,
    pub cells: &'a Cells<'a>,
    /// Each round the z axis, with its weights for light and for dirt.
    pub directions: Vec<(Vec3, f32, f32)>,
    pub reach: f32,
    /// The light that leaves each cell before any bounce, to tell where to refine.
    pub estimate: &'a [Vec3],
}

pub struct Sample {
    /// The share of light that dirt leaves.
    pub clean: f32,
    /// One for each direction, or none if only dirt is wanted.
    seen: Box<[Seen]>,
    brightness: f32,
}

#[derive(Default)]
pub struct Gathered {
    pub samples: Vec<Sample>,
    /// Rectangles that cover the lit texels, each with the samples at its corners.
    patches: Vec<([IVec2; 2], [Option<u32>; 4])>,
}

impl Seen {
    #[inline]
    pub fn light(self, cells: &[Vec3]) -> Vec3 {
        cells[(self.0 >> 8) as usize] * (f32::from(self.0 as u8) / 255.0)
    }
}

impl<'a> Cells<'a> {
    pub fn new(charts: &'a [Chart]) -> Self {
        let mut firsts = vec![DARK + 1];
        charts.iter().for_each(|chart| {
            firsts.push(firsts[firsts.len() - 1] + Self::counts(chart).element_product() as usize)
        });
        Self { charts, firsts }
    }

    fn counts(chart: &Chart) -> IVec2 {
        (chart.size + STRIDE - 1) / STRIDE
    }

    /// Which of its chart's cells has a texel.
    #[inline]
    pub fn within(chart: &Chart, texel: IVec2) -> usize {
        (texel.y / STRIDE * Self::counts(chart).x + texel.x / STRIDE) as usize
    }

    /// The first texel of one of a chart's cells.
    pub fn corner(chart: &Chart, cell: usize) -> IVec2 {
        let columns = Self::counts(chart).x;
        IVec2::new(cell as i32 % columns, cell as i32 / columns) * STRIDE
    }

    /// What a ray sees, and how far off. For the sky, that is infinite.
    #[inline]
    pub fn look(
        &self,
        tracer: &Tracer<'_>,
        [start, way]: [Vec3; 2],
        [reach, near]: [f32; 2],
        model: ModelId,
    ) -> (Seen, f32) {
        let hit = tracer.cast(start, way, reach, model).filter(|hit| !hit.blocker.is_sky);
        let Some(hit) = hit else { return (Seen((SKY as u32) << 8 | 255), f32::INFINITY) };
        let number = hit.chart;
        let cell = (number != NO_CHART).then(|| {
            let chart = &self.charts[number as usize];
            let texel = (chart.place(start + way * hit.distance) + 0.5)
                .as_ivec2()
                .clamp(IVec2::ZERO, chart.size - 1);
            self.firsts[number as usize] + Self::within(chart, texel)
        });
        let share = (hit.distance * hit.distance / (near * near)).min(1.0);
        let cell = cell.filter(|&cell| cell < 1 << 24).unwrap_or(DARK);
        (Seen((cell as u32) << 8 | (share * 255.0 + 0.5) as u32), hit.distance)
    }
}

/// A spiral over the hemisphere. Dirt weighs each angle from the normal alike, and light follows the
/// cosine, so the spiral is spaced for dirt if there is any.
pub fn directions(count: usize, dirt_angle: Option<f32>) -> Vec<(Vec3, f32, f32)> {
    let direction = |number: usize| {
        let share = (number as f32 + 0.5) / count as f32;
        let angle = if dirt_angle.is_some() { share * FRAC_PI_2 } else { share.sqrt().asin() };
        let ((sin, cos), turn) =
            (angle.sin_cos(), Vec2::from_angle(TAU * (number as f32 * 0.618_034).fract()));
        let is_dirt = dirt_angle.is_some_and(|most| number == 0 || angle.to_degrees() <= most);
        (
            (turn * sin).extend(cos),
            if dirt_angle.is_some() { sin * cos } else { 1.0 },
            f32::from(u8::from(is_dirt)),
        )
    };
    let all: Vec<_> = (0..count).map(direction).collect();
    let (light, dirt) =
        all.iter().fold((0.0, 0.0), |(light, dirt), one| (light + one.1, dirt + one.2));
    all.into_iter()
        .map(|(way, for_light, for_dirt)| (way, for_light / light, for_dirt / f32::max(dirt, 1.0)))
        .collect()
}

impl Gatherer<'_> {
    pub fn light(&self, sample: &Sample, cells: &[Vec3]) -> Vec3 {
        sample
            .seen
            .iter()
            .zip(&self.directions)
            .map(|(seen, direction)| seen.light(cells) * direction.1)
            .sum()
    }

    fn sample(&self, texel: &Texel) -> Sample {
        let (face, lighting) = (&self.stage.faces[texel.triangle as usize], self.stage.lighting);
        let (mut across, mut along) = texel.normal.any_orthonormal_pair();
        // The same rays from every point would make bands, and smoothing removes noise better.
        if self.stage.is_physical {
            let (sin, cos) = (TAU * texel.noise().x).sin_cos();
            (across, along) = (across * cos + along * sin, along * cos - across * sin);
        }
        let mut openness = 0.0;
        let look = |&(local, _, for_dirt): &(Vec3, f32, f32)| {
            let way = across * local.x + along * local.y + texel.normal * local.z;
            // A smooth normal can lean so far that a ray would go into its own surface.
            let way = way - face.normal * (2.0 * way.dot(face.normal).min(0.0));
            let (seen, distance) = self.cells.look(
                self.tracer,
                [texel.point, way],
                [self.reach, lighting.bounce.near],
                face.model,
            );
            openness += for_dirt * (distance / lighting.dirt.depth).min(1.0);
            seen
        };
        let mut seen: Box<[_]> = self.directions.iter().map(look).collect();
        if self.estimate.is_empty() {
            seen = Box::default();
        }
        let dirt =
            (1.0 - openness).max(0.0).powf(lighting.dirt.exponent).min(1.0) * lighting.dirt.scale;
        let has_dirt = self.directions[0].2 > 0.0 && !face.lighting.ignores_dirt && dirt > 0.0;
        let sample = Sample {
            clean: if has_dirt { (1.0 - dirt).max(0.0) } else { 1.0 },
            seen,
            brightness: 0.0,
        };
        Sample { brightness: self.light(&sample, self.estimate).max_element(), ..sample }
    }

    pub fn on_chart(&self, chart: &Chart, texels: &[Texel]) -> Gathered {
        let (mut done, mut sample_at) = (Gathered::default(), vec![None; chart.area()]);
        let counts = ((chart.size - 1 + STRIDE - 1) / STRIDE).max(IVec2::ONE);
        let line = |step: IVec2| step * (chart.size - 1) / counts;
        let steps = (0..counts.element_product())
            .map(|number| IVec2::new(number % counts.x, number / counts.x));
        let mut pending: Vec<_> = steps.map(|step| [line(step), line(step + 1)]).collect();
        let corners = |[low, high]: [IVec2; 2]| {
            [low, IVec2::new(high.x, low.y), IVec2::new(low.x, high.y), high]
                .map(|at| chart.index(at))
        };
        while !pending.is_empty() {
            pending.retain(|&patch| inside(chart, patch).any(|index| texels[index].is_lit()));
            let mut wanted = Vec::new();
            for index in pending
                .iter()
                .flat_map(|&patch| corners(patch))
                .filter(|&index| texels[index].is_lit())
            {
                sample_at[index].get_or_insert_with(|| {
                    wanted.push(index);
                    (done.samples.len() + wanted.len() - 1) as u32
                });
            }
            done.samples.par_extend(
                wanted.into_par_iter().with_min_len(4).map(|index| self.sample(&texels[index])),
            );
            for patch @ [low, high] in std::mem::take(&mut pending) {
                let samples = corners(patch).map(|index| sample_at[index]);
                let own = samples.iter().flatten().map(|&sample| &done.samples[sample as usize]);
                let is_walled = || {
                    inside(chart, patch).any(|index| {
                        texels[index].walls != 0 || texels[index].state == State::Buried
                    })
                };
                let is_fine = match (high - low).max_element() {
                    ..=1 => true,
                    2 => own.count() > 0 && !is_walled(),
                    _ => own.clone().count() >= 3 && !is_walled() && are_alike(own),
                };
                if is_fine {
                    done.patches.push((patch, samples));
                    continue;
                }
                let halves = |low: i32, high: i32| {
                    let middle = if high - low > 1 { low.midpoint(high) } else { high };
                    [Some([low, middle]), (middle < high).then_some([middle, high])]
                        .into_iter()
                        .flatten()
                };
                for [top, bottom] in halves(low.y, high.y) {
                    pending.extend(
                        halves(low.x, high.x).map(|[left, right]| {
                            [IVec2::new(left, top), IVec2::new(right, bottom)]
                        }),
                    );
                }
            }
        }
        done
    }
}

fn inside(chart: &Chart, [low, high]: [IVec2; 2]) -> impl Iterator<Item = usize> {
    (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| chart.index(IVec2::new(x, y))))
}

fn are_alike<'s>(samples: impl Iterator<Item = &'s Sample>) -> bool {
    let values = samples.map(|sample| Vec2::new(sample.clean, sample.brightness));
    let [least, most] =
        values.fold([Vec2::MAX, Vec2::ZERO], |[least, most], one| [least.min(one), most.max(one)]);
    most.x - least.x <= DIRT_STEP && most.y - least.y <= LIGHT_STEP * most.y
}

impl Gathered {
    /// From a value for each sample to one for each texel.
    pub fn spread<T: Copy + Default + Add<Output = T> + Mul<f32, Output = T>>(
        &self,
        chart: &Chart,
        values: &[T],
    ) -> Vec<T> {
        let mut all = vec![T::default(); chart.area()];
        for &([low, high], samples) in &self.patches {
            let per_side = 1.0 / (high - low).max(IVec2::ONE).as_vec2();
            for texel in
                (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
            {
                let Vec2 { x, y } = (texel - low).as_vec2() * per_side;
                let weights = [(1.0 - x) * (1.0 - y), x * (1.0 - y), (1.0 - x) * y, x * y];
                // Where a corner has no sample, a texel must not be left with weights of 0 alone.
                let least = if samples.contains(&None) && (high - low).max_element() > 1 {
                    1e-6
                } else {
                    0.0
                };
                let known = samples.iter().zip(weights).filter_map(|(sample, weight)| {
                    Some((values[(*sample)? as usize], weight + least))
                });
                let (sum, total) = known
                    .fold((T::default(), 0.0), |(sum, total), (value, weight)| {
                        (sum + value * weight, total + weight)
                    });
                if total > 0.0 {
                    all[chart.index(texel)] = sum * (1.0 / total);
                }
            }
        }
        all
    }
}

/// Gives each lit texel the mean of itself and its neighbours, so many times over.
pub fn smooth(chart: &Chart, texels: &[Texel], mut values: Vec<Vec3>, times: usize) -> Vec<Vec3> {
    for _ in 0..times {
        let mean = |index: usize| {
            let others = neighbours(chart, texels, index);
            let (sum, count) = others.fold((values[index], 1.0), |(sum, count), other| {
                (sum + values[other], count + 1.0)
            });
            sum / count
        };
        values = (0..values.len()).into_par_iter().with_min_len(4096).map(mean).collect();
    }
    values
}
