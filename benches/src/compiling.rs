//! Whole runs of `absp compile`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, time::Instant};

use crate::scenes::random::Random;
use crate::scenes::shapes::sphere;
use crate::table::Target::{Faster, Within};
use crate::table::{duration, mebibytes, name_of, row};

/// Seconds of CPU and MiB for `qbsp -noclip -threads 1`, recorded on the kind of machine that
/// `docs/figures.md` describes. They stand in, and say so, when `QBSP` is not set.
const RECORDED_QBSP: [(&str, f64, f64); 2] = [("lq_e1m1", 1.6, 68.0), ("lq_e3m4", 2.7, 122.0)];

struct Cost {
    seconds: f64,
    mebibytes: f64,
}

/// The quickest of some runs, by the clock. `output` is removed before each.
fn cost(command: &[&OsStr], output: &Path, runs: usize) -> Cost {
    let run = |_| {
        let _ = fs::remove_file(output);
        let start = Instant::now();
        let result = Command::new("time")
            .args(["-f", "%M"])
            .args(command)
            .env_clear()
            .output()
            .expect("GNU time");
        let (seconds, messages) =
            (start.elapsed().as_secs_f64(), String::from_utf8_lossy(&result.stderr));
        assert!(result.status.success(), "{messages}");
        Cost {
            seconds,
            mebibytes: messages.lines().last().unwrap().parse::<f64>().unwrap() / 1024.0,
        }
    };
    quickest((0..runs).map(run))
}

fn quickest(costs: impl IntoIterator<Item = Cost>) -> Cost {
    costs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).unwrap()
}

fn build_absp() -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let arguments =
        ["build", "--quiet", "--release", "--features", "cli", "--target-dir", "target"];
    assert!(
        Command::new(env!("CARGO")).args(arguments).current_dir(&root).status().unwrap().success()
    );
    root.join("target/release/absp")
}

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
        (cost(&command, &output, runs), fs::read(&output).unwrap())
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
        if let Some((beside, qbsp)) = qbsp(level, &folder.path().join("out.bsp")) {
            row(
                &format!("Compile on one thread, {name}"),
                beside,
                [one.seconds, qbsp.seconds],
                duration,
                Faster(10.0),
            );
            row(
                &format!("Its memory, {name}"),
                beside,
                [one.mebibytes, qbsp.mebibytes],
                mebibytes,
                Within(0.5),
            );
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

fn qbsp(level: &Path, output: &Path) -> Option<(&'static str, Cost)> {
    if let Some(program) = env::var_os("QBSP") {
        let command = [
            program.as_os_str(),
            "-noclip".as_ref(),
            "-threads".as_ref(),
            "1".as_ref(),
            level.as_os_str(),
            output.as_os_str(),
        ];
        return Some(("qbsp", cost(&command, output, 3)));
    }
    let &(_, seconds, mebibytes) =
        RECORDED_QBSP.iter().find(|recorded| level.file_stem() == Some(recorded.0.as_ref()))?;
    Some(("qbsp, recorded and not run", Cost { seconds, mebibytes }))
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
