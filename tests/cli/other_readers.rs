//! Our files, as other people's tools read them. `.ci/tools` builds those in `ABSP_TOOLS`.

mod fields2;

use absp::format::{ExtensionKind, TriangleId};
use absp::level::{StyleValues, TriangleSide};
use absp::{Level, Map};
use absp_test_support::scenes::random::Random;
use absp_test_support::scenes::vector::{narrow, wide};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::records::outside::{folder, levels};
use crate::records::v2::{encode::packed, random::Choices};
use crate::{Desk, case::CASES};

/// A compiled real level, the sample level, and every valid conformance file.
fn files(desk: &Desk) -> Vec<PathBuf> {
    let real = levels("map").into_iter().find(|path| path.ends_with("lq_lqdm4.map")).unwrap();
    std::fs::copy(real, desk.path("real.map")).unwrap();
    desk.succeed("compile real.map");
    desk.succeed("compile courtyard.map");
    files_in("spec/conformance/valid")
        .chain(["real.absp", "courtyard.absp"].map(|name| desk.path(name)))
        .collect()
}

/// Compiles a source as version 2, to a file with this stem.
fn compile_as_version_2(desk: &Desk, source: &Path, stem: &str) -> PathBuf {
    let output = desk.path(&format!("{stem}.absp"));
    output_of(desk.command("compile --format 2 --light fast").arg(source).arg("-o").arg(&output));
    output
}

/// The same two levels compiled as version 2, those files upgraded, every valid conformance file,
/// and levels with any bits in any field.
fn files_of_version_2(desk: &Desk) -> Vec<PathBuf> {
    let upgraded = files(desk).into_iter().map(|path| Level::open(path).unwrap().to_bytes());
    let random = (1..=40_u32).map(|seed| {
        let noise = (0..1500_u32).map(|n| ((n * n + seed).wrapping_mul(0x9E37_79B9) >> 24) as u8);
        packed(&Choices(&noise.collect::<Vec<_>>()).level())
    });
    let made = upgraded.chain(random).enumerate().map(|(number, bytes)| {
        let name = format!("level{number}.absp");
        desk.put(&name, bytes);
        desk.path(&name)
    });
    let compiled = ["real", "courtyard"].map(|name| {
        compile_as_version_2(desk, &desk.path(&format!("{name}.map")), &format!("{name}2"))
    });
    made.chain(compiled).chain(files_in("spec/conformance/v2/valid")).collect()
}

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    entries.map(|entry| entry.unwrap().path())
}

fn script(name: &str) -> Command {
    let mut node = Command::new("node");
    node.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/outside").join(name));
    node.env("NODE_PATH", folder("ABSP_TOOLS").join("node_modules"));
    node
}

#[track_caller]
fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{}{}",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

/// Every field by name, unused slots included. A float is its bits, or -1 for any NaN.
fn every_field(file: &[u8]) -> Value {
    let map = Map::from_bytes(file).unwrap();
    let header =
        <absp::format::Header as binrw::BinRead>::read(&mut std::io::Cursor::new(file)).unwrap();
    let floats = |values: &[f32]| {
        values
            .iter()
            .map(|value| if value.is_nan() { -1 } else { i64::from(value.to_bits()) })
            .collect::<Value>()
    };
    let polygon = |p: &absp::format::Polygon| {
        let vertices = p.vertices.map(|v| json!({"position": floats(&v.position), "normal": floats(&v.normal), "uv": floats(&v.uv)}));
        json!({"vertices": vertices, "indices": p.indices, "vertex_count": p.vertex_count, "index_count": p.index_count, "material": p.material})
    };
    let material = |m: &absp::format::Material| json!({"diffuse": m.diffuse, "ambient": m.ambient, "specular": m.specular, "texture_name": m.texture_name[..]});
    let directory =
        header.directory.map(|entry| json!({"offset": entry.offset, "length": entry.length}));
    json!({
        "header": {"magic": header.magic, "version": header.version, "directory": directory},
        "nodes": map.nodes().iter().map(|node| json!({"splitter": node.splitter, "children": node.children})).collect::<Value>(),
        "leaves": map.leaves().iter().map(|leaf| json!({"solid": leaf.is_solid(), "reserved": leaf.reserved_bits()})).collect::<Value>(),
        "polygons": map.polygons().iter().map(polygon).collect::<Value>(),
        "materials": map.materials().iter().map(material).collect::<Value>(),
    })
}

