//! Bakes the light of a compiled level: lightmaps, light styles, and a grid for things that move.
//!
//! ```
//! use absp::compile::{Brush, Material, Scene, compile_level, lighting::Lamp};
//! use absp::{bake, level::StyleValues};
//!
//! let mut scene = Scene::default();
//! let stone = scene.add_material(Material::new("stone"));
//! scene.brushes.push(Brush::cuboid([-4.0, -4.0, -1.0], [4.0, 4.0, 0.0], Some(stone)));
//! scene.lighting.lamps.push(Lamp::point([0.0, 0.0, 2.0], [2.0; 3]));
//!
//! let mut compiled = compile_level(&scene, &Default::default())?;
//! bake::bake(&scene, &mut compiled, &bake::Options::default())?;
//!
//! let (world, light) = (compiled.level.world(), compiled.level.light()?.unwrap());
//! let floor = world.cast_ray([0.0, 0.0, 1.0], [0.0, 0.0, -1.0]).unwrap();
//! let [red, ..] = light.at_hit(world, &floor, &StyleValues::default()).unwrap();
//! assert!((red - 0.5).abs() < 0.005);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The same scene gives the same bytes, on any number of threads and with any vector instructions.

mod atlas;
mod backs;
mod bounce;
mod charts;
mod direct;
mod exposure;
mod finish;
mod gather;
mod glow;
mod hot_spots;
mod lamps;
mod paint;
mod panel;
mod probes;
mod raster;
mod seams;
mod sight;
mod stage;
mod sums;
mod texels;
mod tracer;

use rayon::prelude::*;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::compile::{CompileError, CompiledLevel, Progress, Scene, on_threads};
use crate::format::{ExtensionKind, light::RawLight};
use crate::query::InstructionSet;
use crate::textures::Images;
use charts::Unwrapped;
use stage::Stage;
use tracer::Tracer;

/// The most texels. That is about 1 GB while baking, and 34 MB in the file.
pub const MAX_TEXELS: usize = 8 << 20;
/// With no texel size given, a level gets about this many, within a factor of two.
const USUAL_TEXELS: f64 = 150_000.0;
/// A level whose mean light is under this looks black.
const NEARLY_BLACK: f32 = 0.02;

/// How to bake.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options<'a> {
    /// How much work goes into it.
    pub quality: Quality,
    /// The level's images, for the holes in cut-outs and the colours of bounces and of emission. A
    /// cut-out with no image casts no shadow.
    pub images: Option<&'a Images>,
    /// How many threads to use. By default, those of the current `rayon` pool.
    pub threads: Option<NonZeroUsize>,
    /// For tests: the vector instructions to use.
    #[doc(hidden)]
    pub instructions: InstructionSet,
    /// What is told from time to time how much is done.
    pub progress: Option<Progress>,
}

/// How much work goes into a bake.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Quality {
    /// All that the scene asks for.
    #[default]
    Full,
    /// For the edit loop: texels twice as wide, and no bounce.
    Fast,
}

/// What [`bake`] made.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Baked {
    /// How many lamps there were, with those laid over surfaces and each direction of a sky.
    pub lamps: usize,
    /// The side of a texel.
    pub texel_size: f32,
    /// The side that was asked for, if that would have passed [`MAX_TEXELS`].
    pub wanted_texel_size: Option<f32>,
    /// How many texels were lit.
    pub texels: usize,
    /// The mean of their brightest channel, with every style on.
    pub mean_light: f32,
    /// What the brightest few of them reach, which tells a small lit place from a dark level.
    pub bright_light: f32,
    /// Whether the level is better left unlit: no light reached any surface, or it has no lamp and its
    /// emission alone leaves it nearly black. [`Level::remove_extension`](crate::Level::remove_extension) undoes the bake.
    pub is_dark: bool,
    /// The size of the extension.
    pub bytes: usize,
    /// The images that could not be decoded.
    pub warnings: Vec<String>,
}

/// Bakes the [lighting](Scene::lighting) of the scene that a level was compiled from, and gives the
/// level the extension `absp.light`.
///
/// # Errors
/// When the file would pass 2 GiB, or the threads cannot be started. The level is then unchanged.
pub fn bake(
    scene: &Scene,
    compiled: &mut CompiledLevel,
    options: &Options<'_>,
) -> Result<Baked, CompileError> {
    let (raw, baked) = on_threads(options.threads, || Ok(light_of(scene, compiled, options)))?;
    let data = raw.to_bytes();
    compiled
        .level
        .set_extension(ExtensionKind::Light.name(), &data)
        .map_err(CompileError::of_fault)?;
    Ok(Baked { bytes: data.len(), ..baked })
}

