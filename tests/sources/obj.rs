use absp::import::{Format, Imported, Options, from_path};
use std::fs;

use crate::{Level, assert_close, read, refusal, triangles};

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

fn with_files(obj: &str, files: &[(&str, &str)]) -> Imported {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("sub")).unwrap();
    for (name, text) in [("a.obj", obj)].iter().chain(files) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    from_path(folder.path().join("a.obj"), &Options::default()).unwrap()
}

#[test]
fn libraries_are_found_as_exporters_name_them() {
    let mtl = "newmtl red brick\nKd 1 0.2 0\nKa 0.4\nKs 0 0 1\nTr 0.9\nd 0.6\nmap_Kd -s 2 2 -clamp on -o 1 1 1 my brick.png\n";
    let ways = [
        ("my lib.mtl", "my lib.mtl"),
        ("sub\\a.mtl", "sub/a.mtl"),
        ("C:\\Users\\x\\A.MTL", "a.mtl"),
        ("b.mtl a.mtl", "a.mtl"),
        ("\"a.mtl\"", "a.mtl"),
    ];
    for (written, file) in ways {
        let imported = with_files(
            &format!("{TRIANGLE}usemtl red brick\nf 1 2 3\nmtllib {written}\n"),
            &[(file, mtl), ("b.mtl", "")],
        );
        let material = &imported.scene.materials[0];
        assert_eq!(
            (&material.image[..], &imported.warnings[..]),
            (&b"my brick.png"[..], &[][..]),
            "{written}"
        );
        assert_eq!(
            [material.diffuse, material.ambient, material.specular],
            [[255, 51, 0, 153], [102, 102, 102, 255], [0, 0, 255, 255]]
        );
    }
}

#[test]
fn a_library_that_is_missing_or_not_local_is_a_warning() {
    for (name, cause) in [
        ("lost.mtl", "os error"),
        ("http://localhost/a.mtl", "only local"),
        ("\\\\host\\a.mtl", "only local"),
        ("sub", "not an ordinary file"),
    ] {
        let level = Level::of(&with_files(
            &format!("mtllib {name}\n{TRIANGLE}usemtl stone\nf 1 2 3\n"),
            &[("a.mtl", "")],
        ));
        assert!(
            level.warnings.len() == 1
                && level.warnings[0].starts_with("line 1:")
                && level.warnings[0].contains(cause),
            "{:?}",
            level.warnings
        );
        assert_eq!(level.names(), [b"stone"]);
    }
}

#[test]
fn materials_with_one_texture_stay_two_and_a_bare_usemtl_means_none() {
    let obj = format!(
        "mtllib a.mtl\n{TRIANGLE}usemtl a\nf 1 2 3\nusemtl b\nf 1 2 3\nusemtl\nf 1 2 3\nusemtl a\nf 1 2 3\n"
    );
    let scene =
        with_files(&obj, &[("a.mtl", "newmtl a\nmap_Kd t.png\nnewmtl b\nmap_Kd t.png\n")]).scene;
    let used: Vec<_> =
        scene.meshes[0].triangles.iter().map(|triangle| triangle.material.map(|id| id.0)).collect();
    assert_eq!(used, [Some(0), Some(1), None, Some(0)]);
}

#[test]
fn other_spellings_give_the_same_surface() {
    let plain = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 5\nv 1 0 5\nv 0 1 5\nf 1 2 3\nf 4 5 6\n";
    let odd = "vt\no C:\\models\\\nv 0 0 0#x 1 0 0\nv 1 \\\r\n 0 0 # x\nv 0 1 0 1 0 0\nf -3/ -2// \\\n-1\np 1\nl 1 2\nf 4 5 6\ng b\nv 0 0 5\nv 1e0 0 5\nv 0 +1 5.\n";
    assert_eq!(
        triangles(&read(odd, Format::Obj).scene),
        triangles(&read(plain, Format::Obj).scene)
    );
    let blocks = format!("{TRIANGLE}f -3 -2 -1\nv 0 0 5\nv 1 0 5\nv 0 1 5\nf -3 -2 -1\n");
    assert_eq!(
        triangles(&read(blocks, Format::Obj).scene),
        triangles(&read(plain, Format::Obj).scene)
    );
}

#[test]
fn a_concave_prism_is_closed_from_whichever_corner_its_faces_start() {
    // A U, with corners in the middle of straight edges.
    let outline =
        [[0, 0], [1, 0], [2, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3], [0, 1]];
    let count = outline.len();
    let vertices: String =
        [0, 1].iter().flat_map(|z| outline.map(|[x, y]| format!("v {x} {y} {z}\n"))).collect();
    for start in 0..count {
        let corner = |index: usize, z: usize| 1 + (start + index) % count + z * count;
        let top: String = (0..count).map(|index| format!(" {}", corner(index, 1))).collect();
        let bottom: String =
            (0..count).rev().map(|index| format!(" {}", corner(index, 0))).collect();
        let sides: String = (0..count)
            .map(|i| {
                format!(
                    "f {} {} {} {}\n",
                    corner(i, 0),
                    corner(i + 1, 0),
                    corner(i + 1, 1),
                    corner(i, 1)
                )
            })
            .collect();
        let level = Level::of(&read(format!("{vertices}f{top}\nf{bottom}\n{sides}"), Format::Obj));
        assert!(
            (level.area() - 30.0).abs() < 1e-6
                && level.is_solid([0.5, 2.0, 0.5])
                && !level.is_solid([1.5, 2.0, 0.5]),
            "{start}"
        );
    }
}

#[test]
fn normals_are_given_smoothed_or_flat_and_v_runs_down() {
    let roof = "v 0 0 1\nv 0 1 1\nv -1 0 0\nv 1 0 0\nvt 0.25 0.25\nvn 0 1 0\n";
    let first =
        |faces: &str| read(format!("{roof}{faces}"), Format::Obj).scene.meshes[0].vertices[0];
    assert_close(first("s 1\nf 1 2 3\nf 2 1 4\n").normal, [0.0, 0.0, 1.0]);
    assert_close(
        first("s 1\nf 1 2 3\ns off\nf 2 1 4\n").normal,
        [-0.5_f32.sqrt(), 0.0, 0.5_f32.sqrt()],
    );
    let given = first("s 1\nf 1/1/1 2 3\n");
    assert_eq!(
        (given.normal, given.uv, first("f 1 2 3\n").normal),
        ([0.0, 1.0, 0.0], [0.25, 0.75], [0.0; 3])
    );
}

#[test]
fn a_bad_face_is_a_warning_and_a_bad_vertex_an_error() {
    let level = Level::of(&read(
        format!("{TRIANGLE}v nan 0 0\nf 1 2\nf 1 2 0\nf 1 2 -9\nf 1 2 9\nf 1 2 4\nf 1/7 2 3\n"),
        Format::Obj,
    ));
    assert_eq!(level.area(), 0.5);
    let refusals = [
        "v 1 2",
        "v 1,5 0 0",
        &format!("f{}", " 1".repeat(16_385)),
        &format!("f{}\n", " 1".repeat(16_000)).repeat(313),
    ];
    insta::assert_snapshot!(
        [level.warnings, refusals.map(|source| refusal(source, Format::Obj)).into()]
            .concat()
            .join("\n")
    );
}
