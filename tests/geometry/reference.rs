//! The brute force itself: that it sorts parts by the rules, and that each of its checks can fail.

use absp::compile::{Body, Brush, Options, Scene, Side, compile};

use crate::scenes::audit::{Questions, wrong_answers, wrong_leaves};
use crate::scenes::parts::Kind::{self, Cavity, Flat, Object, Open, Room};
use crate::scenes::reference::Reference;
use crate::scenes::shapes::{cuboid, flipped, quad, terrain};
use crate::scenes::subject::Subject;
use crate::scenes::vector::{V, add};
use crate::{brush_scene, build, mesh_scene};

const RAY: V = [0.0; 3];
const QUESTIONS: Questions = Questions { points: 1500, rays: 1500, boxes: 1500 };

fn cube(low: f64, high: f64) -> Vec<[V; 3]> {
    cuboid([low; 3], [high; 3])
}

/// Alone, it has a tolerance of 0.01 and a backing of 1.
fn floor(z: f64) -> Vec<[V; 3]> {
    quad([[0.0, 0.0, z], [1000.0, 0.0, z], [1000.0, 1000.0, z], [0.0, 1000.0, z]]).to_vec()
}

fn of(parts: &[Vec<[V; 3]>]) -> Reference {
    Reference::of_scene(&mesh_scene(parts.concat()))
}

fn kinds(reference: &Reference) -> Vec<(Kind, usize)> {
    reference.parts.iter().map(|part| (part.kind, part.triangles.len())).collect()
}

#[track_caller]
fn assert_notices(wrong: &[String], kind: &str, fault: &str) {
    let is_it = |line: &String| line.starts_with(kind) && line.contains(fault);
    assert!(wrong.iter().any(is_it), "{kind}: {fault}");
}

#[test]
fn parts_are_sorted_by_their_triangles_alone() {
    let inward = |low, high| flipped(cube(low, high));
    let on_tiles = cuboid([1.0, 1.0, 0.0], [2.0, 2.0, 1.0]);
    for (parts, expected) in [
        (vec![cube(0.0, 9.0), inward(1.0, 8.0)], vec![(Object, 12), (Cavity, 12)]),
        (vec![inward(0.0, 9.0), cube(1.0, 2.0)], vec![(Room, 12), (Object, 12)]),
        (vec![inward(0.0, 9.0), inward(1.0, 2.0)], vec![(Room, 12), (Open, 12)]),
        (vec![inward(0.0, 10.0), cube(20.0, 34.0)], vec![(Room, 12), (Object, 12)]),
        (vec![inward(0.0, 10.0), cube(20.0, 35.0)], vec![(Object, 12), (Open, 12)]),
        (vec![cube(0.0, 1.0)[1..].to_vec()], vec![(Open, 11)]),
        (vec![floor(0.0), flipped(floor(0.0))], vec![(Flat, 2), (Flat, 2)]),
        (vec![terrain(3, |_, _| 0.0), on_tiles], vec![(Object, 12), (Open, 18)]),
    ] {
        assert_eq!(kinds(&of(&parts)), expected);
    }

    let mut scene = mesh_scene(inward(0.0, 10.0));
    scene.brushes.push(Brush::cuboid([20.0; 3], [35.0; 3], None));
    assert_eq!(kinds(&Reference::of_scene(&scene)), [(Open, 12)], "brushes are surface too");
    let mut scene = mesh_scene(cube(0.0, 1.0));
    scene.meshes[0].body = Body::Sheet;
    assert_eq!(kinds(&Reference::of_scene(&scene)), [(Open, 12)]);
}

#[test]
fn a_closed_part_that_is_compiled_as_open_is_noticed_among_open_ones() {
    let mut scene = mesh_scene([floor(0.0), cube(100.0, 900.0)].concat());
    let reference = Reference::of_scene(&scene);
    assert_eq!(
        wrong_answers(&Subject::version_1(&build(&scene).to_bytes()), &reference, QUESTIONS, 1),
        [""; 0]
    );
    scene.meshes[0].body = Body::Sheet;
    let wrong =
        wrong_answers(&Subject::version_1(&build(&scene).to_bytes()), &reference, QUESTIONS, 1);
    assert_notices(&wrong, "point", "really Some(true)");
    assert_notices(&wrong, "ray", "solid that it starts in");
    assert_notices(&wrong, "box", "solid that it starts in");
}

