//! Meshes as version 2: their bytes, their time beside parry3d's, and how both grow.

use absp::import;
use std::f64::consts::TAU;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use crate::peers::{Indexed, Parry, triangles_of_meshes};
use crate::process::{Cost, build_absp, cost};
use crate::scenes::random::Random;
use crate::scenes::shapes::{cuboid, flipped, quad, sphere, terrain};
use crate::scenes::vector::{V, add, mul, narrow};
use crate::table::Target::Within;
use crate::table::{duration, mebibytes, name_of, row, seconds};

type Triangles = Vec<[V; 3]>;

/// It makes about as many triangles as it is asked for.
type Family = fn(usize) -> Triangles;

const FAMILIES: [(&str, Family, usize); 5] = [
    ("terrain", rough_terrain, 100_000),
    ("foliage cards", foliage, 50_000),
    ("overlapping rocks", rocks, 10_000),
    ("kit pieces", kit, 20_000),
    ("an open cone", open_cone, 10_000),
];

struct Bench {
    absp: PathBuf,
    folder: tempfile::TempDir,
}

pub fn run(levels: &[PathBuf]) {
    let bench = Bench { absp: build_absp(), folder: tempfile::tempdir().unwrap() };
    for source in levels.iter().filter(|level| level.extension() != Some("map".as_ref())) {
        let (_, bytes, triangles) = bench.against_parry(&name_of(source), source, 9);
        let each = [bytes as f64 / triangles as f64, 200.0];
        row(
            &format!("Bytes for each triangle, {}", name_of(source)),
            "the target",
            each,
            |bytes| format!("{bytes:.0}"),
            Within(1.0),
        );
    }
    let (cost, ..) = bench.against_parry(
        "rough terrain of 2 million triangles",
        &bench.write(rough_terrain(2_000_000)),
        1,
    );
    row("Its memory", "the target", [cost.mebibytes, 1024.0], mebibytes, Within(1.0));

    for (name, make, count) in FAMILIES {
        let [large, small] =
            [10 * count, count].map(|count| bench.compile(&bench.write(make(count)), 3).0);
        bench_pair(
            &format!("{} triangles of {name}", 10 * count),
            "a tenth as many",
            [large, small],
            15.0,
        );
    }
    let ground = quad(
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
            .map(|[x, y]| [2500.0 * x, 2500.0 * y, -1.0]),
    );
    let home = bench.compile(&bench.write(kit(20_000)), 9);
    for (place, triangles) in [
        ("on 5 km of ground", [kit(20_000), ground.into()].concat()),
        ("5,000 from the origin", moved(kit(20_000), 1.0, [5000.0, 0.0, 0.0])),
    ] {
        let (cost, bytes) = bench.compile(&bench.write(triangles), 9);
        row(
            &format!("Compile kit pieces {place}"),
            "at the origin",
            [cost.seconds, home.0.seconds],
            duration,
            Within(1.2),
        );
        row(
            "Their bytes",
            "at the origin",
            [bytes, home.1].map(|bytes| bytes as f64),
            |bytes| format!("{bytes}"),
            Within(1.05),
        );
    }
}

fn bench_pair(work: &str, beside: &str, costs: [Cost; 2], most: f64) {
    row(
        &format!("Compile {work}"),
        beside,
        costs.each_ref().map(|cost| cost.seconds),
        duration,
        Within(most),
    );
    row("Its memory", beside, costs.map(|cost| cost.mebibytes), mebibytes, Within(most));
}

impl Bench {
    /// An OBJ with shared vertices and no normals, so that each face is shaded flat and shares nothing in the file.
    fn write(&self, triangles: Triangles) -> PathBuf {
        let (mut text, mut numbers) = (String::new(), std::collections::HashMap::new());
        for triangle in triangles {
            let [a, b, c] = triangle.map(narrow).map(|point @ [x, y, z]| {
                let next = numbers.len() + 1;
                *numbers.entry(point.map(f32::to_bits)).or_insert_with(|| {
                    writeln!(text, "v {x} {y} {z}").unwrap();
                    next
                })
            });
            writeln!(text, "f {a} {b} {c}").unwrap();
        }
        let path = self.folder.path().join("source.obj");
        fs::write(&path, text).unwrap();
        path
    }