/// `format` is the stem of the descriptions in `spec/`.
fn assert_readers_agree(format: &str, files: &[PathBuf], every_field: fn(&[u8]) -> Value) {
    let ksy = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("spec/{format}.ksy"));
    let by_kaitai = output_of(script("read_kaitai.cjs").arg(ksy).args(files));
    assert_eq!(by_kaitai.lines().count(), files.len());
    for (path, by_kaitai) in files.iter().zip(by_kaitai.lines()) {
        let ours = every_field(&std::fs::read(path).unwrap());
        let by_c =
            output_of(Command::new(folder("ABSP_TOOLS").join(format!("read_{format}"))).arg(path));
        assert!(serde_json::from_str::<Value>(&by_c).unwrap() == ours, "C differs on {path:?}");
        assert!(
            serde_json::from_str::<Value>(by_kaitai).unwrap() == ours,
            "Kaitai differs on {path:?}"
        );
    }
}

#[test]
#[ignore = "needs ABSP_LEVELS, ABSP_TOOLS and Node"]
fn the_c_and_kaitai_readers_agree_on_every_field() {
    let desk = Desk::new();
    assert_readers_agree("absp", &files(&desk), every_field);
}

#[test]
#[ignore = "needs ABSP_LEVELS, ABSP_TOOLS and Node"]
fn the_c_and_kaitai_readers_agree_on_every_field_of_version_2() {
    let desk = Desk::new();
    assert_readers_agree("absp2", &files_of_version_2(&desk), fields2::every_field);
}

/// The levels that carry their images: one from Blender, and one from TrenchBroom.
fn levels_with_images(desk: &Desk) -> [PathBuf; 2] {
    let real = levels("map").into_iter().find(|path| path.ends_with("lq_e1m1.map")).unwrap();
    let mut compile = desk
        .command("compile --format 2 --vis none --light fast --images all -o e1m1.absp --textures");
    output_of(compile.arg(folder("ABSP_LEVELS").join("textures")).arg(real));
    [
        compile_as_version_2(desk, &Path::new(CASES).join("gltf/two_rooms.glb"), "rooms"),
        desk.path("e1m1.absp"),
    ]
}

fn valid_files_of(kind: ExtensionKind) -> impl Iterator<Item = PathBuf> {
    files_in(&format!("spec/conformance/{}/valid", kind.name().replace("absp.", "")))
}

#[test]
#[ignore = "needs ABSP_LEVELS, ABSP_TOOLS and Node"]
fn the_c_and_kaitai_readers_agree_on_every_field_of_each_extension() {
    let desk = Desk::new();
    let [compiled, _] = levels_with_images(&desk);
    for &kind in ExtensionKind::ALL {
        let data =
            valid_files_of(kind).chain([compiled.clone()]).enumerate().map(|(number, path)| {
                desk.put(
                    &format!("{number}.bin"),
                    Level::open(path).unwrap().extension(kind.name()).unwrap(),
                );
                desk.path(&format!("{number}.bin"))
            });
        assert_readers_agree(
            &kind.name().replace('.', "_"),
            &data.collect::<Vec<_>>(),
            fields2::every_field_of_extension,
        );
    }
}

#[test]
#[ignore = "needs ABSP_LEVELS and python3"]
fn a_reader_in_python_gets_the_images_out() {
    let desk = Desk::new();
    for (path, folder) in levels_with_images(&desk).into_iter().zip(["a", "b"]) {
        let mut python = Command::new("python3");
        python.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/outside/read_extensions.py"));
        output_of(python.arg("images").arg(&path).arg(desk.path(folder)));
        let level = Level::open(path).unwrap();
        let looks = level.looks().unwrap();
        assert!(looks.images().len() >= 4);
        for (number, image) in looks.images().enumerate() {
            assert!(image.bytes == Some(&desk.get(&format!("{folder}/{number}.png"))));
        }
    }
}

