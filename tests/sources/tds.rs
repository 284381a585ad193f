use absp::import::{self, Format};
use std::{path::Path, process::Command};

use crate::records::outside::{folder, levels};
use crate::scenes::vector::{V, bounds, norm, sub};
use crate::{Level, assert_close, read, refusal, triangles};

fn chunk(id: u16, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [&id.to_le_bytes()[..], &(6 + body.len() as u32).to_le_bytes(), &body].concat()
}

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn shorts(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// A tetrahedron named `t`, with a right-angled corner at (10, 0, 0), where its matrix has its
/// origin. `x_axis` is the matrix's first number.
fn tetrahedron(x_axis: f32, in_faces: &[u8]) -> Vec<u8> {
    let points = chunk(
        0x4110,
        &[
            &shorts(&[4]),
            &floats(&[10.0, 0.0, 0.0, 11.0, 0.0, 0.0, 10.0, 2.0, 0.0, 10.0, 0.0, 3.0]),
        ],
    );
    let uvs = chunk(0x4140, &[&shorts(&[1]), &floats(&[0.25, 0.25])]);
    let matrix = chunk(
        0x4160,
        &[&floats(&[x_axis, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 10.0, 0.0, 0.0])],
    );
    let faces =
        chunk(0x4120, &[&shorts(&[4, 0, 2, 1, 7, 0, 1, 3, 7, 0, 3, 2, 7, 1, 2, 3, 7]), in_faces]);
    chunk(0x4000, &[b"t\0", &chunk(0x4100, &[&points, &uvs, &matrix, &faces])])
}

/// `keys` are the pivot, the position, the angle and axis, and the scale.
fn node(name: &str, [id, parent]: [u16; 2], keys: [&[f32]; 4]) -> Vec<u8> {
    let track = |id, value| chunk(id, &[&[0; 10], &shorts(&[1, 0, 0, 0, 0]), &floats(value)]);
    let header = chunk(0xB010, &[name.as_bytes(), &[0; 5], &shorts(&[parent])]);
    let tracks = [track(0xB020, keys[1]), track(0xB021, keys[2]), track(0xB022, keys[3])].concat();
    chunk(
        0xB002,
        &[&chunk(0xB030, &[&shorts(&[id])]), &header, &chunk(0xB013, &[&floats(keys[0])]), &tracks],
    )
}

fn file(editor: &[&[u8]], nodes: &[&[u8]]) -> Vec<u8> {
    chunk(
        0x4D4D,
        &[
            &chunk(0x3D3D, &[&chunk(0x0100, &[&floats(&[2.5])]), &editor.concat()]),
            &chunk(0xB000, nodes),
        ],
    )
}

const STILL: &[f32] = &[0.0, 0.0, 0.0, 1.0];

/// A turned instance with a pivot under a dummy, and a mirrored instance.
fn instances(x_axis: f32) -> Vec<u8> {
    let nodes = [
        node("$$$DUMMY", [7, 0xFFFF], [&[0.0; 3], &[0.0, 0.0, 50.0], STILL, &[2.0; 3]]),
        node(
            "t",
            [8, 7],
            [
                &[1.0, 0.0, 0.0],
                &[5.0, 0.0, 0.0],
                &[std::f32::consts::FRAC_PI_2, 0.0, 0.0, 1.0],
                &[1.0; 3],
            ],
        ),
        node("t", [9, 0xFFFF], [&[0.0; 3], &[0.0; 3], STILL, &[1.0, -1.0, 1.0]]),
    ];
    file(&[&tetrahedron(x_axis, &[])], &[&nodes.concat()])
}

#[test]
fn with_no_node_a_mesh_stays_where_it_is_stored_and_unscaled() {
    let level = Level::of(&read(file(&[&tetrahedron(-1.0, &[])], &[]), Format::Tds));
    assert_eq!(
        level.tree.map().bounds(),
        Some(absp::Bounds { min: [10.0, 0.0, 0.0], max: [11.0, 2.0, 3.0] })
    );
}

#[test]
fn instances_are_placed_and_face_out_even_when_mirrored() {
    for x_axis in [1.0, -1.0] {
        let imported = read(instances(x_axis), Format::Tds);
        // The corner is at -1 on x from the pivot, and a positive angle turns that to +1 on y.
        assert_close(imported.scene.meshes[0].vertices[0].position, [10.0, 2.0, 50.0]);
        let level = Level::of(&imported);
        assert_eq!(
            [[10.2, 1.8, 50.2], [0.1, -0.1, 0.1], [5.0; 3]].map(|point| level.is_solid(point)),
            [true, true, false]
        );
    }
}

#[test]
fn materials_groups_and_smoothing() {
    let colours = [
        chunk(0xA020, &[&chunk(0x0011, &[&[1, 2, 3]]), &chunk(0x0012, &[&[10, 20, 30]])]),
        chunk(0xA010, &[&chunk(0x0010, &[&floats(&[0.2, 0.4, 1.0])])]),
        chunk(0xA030, &[&chunk(0x0011, &[&[7, 8, 9]])]),
        chunk(0xA050, &[&chunk(0x0030, &[&shorts(&[40])])]),
        chunk(0xA200, &[&chunk(0x0030, &[&shorts(&[100])]), &chunk(0xA300, &[b"WALL.BMP\0"])]),
    ];
    let first = chunk(0xAFFF, &[&chunk(0xA000, &[b"a\0"]), &colours.concat()]);
    let second = chunk(
        0xAFFF,
        &[&chunk(0xA000, &[b"b\0"]), &chunk(0xA050, &[&chunk(0x0031, &[&floats(&[0.8])])])],
    );
    let groups =
        [chunk(0x4130, &[b"b\0", &shorts(&[2, 0, 3])]), chunk(0x4130, &[b"a\0", &shorts(&[1, 1])])];
    let smoothing = chunk(0x4150, &[&shorts(&[1, 0, 3, 0, 0, 0, 4, 0])]);
    let scene = read(
        file(&[&tetrahedron(1.0, &[groups.concat(), smoothing].concat()), &first, &second], &[]),
        Format::Tds,
    )
    .scene;

    let [a, b] = &scene.materials[..] else { panic!() };
    assert_eq!(
        (&a.image[..], a.diffuse, a.ambient, a.specular),
        (&b"WALL.BMP"[..], [10, 20, 30, 153], [51, 102, 255, 255], [7, 8, 9, 255])
    );
    assert_eq!((&b.name[..], b.diffuse[3]), (&b"b"[..], 51));
    let mesh = &scene.meshes[0];
    assert_eq!(
        mesh.triangles.iter().map(|triangle| triangle.material.map(|id| id.0)).collect::<Vec<_>>(),
        [Some(1), Some(0), None, Some(1)]
    );
    // The first two faces share a bit and have equal angles here. The third has mask 0.
    assert_close(mesh.vertices[0].normal, [0.0, -0.5_f32.sqrt(), -0.5_f32.sqrt()]);
    assert_eq!(
        (mesh.vertices[6].normal, mesh.vertices[0].uv, mesh.vertices[1].uv),
        ([0.0; 3], [0.25, 0.75], [0.0; 2])
    );
}

#[test]
fn a_broken_file_is_refused_with_its_offset() {
    let good = instances(1.0);
    assert!(
        (0..good.len()).all(|length| refusal(&good[..length], Format::Tds).starts_with("byte "))
    );
    let edited = |at: usize, byte| [&good[..at], &[byte], &good[at + 1..]].concat();
    let own_ancestor = [
        node("t", [0, 1], [&[0.0; 3], &[0.0; 3], STILL, &[1.0; 3]]),
        node("t", [1, 0], [&[0.0; 3], &[0.0; 3], STILL, &[1.0; 3]]),
    ];
    let crowd = chunk(
        0x4000,
        &[b"t\0", &chunk(0x4100, &[&chunk(0x4120, &[&shorts(&[65535]), &[0; 8 * 65535]])])],
    );
    let copy = node("t", [0, 0xFFFF], [&[0.0; 3], &[0.0; 3], STILL, &[1.0; 3]]);
    let sources = [
        b"solid".to_vec(),
        good[..99].into(),
        edited(14, 2),
        edited(42, 200),
        file(&[], &[&own_ancestor.concat()]),
        file(&[&crowd], &[&copy.repeat(80)]),
    ];
    insta::assert_snapshot!(sources.map(|source| refusal(source, Format::Tds)).join("\n"));
}

/// The triangles that lib3ds places, as `tests/outside/place_3ds.c` prints them.
fn placed_by_lib3ds(path: &Path) -> Vec<[V; 3]> {
    let output = Command::new(folder("ABSP_TOOLS").join("place_3ds")).arg(path).output().unwrap();
    assert!(output.status.success(), "{path:?}");
    let numbers: Vec<f64> = String::from_utf8(output.stdout)
        .unwrap()
        .split_whitespace()
        .map(|word| word.parse().unwrap())
        .collect();
    numbers.as_chunks::<3>().0.as_chunks::<3>().0.to_vec()
}

fn placed_by_assimp(path: &Path) -> Vec<[V; 3]> {
    let folder = tempfile::tempdir().unwrap();
    let stl = folder.path().join("out.stl");
    assert!(
        Command::new("assimp").arg("export").args([path, &stl]).output().unwrap().status.success(),
        "{path:?}"
    );
    let text = std::fs::read_to_string(stl).unwrap();
    let corners = text.lines().filter_map(|line| line.trim().strip_prefix("vertex ")).map(|line| {
        let numbers: Vec<f64> = line.split_whitespace().map(|word| word.parse().unwrap()).collect();
        // assimp turns Z up into Y up.
        [numbers[0], -numbers[2], numbers[1]]
    });
    corners.collect::<Vec<_>>().as_chunks().0.to_vec()
}

/// How far apart two sets of triangles are, as a share of their size. Order plays no part.
fn difference(ours: &[[V; 3]], theirs: &[[V; 3]]) -> f64 {
    let sorted = |triangles: &[[V; 3]], direction: V| {
        let mut along: Vec<_> = triangles
            .iter()
            .flatten()
            .map(|&corner| crate::scenes::vector::dot(corner, direction))
            .collect();
        along.sort_by(f64::total_cmp);
        along
    };
    let [low, high] = bounds(ours.iter().flatten().copied());
    let directions = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.3, -0.5, 0.8]];
    let gaps = directions.into_iter().flat_map(|direction| {
        sorted(ours, direction)
            .into_iter()
            .zip(sorted(theirs, direction))
            .map(|(a, b)| (a - b).abs())
    });
    if ours.len() == theirs.len() {
        gaps.fold(0.0, f64::max) / norm(sub(high, low))
    } else {
        f64::INFINITY
    }
}