#[test]
fn boxes_are_judged_against_triangles() {
    let file = build(&mesh_scene(cube(1.0, 65.0))).to_bytes();
    let wrong = wrong_answers(&Subject::version_1(&file), &of(&[cube(0.0, 64.0)]), QUESTIONS, 1);
    for fault in ["no surface", "passes through a triangle", "solid that is not there"] {
        assert_notices(&wrong, "box", fault);
    }

    // Only the box's edge meets the triangle's, and only a cross product of the two parts them.
    let reference = of(&[vec![[[0.0, 0.0, 0.0], [10.0, 0.0, 1.0], [0.0, 10.0, 2.0]]]]);
    let fall =
        |x: f64, fraction| reference.judge_trace([x, x, 9.0], [x, x, -9.0], [1.0; 3], fraction);
    assert_eq!(fall(5.999, None), Err("passes through a triangle"));
    assert_eq!(fall(6.001, None), Ok(()));
    assert_eq!(fall(6.1, Some(0.5)), Err("stops where there is no surface"));
}

#[test]
fn a_backing_is_behind_its_face_and_as_deep_as_promised() {
    let reference = of(&[floor(0.0)]);
    let contents =
        [0.02, 0.0, -0.02, -0.78, -0.9, -1.02].map(|z| reference.contents([700.0, 200.0, z]));
    assert_eq!(contents, [Some(false), None, Some(true), Some(true), None, Some(false)]);

    let raised = build(&mesh_scene(floor(0.5))).to_bytes();
    assert_notices(
        &wrong_leaves(&Subject::version_1(&raised), &reference, 1),
        "leaf",
        "solid is true",
    );
    let wrong = wrong_answers(&Subject::version_1(&raised), &reference, QUESTIONS, 1);
    assert_notices(&wrong, "ray", "no surface");
    assert_notices(&wrong, "box", "no surface");

    for (thickness, fault) in [(0.5, "passes through a backing"), (1.1, "no surface")] {
        let mut options = Options::default();
        options.thickness = Some(thickness);
        let file = compile(&mesh_scene(floor(0.0)), &options).unwrap().map.to_bytes();
        assert_notices(
            &wrong_answers(&Subject::version_1(&file), &reference, QUESTIONS, 1),
            "ray",
            fault,
        );
        let told = of(&[floor(0.0)]).with_thickness(thickness);
        assert_eq!(wrong_answers(&Subject::version_1(&file), &told, QUESTIONS, 1), [""; 0]);
    }
}

#[test]
fn with_no_backing_a_sheet_stops_traces_from_both_sides_and_holds_no_solid() {
    let reference = of(&[floor(0.0)]).with_thickness(0.0);
    assert_eq!(reference.contents([700.0, 200.0, -0.02]), Some(false));
    for (half, z) in [(RAY, 10.0), (RAY, -10.0), ([2.0; 3], 10.0), ([2.0; 3], -10.0)] {
        let judge =
            |fraction| reference.judge_trace([700.0, 200.0, z], [700.0, 200.0, -z], half, fraction);
        let contact = 0.5 - half[2] / 20.0;
        assert_eq!(judge(Some(contact)), Ok(()));
        assert_eq!(judge(Some(contact - 0.001)), Err("stops where there is no surface"));
        assert_eq!(judge(None), Err("passes through a triangle"));
    }
}

#[test]
fn only_a_solid_with_a_knife_edge_may_lose_what_is_too_thin() {
    // The tolerance is 0.01. The blade is under a fifth of that thick up to x = 20.
    let blade = |[x, y, z]: V| [1000.0 * x, 100.0 * y, 0.1 * x * z];
    let blade: Vec<_> = cube(0.0, 1.0).into_iter().map(|face| face.map(blade)).collect();
    // A block with a flange that is as thin, and has square edges.
    let flange = |[x, y, z]: V| [x, y + 200.0, z * (0.001 + x / 1000.0)];
    let block: Vec<_> =
        cuboid([0.0; 3], [100.0, 100.0, 1.0]).into_iter().map(|face| face.map(flange)).collect();
    let mut wedge = Brush::cuboid([-1.0, 400.0, 0.0], [1000.0, 500.0, 1.0], None);
    wedge.sides.push(Side::new([-1e-4, 0.0, 1.0], 0.0, None));
    let scene = |mut scene: Scene| {
        scene.meshes = mesh_scene([blade.clone(), block.clone()].concat()).meshes;
        Reference::of_scene(&scene)
    };
    let strict = scene(brush_scene([wedge.clone()]));
    let lenient = scene(brush_scene([wedge])).excusing_knife_edges();
    let may_pass = |reference: &Reference, at: V, half: V| {
        reference
            .judge_trace(add(at, [0.0, 0.0, 9.0]), add(at, [0.0, 0.0, -9.0]), half, None)
            .is_ok()
    };
    for (y, half) in [(50.0, RAY), (50.0, [0.2; 3]), (450.0, [0.2; 3])] {
        assert!(
            !may_pass(&strict, [10.0, y, 0.0], half) && may_pass(&lenient, [10.0, y, 0.0], half)
        );
        assert!(!may_pass(&lenient, [30.0, y, 0.0], half));
    }
    assert!(!may_pass(&lenient, [0.5, 250.0, 0.0], RAY));
}
