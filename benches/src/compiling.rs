//! Whole runs of `absp compile`.

use absp::format::Version;
use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use crate::process::{Absp, Cost, cost, quickest};
use crate::scenes::shapes::sphere;
use crate::sources::{obj, town};
use crate::table::Target::{Faster, Unset, Within};
use crate::table::{duration, mebibytes, name_of, row, row_without_peer, seconds};

const TURNS: usize = 7;

pub fn run(levels: &[PathBuf], version: Version) {
    let absp = Absp::build();
    for level in levels.iter().filter(|level| level.extension() == Some("map".as_ref())) {
        let one_thread = compare_threads(&absp, level, version);
        if version == Version::V1 {
            compare_with_qbsp(level, &one_thread, &absp.path("out.bsp"));
        }
    }
    let series = [
        ("a sphere of 327,680 triangles", "source.obj", [obj(sphere(5)), obj(sphere(7))]),
        ("a town of 50,000 brushes", "source.map", [town(3125), town(50_000)]),
    ];
    for (work, name, sources) in series {
        let [small, large] =
            sources.map(|text| absp.compile(&absp.write(name, text), version, 1, 2));
        let (work, beside) = (format!("Compile {work}"), "one 16 times smaller");
        row(&work, beside, [large.seconds, small.seconds], duration, Within(24.0));
        row("Its memory", beside, [large.mebibytes, small.mebibytes], mebibytes, Within(20.0));
    }
}

/// Returns the cost on one thread.
fn compare_threads(absp: &Absp, level: &Path, version: Version) -> Cost {
    let compile =
        |threads| (absp.compile(level, version, threads, 1), fs::read(absp.output()).unwrap());
    // Two programs that share nothing show the most that the machine's second core can give.
    let two_at_once = || {
        let words = &format!("compile --format {version} --threads 1 --light none");
        let start = |name| move || absp.run(words, level, &absp.path(name), 1);
        seconds(|| {
            thread::scope(|scope| drop(["a.absp", "b.absp"].map(|name| scope.spawn(start(name)))))
        })
    };
    let (mut ones, mut twos, mut both) = (Vec::new(), Vec::new(), f64::MAX);
    // They take turns, as the machine's speed drifts.
    for _ in 0..TURNS {
        let [(one, bytes), (two, bytes_of_two)] = [1, 2].map(compile);
        assert!(bytes == bytes_of_two, "the bytes depend on the threads");
        ones.push(one);
        twos.push(two);
        both = both.min(two_at_once());
    }
    let (one, two) = (quickest(ones), quickest(twos));
    let work = format!("Compile on two threads, {}", name_of(level));
    let target = Faster(if version == Version::V1 { 1.5 } else { 1.7 });
    row(&work, "one thread", [two.seconds, one.seconds], duration, target);
    row(
        "Two such compiles at once",
        "one after the other",
        [both, 2.0 * one.seconds],
        duration,
        Unset,
    );
    one
}

fn compare_with_qbsp(level: &Path, ours: &Cost, output: &Path) {
    let theirs = env::var_os("QBSP").ok_or("not run".into()).and_then(|program| {
        let options = ["-noclip", "-threads", "1"].map(AsRef::as_ref);
        cost(&[&[&*program][..], &options, &[level.as_ref(), output.as_ref()]].concat(), output, 3)
    });
    let work = format!("Compile on one thread, {}", name_of(level));
    match theirs {
        Ok(theirs) => {
            row(&work, "qbsp", [ours.seconds, theirs.seconds], duration, Faster(10.0));
            row("Its memory", "qbsp", [ours.mebibytes, theirs.mebibytes], mebibytes, Within(0.5));
        }
        Err(reason) => row_without_peer(&work, &duration(ours.seconds), "qbsp", &reason),
    }
}
