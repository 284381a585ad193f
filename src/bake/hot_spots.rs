//! Cells that reflect far more than the rest, such as the ceiling over a bulb. Gathering rays would hit
//! them by luck and leave blotches, so what they have too much of is given out by a lamp.

use glam::{IVec2, Vec3};
use std::f32::consts::PI;

use super::charts::Chart;
use super::direct::Direct;
use super::gather::{Cells, STRIDE};
use super::lamps::{self, Shining};
use super::stage::Stage;
use super::sums::Pass;
use super::texels::{State, Texel};
use super::tracer::stops_rays;

/// A cell keeps at most this many times the mean. One ray of 256 that hits it then adds 3%.
const HOT: f32 = 8.0;
/// Past so many lamps, each cell keeps as much as the next one has.
const MAX_LAMPS: usize = 256;
/// A cell gets a lamp if it has this many times what it may keep.
const WORTH_A_LAMP: f32 = 1.25;

#[derive(Default)]
pub struct HotSpots {
    pub lamps: Vec<Shining>,
    /// Each cell that has one, with the light that it took.
    taken: Vec<(usize, Vec3)>,
}

impl HotSpots {
    /// `reflected` is the light of lamps that leaves each cell.
    pub fn find(
        stage: &Stage<'_>,
        (charts, texels, direct): (&[Chart], &[Vec<Texel>], &[Direct]),
        cells: &Cells<'_>,
        reflected: &[Vec3],
    ) -> Self {
        let chart_of = |cell: usize| cells.firsts.partition_point(|&first| first <= cell) - 1;
        let brightness = |cell: usize| reflected[cell].max_element();
        let sum: f64 = reflected.iter().map(|cell| f64::from(cell.max_element())).sum();
        let mean = (sum / reflected.len() as f64) as f32;
        let mut hot: Vec<_> =
            (0..reflected.len()).filter(|&cell| brightness(cell) > HOT * mean).collect();
        hot.retain(|&cell| stops_rays(stage, charts[chart_of(cell)].triangles[0]));
        hot.sort_by(|&a, &b| brightness(b).total_cmp(&brightness(a)));
        let kept = hot.get(MAX_LAMPS).map_or(HOT * mean, |&cell| brightness(cell));
        hot.retain(|&cell| brightness(cell) > WORTH_A_LAMP * kept);
        hot.sort_unstable();

        let (many, mut found) = (lamps::many(mean, hot.len()), Self::default());

        for run in hot.chunk_by(|&a, &b| chart_of(a) == chart_of(b)) {
            let number = chart_of(run[0]);
            let (chart, light) = (&charts[number], direct[number].of_style(0));
            for &cell in run {
                let corner = Cells::corner(chart, cell - cells.firsts[number]);
                let members: Vec<_> = (0..STRIDE * STRIDE)
                    .map(|step| corner + IVec2::new(step % STRIDE, step / STRIDE))
                    .filter(|&at| chart.has(at))
                    .map(|at| chart.index(at))
                    .filter(|&index| texels[number][index].state == State::OnSurface)
                    .map(|index| {
                        let own =
                            light[index][Pass::Clean as usize] + light[index][Pass::Dirty as usize];
                        (&texels[number][index], own.max_element())
                    })
                    .collect();
                let (area, taken) = (
                    members.len() as f32 * chart.texel_size().powi(2),
                    reflected[cell] * (1.0 - kept / brightness(cell)),
                );
                let lamp = middle_of(&members).and_then(|texel| {
                    let normal = stage.faces[texel.triangle as usize].normal;
                    let mut lamp = lamps::disc(texel.point, normal, area, taken * area / PI);
                    lamp.has_dirt = stage.lighting.dirt.is_on_bounce;
                    Shining::new(stage, &lamp, many)
                });
                found.taken.extend(lamp.is_some().then_some((cell, taken)));
                found.lamps.extend(lamp);
            }
        }
        found
    }

    /// What is left of the light of cells, for the rays to gather.
    pub fn rest_of(&self, mut reflected: Vec<Vec3>) -> Vec<Vec3> {
        for &(cell, taken) in &self.taken {
            reflected[cell] = (reflected[cell] - taken).max(Vec3::ZERO);
        }
        reflected
    }
}

/// The texel that is nearest the centre of their light. That centre itself may be in a wall.
fn middle_of<'t>(members: &[(&'t Texel, f32)]) -> Option<&'t Texel> {
    let moment: Vec3 = members.iter().map(|&(texel, light)| texel.point * light).sum();
    let centre = moment / members.iter().map(|member| member.1).sum::<f32>();
    let distance = |texel: &Texel| texel.point.distance_squared(centre);
    members.iter().map(|member| member.0).min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
