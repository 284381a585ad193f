//! The grid of light for things that move. Only its points that are in the open get probes.

use glam::{UVec3, Vec3};
use rayon::prelude::*;
use std::collections::BTreeMap;

use super::bounce::Indirect;
use super::charts::Chart;
use super::direct::shine;
use super::gather::{Cells, directions};
use super::lamps::Shining;
use super::sight::Sight;
use super::stage::Stage;
use super::sums::{Passes, combine, to_linear};
use super::tracer::Tracer;
use crate::compile::lighting::Emitter;
use crate::format::ModelId;
use crate::format::light::{Grid, Probe, Rgb9e5};

/// Probes are at least this many texels apart. There is at most one for so many texels, which keeps
/// them to a seventh of the lightmaps' size, unless they are very few.
const LEAST_SPACING: f32 = 4.0;
const TEXELS_FOR_EACH: usize = 56;
const FEW: usize = 512;
/// For each probe that may be kept, no more points are looked at.
const POINTS_FOR_EACH: usize = 32;
/// A style that adds less than this is left out.
const FAINT: f32 = 2e-3;
const WAYS: [Vec3; 6] = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z];

struct Points {
    grid: Grid,
    /// The open ones, in bricks of 4 x 4 x 4.
    bricks: Vec<Vec<(u32, Vec3)>>,
}

/// Of the lamps and entities that are in the open near the geometry, the farthest along each of the six ways.
fn extremes_of(stage: &Stage<'_>) -> [Option<Vec3>; 6] {
    let [low, high] = [stage.bounds.min, stage.bounds.max].map(Vec3::from);
    let lamps = stage.lighting.lamps.iter().filter_map(|lamp| match lamp.emitter {
        Emitter::Point { position, .. } => Some(position),
        Emitter::Sun { .. } => None,
    });
    let points = lamps
        .chain(stage.level.entities().filter_map(|entity| entity.vector("origin")))
        .map(Vec3::from);
    let is_wanted = |point: &Vec3| {
        point.distance(point.max(low).min(high)) < stage.diagonal / 2.0
            && !stage.is_buried(*point, ModelId::WORLD)
    };
    let points: Vec<_> = points.filter(is_wanted).collect();
    WAYS.map(|way| points.iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way))))
}

/// Round the geometry and the extremes, which over open ground are outside it. What is past the grid gets
/// the light of its last row, so in the open there is a row beyond each lamp.
fn bounds_of(stage: &Stage<'_>, extremes: &[Option<Vec3>; 6], spacing: f32) -> [Vec3; 2] {
    let points = extremes.iter().zip(WAYS).filter_map(|(point, way)| {
        let beyond = (*point)? + way * spacing;
        if stage.is_buried(beyond, ModelId::WORLD) { *point } else { Some(beyond) }
    });
    let geometry = [stage.bounds.min, stage.bounds.max].map(Vec3::from);
    points.fold(geometry, |[low, high], point| [low.min(point), high.max(point)])
}

fn open_points(stage: &Stage<'_>, mut spacing: f32, most: usize) -> Points {
    let extremes = extremes_of(stage);
    loop {
        let [low, high] = bounds_of(stage, &extremes, spacing);
        let counts = ((high - low) / spacing + 1.0).floor();
        if counts.element_product() > (POINTS_FOR_EACH * most) as f32 {
            spacing *= 1.1;
            continue;
        }
        // Levels are built on round numbers, and a point in the plane of a wall has no side.
        let origin = low.midpoint(high) - (counts - 1.0) * spacing / 2.0 + spacing * 0.037;
        let (counts, grid) = (
            counts.as_uvec3(),
            Grid { origin: origin.into(), spacing: [spacing; 3], counts: counts.as_uvec3().into() },
        );
        let unravel = |number: u32, counts: UVec3| {
            UVec3::new(
                number % counts.x,
                number / counts.x % counts.y,
                number / counts.x / counts.y,
            )
        };
        let brick = |number: u32| {
            let steps = (0..64).map(|within| {
                unravel(number, (counts + 3) / 4) * 4 + unravel(within, UVec3::splat(4))
            });
            let points = steps.filter(|step| step.cmplt(counts).all());
            let points = points.map(|step| {
                (
                    step.x + counts.x * (step.y + counts.y * step.z),
                    origin + step.as_vec3() * spacing,
                )
            });
            Some(
                points
                    .filter(|point| !stage.is_buried(point.1, ModelId::WORLD))
                    .collect::<Vec<_>>(),
            )
            .filter(|open| !open.is_empty())
        };
        let bricks: Vec<_> =
            (0..((counts + 3) / 4).element_product()).into_par_iter().filter_map(brick).collect();
        match bricks.iter().map(Vec::len).sum::<usize>() {
            count if count <= most => return Points { grid, bricks },
            count => spacing *= (count as f32 / most as f32).cbrt() * 1.02,
        }
    }
}