#[test]
#[ignore = "needs ABSP_LEVELS and python3"]
fn a_reader_in_python_samples_the_same_light() {
    let desk = Desk::new();
    for path in levels_with_images(&desk) {
        let (level, mut random) = (Level::open(&path).unwrap(), Random(1));
        let (light, bounds) = (level.light().unwrap().unwrap(), level.bounds().unwrap());
        let styles: Vec<_> = light.styles().map(|style| style.0).chain([0; 4]).collect();
        let ask = |number: usize| {
            let (style, back) = (random.pick(&styles), number.is_multiple_of(4));
            let values = StyleValues::only(style);
            if number.is_multiple_of(2) {
                let (triangle, side) = (
                    random.below(level.triangles().len()) as u32,
                    if back { TriangleSide::Back } else { TriangleSide::Front },
                );
                let [a, b] = [(); 2].map(|()| random.below(33) as f32 / 64.0);
                let weights = [a, b, 1.0 - a - b];
                let query =
                    json!({"triangle": triangle, "back": back, "weights": weights, "style": style});
                return (query, light.on_triangle(TriangleId(triangle), side, weights, &values));
            }
            let (point, normal) = (
                narrow(random.within([bounds.min, bounds.max].map(wide))),
                narrow(random.direction()),
            );
            let query = json!({"point": point, "normal": normal, "style": style});
            (query, light.in_grid(point, &values, |_| true).map(|cube| cube.facing(normal)))
        };
        let asked: Vec<_> = (0..4000).map(ask).collect();
        desk.put(
            "queries",
            asked.iter().map(|(query, _)| format!("{query}\n")).collect::<String>(),
        );
        let mut python = Command::new("python3");
        python.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/outside/read_extensions.py"));
        let answers = output_of(
            python
                .arg("light")
                .arg(&path)
                .stdin(std::fs::File::open(desk.path("queries")).unwrap()),
        );
        assert!(
            answers.lines().count() == 4000
                && asked.iter().filter(|it| it.1.is_some_and(|it| it[0] > 0.0)).count() > 400
        );
        for ((query, ours), theirs) in asked.into_iter().zip(answers.lines()) {
            let theirs: Option<[f32; 3]> = serde_json::from_str(theirs).unwrap();
            // On a page of a thousand texels, an `f32` places a point to a ten-thousandth of one.
            let mut pairs = ours.into_iter().flatten().zip(theirs.into_iter().flatten());
            assert!(
                ours.is_some() == theirs.is_some()
                    && pairs.all(|(a, b)| (a - b).abs() <= 1e-3 * b.max(1.0)),
                "{ours:?} and {theirs:?} for {query}"
            );
        }
    }
}

#[test]
#[ignore = "needs ABSP_LEVELS, ABSP_TOOLS and Node"]
fn the_khronos_validator_finds_no_error() {
    let desk = Desk::new();
    let mut files = files(&desk);
    for (number, source) in ["obj", "gltf"].into_iter().flat_map(levels).enumerate() {
        files.push(desk.path(&format!("{number}.absp")));
        output_of(desk.command("compile").arg(source).arg("-o").arg(files.last().unwrap()));
    }
    for (number, source) in ["map", "obj", "gltf"].into_iter().flat_map(levels).enumerate() {
        files.push(compile_as_version_2(&desk, &source, &format!("level{number}")));
    }
    files.extend(files_in("spec/conformance/v2/valid"));
    files.extend(ExtensionKind::ALL.iter().flat_map(|&kind| valid_files_of(kind)));
    files.extend(levels_with_images(&desk));
    let models: Vec<_> =
        (0..files.len()).map(|number| desk.path(&format!("{number}.glb"))).collect();
    for (file, model) in files.iter().zip(&models) {
        let images = [
            folder("ABSP_LEVELS").join("textures"),
            Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/textures"),
        ];
        let images = images.iter().flat_map(|folder| ["--textures".as_ref(), folder.as_os_str()]);
        output_of(desk.command("export").arg(file).arg("-o").arg(model).args(images));
    }
    assert_eq!(
        output_of(script("validate_gltf.cjs").args(&models)),
        "0 errors\n".repeat(models.len())
    );
}
