//! The baker, beside ericw-tools' `light`.

use absp::bake::{self, Baked, Quality};
use absp::compile::lighting::{Emitter, Falloff, Lamp};
use absp::compile::{CompiledLevel, Scene, compile_level};
use absp::import;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::process;
use crate::scenes::peer_light::{Agreement, SETTINGS, agreement};
use crate::scenes::rooms::{block, room};
use crate::table::Target::{Faster, Unset, Within};
use crate::table::{duration, name_of, row, row_without_peer, seconds};

const PEER: &str = "light";
const TURNS: usize = 3;

/// The least time of some bakes.
fn timed(
    scene: &Scene,
    compiled: &mut CompiledLevel,
    quality: Quality,
    threads: usize,
) -> (f64, Baked) {
    let (mut options, mut baked) = (bake::Options::default(), None);
    (options.quality, options.threads) = (quality, NonZeroUsize::new(threads));
    let mut once = |_| seconds(|| baked = bake::bake(scene, compiled, &options).ok());
    ((0..TURNS).map(&mut once).fold(f64::MAX, f64::min), baked.unwrap())
}

pub fn run(levels: &[PathBuf]) {
    let folder = tempfile::tempdir().unwrap();
    let bsp = folder.path().join("level.bsp");
    for source in levels {
        let answers = env::var_os("ABSP_LIGHT").map(|folder| {
            Path::new(&folder).join(source.with_extension("tsv").file_name().unwrap())
        });
        let Some(answers) = answers.and_then(|path| fs::read_to_string(path).ok()) else {
            continue;
        };
        let prepared = prepare_peer(source, &bsp);
        for (setting, word) in ["direct", "full"].into_iter().enumerate() {
            let (name, mut options) =
                (format!("{word}, {}", name_of(source)), import::Options::default());
            options.world_pairs =
                SETTINGS[setting].map(|(key, value)| (key.into(), value.into())).into();
            let scene = import::from_path(source, &options).unwrap().scene;
            let compiled = &mut compile_level(&scene, &Default::default()).unwrap();
            let (fast, _) = timed(&scene, compiled, Quality::Fast, 1);
            let ((two, _), (one, baked)) = (
                timed(&scene, compiled, Quality::Full, 2),
                timed(&scene, compiled, Quality::Full, 1),
            );
            print_agreement(
                &name,
                &agreement(&compiled.level, &answers, setting),
                [[4.0, 10.0, 0.05], [8.0, 20.0, 0.1]][setting],
            );
            let work = format!("Bake on one thread, {name}");
            match prepared.clone().and_then(|()| run_peer(&bsp, setting)) {
                Err(reason) => row_without_peer(&work, &duration(one), PEER, &reason),
                Ok((theirs, texels)) => {
                    row(
                        &work,
                        PEER,
                        [one, theirs],
                        duration,
                        if theirs > 1.0 { Faster([1.0, 5.0][setting]) } else { Unset },
                    );
                    if setting == 0 {
                        row(
                            &format!("`--light fast`, {name}"),
                            PEER,
                            [fast, theirs],
                            duration,
                            if theirs > 1.0 { Faster(3.0) } else { Unset },
                        );
                    } else {
                        row(
                            &format!("Bytes, {name}"),
                            "its texels",
                            [baked.bytes as f64, texels],
                            |count| format!("{count:.0}"),
                            Within(6.0),
                        );
                    }
                }
            }
            if setting == 1 {
                row(
                    &format!("Bake on two threads, {name}"),
                    "one thread",
                    [two, one],
                    duration,
                    Faster(1.8),
                );
            }
        }
    }
    growth();
}

fn print_agreement(name: &str, found: &Agreement, [mean, of_most, brightness]: [f64; 3]) {
    let is_met = found.mean_error <= mean
        && found.error_of_most <= of_most
        && (found.brightness - 1.0).abs() <= brightness;
    println!(
        "| Error of 255: mean; of 90%; brightness, {name} | | {PEER} | | {:.1}; {:.1}; {:+.1}% | {mean}; {of_most}; {}% | {} |",
        found.mean_error,
        found.error_of_most,
        100.0 * (found.brightness - 1.0),
        100.0 * brightness,
        if is_met { "yes" } else { "**no**" }
    );
}

/// Without the long flag, `light` loses the names of the textures, and finds no sky.
fn prepare_peer(source: &Path, bsp: &Path) -> Result<(), String> {
    let [Some(qbsp), Some(vis), Some(_)] = ["QBSP", "VIS", "LIGHT"].map(env::var_os) else {
        return Err("not run".into());
    };
    process::seconds(
        &qbsp,
        "-bsp2 -noclip -notex -missing_textures_as_zero_size -subdivide 0",
        &[source, bsp],
    )?;
    process::seconds(&vis, "-nostate", &[bsp]).map(drop)
}

/// Its time, and its texels. Each is a byte of lump 8.
fn run_peer(bsp: &Path, setting: usize) -> Result<(f64, f64), String> {
    let options = ["-bounce 0 -dirt -1", "-bounce 1 -dirt 1"][setting];
    let options = format!("-threads 1 -world_units_per_luxel 16 -bspxlit {options}");
    let copy = bsp.with_file_name("lit.bsp");
    fs::copy(bsp, &copy).unwrap();
    let time = process::seconds(&env::var_os("LIGHT").unwrap(), &options, &[&copy])?;
    Ok((time, u32::from_le_bytes(fs::read(copy).unwrap()[72..76].try_into().unwrap()).into()))
}

/// A hall of so many bays, each with a pillar and so many lamps.
fn hall(bays: u32, lamps: u32) -> Scene {
    let mut scene = room([0.0; 3], [512.0 * f64::from(bays), 1024.0, 256.0]);
    (scene.lighting.texel_size, scene.lighting.bounce.count, scene.lighting.tone.exponent) =
        (Some(16.0), 1, 2.2);
    for x in (0..bays).map(|bay| 512.0 * f64::from(bay)) {
        scene.brushes.push(block([x + 224.0, 480.0, 0.0], [x + 288.0, 544.0, 256.0]));
        scene.lighting.lamps.extend((0..lamps).map(|number| {
            let position = [
                x as f32 + 16.0 + (number * 97 % 480) as f32,
                16.0 + (number * 211 % 448) as f32,
                200.0,
            ];
            Lamp::new(
                Emitter::Point { position, falloff: Falloff::Linear { reach: 600.0 }, cone: None },
                [0.1; 3],
            )
        }));
    }
    scene
}

fn growth() {
    let time = |scene: Scene| {
        timed(&scene, &mut compile_level(&scene, &Default::default()).unwrap(), Quality::Full, 1).0
    };
    let small = time(hall(8, 20));
    row(
        "Bake, ten times the lamps",
        "a hall of 160",
        [time(hall(8, 200)), small],
        duration,
        Within(12.0),
    );
    row(
        "Bake, ten times the area",
        "a hall of 8 bays",
        [time(hall(80, 20)), small],
        duration,
        Within(12.0),
    );
}
