//! Indirect light: the sky, large glowing surfaces and bounces, and the dirt that the same rays find.

use glam::Vec3;
use rayon::prelude::*;

use super::Quality;
use super::charts::Chart;
use super::direct::{self, Direct};
use super::gather::{Cells, Gathered, Gatherer, SKY, directions, smooth};
use super::hot_spots::HotSpots;
use super::lamps::Shining;
use super::sight::Sight;
use super::stage::Stage;
use super::sums::Pass;
use super::texels::{ONWARD, State, Texel, lit_round};
use super::tracer::Tracer;

/// The hits of so many rays may be kept, which is 512 MB if every texel were a sample.
const MAX_RAYS: usize = 128 << 20;
/// Bounces stop when one adds less than this share of the light.
const SETTLED: f64 = 1e-3;

#[derive(Default)]
pub struct Indirect {
    /// For each chart. There are none if no ray was needed.
    charts: Vec<OnChart>,
    /// All the light that leaves each cell and is gathered, and the sky's. There are none if there is none.
    pub cells: Vec<Vec3>,
    /// Those that give the rest of the light that leaves cells.
    pub lamps: Vec<Shining>,
}

/// For each texel.
pub struct OnChart {
    /// The share of light that dirt leaves.
    pub clean: Vec<f32>,
    pub light: Vec<Vec3>,
}

impl Indirect {
    pub fn of_chart(&self, chart: usize) -> Option<&OnChart> {
        self.charts.get(chart)
    }
}

type Charts<'a> = (&'a [Chart], &'a [Vec<Texel>], &'a [Direct]);

/// `advance` is told the area of each chart when its rays have been cast.
pub fn solve(
    stage: &Stage<'_>,
    (tracer, sight): (&Tracer<'_>, &Sight<'_>),
    (charts, texels, direct): Charts<'_>,
    lamps_have_dirt: bool,
    advance: &(dyn Fn(usize) + Sync),
) -> Indirect {
    let lighting = stage.lighting;
    let sky = Vec3::from(lighting.sky).max(Vec3::ZERO).min(Vec3::splat(1e9));
    let has_light = stage.bounces > 0 || sky != Vec3::ZERO || stage.gathered_glow.contains(&true);
    let has_dirt =
        lamps_have_dirt || lighting.dirt.is_on_minimum || lighting.dirt.is_on_bounce && has_light;
    if !has_light && !has_dirt {
        return Indirect::default();
    }
    let (cells, each) = (&Cells::new(charts), || (0..charts.len()).into_par_iter().with_max_len(8));
    let in_cells = |light_on: &(dyn Fn(usize) -> Vec<Vec3> + Sync)| {
        let own = each().map(|chart| cell_means(&charts[chart], &texels[chart], &light_on(chart)));
        [vec![Vec3::ZERO; cells.firsts[0]], own.collect::<Vec<_>>().concat()].concat()
    };
    let times = |a: &[Vec3], b: &[Vec3]| a.iter().zip(b).map(|(a, b)| *a * *b).collect::<Vec<_>>();
    let plus = |a: &[Vec3], b: &[Vec3]| a.iter().zip(b).map(|(a, b)| *a + *b).collect::<Vec<_>>();
    let steady = |direct: &Direct, clean: &dyn Fn(usize) -> f32| {
        let passes = direct.of_style(0).into_iter().enumerate();
        passes
            .map(|(index, light)| {
                light[Pass::Clean as usize] + light[Pass::Dirty as usize] * clean(index)
            })
            .collect::<Vec<_>>()
    };
    let mut hot = HotSpots::default();
    let (mut albedos, mut own, mut estimate) = Default::default();
    if has_light {
        let of_texels = |of: fn(&Stage<'_>, &Texel, Vec3) -> Vec3| {
            in_cells(&|chart| {
                texels[chart]
                    .iter()
                    .map(|texel| of(stage, texel, texel.scattered(&charts[chart])))
                    .collect()
            })
        };
        (albedos, own) = (of_texels(albedo), of_texels(emission));
        own[SKY] = sky;
        let reflected = times(&albedos, &in_cells(&|chart| steady(&direct[chart], &|_| 1.0)));
        if stage.is_physical {
            hot = HotSpots::find(stage, (charts, texels, direct), cells, &reflected);
        }
        estimate = plus(&own, &hot.rest_of(reflected));
    }

    let wanted = match stage.quality {
        Quality::Fast => 32,
        _ if stage.is_physical => 256,
        _ => 48,
    };
    let count = (MAX_RAYS / texels.iter().map(Vec::len).sum::<usize>().max(1)).clamp(16, wanted);
    let directions = directions(count, has_dirt.then_some(lighting.dirt.degrees));
    let reach = if has_light {
        1.01 * stage.diagonal
    } else {
        lighting.dirt.depth.min(stage.diagonal).max(0.0)
    };
    let gatherer = Gatherer { stage, tracer, cells, directions, reach, estimate: &estimate };
    let gather = |chart: usize| {
        let gathered = gatherer.on_chart(&charts[chart], &texels[chart]);
        let clean = gathered.spread(
            &charts[chart],
            &gathered.samples.iter().map(|sample| sample.clean).collect::<Vec<_>>(),
        );
        advance(charts[chart].area());
        (gathered, clean)
    };
    let (gathered, clean): (Vec<Gathered>, Vec<Vec<f32>>) = each().map(gather).unzip();
    if !has_light {
        let charts = clean.into_iter().map(|clean| OnChart { clean, light: Vec::new() }).collect();
        return Indirect { charts, ..Indirect::default() };
    }

    let arriving = |chart: usize, cells: &[Vec3]| {
        let light = |sample| {
            gatherer.light(sample, cells)
                * if lighting.dirt.is_on_bounce { sample.clean } else { 1.0 }
        };
        gathered[chart].spread(
            &charts[chart],
            &gathered[chart].samples.par_iter().with_min_len(256).map(light).collect::<Vec<_>>(),
        )
    };
    let lit_by_lamps = in_cells(&|chart| steady(&direct[chart], &|index| clean[chart][index]));
    let reflected = hot.rest_of(times(&albedos, &lit_by_lamps));
    let of_hot_spots = |chart: usize| {
        let near = sight.lamps_for(&charts[chart], &hot.lamps);
        let light = direct::on_chart(stage, tracer, &near, &charts[chart], &texels[chart]);
        steady(&light, &|index| clean[chart][index])
    };
    let from_hot_spots: Option<Vec<_>> =
        (!hot.lamps.is_empty()).then(|| each().map(of_hot_spots).collect());
    // The light of lamps has bounced once when it is first gathered, and that of the sky not yet.
    let (mut total, mut last) = (plus(&own, &reflected), own);
    let energy =
        |cells: &[Vec3]| cells.iter().map(|cell| f64::from(cell.element_sum())).sum::<f64>();
    for bounce in 1..=stage.bounces {
        let mut added = match energy(&last) > 0.0 {
            true => times(&albedos, &in_cells(&|chart| arriving(chart, &last))),
            false => last,
        };
        if let Some(light) = from_hot_spots.as_ref().filter(|_| bounce == 2) {
            added = plus(&added, &times(&albedos, &in_cells(&|chart| light[chart].clone())));
        }
        total = plus(&total, &added);
        last = if bounce == 1 { plus(&added, &reflected) } else { added };
        if energy(&last) <= SETTLED * energy(&total) {
            break;
        }
    }
    let passes = if stage.is_physical { 6 } else { 1 };
    let light = |chart: usize| {
        if stage.faces[charts[chart].triangles[0] as usize].lighting.ignores_lamps {
            return Vec::new();
        }
        let gathered = smooth(&charts[chart], &texels[chart], arriving(chart, &total), passes);
        match &from_hot_spots {
            Some(light) => plus(&gathered, &light[chart]),
            None => gathered,
        }
    };
    let charts =
        each().map(light).zip(clean).map(|(light, clean)| OnChart { clean, light }).collect();
    Indirect { charts, cells: total, lamps: hot.lamps }
}