    /// With the size of the file.
    fn compile(&self, source: &Path, runs: usize) -> (Cost, u64) {
        let output = self.folder.path().join("out.absp");
        let words = ["compile", "--format", "2", "--threads", "1", "-o"].map(AsRef::as_ref);
        let command =
            [&[self.absp.as_os_str()][..], &words, &[output.as_ref(), source.as_ref()]].concat();
        (cost(&command, &output, runs).unwrap(), fs::metadata(&output).unwrap().len())
    }

    /// Returns the cost, the bytes and the count of triangles.
    fn against_parry(&self, name: &str, source: &Path, runs: usize) -> (Cost, u64, usize) {
        let scene = import::from_path(source, &import::Options::default()).unwrap().scene;
        let triangles = triangles_of_meshes(&scene);
        let build = |_| {
            let mesh = Indexed::new(&triangles);
            seconds(|| Parry::new(mesh))
        };
        let parry = (0..runs).map(build).fold(f64::MAX, f64::min);
        let (cost, bytes) = self.compile(source, runs);
        row(
            &format!("Compile on one thread, {name}"),
            "parry3d's build",
            [cost.seconds, parry],
            duration,
            Within(20.0),
        );
        (cost, bytes, triangles.len())
    }
}

fn moved(triangles: Triangles, scale: f64, offset: V) -> Triangles {
    triangles
        .into_iter()
        .map(|triangle| triangle.map(|corner| add(mul(corner, scale), offset)))
        .collect()
}

fn rough_terrain(count: usize) -> Triangles {
    terrain((count / 2).isqrt(), |x, y| {
        Random((x * 1e6 + y) as u64).between(0.0, 1.0) + 8.0 * (x / 40.0).sin() * (y / 50.0).cos()
    })
}

/// Crossed cards, close enough to pass through each other.
fn foliage(count: usize) -> Triangles {
    let (mut random, side) = (Random(1), (count as f64).sqrt() / 3.0);
    let card = |_| {
        let (foot, (sin, cos)) =
            (random.within([[0.0; 3], [side, side, 0.2]]), random.between(0.0, TAU).sin_cos());
        quad(
            [[-1.0, 0.0], [1.0, 0.0], [1.0, 1.5], [-1.0, 1.5]]
                .map(|[across, up]| add(foot, [across * cos, across * sin, up])),
        )
    };
    (0..count / 2).flat_map(card).collect()
}

/// Closed, and each sunk in a few others.
fn rocks(count: usize) -> Triangles {
    let (mut random, side) = (Random(2), (count as f64 / 80.0).sqrt() * 1.6);
    let rock = |_| {
        moved(sphere(1), random.between(0.6, 1.2), random.within([[0.0; 3], [side, side, 1.0]]))
    };
    (0..count / 80).flat_map(rock).collect()
}

/// Tiles of a floor, a closed wall, a pillar and an open alcove, which meet exactly.
fn kit(count: usize) -> Triangles {
    let tile = [
        quad([[0.0; 3], [4.0, 0.0, 0.0], [4.0, 4.0, 0.0], [0.0, 4.0, 0.0]]).into(),
        cuboid([0.0; 3], [4.0, 0.25, 3.0]),
        cuboid([1.0, 2.0, 0.0], [1.5, 2.5, 3.0]),
        flipped(cuboid([2.0, 1.0, 0.0], [3.5, 3.0, 2.0])).split_off(4),
    ];
    let (tile, side) = (tile.concat(), (count / 34).isqrt());
    (0..side * side)
        .flat_map(|cell| {
            moved(tile.clone(), 1.0, [(cell % side * 4) as f64, (cell / side * 4) as f64, 0.0])
        })
        .collect()
}

fn open_cone(count: usize) -> Triangles {
    crate::scenes::shapes::cone(count, 1.0).into_iter().step_by(2).collect()
}
