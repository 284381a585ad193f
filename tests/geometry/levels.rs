//! Real levels as version 1, from the folder that `ABSP_LEVELS` names.

use absp::compile::{Compiled, Options, Scene, compile};
use absp::{import, query::Tree};
use std::{fs, path::Path};

use crate::records::outside::levels;
use crate::scenes::audit::{Questions, wrong_answers, wrong_leaves};
use crate::scenes::parts::{Kind, Part};
use crate::scenes::random::Random;
use crate::scenes::reference::Reference;
use crate::scenes::subject::Subject;
use crate::{assert_none_wrong, assert_sound, drawn_area, quake_brushes};

/// Looking into every leaf takes time by the square of the triangles.
const MAX_TRIANGLES_PROBED: usize = 2000;

fn compile_level(path: &Path) -> (Scene, Compiled) {
    let scene = import::from_path(path, &import::Options::default()).unwrap().scene;
    let compiled = compile(&scene, &Options::default()).unwrap();
    assert_sound(&compiled.map);
    (scene, compiled)
}

/// Asks of the file as it is read back from disk.
fn audit(
    path: &Path,
    compiled: &Compiled,
    reference: &Reference,
    questions: Questions,
) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let stored = folder.path().join("level.absp");
    compiled.map.save(&stored).unwrap();
    let file = fs::read(stored).unwrap();
    let mut wrong = wrong_answers(&Subject::version_1(&file), reference, questions, 1);
    if reference.triangles().count() <= MAX_TRIANGLES_PROBED {
        wrong.extend(wrong_leaves(&Subject::version_1(&file), reference, 1));
    }
    let (name, depth) = (path.file_name().unwrap().display(), compiled.map.depth());
    wrong.extend((depth >= 256).then(|| format!("the tree is {depth} deep")));
    println!(
        "{name}: {} polygons, depth {depth}, {} wrong",
        compiled.map.polygons().len(),
        wrong.len()
    );
    wrong.into_iter().map(|fault| format!("{name}: {fault}")).collect()
}

#[test]
#[ignore = "needs ABSP_LEVELS"]
fn maps_agree_with_their_brushes() {
    let mut wrong = Vec::new();
    for path in levels("map") {
        let (scene, compiled) = compile_level(&path);
        let reference = match path.file_name().unwrap().to_string_lossy().starts_with("lq_") {
            true => quake_brushes::reference(&String::from_utf8_lossy(&fs::read(&path).unwrap())),
            false => Reference::of_scene(&scene),
        };
        let questions = Questions { points: 100_000, rays: 10_000, boxes: 10_000 };
        wrong.extend(audit(&path, &compiled, &reference, questions));
    }
    assert_none_wrong(&wrong);
}

#[test]
#[ignore = "needs ABSP_LEVELS"]
fn meshes_agree_with_their_triangles() {
    let mut wrong = Vec::new();
    for path in ["3ds", "obj", "gltf"].into_iter().flat_map(levels) {
        let (scene, compiled) = compile_level(&path);
        let reference = Reference::of_scene(&scene);
        wrong.extend(audit(
            &path,
            &compiled,
            &reference,
            Questions { points: 10_000, rays: 10_000, boxes: 10_000 },
        ));
        let is_closed = |part: &&Part| !matches!(part.kind, Kind::Open | Kind::Flat);
        let closed = reference.parts.iter().filter(is_closed).count();
        let is_one_solid = closed == 1 && reference.parts.len() == 1;
        if is_one_solid {
            crate::export::assert_same_solid_after_export(&compiled.map, &reference);
        }
        // Solids that are welded along their edges bury each other. Otherwise nothing can be buried.
        let corners =
            reference.triangles().map(|triangle| triangle.corners.map(|at| at.map(f64::to_bits)));
        let edges: Vec<_> = corners.flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
        let is_manifold =
            edges.iter().collect::<std::collections::HashSet<_>>().len() == edges.len();
        if (is_one_solid && is_manifold) || closed == 0 {
            let source: f64 = reference.triangles().map(|triangle| triangle.area()).sum();
            let drawn = drawn_area(&compiled.map);
            wrong.extend(
                ((drawn / source - 1.0).abs() > 1e-5)
                    .then(|| format!("{path:?}: draws {drawn} of {source}")),
            );
        }
    }
    assert_none_wrong(&wrong);
}

#[test]
#[ignore = "needs ABSP_LEVELS"]
fn levels_are_drawn_in_order_and_hits_name_their_polygons() {
    let mut random = Random(2);
    for path in levels("map") {
        let tree = Tree::new(compile_level(&path).1.map);
        let covered: usize = (0..4)
            .map(|_| crate::pictures::compare_with_depth_buffer(&(&tree).into(), &mut random))
            .sum();
        assert!(covered > 0, "{path:?}");
        crate::traces::assert_hits_name_their_polygons(&tree, 2000);
    }
}