fn light_of(
    scene: &Scene,
    compiled: &CompiledLevel,
    options: &Options<'_>,
) -> (RawLight<'static>, Baked) {
    let mut stage = Stage::new(scene, compiled, options);
    stage.set_joints(charts::joints(&stage));
    let backs = backs::wanted(&stage);
    if !backs.is_empty() {
        backs.into_iter().for_each(|triangle| stage.add_back(triangle));
        stage.set_joints(charts::joints(&stage));
    }
    let lamps = lamps::of_scene(&stage);
    let (Unwrapped { charts, chart_of }, texel_size) = unwrap_within_budget(&stage, &lamps);
    let (glowing, gathered_glow) = glow::lamps_of(&stage, texel_size);
    stage.gathered_glow = gathered_glow;
    let (stage, mut lamps) = (&stage, Vec::from_iter(lamps.into_iter().chain(glowing)));
    let (tracer, sight) = rayon::join(
        || Tracer::new(stage, &chart_of, options.instructions),
        || sight::Sight::new(stage),
    );

    let (texels, done) =
        (charts.iter().map(|chart| chart.area()).sum::<usize>(), AtomicUsize::new(0));
    let advance = |area: usize| {
        let share = (done.fetch_add(area, Ordering::Relaxed) + area) as f32 / (2 * texels) as f32;
        options.progress.iter().for_each(|progress| progress.report(0.9 * share));
    };
    let light = |(number, chart): (usize, &charts::Chart)| {
        let texels = texels::place(stage, &tracer, chart, number as u32);
        let direct =
            direct::on_chart(stage, &tracer, &sight.lamps_for(chart, &lamps), chart, &texels);
        advance(chart.area());
        (texels, direct)
    };
    let (placed, direct): (Vec<_>, Vec<_>) =
        charts.par_iter().with_max_len(8).enumerate().map(light).unzip();
    let has_dirt = lamps.iter().any(|lamp| lamp.has_dirt);
    let mut indirect =
        bounce::solve(stage, (&tracer, &sight), (&charts, &placed, &direct), has_dirt, &advance);
    let lamp_count = lamps.len();
    lamps.append(&mut indirect.lamps);

    let finish = |number: usize| {
        finish::lightmap(
            stage,
            &charts[number],
            &placed[number],
            &direct[number],
            indirect.of_chart(number),
        )
    };
    let mut maps: Vec<_> = (0..charts.len()).into_par_iter().map(finish).collect();
    finish::fill_buried(&mut maps);
    let (grid, ()) = rayon::join(
        || {
            probes::bake(
                stage,
                &tracer,
                (&lamps, &sight),
                (&charts, &indirect),
                (texel_size, texels),
            )
        },
        || seams::stitch(stage, &charts, &chart_of, &mut maps),
    );
    let [mean_light, bright_light] = exposure::measure(&charts, &maps);
    let raw = atlas::write(stage, &charts, &chart_of, &maps, grid);
    options.progress.iter().for_each(|progress| progress.report(1.0));
    // The stage has already raised a size that is too fine for the level's floats.
    let asked = stage.lighting.texel_size.filter(|size| size.is_normal() && *size > 0.0);
    let wanted_texel_size =
        (stage.texel_size != texel_size).then(|| asked.unwrap_or(stage.texel_size));
    let only_glows = stage.lighting.emission_is_light && !stage.lighting.has_lamps();
    let warnings = stage.paints.iter().flat_map(|paint| paint.warnings.clone()).collect();
    (
        raw,
        Baked {
            lamps: lamp_count,
            texel_size,
            wanted_texel_size,
            texels,
            mean_light,
            bright_light,
            is_dark: texels > 0 && (mean_light == 0.0 || only_glows && mean_light < NEARLY_BLACK),
            bytes: 0,
            warnings,
        },
    )
}

/// With the finest texels, from those that are wanted, whose memory fits. Also returns their size.
fn unwrap_within_budget(stage: &Stage<'_>, lamps: &[lamps::Shining]) -> (Unwrapped, f32) {
    const COARSER: f32 = 1.25;
    let mut texel_size = stage.texel_size;
    // A texel of a style takes about a sixth of the memory that one of the steady light does.
    let styled_area = lamps::styled_area(stage, lamps) / 6.0;
    while (stage.area + styled_area) / f64::from(texel_size).powi(2) > MAX_TEXELS as f64 {
        texel_size *= COARSER;
    }
    loop {
        let unwrapped = charts::unwrap(stage, texel_size);
        let texels: usize = unwrapped.charts.iter().map(|chart| chart.area()).sum();
        // No size gives a chart fewer than four texels.
        if texels <= MAX_TEXELS.max(5 * unwrapped.charts.len()) || texel_size > stage.diagonal {
            return (unwrapped, texel_size);
        }
        texel_size *= COARSER.max((texels as f32 / MAX_TEXELS as f32).sqrt());
    }
}