#[test]
#[ignore = "needs ABSP_LEVELS, ABSP_TOOLS and assimp"]
fn meshes_are_placed_as_other_readers_place_them() {
    let made = tempfile::tempdir().unwrap();
    let own = [1.0, -1.0].map(|x_axis| {
        let path = made.path().join(format!("instances{x_axis}.3ds"));
        std::fs::write(&path, instances(x_axis)).unwrap();
        path
    });
    // assimp applies one pivot to all instances of a mesh, so it judges only the real files.
    let by_lib3ds =
        levels("3ds").into_iter().chain(own).map(|path| (placed_by_lib3ds(&path), path));
    for (theirs, path) in
        by_lib3ds.chain(levels("3ds").into_iter().map(|path| (placed_by_assimp(&path), path)))
    {
        let ours = triangles(&import::from_path(&path, &import::Options::default()).unwrap().scene);
        assert!(difference(&ours, &theirs) < 1e-6, "{path:?}");
    }
}

#[test]
fn self_illumination_is_emission_and_a_map_says_how_it_wraps() {
    use absp::format::images::{Role, Wrap};

    let look = |more: &[u8]| {
        let map = chunk(0xA200, &[&chunk(0xA300, &[b"a.png\0"]), &chunk(0xA351, &[&shorts(&[2])])]);
        let material = chunk(0xAFFF, &[&chunk(0xA000, &[b"m\0"]), &map, more]);
        let look = read(file(&[&material, &tetrahedron(1.0, &[])], &[]), Format::Tds)
            .scene
            .materials
            .remove(0)
            .look;
        assert_eq!(look.textures[&Role::Base].sampler.wrap(), [Wrap::Mirror; 2]);
        (
            look.factors.emission,
            look.textures.get(&Role::Emission).map(|texture| texture.image.name.clone()),
        )
    };
    assert_eq!(look(&[]), ([0.0; 3], None));
    assert_eq!(
        look(&chunk(0xA084, &[&chunk(0x30, &[&shorts(&[25])])])),
        ([0.25; 3], Some("a.png".into()))
    );
    assert_eq!(
        look(&chunk(0xA33D, &[&chunk(0xA300, &[b"b.png\0"])])),
        ([1.0; 3], Some("b.png".into()))
    );
}
