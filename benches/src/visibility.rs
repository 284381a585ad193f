//! Version 2 with fill and visibility, beside ericw-tools' `qbsp` and `vis`.

use absp::format::{ModelId, Version};
use absp::{Level, query::VisibleSet};
use std::path::{Path, PathBuf};
use std::{env, fs, time::Instant};

use crate::process::{Absp, seconds};
use crate::sources::open_town;
use crate::table::Target::{Faster, Within};
use crate::table::{duration, name_of, row, row_without_peer};

const PEER: &str = "qbsp and vis";
const TURNS: usize = 2;

pub fn run(levels: &[PathBuf]) {
    let absp = Absp::build();
    let (ours, theirs) = (absp.output(), absp.path("out.bsp"));
    for source in levels.iter().filter(|level| level.extension() == Some("map".as_ref())) {
        let mut times = [f64::MAX; 2];
        let turns = (0..TURNS).try_for_each(|_| {
            times[0] = times[0].min(absp.compile(source, Version::V2, 1, 1).cpu_seconds);
            run_peer(source, &theirs, "")
                .map(|[tree, vis]| tree + vis)
                .map(|cost| times[1] = times[1].min(cost))
        });
        let (name, level) = (name_of(source), Level::open(&ours).unwrap());
        let work = format!("Compile with visibility on one thread, CPU, {name}");
        if let Err(reason) = turns {
            row_without_peer(&work, &duration(times[0]), PEER, &reason);
        } else {
            row(&work, PEER, times, duration, Faster(10.0));
            let bsp = fs::read(&theirs).unwrap();
            let triangles =
                level.draw_calls(ModelId::WORLD).map(|call| call.indices.len() / 3).sum();
            let figures = [
                ("Bytes", [level.encoded_len(), bsp.len()], 1.25),
                ("Triangles in the world", [triangles, world_triangles(&bsp)], 1.0),
            ];
            for (measure, counts, most) in figures {
                row(
                    &format!("{measure}, {name}"),
                    PEER,
                    counts.map(|count| count as f64),
                    whole,
                    Within(most),
                );
            }
        }
        compare_fast_profile(&absp, source, &theirs);
        let eyes = env::var_os("EYES").map(|folder| {
            Path::new(&folder).join(source.with_extension("tsv").file_name().unwrap())
        });
        if let Some(eyes) = eyes.filter(|eyes| eyes.exists()) {
            compare_eyes(&name, &level, &fs::read_to_string(eyes).unwrap());
        }
    }
    compare_open_ground(&absp, &theirs);
}

/// From saving to a lit file, by the clock and on all cores, as a mapper waits for it.
fn compare_fast_profile(absp: &Absp, source: &Path, theirs: &Path) {
    let ours =
        absp.run("compile --format 2 --vis fast --light fast", source, &absp.output(), TURNS);
    let step = |variable: &str, options: &str, paths: &[&Path]| {
        let (program, start) = (env::var_os(variable).ok_or("not run")?, Instant::now());
        seconds(&program, options, paths).map(|_| start.elapsed().as_secs_f64())
    };
    let peer = || {
        Ok::<_, String>(
            step("QBSP", "-bsp2 -noclip -notex", &[source, theirs])?
                + step("VIS", "-nostate -fast", &[theirs])?
                + step("LIGHT", "-bounce 0 -dirt -1", &[theirs])?,
        )
    };
    let (work, beside) =
        (format!("The fast profile, {}", name_of(source)), "qbsp, vis -fast and direct light");
    match peer() {
        Ok(time) => row(&work, beside, [ours.seconds, time], duration, Faster(3.0)),
        Err(reason) => row_without_peer(&work, &duration(ours.seconds), beside, &reason),
    }
}

fn compare_open_ground(absp: &Absp, theirs: &Path) {
    for towers in [256, 1024] {
        let source = absp.write("town.map", open_town(towers));
        let [fast, full] = ["fast", "full"].map(|vis| {
            let words = format!("compile --format 2 --threads 1 --vis {vis}");
            absp.run(&words, &source, &absp.output(), 1).cpu_seconds
        });
        let work = |vis| format!("Compile a town of {towers} towers with `--vis {vis}`, CPU");
        match run_peer(&source, theirs, "-fast ") {
            Ok([_, vis]) => {
                row(&work("fast"), "vis -fast alone", [fast, vis], duration, Faster(1.0))
            }
            Err(reason) => row_without_peer(&work("fast"), &duration(fast), "vis -fast", &reason),
        }
        row(&work("full"), "a minute", [full, 60.0], duration, Within(1.0));
    }
}

fn whole(number: f64) -> String {
    format!("{number:.0}")
}

/// The times of the two programs.
fn run_peer(source: &Path, output: &Path, for_vis: &str) -> Result<[f64; 2], String> {
    let (qbsp, vis) = env::var_os("QBSP").zip(env::var_os("VIS")).ok_or("not run")?;
    let tree = seconds(&qbsp, "-bsp2 -noclip -notex -subdivide 0 -threads 1", &[source, output])?;
    Ok([tree, seconds(&vis, &format!("{for_vis}-nostate -threads 1"), &[output])?])
}

/// In a BSP2 file, a face of 28 bytes has its count of edges at byte 12. The first model has the
/// range of its faces at byte 56.
fn world_triangles(bsp: &[u8]) -> usize {
    let word = |at: usize| u32::from_le_bytes(bsp[at..at + 4].try_into().unwrap()) as usize;
    let [faces, world] = [7, 14].map(|lump| word(4 + 8 * lump));
    (word(world + 56)..).take(word(world + 60)).map(|face| word(faces + 28 * face + 12) - 2).sum()
}

/// After a heading, each line has a point, and how many triangles and other points the peer's PVS has from there.
fn compare_eyes(name: &str, level: &Level<'_>, table: &str) {
    let numbers = |line: &str| line.split('\t').map(|word| word.parse().unwrap()).collect();
    let lines: Vec<Vec<f32>> = table.lines().skip(1).map(numbers).collect();
    let eyes: Vec<_> = lines.iter().map(|line| [line[0], line[1], line[2]]).collect();
    let (mut visible, mut triangles, mut pairs) = (VisibleSet::new(level), 0, 0);
    for &eye in &eyes {
        visible.update(eye, None);
        triangles += visible.triangle_count();
        pairs += eyes.iter().filter(|&&other| other != eye && level.may_see(eye, other)).count();
    }
    let count = eyes.len() as f64;
    let means = |ours: usize, column: usize| {
        [ours as f64, lines.iter().map(|line| f64::from(line[column])).sum()].map(|sum| sum / count)
    };
    row(&format!("Mean triangles visible, {name}"), PEER, means(triangles, 3), whole, Within(1.0));
    let shares = means(pairs, 4).map(|mean| mean / (count - 1.0));
    row(
        &format!("Pairs of eyes in the PVS, {name}"),
        PEER,
        shares,
        |share| format!("{:.1}%", 100.0 * share),
        Within(1.1),
    );
}
