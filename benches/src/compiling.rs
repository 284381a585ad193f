//! Whole runs of `absp compile`.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::process::{Cost, build_absp, cost, quickest};
use crate::scenes::random::Random;
use crate::scenes::shapes::sphere;
use crate::table::Target::{Faster, Within};
use crate::table::{duration, mebibytes, name_of, row, row_without_peer};

pub fn run(levels: &[PathBuf]) {
    let (absp, folder) = (build_absp(), tempfile::tempdir().unwrap());
    let output = folder.path().join("out.absp");
    let compile = |source: &Path, threads: &str, runs| {
        let command = [
            absp.as_os_str(),
            "compile".as_ref(),
            source.as_ref(),
            "-o".as_ref(),
            output.as_ref(),
            "--threads".as_ref(),
            threads.as_ref(),
        ];
        (cost(&command, &output, runs).unwrap(), fs::read(&output).unwrap())
    };
    for level in levels.iter().filter(|level| level.extension() == Some("map".as_ref())) {
        // They take turns, as the machine's speed drifts.
        let turns = (0..15).map(|_| [compile(level, "1", 1), compile(level, "2", 1)]);
        let costs = turns.map(|[(one, bytes), (two, bytes_of_two)]| {
            assert!(bytes == bytes_of_two, "the bytes depend on the threads");
            (one, two)
        });
        let (ones, twos): (Vec<_>, Vec<_>) = costs.unzip();
        let (name, one, two) = (name_of(level), quickest(ones), quickest(twos));
        let work = format!("Compile on one thread, {name}");
        match qbsp(level, &folder.path().join("out.bsp")) {
            Some(Ok(qbsp)) => {
                row(&work, "qbsp", [one.seconds, qbsp.seconds], duration, Faster(10.0));
                row(
                    &format!("Its memory, {name}"),
                    "qbsp",
                    [one.mebibytes, qbsp.mebibytes],
                    mebibytes,
                    Within(0.5),
                );
            }
            Some(Err(failure)) => row_without_peer(
                &work,
                &duration(one.seconds),
                "qbsp",
                &format!("fails: {failure}"),
            ),
            None => row_without_peer(&work, &duration(one.seconds), "qbsp", "not run"),
        }
        row(
            &format!("Compile on two threads, {name}"),
            "one thread",
            [two.seconds, one.seconds],
            duration,
            Faster(1.5),
        );
    }
    let series = [
        ("a sphere of 327,680 triangles", "obj", [sphere_obj(5), sphere_obj(7)]),
        ("a town of 50,000 brushes", "map", [town(3125), town(50_000)]),
    ];
    for (work, extension, sources) in series {
        let [(small, _), (large, bytes)] = sources.map(|text| {
            let source = folder.path().join("source").with_extension(extension);
            fs::write(&source, text).unwrap();
            compile(&source, "1", 3)
        });
        let (work, beside) = (
            format!("{work}, {} deep", absp::Map::from_bytes(&bytes).unwrap().depth()),
            "one 16 times smaller",
        );
        row(
            &format!("Compile {work}"),
            beside,
            [large.seconds, small.seconds],
            duration,
            Within(24.0),
        );
        row("Its memory", beside, [large.mebibytes, small.mebibytes], mebibytes, Within(20.0));
    }
}

/// None unless `QBSP` is set.
fn qbsp(level: &Path, output: &Path) -> Option<Result<Cost, String>> {
    let program = env::var_os("QBSP")?;
    let command = [
        &*program,
        "-noclip".as_ref(),
        "-threads".as_ref(),
        "1".as_ref(),
        level.as_ref(),
        output.as_ref(),
    ];
    Some(cost(&command, output, 3))
}

fn sphere_obj(levels: usize) -> String {
    let face = |triangle: [[f64; 3]; 3]| {
        triangle.map(|[x, y, z]| format!("v {} {} {}\n", x as f32, y as f32, z as f32)).concat()
            + "f -3 -2 -1\n"
    };
    sphere(levels).into_iter().map(face).collect()
}

/// Plots of five brushes: ground, and four blocks that overlap, half of them with a sloping top.
fn town(brushes: usize) -> String {
    let (side, mut random) = ((brushes / 5).isqrt(), Random(1));
    let brush = |index: usize| {
        let plot = [index / 5 % side * 256, index / 5 / side * 256];
        let mut step = |count| 16 * random.below(count);
        let (low, size, rise) = match index % 5 {
            0 => ([plot[0], plot[1], 0], [256, 256, 16], 0),
            _ => (
                [plot[0] + step(10), plot[1] + step(10), 16],
                [32 + step(5), 32 + step(5), 32 + step(12)],
                step(2) * 2,
            ),
        };
        let corner = |bits: usize| {
            let [x, y, z] = [0, 1, 2].map(|axis| low[axis] + (bits >> axis & 1) * size[axis]);
            format!("( {x} {y} {} ) ", z + if bits & 5 == 5 { rise } else { 0 })
        };
        let faces = [[0, 2, 4], [1, 5, 3], [0, 4, 1], [2, 3, 6], [0, 1, 2], [4, 6, 5]];
        format!(
            "{{\n{}}}\n",
            faces
                .map(|face| format!("{}wall{} 0 0 0 1 1\n", face.map(corner).concat(), index % 7))
                .concat()
        )
    };
    format!("{{\n\"classname\" \"worldspawn\"\n{}}}\n", (0..brushes).map(brush).collect::<String>())
}