pub fn bake(
    stage: &Stage<'_>,
    tracer: &Tracer<'_>,
    (lamps, sight): (&[Shining], &Sight<'_>),
    (charts, indirect): (&[Chart], &Indirect),
    (texel_size, texels): (f32, usize),
) -> (Grid, Vec<Probe>) {
    // A texel may be larger than the level, and the probes must still be near it.
    let spacing = (LEAST_SPACING * texel_size).min(stage.diagonal / 2.0).max(stage.margin);
    let Points { grid, bricks } = open_points(stage, spacing, (texels / TEXELS_FOR_EACH).max(FEW));
    let (lighting, cells) = (stage.lighting, Cells::new(charts));
    let sphere = sphere(if stage.is_physical { 128 } else { 24 });
    let gathered = |point: Vec3| {
        let mut cube = [Vec3::from(lighting.ambient); 6];
        for (way, weights) in sphere.iter().filter(|_| !indirect.cells.is_empty()) {
            let (seen, _) = cells.look(
                tracer,
                [point, *way],
                [1.01 * stage.diagonal, lighting.bounce.near],
                ModelId::WORLD,
            );
            cube.iter_mut()
                .zip(weights)
                .for_each(|(side, weight)| *side += seen.light(&indirect.cells) * *weight);
        }
        cube
    };
    let of_brick = |brick: &Vec<(u32, Vec3)>| {
        let points: Vec<_> = brick.iter().map(|point| [point.1; 2]).collect();
        let clusters = points.iter().map(|point| stage.level.cluster_at(point[0].into())).collect();
        let near = sight.lamps_in(
            clusters,
            [-4.0, 4.0].map(|steps| points[0][0] + steps * Vec3::from(grid.spacing)),
            lamps,
        );
        let dark = || vec![[Passes::default(); 6]; points.len()];
        let mut styles = BTreeMap::from([(0, dark())]);
        shine(
            stage,
            tracer,
            &near,
            (&points, ModelId::WORLD),
            |_, _, _| 1.0,
            Vec::new,
            |lamp, lit| {
                let cubes = styles.entry(lamp.sum.style).or_insert_with(dark);
                for (ray, way, strength) in lit {
                    for (side, normal) in cubes[ray].iter_mut().zip(WAYS) {
                        lamp.sum.pass.add(
                            &mut side[lamp.sum.pass as usize],
                            lamp.colour * strength * lamp.landing(way.dot(normal)),
                        );
                    }
                }
            },
        );
        let mut probes = Vec::new();
        for (ray, &(point, position)) in brick.iter().enumerate() {
            let (added, least) = (gathered(position), lighting.minimum.into());
            let sums: [_; 6] =
                std::array::from_fn(|side| combine(styles[&0][ray][side], 1.0, added[side], least));
            let steady = sums.map(|sum| to_linear(lighting, sum));
            for (&style, cubes) in &styles {
                let with = |side: usize| {
                    to_linear(
                        lighting,
                        sums[side] + combine(cubes[ray][side], 1.0, Vec3::ZERO, Vec3::ZERO),
                    )
                };
                let light = if style == 0 {
                    steady
                } else {
                    std::array::from_fn(|side| with(side) - steady[side])
                };
                if style == 0 || light.iter().any(|side| side.max_element() > FAINT) {
                    probes.push(Probe {
                        point,
                        style: style.into(),
                        light: light.map(|side| Rgb9e5::from_linear(side.into()).0),
                    });
                }
            }
        }
        probes
    };
    let mut probes: Vec<_> = bricks.par_iter().with_max_len(4).flat_map_iter(of_brick).collect();
    probes.sort_unstable_by_key(|probe| (probe.point, probe.style));
    (grid, probes)
}

/// A spiral of twice so many directions over the sphere, each with its weight for each side of a cube.
fn sphere(half: usize) -> Vec<(Vec3, [f32; 6])> {
    let upper = directions(half, None).into_iter().enumerate().map(|(number, (way, ..))| {
        let height = (number as f32 + 0.5) / half as f32;
        (way.truncate().normalize() * (1.0 - height * height).sqrt()).extend(height)
    });
    let ways: Vec<_> = upper.flat_map(|way| [way, -way]).collect();
    let totals = WAYS.map(|side| ways.iter().map(|way| way.dot(side).max(0.0)).sum::<f32>());
    ways.into_iter()
        .map(|way| (way, std::array::from_fn(|side| way.dot(WAYS[side]).max(0.0) / totals[side])))
        .collect()
}