/// The share of light that bounces off a texel.
fn albedo(stage: &Stage<'_>, texel: &Texel, point: Vec3) -> Vec3 {
    let bounce = stage.lighting.bounce;
    if stage.bounces == 0
        || !texel.is_lit()
        || stage.faces[texel.triangle as usize].lighting.absorbs
    {
        return Vec3::ZERO;
    }
    let colour = stage.colour_at(texel.triangle, point);
    (Vec3::splat(0.5).lerp(colour, bounce.colour_share) * bounce.scale)
        .max(Vec3::ZERO)
        .min(Vec3::splat(100.0))
}

fn emission(stage: &Stage<'_>, texel: &Texel, point: Vec3) -> Vec3 {
    let material = texel.is_lit().then(|| stage.faces[texel.triangle as usize].material).flatten();
    let paint =
        material.filter(|id| stage.gathered_glow[id.index()]).map(|id| &stage.paints[id.index()]);
    paint.map_or(Vec3::ZERO, |paint| {
        paint.emission_at(|| stage.uv_at(texel.triangle, point)).min(Vec3::splat(1e9))
    })
}

/// The mean in each cell of a chart. One that a wall runs through has the least, or light would
/// bounce in from the wall's other side.
fn cell_means(chart: &Chart, texels: &[Texel], values: &[Vec3]) -> Vec<Vec3> {
    let mut cells =
        vec![(Vec3::ZERO, 0.0, Vec3::MAX, false); Cells::within(chart, chart.size - 1) + 1];
    for (index, (texel, &value)) in
        texels.iter().zip(values).enumerate().filter(|(_, (texel, _))| texel.is_lit())
    {
        let here = chart.texel(index);
        let (sum, total, least, _) = &mut cells[Cells::within(chart, here)];
        let weight = if texel.state == State::OnSurface { 1.0 } else { 0.1 };
        (*sum, *total, *least) = (*sum + value * weight, *total + weight, least.min(value));
        // A ray may hit a point that is nearer this texel, and on the side of the wall that the other is.
        for (_, step) in
            ONWARD.into_iter().enumerate().filter(|(way, _)| texel.walls >> way & 1 == 1)
        {
            let (other, beyond) =
                (&texels[chart.index(here + step)], values[chart.index(here + step)]);
            let darker = if value.element_sum() < beyond.element_sum() { texel } else { other };
            if darker.is_hidden {
                continue;
            }
            for cell in [here, here + step].map(|at| Cells::within(chart, at)) {
                cells[cell].2 = cells[cell].2.min(value).min(beyond);
                cells[cell].3 = true;
            }
        }
    }
    for index in (0..texels.len()).filter(|&index| texels[index].state == State::Buried) {
        let (_, _, least, is_walled) = &mut cells[Cells::within(chart, chart.texel(index))];
        for other in lit_round(chart, texels, index) {
            (*least, *is_walled) = (least.min(values[other]), true);
        }
    }
    let mean = |(sum, total, least, is_walled): (Vec3, f32, Vec3, bool)| match is_walled {
        true => least,
        false => sum / total.max(f32::MIN_POSITIVE),
    };
    cells.into_iter().map(mean).collect()
}
