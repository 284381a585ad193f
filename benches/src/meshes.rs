//! Meshes as version 2: their bytes, their time beside parry3d's, and how both grow.

use absp::format::Version;
use absp::import;
use std::fs;
use std::path::{Path, PathBuf};

use crate::peers::{Indexed, Parry, triangles_of_meshes};
use crate::process::{Absp, Cost};
use crate::scenes::shapes::quad;
use crate::sources::{Triangles, foliage, kit, moved, obj, open_cone, rocks, rough_terrain};
use crate::table::Target::Within;
use crate::table::{duration, mebibytes, name_of, row, seconds};

/// It makes about as many triangles as it is asked for.
type Family = fn(usize) -> Triangles;

const FAMILIES: [(&str, Family, usize); 5] = [
    ("terrain", rough_terrain, 100_000),
    ("foliage cards", foliage, 50_000),
    ("overlapping rocks", rocks, 10_000),
    ("kit pieces", kit, 20_000),
    ("an open cone", open_cone, 10_000),
];

struct Bench(Absp);

pub fn run(levels: &[PathBuf]) {
    let bench = Bench(Absp::build());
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
    fn write(&self, triangles: Triangles) -> PathBuf {
        self.0.write("source.obj", obj(triangles))
    }

    /// With the size of the file.
    fn compile(&self, source: &Path, runs: usize) -> (Cost, u64) {
        (self.0.compile(source, Version::V2, 1, runs), fs::metadata(self.0.output()).unwrap().len())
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
